"""Turns a run into the page's data, reading its results one op at a time."""

import base64
import zlib
from collections.abc import Mapping

import msgspec

from zerodim_cases.dtypes import DType
from zerodim_cases.verdicts import Kind, Status
from zerodim_reports import text
from zerodim_reports.diff import Diff, Results
from zerodim_reports.page import cases, content
from zerodim_reports.page.portability import Portability
from zerodim_reports.summary import BackendSummary, Finding, Summary, replay_prefix

_GLIMPSE = 300  # characters of a text in the index; the op's own part has more


def _pack(part: object) -> str:
    return base64.b64encode(zlib.compress(msgspec.json.encode(part))).decode()


def _column(summary: Summary, backend: BackendSummary) -> content.ColumnEntry:
    column, total = backend.column, backend.total
    old = summary.diff.pairs.get(column.title) if summary.diff else None
    return content.ColumnEntry(
        title=column.title,
        name=column.name,
        version=column.version,
        device=column.device,
        level=summary.level_of(column),
        score=total.score,
        counts={status: total.statuses[status] for status in Status},
        gradient_cases=total.gradient_cases,
        unspecified=total.unspecified,
        waived=total.waived,
        notes=summary.notes_on(column),
        details=column.details,
        flushes=column.flushes,
        allowances=column.allowances,
        replay=replay_prefix(column.name, summary.header),
        baseline=f"{old.name} {old.version}" if old else "",
    )


def _finding(finding: Finding, column: int) -> content.FindingEntry:
    example = finding.example
    return content.FindingEntry(
        column=column,
        op=finding.op,
        kind=finding.kind,
        rank0_only=example.rank0_only,
        state="known" if finding.known else "new" if finding.is_new else "baseline",
        count=finding.count,
        example=example.case_id(),
        expected=text.shorten(example.expected[0], _GLIMPSE),
        observed=text.shorten(example.observed(), _GLIMPSE),
        reason=text.shorten(example.known.reason, _GLIMPSE) if example.known else "",
    )


def _comparison(diff: Diff, positions: Mapping[str, int]) -> content.Comparison:
    changes = [
        content.ChangeEntry(
            column=positions[change.column.title],
            op=change.op,
            move=change.move,
            regression=change.move.is_regression,
            kind=change.kind,
            count=change.count,
            example=change.example,
            before=text.shorten(change.before, _GLIMPSE),
            after=text.shorten(change.after, _GLIMPSE),
        )
        for change in diff.changes
    ]
    return content.Comparison(text.diff_counts(diff), diff.notes, changes)


class _Digest:
    def __init__(self, summary: Summary) -> None:
        self.summary, self.findings = summary, summary.findings
        self.positions = {title: position for position, title in enumerate(summary.backends)}
        self.portability = Portability(len(self.positions))
        self.ops: list[content.OpEntry] = []
        self.peaks: list[list[list[content.Peak]]] = []
        self.embedded = 0
        self._findings_of: dict[str, dict[int, Finding]] = {}
        for number, finding in enumerate(self.findings):
            self._findings_of.setdefault(finding.op, {})[number] = finding
        self._changed: dict[str, list[str]] = {}
        for change in summary.diff.changes if summary.diff else ():
            self._changed.setdefault(change.op, []).append(change.example)

    def add(self, op: str, results: Results) -> content.OpDetail:
        by_title, findings = results(op), self._findings_of.get(op, {})
        row = [by_title.get(title) for title in self.positions]
        lookups = {column: cases.Lookup(result) for column, result in enumerate(row) if result}
        cells = [cases.slices(result) if result else None for result in row]
        self.ops.append(content.OpEntry(op, self.summary.families[op], cells))
        self.peaks.append([list(cases.peaks(result)) if result else [] for result in row])
        chosen = [
            *cases.representatives(filter(None, row)),
            *(finding.example.case_id() for finding in findings.values()),
            *self._changed.get(op, ()),
            *self.portability.add(op, lookups),
            *(peak.case for peaks in self.peaks[-1] for peak in peaks if peak.case),
        ]
        # Backends mostly agree, so each distinct observation is sent once.
        distinct: dict[content.Seen, int] = {}

        def position(column: int, case: str) -> int:
            seen = lookups[column].seen(case) if column in lookups else None
            return -1 if seen is None else distinct.setdefault(seen, len(distinct))

        table = [(c, [position(k, c) for k in range(len(row))]) for c in dict.fromkeys(chosen)]
        self.embedded += len(table)
        evidence = {n: cases.evidence(f, by_title[f.column.title]) for n, f in findings.items()}
        unsupported = [cases.unsupported(result) if result else [] for result in row]
        return content.OpDetail(list(distinct), table, evidence, unsupported)

    def index(self) -> content.Index:
        summary, runs = self.summary, self.summary.header.runs
        return content.Index(
            conclusion=text.conclusion(summary),
            extent=text.extent(summary),
            green=not summary.exit_status,
            shortfalls=summary.shortfalls,
            stale=sorted(summary.stale),
            left_out=summary.header.left_out,
            zerodim=sorted({run.zerodim for run in runs}),
            seeds=sorted({str(run.seed) for run in runs}),
            embedded=self.embedded,
            kinds=list(Kind),
            dtypes=list(DType),
            columns=[_column(summary, backend) for backend in summary.backends.values()],
            ops=self.ops,
            findings=[_finding(each, self.positions[each.column.title]) for each in self.findings],
            conventions=self.portability.entries(),
            comparison=_comparison(summary.diff, self.positions) if summary.diff else None,
        )


def parts(summary: Summary, results: Results) -> dict[str, str]:
    """Deflated JSON in base64, by the id of the element that holds it."""
    digest = _Digest(summary)
    ops = sorted(summary.families)
    packed = {f"op-{number}": _pack(digest.add(op, results)) for number, op in enumerate(ops)}
    return {"index": _pack(digest.index()), "peaks": _pack(digest.peaks), **packed}
