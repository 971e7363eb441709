"""The commands that run cases."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zerodim.cli.options import Backends, Faults, Imports, LevelName, OpModules, Ops, Seed
from zerodim.cli.reporting import DEFAULT_OUT, Baseline, ExitZero, conclude
from zerodim_cases.errors import UsageError


def run(
    backend: Backends = None,
    op: Ops = None,
    case: Annotated[
        str | None, Option(metavar="ID", help="Run one case, and show it side by side.")
    ] = None,
    level: LevelName = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help=f"The report folder. Default: {DEFAULT_OUT}; none for --case."),
    ] = None,
    workers: Annotated[
        int | None,
        Option(
            "-n", "--workers", min=0, max=256, metavar="N", help="Default: one a core, up to 8."
        ),
    ] = None,
    shard: Annotated[str | None, Option(metavar="I/N", help="Run one of N parts.")] = None,
    seed: Seed = None,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="The limit for one case. Default: 5.")
    ] = None,
    known: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="A file or folder of known failures; may be repeated."),
    ] = None,
    fault: Faults = None,
    tx: Annotated[
        list[str] | None, Option(metavar="SPEC", help="A remote xdist worker; may be repeated.")
    ] = None,
    imports: Imports = None,
    ops_from: OpModules = None,
    baseline: Baseline = None,
    exit_zero: ExitZero = False,
) -> None:
    """Run the cases on backends, and write a report."""
    from zerodim.plan import make_plan
    from zerodim.plugin import sealed
    from zerodim_reports import terminal

    plan = make_plan(
        backends=backend or (),
        ops=op or (),
        level=level,
        seed=seed,
        timeout=timeout,
        shard=shard,
        case=case,
        faults=fault or (),
        known=known or (),
        imports=imports or (),
        ops_from=ops_from or (),
    )
    if plan.case and baseline:
        raise UsageError("--case shows one case as it is now, and takes no --baseline.")
    # A replay must not replace the report that it was copied from.
    out = out or (None if plan.case else DEFAULT_OUT)
    controller = sealed.run(plan, out, workers, tx or (), baseline)
    summary, console = controller.summary, terminal.console()
    if plan.case:
        console.print(plan.case)
        terminal.print_case([controller.replayed[name] for name in summary.backends], console)
    elif summary.backends:
        terminal.print_summary(summary, console)
    conclude(summary, controller.folder, exit_zero)


def repro(
    case: Annotated[str, Argument(metavar="ID", help="A case id.")],
    backend: Annotated[str, Option(metavar="NAME", help="The backend to write it for.")],
    fault: Faults = None,
    imports: Imports = None,
    ops_from: OpModules = None,
) -> None:
    """Print a standalone script for one case, in the framework's own API."""
    from zerodim.plan import make_plan
    from zerodim.plugin import sealed

    plan = make_plan(
        backends=[backend],
        case=case,
        faults=fault or (),
        imports=imports or (),
        ops_from=ops_from or (),
    )
    if len(plan.backends) > 1:
        raise UsageError("A script is for one backend.")
    controller = sealed.run(plan, None, 0)
    if controller.summary.problems:
        raise UsageError("\n".join(controller.summary.problems))
    ((group,),) = (result.groups for result in controller.replayed.values())
    if not group.script:
        raise UsageError(f"The case is unsupported on {backend}: {group.message}")
    print(group.script, end="")
