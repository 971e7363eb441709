"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import sys

import typer

from zerodim.cli import accepting, listing, reporting, running
from zerodim_cases.errors import UsageError

app = typer.Typer(
    help="Tells whether tensor backends handle rank 0, shape (), correctly.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(running.run)
app.command()(reporting.report)
app.command()(reporting.diff)
app.command()(accepting.accept)
app.command("list")(listing.list_)
app.command()(running.repro)


def main() -> None:
    try:
        app(prog_name="zerodim")
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
