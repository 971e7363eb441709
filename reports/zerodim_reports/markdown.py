"""summary.md: the job summary for a CI service, in GitHub's Markdown."""

import re
from collections.abc import Iterable, Sequence

from zerodim_cases.verdicts import Status
from zerodim_reports import text
from zerodim_reports.records import MARK
from zerodim_reports.summary import Summary

# GitHub refuses a job summary of more than 1 MiB.
MOST_ROWS = 50
_LONGEST = 400


def _code(words: str) -> str:
    """A code span, the one place where GitHub reads no markup, link, mention or emoji into text."""
    line = text.printable(text.shorten(words, _LONGEST))
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def _table(titles: Sequence[str], rows: Sequence[Iterable[str]], numbers: range) -> list[str]:
    rule = ["---:" if position in numbers else "---" for position in range(len(titles))]
    lines = [
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
        for row in (titles, rule, *rows[:MOST_ROWS])
    ]
    more = len(rows) - MOST_ROWS
    return [*lines, "", *[f"{more:,} more are in the report.", ""] * (more > 0)]


def _list(title: str, items: Sequence[str]) -> list[str]:
    rows = [[_code(item)] for item in items]
    return _table([title], rows, range(0)) if items else []


def render(summary: Summary) -> str:
    sign = "❌" if summary.exit_status else "✅"
    lines = [f"<!-- {MARK} -->", f"## {sign} zerodim: {text.conclusion(summary)}", ""]
    lines += [f"{text.extent(summary)}.", ""]
    lines += _list("Why the run is incomplete", summary.shortfalls)
    lines += _list("Stale known failures", sorted(summary.stale))
    scores = [
        [
            *map(_code, (title, backend.column.version, backend.column.device)),
            backend.total.score,
            *(f"{backend.total.statuses[status]:,}" for status in Status),
        ]
        for title, backend in summary.backends.items()
    ]
    lines += _table(["backend", "version", "device", "score", *Status], scores, range(3, 8))
    lines += _list("Notes", summary.notes)
    if new := summary.new:
        rows = [
            [
                _code(finding.column.title),
                _code(finding.op),
                f"{finding.kind}, {text.CONTROL[finding.example.rank0_only]}",
                f"{finding.count:,}",
                _code(finding.example.expected[0]),
                _code(finding.example.observed()),
                _code(summary.replay(finding)),
            ]
            for finding in new
        ]
        titles = ["backend", "op", "kind", "cases", "expected", "observed", "replay"]
        lines += ["### New findings", "", *_table(titles, rows, range(3, 4))]
    if diff := summary.diff:
        lines += ["### Against the baseline", "", text.diff_counts(diff), ""]
        rows = [
            [
                change.move.value,
                *map(_code, (change.column.title, change.op)),
                f"{change.count:,}",
                *map(_code, (change.example, change.before, change.after)),
            ]
            for change in diff.changes
        ]
        titles = ["change", "backend", "op", "cases", "example", "before", "after"]
        lines += _table(titles, rows, range(3, 4)) if rows else []
        lines += _list("Not compared", diff.notes)
    return "\n".join(lines)
