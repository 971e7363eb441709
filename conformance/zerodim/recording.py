"""Turns verdicts into the records that are stored."""

import numpy as np

from zerodim import oracle
from zerodim.judge import Verdict
from zerodim.known import Entry
from zerodim.marks import Marks
from zerodim_backends.adapter import Profile
from zerodim_backends.observation import Seen
from zerodim_backends.reference import kernels
from zerodim_cases.conventions import Stance
from zerodim_cases.expectation import Outcome
from zerodim_cases.op import Op, Trait
from zerodim_cases.verdicts import Status
from zerodim_reports.records import Column, Errors, Group, Known, Side, Values, describe

_GROUPS_PER_SIDE = 48  # the report takes its examples from these


def column_of(name: str, profile: Profile) -> Column:
    allowances = tuple(
        f"{', '.join(each.ops)}: {each.ulps:g} ULP, {each.floor:g} eps absolute. {each.source}"
        for each in profile.dialect.allowances
    )
    flushes = tuple(sorted(dtype.value for dtype in profile.dialect.flushes))
    details = dict(profile.details)
    return Column(
        name, profile.version, profile.device, profile.caveat, details, flushes, allowances
    )


def side_of(stance: Stance, groups: list[int]) -> Side:
    convention, side = stance.convention, stance.side
    return Side(
        convention.name,
        convention.question,
        side,
        convention.sides[side],
        stance.source,
        tuple(groups[:_GROUPS_PER_SIDE]),
    )


def _values(seen: tuple[Seen, ...]) -> tuple[Values, ...]:
    return tuple([Values(item.shape, item.dtype, item.data, item.container) for item in seen])


def _errors(marks: Marks | None) -> Errors | None:
    if marks is None:
        return None
    return Errors(marks.ulps.astype("<f4").tobytes(), marks.used.astype("<f4").tobytes())


def expected_values(
    op: Op, verdict: Verdict, profile: Profile
) -> tuple[tuple[Values, ...], tuple[Values, ...]]:
    """The results and gradients that the cases should have given, for an op that returns."""
    block, expectation = verdict.block, verdict.expectation
    specs = (expectation.results, oracle.derivative_specs(block, expectation, profile))
    holder = expectation.containers[0].value
    data = [[b""] * len(each) for each in specs]
    if Trait.RANDOM not in op.traits and not expectation.query.waived:
        exact = next(oracle.candidates(op, block, expectation, profile))
        for part, estimates in enumerate((exact.values, exact.derivatives)):
            pairs = zip(estimates, specs[part], strict=True)
            data[part] = [kernels.rounded(each, spec.dtype).tobytes() for each, spec in pairs]
    results, gradients = (
        tuple(Values(s.shape, s.dtype.value, d, holder) for s, d in zip(*pair, strict=True))
        for pair in zip(specs, data, strict=True)
    )
    return results, gradients


def _expected_texts(op: Op, verdict: Verdict, profile: Profile) -> tuple[str, ...]:
    expectation, rows = verdict.expectation, len(verdict.block)
    if expectation.outcome is Outcome.RAISES:
        return (f"an error: {expectation.reason}",) * rows
    if expectation.outcome is Outcome.UNSPECIFIED:
        return (f"anything but a crash or a hang: {expectation.reason}",) * rows
    results, gradients = expected_values(op, verdict, profile)
    return tuple(describe(results, gradients, row) for row in range(rows))


def _control_text(control: Verdict) -> str:
    seen = control.observation
    observed = control.message or describe(_values(seen.results), _values(seen.gradients), 0)
    return f"{control.kind or control.status}: {observed}"


def group_of(
    op: Op, verdict: Verdict, entry: Entry | None, profile: Profile, replay: bool, script: str
) -> Group:
    block, seen, expectation = verdict.block, verdict.observation, verdict.expectation
    passed = verdict.status is Status.PASSED
    unspecified = passed and expectation.outcome is Outcome.UNSPECIFIED
    excuse = expectation.reason if unspecified else expectation.query.waived if passed else ""
    return Group(
        signature=block.signature.id,
        rows=block.rows.ids,
        status=verdict.status,
        dtype=block.signature.dtype,
        family=block.family,
        gradient=bool(block.signature.wrt),
        kind=verdict.kind,
        rank0_only=verdict.rank0_only,
        known=Known(entry.reason, entry.link) if entry else None,
        message=verdict.message or excuse,
        unspecified=unspecified,
        skipped=verdict.skipped,
        judged=verdict.judged,
        waived=int(np.count_nonzero(verdict.waived))
        if passed and verdict.waived is not None
        else 0,
        results=_values(seen.results),
        gradients=_values(seen.gradients),
        errors=_errors(verdict.values),
        gradient_errors=_errors(verdict.gradients),
        expected=_expected_texts(op, verdict, profile) if verdict.kind or replay else (),
        control=_control_text(verdict.control) if verdict.control else "",
        script=script,
        trace=seen.trace,
    )
