"""The command that lists ops, backends, cases and faults. It imports no framework."""

import json
import signal
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import Annotated

from typer import Argument, Option

from zerodim.cli.options import LevelName, OpModules, Ops, Seed

Entries = Iterator[tuple[str, dict[str, object]]]  # a name, and what --json adds to it


class What(StrEnum):
    OPS = auto()
    BACKENDS = auto()
    CASES = auto()
    FAULTS = auto()


def _ops(names: Sequence[str]) -> Entries:
    from zerodim_cases.catalogue import find_op
    from zerodim_cases.op import Trait

    for op in map(find_op, names):
        values = Trait.RANDOM not in op.traits
        yield op.name, {"family": op.family, "aliases": op.aliases, "reference_values": values}


def _backends() -> Entries:
    from zerodim_backends import registry

    for name in registry.BUNDLED:
        yield name, {"installed": registry.is_installed(name), "default": name in registry.DEFAULT}
    for name in registry.plugged_in():
        yield name, {"installed": True, "default": False}


def _cases(names: Sequence[str], level: str, seed: int) -> Entries:
    from zerodim.plan import parse_level
    from zerodim_cases.catalogue import find_op
    from zerodim_cases.generation import generate

    for op in map(find_op, names):
        for block in generate(op, parse_level(level), seed):
            about = {"op": op.name, "family": block.family, "gradient": bool(block.signature.wrt)}
            yield from ((case, about) for case in block.case_ids())


def _faults() -> Entries:
    from zerodim_backends.xpu_sim.faults import Fault

    return ((fault.value, {"description": fault.description}) for fault in Fault)


def list_(
    what: Annotated[What, Argument(case_sensitive=False)],
    op: Ops = None,
    level: LevelName = None,
    seed: Seed = None,
    ops_from: OpModules = None,
    as_json: Annotated[bool, Option("--json", help="Print a JSON array, for programs.")] = False,
) -> None:
    """List ops, backends, cases or the faults of xpu-sim, one per line."""
    from zerodim import settings
    from zerodim.plan import select_ops

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # so that `| head` ends it quietly
    asked = settings.load(ops=op, level=level, seed=seed, ops_from=ops_from)
    names = select_ops(asked.ops)
    entries = {
        What.OPS: lambda: _ops(names),
        What.BACKENDS: _backends,
        What.CASES: lambda: _cases(names, asked.level, asked.seed),
        What.FAULTS: _faults,
    }[what]()
    if as_json:
        key = "id" if what is What.CASES else "name"
        print("[" + ",\n".join(json.dumps({key: name, **more}) for name, more in entries) + "]")
    else:
        for name, _ in entries:
            print(name)
