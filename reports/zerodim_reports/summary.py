"""Counts and findings, gathered one result at a time so that memory stays small."""

import json
import shlex
from collections import Counter
from dataclasses import dataclass, field

from zerodim_cases.verdicts import Kind, Status
from zerodim_reports.records import FORMAT, MARK, Column, Group, Header, OpResult

_SEVERITY = {kind: position for position, kind in enumerate(Kind)}
_BY_CONTROL = {True: 0, None: 1, False: 2}


@dataclass
class Finding:
    """The failing cases of a backend that share an op, a kind, a control and being known."""

    backend: str
    op: str
    kind: Kind
    example: Group  # its first case is the simplest
    count: int = 0

    @property
    def known(self) -> bool:
        return self.example.status is Status.KNOWN

    @property
    def order(self) -> tuple[object, ...]:
        control = _BY_CONTROL[self.example.rank0_only]
        return self.known, control, _SEVERITY[self.kind], self.backend, self.op


def findings_of(result: OpResult) -> list[Finding]:
    found: dict[object, Finding] = {}
    for group in result.groups:
        if group.kind is not None:
            key = (group.kind, group.rank0_only, group.status)
            new = Finding(result.backend.name, result.op, group.kind, group)
            found.setdefault(key, new).count += len(group.rows)
    return list(found.values())


def replay_command(finding: Finding, header: Header) -> str:
    words = ["zerodim", "run", "--backend", finding.backend]
    words += header.replay_options.get(finding.backend, ())
    return shlex.join([*words, "--case", finding.example.case_id()])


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
        self._backends: dict[str, BackendSummary] = {}
        self._findings: list[Finding] = []

    def add(self, result: OpResult) -> None:
        backend = self._backends.setdefault(result.backend.name, BackendSummary(result.backend))
        backend.total.add(result)
        backend.ops.setdefault(result.op, Tally()).add(result)
        self.families[result.op] = result.family
        self._findings += findings_of(result)
        self.stale += result.stale
        self.stale_bundled += result.stale_bundled

    @property
    def backends(self) -> dict[str, BackendSummary]:
        return {n: self._backends[n] for n in self.header.backends if n in self._backends}

    @property
    def findings(self) -> list[Finding]:
        """New ones first; among them those only at rank 0, and the worst kinds."""
        return sorted(self._findings, key=lambda finding: finding.order)

    @property
    def new(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.known]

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
        return 1 if self.new or self.stale or self.skipped else 0

    def replay(self, finding: Finding) -> str:
        return replay_command(finding, self.header)

    def to_json(self) -> str:
        backends = {
            name: {
                "version": backend.column.version,
                "device": backend.column.device,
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
                "backend": finding.backend,
                "op": finding.op,
                "kind": finding.kind,
                "known": finding.known,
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
            "complete": not self.problems and not self.skipped,
            "problems": self.problems,
            "stale": sorted(self.stale),
            "stale_bundled": sorted(self.stale_bundled),
            "ops": sorted(self.families),
            "backends": backends,
            "findings": findings,
        }
        return json.dumps(document, indent=1) + "\n"
