"""What a run is asked to do, checked before anything starts. Workers get it as JSON."""

import importlib.metadata
import math
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from zerodim import known
from zerodim_backends import registry
from zerodim_backends.registry import Backend
from zerodim_cases.catalogue import catalogue, find_op
from zerodim_cases.errors import UsageError, unknown
from zerodim_cases.generation import find_case
from zerodim_cases.verdicts import Level
from zerodim_reports.records import FORMAT, MARK, Header

DEFAULT_TIMEOUT = 5.0


class Plan(msgspec.Struct, frozen=True):
    backends: tuple[Backend, ...]
    ops: tuple[str, ...]
    level: Level
    seed: int
    timeout: float
    shard: tuple[int, int]
    case: str
    faults: tuple[str, ...]
    known: dict[str, tuple[known.Source, ...]]  # by backend name
    left_out: tuple[str, ...]

    @property
    def items(self) -> list[tuple[Backend, str]]:
        """Each op on each backend, as far as it belongs to this shard."""
        index, count = self.shard
        return [
            (backend, op)
            for turn, op in enumerate(self.ops)
            for offset, backend in enumerate(self.backends)
            # Every backend's ops are dealt out in turn, each backend starting at another shard.
            if (turn + offset) % count == index - 1
        ]

    def header(self) -> Header:
        faults = tuple(word for fault in self.faults for word in ("--fault", fault))
        return Header(
            mark=MARK,
            format=FORMAT,
            zerodim=importlib.metadata.version("zerodim"),
            level=self.level,
            seed=self.seed,
            backends=tuple(backend.name for backend in self.backends),
            ops=self.ops,
            shard=self.shard,
            case=self.case,
            left_out=self.left_out,
            replay_options={registry.SIMULATOR: faults} if faults else {},
        )


def parse_level(text: str) -> Level:
    if (name := text.strip().lower()) not in list(Level):
        raise unknown("level", text, Level)
    return Level(name)


def _parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*/\s*(\d{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise UsageError(f"A shard is written I/N with 1 <= I <= N, not {text!r}.")
    return int(found[1]), int(found[2])


def listed(options: Sequence[str]) -> list[str]:
    """The names in repeated options, each of which may be a list with commas."""
    return [name for option in options for name in option.split(",")]


def select_ops(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({find_op(name).name for name in listed(names)} or catalogue()))


def _known_failures(
    backends: Sequence[Backend], paths: Sequence[Path]
) -> dict[str, tuple[known.Source, ...]]:
    files = [(str(path), known.read(path)) for path in paths]
    found = {}
    for backend in backends:
        names = [
            name.lower() for name in dict.fromkeys([backend.name, backend.base, *backend.inherits])
        ]
        own = [
            known.Source(path, content, inherited=content.backend.strip().lower() != names[0])
            for path, content in files
            if content.backend.strip().lower() in names
        ]
        found[backend.name] = (*own, *known.bundled(names))
    return found


def make_plan(
    *,
    backends: Sequence[str] = (),
    ops: Sequence[str] = (),
    level: str = Level.STANDARD,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    shard: str = "1/1",
    case: str | None = None,
    faults: Sequence[str] = (),
    known_files: Sequence[Path] = (),
) -> Plan:
    """Raises UsageError for anything that cannot be done as asked."""
    chosen, left_out = registry.select(listed(backends))
    names = select_ops(ops)
    if case is not None:
        block = find_case(case)
        if block.signature.op not in names:
            raise UsageError(f"The case {case!r} is of none of the ops that were named.")
        case, names = block.first_id, (block.signature.op,)
    if faults and all(backend.base != registry.SIMULATOR for backend in chosen):
        raise UsageError(f"--fault needs the backend {registry.SIMULATOR}.")
    if not 0 < timeout < math.inf:
        raise UsageError(f"The time-out must be a positive number of seconds, not {timeout}.")
    if not -(2**63) <= seed < 2**63:
        raise UsageError("The seed must fit in 64 bits.")
    plan = Plan(
        backends=tuple(chosen),
        ops=names,
        level=parse_level(level),
        seed=seed,
        timeout=timeout,
        shard=_parse_shard(shard),
        case=case or "",
        faults=tuple(fault.strip().lower() for fault in listed(faults)),
        known=_known_failures(chosen, known_files),
        left_out=tuple(left_out),
    )
    if not plan.items:
        raise UsageError(f"Shard {shard} has nothing to run: use fewer shards.")
    return plan
