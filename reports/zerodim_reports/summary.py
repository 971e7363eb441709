"""Counts and findings, gathered one result at a time so that memory stays small."""

import json
import shlex
from collections import Counter
from dataclasses import dataclass, field

import msgspec

from zerodim_cases.verdicts import Kind, Status
from zerodim_reports.diff import SEVERITY, Diff
from zerodim_reports.records import FORMAT, MARK, Column, Group, Header, OpResult

_BY_CONTROL = {True: 0, None: 1, False: 2}


@dataclass
class Finding:
    """The failing cases of a backend that share an op, a kind, a control and being known."""

    column: Column
    op: str
    kind: Kind
    example: Group  # its first case is the simplest
    count: int = 0
    in_baseline: bool = False  # all its cases failed in the baseline too

    @property
    def backend(self) -> str:
        return self.column.name

    @property
    def is_new(self) -> bool:
        return not self.known and not self.in_baseline

    @property
    def known(self) -> bool:
        return self.example.status is Status.KNOWN

    @property
    def order(self) -> tuple[object, ...]:
        control = _BY_CONTROL[self.example.rank0_only]
        place = (self.column.title, self.op)
        return self.known, self.in_baseline, control, SEVERITY[self.kind], place


def findings_of(result: OpResult) -> list[Finding]:
    found: dict[object, Finding] = {}
    for group in result.groups:
        if group.kind is not None:
            key = (group.kind, group.rank0_only, group.status)
            new = Finding(result.backend, result.op, group.kind, group)
            finding = found.setdefault(key, new)
            finding.count += len(group.rows)
            if finding.example.skipped and not group.skipped:
                finding.example = group
    return list(found.values())


def replay_prefix(backend: str, header: Header) -> str:
    """The command that replays a case, up to the case's id."""
    options = header.replay_options.get(backend, ())
    return shlex.join(["zerodim", "run", "--backend", backend, *options, "--case"])


def replay_command(finding: Finding, header: Header) -> str:
    return f"{replay_prefix(finding.backend, header)} {shlex.quote(finding.example.case_id())}"


@dataclass
class Tally:
    statuses: Counter[Status] = field(default_factory=Counter)
    gradient_cases: int = 0
    unspecified: int = 0
    waived: int = 0
    skipped: int = 0
    judged: int = 0
    seconds: float = 0

    @property
    def cases(self) -> int:
        return self.statuses.total()

    @property
    def executed(self) -> int:
        return self.cases - self.statuses[Status.UNSUPPORTED] - self.skipped

    @property
    def score(self) -> str:
        """The share of all cases that passed, rounded down so that only all of them make 100%."""
        return f"{1000 * self.statuses[Status.PASSED] // max(self.cases, 1) / 10:.1f}%"

    def add(self, result: OpResult) -> None:
        self.seconds += result.seconds
        for group in result.groups:
            count = len(group.rows)
            self.statuses[group.status] += count
            self.gradient_cases += count * (group.gradient and group.judged)
            self.unspecified += count * group.unspecified
            self.skipped += count * group.skipped
            self.judged += count * group.judged
            self.waived += group.waived


@dataclass
class BackendSummary:
    column: Column
    total: Tally = field(default_factory=Tally)
    ops: dict[str, Tally] = field(default_factory=dict)


class Summary:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.problems: list[str] = []  # why the run is incomplete
        self.stale: list[str] = []
        self.stale_bundled: list[str] = []
        self.families: dict[str, str] = {}
        self.diff: Diff | None = None
        self._backends: dict[str, BackendSummary] = {}
        self._findings: list[Finding] = []

    def add(self, result: OpResult) -> None:
        backend = self._backends.setdefault(result.backend.title, BackendSummary(result.backend))
        if backend.column != result.backend:
            # Machines differ in details, and the report must not depend on which was first.
            backend.column = min(backend.column, result.backend, key=msgspec.json.encode)
        backend.total.add(result)
        backend.ops.setdefault(result.op, Tally()).add(result)
        self.families[result.op] = min(result.family, self.families.get(result.op, result.family))
        self._findings += findings_of(result)
        self.stale += result.stale
        self.stale_bundled += result.stale_bundled

    def set_diff(self, diff: Diff) -> None:
        """From now on a failure is new only if the baseline does not have it."""
        self.diff = diff
        self.problems += diff.problems if self.executed else []
        for finding in self._findings:
            key = (finding.column.title, finding.op, finding.kind, finding.example.rank0_only)
            finding.in_baseline = not finding.known and key not in diff.fresh

    @property
    def backends(self) -> dict[str, BackendSummary]:
        """By the title of their column, in the order in which they were asked for."""
        asked = {name: position for position, name in enumerate(self.header.backends)}
        ordered = sorted(
            self._backends.values(), key=lambda each: (asked[each.column.name], each.column.order)
        )
        return {backend.column.title: backend for backend in ordered}

    @property
    def columns(self) -> dict[str, Column]:
        return {title: backend.column for title, backend in self.backends.items()}

    def level_of(self, column: Column) -> str:
        return "+".join(sorted({run.level for run in self.header.runs_of(column.name)}))

    def notes_on(self, column: Column) -> list[str]:
        """What a reader must know before comparing this column with the others."""
        notes = [column.caveat] if column.caveat else []
        if column.name in self.header.modes:
            notes.append("A mode, with a case set of its own: it adds and leaves out signatures.")
        runs = self.header.runs_of(column.name)
        if len({(run.level, run.seed, run.ops, run.zerodim) for run in self.header.runs}) > 1:
            run = runs[0]
            notes.append(
                f"Ran {len(run.ops):,} ops at level {run.level} with seed {run.seed} on zerodim"
                f" {run.zerodim}, and not all backends did."
            )
        return notes

    @property
    def notes(self) -> list[str]:
        about: dict[str, list[str]] = {}
        for title, column in self.columns.items():
            for note in self.notes_on(column):
                about.setdefault(note, []).append(title)
        notes = [f"{', '.join(titles)}: {note}" for note, titles in about.items()]
        if left_out := self.header.left_out:
            notes.append(f"Left out, as not installed: {', '.join(left_out)}")
        return notes

    @property
    def shortfalls(self) -> list[str]:
        """Every reason why the run does not count as done."""
        found = list(self.problems)
        if self.skipped:
            found.append(
                f"Incomplete: {self.skipped:,} cases count as failed without having run, after too"
                " much time was lost on crashes and hangs. Mend those, or raise --timeout."
            )
        if not self.problems and not self.executed:
            found.append("No case was executed: all that were selected are unsupported.")
        return found

    @property
    def findings(self) -> list[Finding]:
        """New ones first; among them those only at rank 0, and the worst kinds."""
        return sorted(self._findings, key=lambda finding: finding.order)

    @property
    def new(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_new]

    @property
    def executed(self) -> int:
        return sum(backend.total.executed for backend in self._backends.values())

    @property
    def skipped(self) -> int:
        return sum(backend.total.skipped for backend in self._backends.values())

    @property
    def exit_status(self) -> int:
        if self.problems or not self.executed:
            return 2
        regressed = self.diff and self.diff.regressions
        return 1 if self.new or self.stale or self.skipped or regressed else 0

    def replay(self, finding: Finding) -> str:
        return replay_command(finding, self.header)

    def to_json(self) -> str:
        backends = {
            name: {
                "version": backend.column.version,
                "device": backend.column.device,
                "level": self.level_of(backend.column),
                "own_case_set": backend.column.name in self.header.modes,
                "cases": backend.total.cases,
                "gradient_cases": backend.total.gradient_cases,
                **{status.value: backend.total.statuses[status] for status in Status},
                "unspecified": backend.total.unspecified,
                "values_not_judged": backend.total.waived,
                "ops_run": sorted(op for op, tally in backend.ops.items() if tally.judged),
            }
            for name, backend in self.backends.items()
        }
        findings = [
            {
                "backend": finding.column.title,
                "op": finding.op,
                "kind": finding.kind,
                "known": finding.known,
                "new": finding.is_new,
                "rank0_only": finding.example.rank0_only,
                "count": finding.count,
                "example": finding.example.case_id(),
            }
            for finding in self.findings
        ]
        document = {
            "format": FORMAT,
            "mark": MARK,
            "level": self.header.level,
            "seed": self.header.seed,
            "complete": not self.shortfalls,
            "problems": self.shortfalls,
            "stale": sorted(self.stale),
            "stale_bundled": sorted(self.stale_bundled),
            "ops": sorted(self.families),
            "backends": backends,
            "findings": findings,
            "baseline": self.diff and self.diff.to_builtins(),
        }
        return json.dumps(document, indent=1) + "\n"
