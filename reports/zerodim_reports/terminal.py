"""What a run prints."""

import time
from collections.abc import Iterable, Mapping

import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from zerodim_cases.verdicts import Status
from zerodim_reports import text
from zerodim_reports.diff import Diff
from zerodim_reports.records import Column, OpResult
from zerodim_reports.summary import Summary
from zerodim_reports.text import printable

_SHOWN_FINDINGS = 30
_LOG_INTERVAL = 10


def console(stderr: bool = False) -> Console:
    """A console that reads no markup into what it prints, and never folds a command."""
    plain = Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)
    if not plain.is_terminal:
        plain.width = 200
    return plain


class ProgressDisplay:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self, total: int) -> None:
        self._console = console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        self._bar = Progress(
            *columns,
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("ops on backends", total=total)
        self._done, self._total, self._logged = 0, total, time.monotonic()
        self._bar.start()

    def advance(self) -> None:
        self._done += 1
        self._bar.advance(self._task)
        if self._bar.disable and time.monotonic() - self._logged > _LOG_INTERVAL:
            self._logged = time.monotonic()
            self._console.print(f"{self._done} of {self._total} ops on backends done")

    def close(self) -> None:
        if not self._bar.disable:
            self._bar.stop()


def score_table(summary: Summary) -> Table:
    table = Table("backend", "version", box=None, pad_edge=False)
    for title in ("cases", "passed", "failed", "known", "unsupported"):
        table.add_column(title, justify="right")
    for name, backend in summary.backends.items():
        counts = [backend.total.cases, *(backend.total.statuses[status] for status in Status)]
        cells = [printable(name), printable(backend.column.version), *(f"{n:,}" for n in counts)]
        table.add_row(*cells, style="red" if backend.total.statuses[Status.FAILED] else None)
    return table


def print_summary(summary: Summary, out: Console, findings: bool = True) -> None:
    out.print(score_table(summary))
    for note in summary.notes:
        out.print(printable(note), style="yellow")
    new = summary.new
    for finding in new[:_SHOWN_FINDINGS] if findings else ():
        out.print(f"\n{text.headline(finding)}", style="bold red")
        out.print("\n".join(text.details(finding, summary.replay(finding))))
    if findings and len(new) > _SHOWN_FINDINGS:
        out.print(f"\n{len(new) - _SHOWN_FINDINGS} more new findings are in the report.")
    for entry in sorted(summary.stale):
        out.print(f"Stale known failure: {printable(entry)}", style="red")
    known = sum(finding.known for finding in summary.findings)
    older = len(summary.findings) - len(new) - known
    tally = f"{len(new)} new findings, {known} known" + f", {older} as in the baseline" * bool(
        older
    )
    if summary.diff:
        print_diff(summary.diff, summary.columns, out, _SHOWN_FINDINGS)
    out.print(f"\nLevel {summary.header.level}: {tally}.")


def print_diff(
    diff: Diff, columns: Mapping[str, Column], out: Console, limit: int | None = None
) -> None:
    for change in diff.changes[:limit]:
        head, *rest = text.change_lines(change)
        out.print(f"\n{head}", style="bold red" if change.move.is_regression else "bold")
        out.print("\n".join(rest))
    if limit and len(diff.changes) > limit:
        out.print(f"\n{len(diff.changes) - limit} more changes are in the report.")
    out.print()
    for title, old in diff.pairs.items():
        new = columns[title]
        out.print(printable(f"{old.name} {old.version} -> {new.name} {new.version}"))
    for note in diff.notes:
        out.print(printable(note), style="yellow")
    out.print(text.diff_counts(diff))


def print_errors(problems: Iterable[str], out: Console) -> None:
    for problem in problems:
        for line in problem.splitlines():
            out.print(line if line.isprintable() else printable(line), style="bold red")


def print_problems(summary: Summary, out: Console) -> None:
    """Why the run does not count as done."""
    print_errors(summary.shortfalls, out)


def print_case(results: Iterable[OpResult], out: Console) -> None:
    """One case on several backends, side by side."""
    table = Table(box=None, pad_edge=False)
    for title in ("backend", "verdict", "observed", "expected", "ULP"):
        table.add_column(title, overflow="fold")
    notes = []
    for result in results:
        (group,) = result.groups
        ulps = np.nan if group.ulps is None else group.ulps[0]
        cells = [result.backend.name, text.verdict(group), group.observed(), *group.expected[:1]]
        table.add_row(
            *map(printable, cells),
            "" if np.isnan(ulps) else f"{ulps:.3g}",
            style="red" if group.status is Status.FAILED else None,
        )
        about = {"at rank 1": group.control, "known": group.known and group.known.reason}
        about["ran"] = group.trace
        notes += [f"{result.backend.name} {k}: {note}" for k, note in about.items() if note]
    out.print(table)
    for note in notes:
        out.print(printable(note))
