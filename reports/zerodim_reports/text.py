"""Plain text for findings and cases. Whatever a backend said stays text."""

from collections import Counter

from zerodim_cases.verdicts import Status
from zerodim_reports.diff import Change, Diff, Move
from zerodim_reports.records import Group
from zerodim_reports.summary import Finding, Summary

CONTROL = {True: "only at rank 0", False: "at any rank", None: "other ranks unknown"}


def printable(text: str) -> str:
    """The text on one line, with control characters escaped."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def conclusion(summary: Summary) -> str:
    """The outcome of a run in a few words, none of which come from a backend."""
    regressions = summary.diff.regressions if summary.diff else []
    counts = {
        "new finding": len(summary.new),
        "regression": len(regressions),
        "stale known failure": len(summary.stale),
    }
    parts = ["incomplete"] * bool(summary.shortfalls)
    parts += [counted(count, noun) for noun, count in counts.items() if count]
    return (", ".join(parts) or "nothing new failed").capitalize()


def extent(summary: Summary) -> str:
    backends, (index, count) = summary.backends.values(), summary.header.shard
    levels = ", ".join(sorted({run.level for run in summary.header.runs}))
    cases = counted(sum(backend.total.cases for backend in backends), "case")
    where = f"{counted(len(summary.families), 'op')} on {counted(len(backends), 'backend')}"
    return f"{cases} of {where}, level {levels}" + f", shard {index}/{count}" * (count > 1)


def diff_counts(diff: Diff) -> str:
    counts: Counter[Move] = Counter()
    for change in diff.changes:
        counts[change.move] += change.count
    moved = "; ".join(f"{move}: {count:,}" for move, count in counts.items())
    return f"{counted(diff.compared, 'case')} compared; {moved or 'no verdict changed'}."


def change_lines(change: Change) -> list[str]:
    kind = f", {change.kind}" if change.kind else ""
    head = (
        f"{change.column.title} {change.op}: {change.move}{kind} ({counted(change.count, 'case')})"
    )
    rows = {"case": change.example, "before": change.before, "after": change.after}
    return [printable(head), *_labelled(rows)]


def _labelled(rows: dict[str, str]) -> list[str]:
    return [f"  {label:9}{printable(text)}" for label, text in rows.items()]


def headline(finding: Finding) -> str:
    cases = counted(finding.count, "case")
    control = CONTROL[finding.example.rank0_only]
    return printable(f"{finding.column.title} {finding.op}: {finding.kind}, {control} ({cases})")


def details(finding: Finding, replay: str) -> list[str]:
    example = finding.example
    lines = {"expected": example.expected[0], "observed": example.observed(), "replay": replay}
    return _labelled(lines)


def verdict(group: Group) -> str:
    if group.kind is None:
        return "passed (unspecified)" if group.unspecified else group.status.value
    status = "known" if group.status is Status.KNOWN else "FAILED"
    return f"{status}: {group.kind}, {CONTROL[group.rank0_only]}"
