"""The options that several commands share."""

from typing import Annotated

from typer import Option

Backends = Annotated[
    list[str] | None,
    Option("--backend", metavar="NAME", help="A backend; may be repeated. See `list backends`."),
]
Ops = Annotated[
    list[str] | None,
    Option("--op", metavar="NAME", help="An op or an alias; may be repeated. Default: all."),
]
LevelName = Annotated[
    str | None, Option("--level", metavar="LEVEL", help="smoke, standard (the default) or full.")
]
Seed = Annotated[int | None, Option(metavar="N", help="The seed of the full level. Default: 0.")]
Faults = Annotated[
    list[str] | None,
    Option("--fault", metavar="NAME", help="A fault to switch on in xpu-sim. See `list faults`."),
]
Imports = Annotated[
    list[str] | None,
    Option("--import", metavar="MODULE", help="A vendor's module that adds a device."),
]
OpModules = Annotated[
    list[str] | None,
    Option("--ops-from", metavar="FILE", help="A file or module whose OPS are your own ops."),
]
