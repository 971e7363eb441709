"""What changed between two runs, case by case."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from zerodim_cases.verdicts import Kind, Status
from zerodim_reports.merge import Merged
from zerodim_reports.records import Column, Group, OpResult

Results = Callable[[str], Mapping[str, OpResult]]  # an op's results, by column title
SEVERITY = {kind: position for position, kind in enumerate(Kind)}


class Move(StrEnum):
    """How a case's verdict changed. The regressions come first."""

    BROKE = "broke"
    LOST = "no longer supported"
    NEW = "new failure"
    FIXED = "fixed"
    GAINED = "newly supported"
    WITHDRAWN = "failed, now unsupported"
    CHANGED = "fails in another way"

    @property
    def is_regression(self) -> bool:
        return self in (Move.BROKE, Move.LOST, Move.NEW)


@dataclass
class Change:
    """The cases of one op in one column that moved alike, with the first as example."""

    column: Column
    op: str
    move: Move
    kind: Kind | None  # of the failure now, or else of the one before
    example: str
    before: str
    after: str
    count: int = 0


@dataclass
class Diff:
    pairs: dict[str, Column]  # for each column's title, the baseline's that it was held against
    changes: list[Change] = field(default_factory=list)
    compared: int = 0
    notes: list[str] = field(default_factory=list)  # what could not be compared
    # The findings with a case that did not fail so before: title, op, kind and control.
    fresh: set[tuple[str, str, Kind, bool | None]] = field(default_factory=set)

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.move.is_regression]

    @property
    def problems(self) -> list[str]:
        return [] if self.compared else ["The two runs have no case of a backend in common."]

    def to_builtins(self) -> dict[str, object]:
        changes = [
            {
                "backend": change.column.title,
                "op": change.op,
                "change": change.move.name.lower(),
                "regression": change.move.is_regression,
                "kind": change.kind,
                "count": change.count,
                "example": change.example,
                "before": change.before,
                "after": change.after,
            }
            for change in self.changes
        ]
        return {"compared": self.compared, "notes": self.notes, "changes": changes}


def _move(before: Group | None, old_row: int, after: Group, row: int) -> Move | None:
    was, is_new = before and before.status, after.status is Status.FAILED
    if after.kind is None:
        if before is None or was is after.status:
            return None
        if after.status is Status.PASSED:
            return Move.FIXED if before.kind else Move.GAINED
        return Move.WITHDRAWN if before.kind else Move.LOST
    if was is Status.PASSED:
        return Move.BROKE
    if before is None or before.kind is None:
        return Move.NEW if is_new else Move.CHANGED if before else None
    if before.kind is after.kind:
        outgrown = was is Status.KNOWN and is_new  # its entry no longer covers it
        return Move.NEW if outgrown and before.observed(old_row) != after.observed(row) else None
    return Move.NEW if is_new and SEVERITY[after.kind] < SEVERITY[before.kind] else Move.CHANGED


def _outcome(group: Group, row: int) -> str:
    verdict = f"{group.status} ({group.kind})" if group.kind else group.status
    return f"{verdict}: {group.observed(row)}"


def _add_changes(diff: Diff, old: OpResult | None, new: OpResult) -> int:
    """Returns how many cases both results have."""
    earlier = {(g.signature, g.rows): g for g in (old.groups if old else ())}
    unmatched, common = [], 0
    for group in new.groups:
        twin = earlier.get((group.signature, group.rows))
        if twin and (twin.status, twin.kind) == (group.status, group.kind):
            del earlier[group.signature, group.rows]
            common += len(group.rows)
        else:
            unmatched.append(group)
    cases = {(g.signature, row): (g, k) for g in earlier.values() for k, row in enumerate(g.rows)}
    found: dict[object, Change] = {}
    for group in unmatched:
        for row, row_id in enumerate(group.rows):
            before, old_row = cases.get((group.signature, row_id), (None, 0))
            common += before is not None
            if move := _move(before, old_row, group, row):
                kind = group.kind or (before.kind if before else None)
                if (move, kind) not in found:
                    was = _outcome(before, old_row) if before else "not run"
                    found[move, kind] = Change(
                        new.backend,
                        new.op,
                        move,
                        kind,
                        group.case_id(row),
                        was,
                        _outcome(group, row),
                    )
                found[move, kind].count += 1
                if group.kind and move.is_regression:
                    diff.fresh.add((new.backend.title, new.op, group.kind, group.rank0_only))
    diff.changes += found.values()
    return common


def _partner(column: Column, old: Mapping[str, Column]) -> Column | None:
    """Of the baseline's columns of this backend the most alike, or else the newest."""
    namesakes = [other for other in reversed(list(old.values())) if other.name == column.name]
    return min(
        namesakes,
        default=None,
        key=lambda other: (
            other.device != column.device,
            other.version != column.version,
            other.environment != column.environment,
        ),
    )


def _pair(old: Mapping[str, Column], new: Mapping[str, Column]) -> dict[str, Column]:
    if len(old) == len(new) == 1:  # whatever their names: a device against its host, say
        return dict(zip(new, old.values(), strict=True))
    found = {title: _partner(column, old) for title, column in new.items()}
    return {title: partner for title, partner in found.items() if partner}


def _count(result: OpResult) -> int:
    return sum(len(group.rows) for group in result.groups)


def compare(old: Merged, columns: Mapping[str, Column], ops: set[str], results: Results) -> Diff:
    diff = Diff(_pair(old.columns, columns))
    # For each column, how many cases only the baseline has, and how many only this run.
    dropped, added = dict.fromkeys(columns, 0), dict.fromkeys(columns, 0)
    for op in sorted(ops | set(old.header.ops)):
        befores, afters = old.results(op), results(op)
        for title in columns:
            before = befores.get(diff.pairs[title].title) if title in diff.pairs else None
            common = _add_changes(diff, before, afters[title]) if title in afters else 0
            diff.compared += common
            dropped[title] += _count(before) - common if before else 0
            added[title] += _count(afters[title]) - common if title in afters else 0
    for title in columns:
        if title not in diff.pairs:
            diff.notes.append(f"{title} is not in the baseline.")
        elif dropped[title] or added[title]:
            diff.notes.append(
                f"The case sets of {title} differ: {dropped[title]:,} cases are only in the"
                f" baseline, and {added[title]:,} only in this run."
            )
    paired = {column.title for column in diff.pairs.values()}
    diff.notes += [
        f"{title} is only in the baseline." for title in old.columns if title not in paired
    ]
    moves = list(Move)
    diff.changes.sort(key=lambda c: (moves.index(c.move), SEVERITY[c.kind] if c.kind else 0))
    return diff
