"""Builds stored results by hand, and runs the commands that read them in this process."""

import contextlib
import io
import struct
import sys
from unittest import mock

import pytest

from conftest import Run
from zerodim.cli import main
from zerodim_cases.verdicts import Kind, Level, Status
from zerodim_reports import store
from zerodim_reports.records import FORMAT, MARK, Column, Errors, Group, Header, OpResult, Values


def group(op, verdict="passed", rows=("1", "2"), dtype="float32", ulps=1.0, **fields):
    """`verdict` is a status, or a kind of failure. Every case has a budget of 4 ULP."""
    kind = Kind(verdict) if verdict in list(Kind) else None
    status = Status.KNOWN if "known" in fields else Status.FAILED if kind else Status(verdict)
    defaults = {"expected": (f"{dtype}[] 7",) * len(rows) * bool(kind), "family": "plain"}
    if verdict in ("unsupported", "raised", "crash"):
        defaults["message"] = f"it was {verdict}"
    else:
        data = struct.pack(f"<{'d' if dtype == 'float64' else 'f'}", 2.5) * len(rows)
        errors = Errors(*(struct.pack("<f", each) * len(rows) for each in (ulps, ulps / 4)))
        defaults |= {"judged": True, "results": (Values((), dtype, data),), "errors": errors}
    signature = f"{op}({'grad.' * fields.get('gradient', False)}{dtype}[])"
    return Group(signature, tuple(rows), status, dtype, kind=kind, **defaults | fields)


def result(op, *groups, backend="lib", version="1.0", family="elementary", **fields):
    column = backend if isinstance(backend, Column) else Column(backend, version)
    return OpResult(column, op, family, groups or (group(op),), **fields)


def header(results, **fields):
    planned = {
        "backends": tuple(dict.fromkeys(each.backend.name for each in results)),
        "ops": tuple(sorted({each.op for each in results})),
        "zerodim": "0.1.0",
        "level": Level.STANDARD,
        "seed": 0,
    }
    return Header(**{"mark": MARK, "format": FORMAT} | planned | fields)


def write(folder, *results, problems=(), **fields):
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / store.RESULTS).open("w+b") as file:
        writer = store.Writer(file, header(results, **fields))
        for each in results:
            writer.add(each)
        writer.close(tuple(problems))
    return folder


def command(*arguments, out=None):
    words = ["zerodim", *map(str, arguments), *(["--out", str(out)] if out else [])]
    with (
        mock.patch.object(sys, "argv", words),
        contextlib.redirect_stdout(io.StringIO()) as stdout,
        contextlib.redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return Run(ended.value.code, stdout.getvalue(), stderr.getvalue(), out)


def verdicts(folder):
    """The status of each case on each backend, in a list so that repeats show."""
    return sorted(
        (record.backend.name, each.case_id(row), each.status)
        for record in store.read(folder)
        if isinstance(record, OpResult)
        for each in record.groups
        for row in range(len(each.rows))
    )
