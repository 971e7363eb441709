"""Runs the standalone scripts of a run's known findings. Each must fail without zerodim.

python benchmarks/known_scripts.py DIR [HOW_MANY]

The scripts are code from the results file, so use this on your own results only.
"""

import ctypes
import importlib
import multiprocessing
import os
import random
import sys
import tempfile
from pathlib import Path

from zerodim import known
from zerodim_backends import registry
from zerodim_backends.script import EARLIER
from zerodim_reports import store
from zerodim_reports.records import OpResult
from zerodim_reports.summary import findings_of

FRAMEWORKS = ("torch", "jax", "paddle", "scipy.special")
M_PERTURB = -6  # of glibc's malloc.h


def execute(source, cache):
    if EARLIER in source:  # a cache that other scripts have filled may hold the right result
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = cache
    # As MALLOC_PERTURB_ does, so that memory which was never written does not hold 0 by luck.
    getattr(ctypes.CDLL(None), "mallopt", lambda *_: None)(M_PERTURB, 165)
    null = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(null, descriptor)
    try:
        exec(compile(source, "script", "exec"), {"__name__": "__main__"})
    except AssertionError:
        os._exit(3)
    except (NameError, SyntaxError, ImportError):
        os._exit(4)
    except Exception:
        os._exit(1)
    os._exit(0)


def outcome(source, seconds):
    """Forked, so that the framework is imported once."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        process = multiprocessing.get_context("fork").Process(target=execute, args=(source, cache))
        process.start()
        process.join(seconds)
        code = process.exitcode
        process.kill()
    if code is None or code < 0:
        return "hangs" if code is None else "crashes"
    return {0: "PASSES", 1: "raises", 3: "fails its check", 4: "IS BROKEN"}.get(code, "crashes")


def is_intermittent(finding):
    column = finding.column
    parents = registry.BUNDLED[column.name].inherits if column.name in registry.BUNDLED else ()
    return any(
        entry.intermittent and entry.reason == finding.example.known.reason
        for source in known.bundled([column.name, *parents])
        for _, entry in source.entries(finding.op, column)
    )


def main(folder, count=None):
    results = (line for line in store.read(Path(folder)) if isinstance(line, OpResult))
    findings = [each for result in results for each in findings_of(result) if each.known]
    if count:
        findings = random.Random(0).sample(findings, int(count))
    for module in FRAMEWORKS:
        if any(f"import {module.rpartition('.')[2]}" in each.example.script for each in findings):
            importlib.import_module(module)
    expected = {"crash": {"crashes"}, "timeout": {"hangs"}, "raised": {"raises"}}
    expected |= {kind: {"fails its check"} for kind in ("value", "grad_value", "memory")}
    alike = otherwise = 0
    for finding in findings:
        seen = outcome(finding.example.script, 3 if finding.kind == "timeout" else 120)
        # A check of a result that is no tensor, or of a missing gradient, raises by itself.
        good = seen in expected.get(finding.kind, {"fails its check", "raises"})
        alike += good
        otherwise += not good and seen not in ("PASSES", "IS BROKEN") and is_intermittent(finding)
        if count or not good:
            print(f"{finding.backend} {finding.kind}: {finding.example.case_id()} {seen}")
    print(f"{alike} of {len(findings)} scripts fail as their finding does.")
    if otherwise:
        print(f"{otherwise} more fail in another way, as their known failure is intermittent.")
    return int(alike + otherwise < len(findings) or not findings)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
