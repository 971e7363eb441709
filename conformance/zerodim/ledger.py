"""Holds the verdicts on one op against the known failures."""

import dataclasses
from collections.abc import Iterator, Sequence

from zerodim.judge import Verdict
from zerodim.known import Entry, Outcome, Source, version_within
from zerodim_cases import control
from zerodim_cases.block import Block
from zerodim_cases.op import Op
from zerodim_cases.verdicts import Kind, Level, Status
from zerodim_reports.records import Column

LOST_KERNEL = "it used to run"


def kernel_name(family: str, dtype: str, gradient: bool) -> str | None:
    """How the `ran` table names a signature, if it is the plainest call of its dtype."""
    return None if family != "plain" else f"{'grad.' * gradient}{dtype or 'any'}"


class Ledger:
    def __init__(self, sources: Sequence[Source], op: str, column: Column) -> None:
        self._entries = [(s, *found) for s in sources for found in s.entries(op, column)]
        self._ran = {
            name: source.path
            for source in sources
            if not source.inherited and version_within(column.version, source.content.ran_versions)
            for name in source.content.ran.get(op, "").split()
        }

    def settle(self, verdict: Verdict) -> Iterator[tuple[Verdict, Entry | None]]:
        """Splits a verdict into the cases that an entry covers, and the rest."""
        signature = verdict.block.signature
        if verdict.status is Status.UNSUPPORTED and self._ran:
            name = kernel_name(verdict.block.family, signature.dtype, bool(signature.wrt))
            if name in self._ran:
                verdict.fail(Kind.RAISED).message += f" ({LOST_KERNEL}, says {self._ran[name]})"
        if verdict.status is Status.FAILED:
            for _, _, entry in self._entries:
                if (covered := entry.explains(_outcome(verdict))) is not None:
                    part = verdict.take(covered.nonzero()[0].tolist())
                    yield dataclasses.replace(part, status=Status.KNOWN), entry
                    if covered.all():
                        return
                    verdict = verdict.take((~covered).nonzero()[0].tolist())
        yield verdict, None

    def hangs(self, op: Op, blocks: Sequence[Block]) -> Iterator[str]:
        """The ids of the cases that are known to hang, and of their controls."""
        for _, _, entry in self._entries:
            for block in blocks if Kind.TIMEOUT in entry.kinds and not entry.message else ():
                if (covered := entry.covers(block)) is not None:
                    part = block.take(covered.nonzero()[0].tolist())
                    twin = None if entry.rank0_only else control.twin(op, part)
                    yield from part.case_ids() + (twin.case_ids() if twin else [])

    def is_new(self, verdict: Verdict) -> bool:
        """Whether any of its cases failed and is not known to."""
        failed = verdict.status is Status.FAILED
        return failed and any(entry is None for _, entry in self.settle(verdict))

    def stale(self, verdicts: Sequence[Verdict], level: Level, bundled: bool) -> tuple[str, ...]:
        """The entries that no case fails by any more. Only a run of the whole op can tell."""
        own = [e for e in self._entries if e[0].bundled is bundled and not e[0].inherited]
        outcomes = list(map(_outcome, verdicts)) if own else []
        return tuple(place for _, place, entry in own if is_stale(entry, outcomes, level, bundled))


def _outcome(v: Verdict) -> Outcome:
    marks = v.gradients if v.kind is Kind.GRAD_VALUE else v.values
    ulps = marks.ulps if marks else None
    results = v.observation.results
    return Outcome(v.block, v.status, v.kind, v.message, v.rank0_only, v.skipped, ulps, results)


def is_stale(
    entry: Entry, outcomes: Sequence[Outcome], level: Level, bundled: bool = False
) -> bool:
    """Whether none of an op's cases fails as the entry says, though the run could show it.

    A user's entry that is about no case of this run may be about another seed or level.
    """
    if entry.intermittent or not level.includes(entry.level):
        return False
    if any(entry.explains(outcome) is not None for outcome in outcomes):
        return False
    covered = [outcome for outcome in outcomes if entry.covers(outcome.block) is not None]
    if not covered:
        return bundled
    unsupported = {outcome.status for outcome in covered} == {Status.UNSUPPORTED}
    return not unsupported and not any(outcome.skipped for outcome in covered)
