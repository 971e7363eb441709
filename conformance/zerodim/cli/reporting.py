"""The commands that work on stored results. They import no framework."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Argument, Exit, Option

if TYPE_CHECKING:
    from zerodim_reports.folder import Folder
    from zerodim_reports.summary import Summary

DEFAULT_OUT = Path("zerodim-report")

Baseline = Annotated[
    Path | None,
    Option(metavar="DIR", help="An earlier report folder. Only what got worse since then fails."),
]
ExitZero = Annotated[
    bool, Option("--exit-zero", help="Exit 0 whatever failed, provided that the run is complete.")
]


def conclude(summary: "Summary", folder: "Folder | None", exit_zero: bool) -> NoReturn:
    from zerodim_reports import terminal
    from zerodim_reports.folder import PAGE

    terminal.print_problems(summary, terminal.console(stderr=True))
    if folder and folder.written:
        terminal.console().print(f"Report: {(folder.path / PAGE).resolve()}")
    # One shard of several may be dealt only unsupported ops. Their merge tells if nothing ran.
    idle_shard = summary.header.shard[1] > 1 and not summary.problems and not summary.skipped
    excused = exit_zero and (idle_shard or not summary.shortfalls)
    raise Exit(0 if excused else summary.exit_status)


def report(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Folders of runs or shards.")],
    out: Annotated[Path, Option(metavar="DIR", help="The report folder.")] = DEFAULT_OUT,
    baseline: Baseline = None,
    exit_zero: ExitZero = False,
) -> None:
    """Merge runs or shards, and write one report."""
    from zerodim_reports import merge, terminal
    from zerodim_reports.folder import Folder

    with contextlib.ExitStack() as stack:
        # The inputs come first, so that a mistyped one does not cost the last report.
        earlier = merge.load_baseline(baseline, stack) if baseline else None
        merged = merge.load(folders, stack)
        inputs = [*folders, baseline] if baseline else folders
        folder = Folder(out, stack, [each.parent if each.is_file() else each for each in inputs])
        summary = folder.fill(merged, earlier)
    if summary.backends:
        terminal.print_summary(summary, terminal.console())
    conclude(summary, folder, exit_zero)


def diff(
    old: Annotated[Path, Argument(metavar="OLD", help="The earlier report folder.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The later report folder.")],
) -> None:
    """List what broke, was fixed, or stopped being supported. Exit 1 on a regression."""
    from zerodim_reports import merge, terminal
    from zerodim_reports.diff import compare

    with contextlib.ExitStack() as stack:
        before, after = merge.load([old], stack), merge.load([new], stack)
        found = compare(before, after.columns, set(after.header.ops), after.results)
    terminal.print_diff(found, after.columns, terminal.console())
    problems = [
        f"{folder} is incomplete: {problem}"
        for folder, run in ((old, before), (new, after))
        for problem in (*run.problems, *run.skips, *(run.gaps if run is after else ()))
    ]
    terminal.print_errors([*problems, *found.problems], terminal.console(stderr=True))
    raise Exit(2 if problems or found.problems else 1 if found.regressions else 0)
