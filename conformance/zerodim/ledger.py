"""Holds the verdicts on one op against the known failures."""

import dataclasses
from collections.abc import Iterator, Sequence

from zerodim.judge import Verdict
from zerodim.known import Entry, Source, version_within
from zerodim_cases.verdicts import Kind, Level, Status
from zerodim_reports.records import Column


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
                verdict.fail(Kind.RAISED).message += f" (it used to run, says {self._ran[name]})"
        if verdict.status is Status.FAILED:
            for _, _, entry in self._entries:
                alike = verdict.kind in entry.kinds and entry.message in verdict.message
                alike = alike and entry.rank0_only in (None, verdict.rank0_only)
                if alike and (covered := entry.covers(verdict.block)) is not None:
                    part = verdict.take(covered.nonzero()[0].tolist())
                    yield dataclasses.replace(part, status=Status.KNOWN), entry
                    if covered.all():
                        return
                    verdict = verdict.take((~covered).nonzero()[0].tolist())
        yield verdict, None

    def is_new(self, verdict: Verdict) -> bool:
        """Whether any of its cases failed and is not known to."""
        failed = verdict.status is Status.FAILED
        return failed and any(entry is None for _, entry in self.settle(verdict))

    def stale(self, verdicts: Sequence[Verdict], level: Level, bundled: bool) -> tuple[str, ...]:
        """The entries that no case fails by any more. Only a run of the whole op can tell."""
        return tuple(
            place
            for source, place, entry in self._entries
            if source.bundled is bundled and not source.inherited
            if level.includes(entry.level) and not entry.intermittent and _is_stale(entry, verdicts)
        )


def _is_stale(entry: Entry, verdicts: Sequence[Verdict]) -> bool:
    if any(v.kind in entry.kinds and entry.covers(v.block) is not None for v in verdicts):
        return False
    statuses = {v.status for v in verdicts if entry.covers(v.block) is not None}
    return statuses != {Status.UNSUPPORTED}
