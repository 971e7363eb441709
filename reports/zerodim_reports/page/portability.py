"""Gathers the side that each backend took on each convention, and calls that tell them apart."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from zerodim_cases.conventions import RESULT_CONTAINER
from zerodim_cases.verdicts import Status
from zerodim_reports.page.cases import Lookup
from zerodim_reports.page.content import ConventionEntry, Example, SideEntry, Stand
from zerodim_reports.records import Group, Side

_EXAMPLES = 3
_OPS_SEARCHED = 24  # for each convention and way in which the backends divide over it
_SIGNATURES_SEARCHED = 32
_ROWS_SEARCHED = 16

# The ways in which two outcomes can differ. An error differs from any result in all of them.
_Facet = Callable[[Group, int], object]
_FACETS: tuple[_Facet, ...] = (
    lambda group, _: tuple(values.shape for values in group.results),
    lambda group, _: tuple(values.dtype for values in group.results),
    lambda group, row: tuple(values.raw(row) for values in group.results),
    lambda group, row: tuple(values.raw(row) for values in group.gradients),
)
# NumPy's containers differ in every call, so they are evidence only of their own convention.
_OWN_FACETS: dict[str, tuple[_Facet, ...]] = {
    RESULT_CONTAINER.name: (lambda group, _: tuple(values.container for values in group.results),)
}


def _pairs(counts: Counter[object]) -> int:
    return sum(count * (count - 1) // 2 for count in counts.values())


def _merit(case: str, sides: Mapping[int, Side], lookups: Mapping[int, Lookup]) -> tuple[int, int]:
    """How well a case's outcomes follow the sides, and on how many backends it passed."""
    passed = [
        (side, found)
        for column, side in sides.items()
        if (found := lookups[column].find(case)) and found[0].status is Status.PASSED
    ]
    by_side = _pairs(Counter(side.side for side, _ in passed))
    convention = next(iter(sides.values())).convention
    scores = []
    for facet in _OWN_FACETS.get(convention, _FACETS):
        outcomes = [(side.side, facet(*found)) for side, found in passed]
        by_outcome, by_both = _pairs(Counter(o for _, o in outcomes)), _pairs(Counter(outcomes))
        rightly_apart = len(passed) * (len(passed) - 1) // 2 - by_side - by_outcome + by_both
        scores.append(rightly_apart - (by_side - by_both))
    return max(scores), len(passed)


def _candidates(sides: Mapping[int, Side], lookups: Mapping[int, Lookup]) -> list[str]:
    groups = [
        group
        for column, side in sides.items()
        for position in side.groups
        for group in lookups[column].result.groups[position : position + 1]
    ]
    firsts = dict.fromkeys(group.case_id() for group in groups)
    rows = [g.case_id(row) for g in groups[:1] for row in range(len(g.rows))[1:_ROWS_SEARCHED]]
    return [*itertools.islice(firsts, _SIGNATURES_SEARCHED), *rows]


@dataclass
class _Topic:
    question: str
    outcomes: dict[str, str] = field(default_factory=dict)
    ops: dict[tuple[str, int, str], list[str]] = field(default_factory=dict)  # side, column, source
    searched: Counter[object] = field(default_factory=Counter)
    # The best example for each way in which the backends divide.
    best: dict[object, tuple[tuple[int, int], Example]] = field(default_factory=dict)


class Portability:
    def __init__(self, width: int) -> None:
        self._width = width
        self._topics: dict[str, _Topic] = {}

    def add(self, op: str, lookups: Mapping[int, Lookup]) -> list[str]:
        """Takes one op's results by column, and returns the cases that may serve as examples."""
        taken: dict[str, dict[int, Side]] = {}
        for column, lookup in lookups.items():
            for side in lookup.result.sides:
                topic = self._topics.setdefault(side.convention, _Topic(side.question))
                topic.outcomes.setdefault(side.side, side.outcome)
                topic.ops.setdefault((side.side, column, side.source), []).append(op)
                taken.setdefault(side.convention, {})[column] = side
        found = (
            self._search(self._topics[name], op, each, lookups) for name, each in taken.items()
        )
        return [case for case in found if case]

    def _search(
        self, topic: _Topic, op: str, sides: Mapping[int, Side], lookups: Mapping[int, Lookup]
    ) -> str | None:
        names = [sides[k].side if k in sides else None for k in range(self._width)]
        division = tuple(names)
        topic.searched[division] += 1
        if topic.searched[division] > _OPS_SEARCHED:
            return None
        merits = {case: _merit(case, sides, lookups) for case in _candidates(sides, lookups)}
        case = max(merits, key=merits.__getitem__, default=None)
        if case is None or (division in topic.best and merits[case] <= topic.best[division][0]):
            return None
        topic.best[division] = merits[case], Example(op, case, names)
        return case

    def entries(self) -> list[ConventionEntry]:
        """Those on which the backends divide come first."""
        entries = []
        for name, topic in sorted(self._topics.items()):
            stands = sorted(topic.ops.items())
            sides = [
                SideEntry(
                    side, outcome, [Stand(k[1], k[2], ops) for k, ops in stands if k[0] == side]
                )
                for side, outcome in sorted(topic.outcomes.items())
            ]
            ranked = sorted(topic.best.values(), key=lambda pair: pair[0], reverse=True)
            telling = [each for (score, _), each in ranked if score > 0]
            examples = telling[:_EXAMPLES] or [each for _, each in ranked[:1]]
            entries.append(ConventionEntry(name, topic.question, sides, examples))
        return sorted(entries, key=lambda entry: len(entry.sides) == 1)
