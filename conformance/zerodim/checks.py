"""What a standalone script needs from the expectation, so that it fails as its case did."""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from zerodim import oracle
from zerodim.judge import Verdict
from zerodim.recording import expected_values
from zerodim.tolerance import PLAIN_ERROR
from zerodim_backends.adapter import Profile
from zerodim_backends.observation import CHANGED, UNLINKED, Seen
from zerodim_backends.script import Seeding
from zerodim_backends.spelling import literal
from zerodim_cases.block import Block
from zerodim_cases.dtypes import DType, widen
from zerodim_cases.expectation import Outcome
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import SEEDED_DRAWS, Form
from zerodim_cases.verdicts import Container, Kind, Status
from zerodim_reports.records import Values


def seeding(verdict: Verdict, profile: Profile) -> Seeding:
    """How the case is differentiated if its call returns what it should."""
    block, expectation = verdict.block, verdict.expectation
    results = expectation.differentiated(block.signature) if expectation.sequence else None
    return Seeding(results, oracle.seeds(block, expectation, profile))


def repeated_case(case: Verdict, verdicts: Sequence[Verdict]) -> Block | None:
    """The passing case whose result this one gave. A stale buffer or cache needs both calls."""

    def returned(verdict: Verdict) -> tuple[Seen, ...]:
        seen = verdict.observation
        return seen.gradients if case.kind is Kind.GRAD_VALUE else seen.results

    if case.kind not in (Kind.VALUE, Kind.GRAD_VALUE, Kind.SHAPE):
        return None
    # Such numbers, or the case's own operands, are returned by chance too.
    common = {0, 1, -1, *(x for c in case.block.rows.columns for x in widen(c).ravel().tolist())}
    for other in verdicts:
        right = other.status is Status.PASSED and other.judged
        if right and other.block.signature == case.block.signature:
            for earlier in (other.take([row]) for row in range(len(other.block))):
                if returned(earlier) == returned(case):
                    numbers = _all_numbers(returned(case))
                    rare = any(cmath.isfinite(x) and x not in common for x in numbers)
                    return earlier.block if rare else None
    return None


def _all_numbers(items: Sequence[Seen]) -> list[Any]:
    tensors = [Values(item.shape, item.dtype, item.data) for item in items if item.dtype]
    return [x for values in tensors for x in _numbers(values)]


def _numbers(values: Values) -> list[Any]:
    array = np.frombuffer(values.data, DType(values.dtype).numpy)
    return list((array if array.dtype.kind == "b" else widen(array)).tolist())


def _value_check(name: str, want: Values, got: bytes | None, reader: str) -> list[str]:
    """Compares with the exact values, allowing half of the error that the backend made.

    An error that came from stray memory is another on each run, so it allows a plain error at most.
    `got` is None if there was no result.
    """
    wanted = _numbers(want)
    seen = [] if got is None else _numbers(Values(want.shape, want.dtype, got))
    lines = [f"got = np.ravel({reader.format(name)})", f"expected = np.ravel({literal(wanted)})"]
    if list(map(repr, wanted)) == list(map(repr, seen)):
        return []
    if not DType(want.dtype).inexact:
        return [*lines, "np.testing.assert_array_equal(got, expected)"]
    if DType(want.dtype).kind == "c":  # a NaN in one part would hide the other
        lines.append("got, expected = (x.astype(complex).view(float) for x in (got, expected))")
        wanted, seen = (np.array(x, complex).view(float).tolist() for x in (wanted, seen))
    if np.array_equal(wanted, seen, equal_nan=True):
        return [*lines, "np.testing.assert_array_equal(np.signbit(got), np.signbit(expected))"]
    allowed = PLAIN_ERROR * (_largest(wanted) or PLAIN_ERROR)
    if seen:
        allowed = min(allowed, _largest([a - b for a, b in zip(wanted, seen, strict=True)]) / 2)
    return [*lines, f"np.testing.assert_allclose(got, expected, rtol=0, atol={allowed:.2g})"]


def _largest(numbers: list[Any]) -> float:
    return float(max(filter(math.isfinite, map(abs, numbers)), default=0))


def closing_lines(op: Op, verdict: Verdict, profile: Profile) -> list[str]:
    """For a verdict on one case."""
    expectation, seen = verdict.expectation, verdict.observation
    if expectation.outcome is Outcome.RAISES:
        return [f"raise AssertionError({'no error, though ' + expectation.reason!r})"]
    if expectation.outcome is Outcome.UNSPECIFIED:
        return []
    lines = []
    if verdict.block.signature.form in (Form.IN_PLACE, Form.OUT):
        lines += ["result, target = result"] + ["assert result is target"] * (
            UNLINKED in verdict.message
        )
    results, gradients = expected_values(op, verdict, profile)
    names = [f"result[{k}]" for k in range(len(results))] if expectation.sequence else ["result"]
    if expectation.sequence:
        lines.append(f"assert len(result) == {len(results)}, result")
    names += [f"gradients[{k}]" for k in range(len(gradients))]
    observed = [*seen.results, *seen.gradients]
    python = Container.PYTHON in expectation.containers
    for position, (name, want) in enumerate(zip(names, [*results, *gradients], strict=True)):
        if python:
            kind = type(np.zeros((), want.dtype).item()).__name__
            lines.append(f"assert type({name}) is {kind}, {name}")
        else:
            lines.append(f"assert tuple({name}.shape) == {want.shape}, {name}.shape")
            lines.append(
                f"assert {want.dtype!r} == {profile.dtype_reader.format(name)}, {name}.dtype"
            )
        reader = "{0}" if python else profile.reader
        unread = verdict.kind in (Kind.CRASH, Kind.RAISED) or (
            python and verdict.kind is Kind.DTYPE
        )
        if unread and want.data and profile.computes_values:
            # A stray access may give a wrong value next time, and a lazy array fails when read.
            # The dtype of a Python integer comes from its value.
            lines += _value_check(name, want, None, reader)
        elif verdict.values and want.data:
            marks = verdict.values if position < len(results) else verdict.gradients
            if marks and not marks.ok.all():
                lines += _value_check(name, want, observed[position].data, reader)
    if verdict.kind in (Kind.VALUE, Kind.GRAD_VALUE) and Trait.RANDOM in op.traits:
        lines += _draw_checks(verdict, names, profile.reader)
    if verdict.kind is Kind.CONTAINER:
        lines += _container_checks(verdict, names)
    if verdict.kind is Kind.ALIASING and CHANGED in verdict.message:
        lines += _unchanged_checks(verdict, profile.reader)
    return lines


def _container_checks(verdict: Verdict, names: list[str]) -> list[str]:
    seen = verdict.observation
    if seen.sequence != verdict.expectation.sequence:
        return [f"assert {'not ' * seen.sequence}isinstance(result, (tuple, list)), type(result)"]
    lines = []
    for name, item in zip(names, seen.results, strict=False):
        if item.container == Container.SCALAR:
            lines.append(f"assert not np.isscalar({name}), type({name})")
        elif not item.dtype:
            lines.append(f"assert type({name}).__name__ != {item.container!r}, 'it is no tensor'")
    return lines


def _draw_checks(verdict: Verdict, names: list[str], reader: str) -> list[str]:
    """A random op has no expected value, so these name what must not be."""
    seen, count = verdict.observation, len(verdict.expectation.results)
    items, what = seen.results, "draw"
    if verdict.kind is Kind.GRAD_VALUE:
        items, names, what = seen.gradients, names[count:], "gradient"
    numbers = _all_numbers(items)
    listed = f"[{', '.join(names[: len(items)])}]"
    got = f"got = [x for each in {listed} for x in np.ravel({reader.format('each')}).tolist()]"
    paired = verdict.block.signature.form is Form.SEEDED and what == "draw"
    if paired and repr(numbers[:SEEDED_DRAWS]) != repr(numbers[SEEDED_DRAWS:]):
        halves = f"repr(got[:{SEEDED_DRAWS}]) == repr(got[{SEEDED_DRAWS}:])"
        return [got, f"assert {halves}, f'rank 0, then rank 1: {{got}}'"]
    return [got, f"assert not np.array_equal(got, {literal(numbers)}, True), 'no possible {what}'"]


def _unchanged_checks(verdict: Verdict, reader: str) -> list[str]:
    originals = [literal(widen(column[0, ...]).tolist()) for column in verdict.block.rows.columns]
    return [
        f"np.testing.assert_equal({reader.format(f'x{k}')}, {originals[k]})"
        for k, operand in enumerate(verdict.block.signature.operands)
        if not operand.is_number
    ]


def standalone(body: str, op: Op, verdict: Verdict, profile: Profile) -> str:
    """The whole script, from the adapter's part of it."""
    lines = closing_lines(op, verdict, profile)
    if any("np." in line for line in lines) and "import numpy as np" not in body:
        body = f"import numpy as np\n{body}"
    return "\n".join([f"# {verdict.block.first_id}", body, "", *lines]).rstrip() + "\n"
