"""Looks single cases up in a result, and sums a result up for the matrix and the plots."""

import itertools
import math
import struct
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from zerodim_cases.verdicts import Status
from zerodim_reports.page.content import Error, Evidence, Peak, Reason, Seen, Slice, Tensor
from zerodim_reports.records import Errors, Group, OpResult, Values
from zerodim_reports.summary import Finding
from zerodim_reports.text import shorten

LONGEST = 1500  # characters of one message
_MOST_REASONS = 6
_HUGE = 1e38  # JSON has no infinity


def _rounded(number: float) -> float:
    """To three digits, but never across 1, where a share of the tolerance turns into a failure."""
    short = float(f"{min(max(number, 0), _HUGE):.3g}")
    return 1.01 if short == 1 < number else short


def _error(errors: Errors | None, row: int) -> Error | None:
    if errors is None:
        return None
    (ulps,), (used,) = (struct.unpack_from("<f", d, 4 * row) for d in (errors.ulps, errors.used))
    return None if math.isnan(ulps + used) else Error(_rounded(ulps), _rounded(used))


def _tensors(items: tuple[Values, ...], row: int) -> tuple[Tensor, ...]:
    return tuple(
        [Tensor(v.container, v.shape, v.dtype, shorten(v.elements(row), LONGEST)) for v in items]
    )


class Lookup:
    """The cases of one result by their ids."""

    def __init__(self, result: OpResult) -> None:
        self.result = result
        self._groups: dict[str, list[Group]] = {}
        for group in result.groups:
            self._groups.setdefault(group.signature, []).append(group)

    def find(self, case: str) -> tuple[Group, int] | None:
        signature, _, row = case.partition("@")
        for group in self._groups.get(signature, ()):
            if row in group.rows:
                return group, group.rows.index(row)
        return None

    def seen(self, case: str) -> Seen | None:
        if not (found := self.find(case)):
            return None
        group, row = found
        return Seen(
            group.status,
            group.kind,
            group.rank0_only,
            group.unspecified,
            shorten(group.message, LONGEST),
            _tensors(group.results, row),
            _tensors(group.gradients, row),
            _error(group.errors, row),
            _error(group.gradient_errors, row),
            shorten(group.expected[row], LONGEST) if group.kind else "",
            shorten(group.trace, LONGEST),
        )


def representatives(results: Iterable[OpResult]) -> list[str]:
    """The simplest case of each dtype, with and without gradients, and of each case family."""
    first: dict[object, Group] = {}
    for group in (group for result in results for group in result.groups):
        first.setdefault((group.dtype, group.gradient), group)
        first.setdefault(group.family, group)
    return [group.case_id() for group in first.values()]


def slices(result: OpResult) -> list[Slice]:
    counts: Counter[Slice] = Counter()
    for g in result.groups:
        counts[Slice(g.dtype, g.gradient, g.status, g.kind, g.rank0_only, 0)] += len(g.rows)
    return [
        Slice(key.dtype, key.gradient, key.status, key.kind, key.rank0_only, count)
        for key, count in counts.items()
    ]


def peaks(result: OpResult) -> Iterator[Peak]:
    measured: dict[tuple[str, bool], list[tuple[Group, Errors]]] = {}
    for group in result.groups:
        for gradient, errors in ((False, group.errors), (True, group.gradient_errors)):
            if errors:
                measured.setdefault((group.dtype, gradient), []).append((group, errors))
    for (dtype, gradient), pairs in measured.items():
        ulps = np.frombuffer(b"".join([errors.ulps for _, errors in pairs]), "<f4")
        used = np.frombuffer(b"".join([errors.used for _, errors in pairs]), "<f4")
        valid = np.flatnonzero(~(np.isnan(ulps) | np.isnan(used)))
        if not valid.size:
            continue
        worst = int(valid[used[valid].argmax()])
        ends = list(itertools.accumulate(len(group.rows) for group, _ in pairs))
        position = int(np.searchsorted(ends, worst, side="right"))
        case = pairs[position][0].case_id(worst - ends[position])
        figures = (ulps[worst], used[worst], ulps[valid].max())
        error, share, largest = (_rounded(float(figure)) for figure in figures)
        yield Peak(dtype, gradient, error, share, largest, case if share else "")


def _reasons(counts: Counter[tuple[str, str]]) -> list[Reason]:
    return [
        Reason(shorten(text, LONGEST), count, link)
        for (text, link), count in counts.most_common(_MOST_REASONS)
    ]


def unsupported(result: OpResult) -> list[Reason]:
    counts: Counter[tuple[str, str]] = Counter()
    for group in result.groups:
        if group.status is Status.UNSUPPORTED:
            counts[shorten(group.message, 200), ""] += len(group.rows)
    return _reasons(counts)


def evidence(finding: Finding, result: OpResult) -> Evidence:
    example = finding.example
    counts: Counter[tuple[str, str]] = Counter()
    for group in result.groups:
        alike = (group.kind, group.rank0_only) == (example.kind, example.rank0_only)
        if alike and group.known and finding.known:
            counts[group.known.reason, group.known.link] += len(group.rows)
    return Evidence(shorten(example.control, LONGEST), example.script, _reasons(counts))
