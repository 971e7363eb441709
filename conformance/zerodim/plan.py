"""What a run is asked to do, checked before anything starts. Workers get it as JSON."""

import functools
import importlib.metadata
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from zerodim import known, settings
from zerodim.settings import DEFAULT_KNOWN
from zerodim_backends import registry
from zerodim_backends.registry import Backend
from zerodim_cases.catalogue import catalogue, find_op
from zerodim_cases.errors import UsageError, unknown
from zerodim_cases.generation import find_case
from zerodim_cases.verdicts import Level
from zerodim_reports.records import FORMAT, MARK, Header


class Plan(msgspec.Struct, frozen=True):
    backends: tuple[Backend, ...]
    ops: tuple[str, ...]
    level: Level
    seed: int
    timeout: float
    shard: tuple[int, int]
    case: str
    faults: tuple[str, ...]
    imports: tuple[str, ...]
    ops_from: tuple[str, ...]
    known: dict[str, tuple[known.Source, ...]]  # the user's files, by backend name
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

    def _replay_options(self, backend: Backend) -> tuple[str, ...]:
        faults = self.faults if backend.base == registry.SIMULATOR else ()
        options = {"--fault": faults, "--import": self.imports, "--ops-from": self.ops_from}
        return tuple(w for name, values in options.items() for v in values for w in (name, v))

    def header(self) -> Header:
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
            replay_options={
                b.name: self._replay_options(b) for b in self.backends if self._replay_options(b)
            },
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
    backends: Sequence[Backend], places: Sequence[str], named: bool
) -> dict[str, tuple[known.Source, ...]]:
    """Only a place that an option names must exist: `accept` creates those of the settings."""
    present = [p for p in map(Path, places) if p.exists() or (named and str(p) != DEFAULT_KNOWN)]
    files = [(path, known.owner(path)) for path in known.listed(present)]
    read, found = functools.cache(known.read), {}
    for backend in backends:
        names = [known.backend_key(n) for n in (backend.name, backend.base, *backend.inherits)]
        found[backend.name] = tuple(
            known.Source(str(path), read(path), inherited=key != names[0])
            for path, key in files
            if key in names
        )
    return found


def make_plan(
    *,
    shard: str | None = None,
    case: str | None = None,
    faults: Sequence[str] | None = None,
    **options: Any,
) -> Plan:
    """`options` override the user's `Settings`. Raises UsageError for what cannot be done."""
    asked = settings.load(**options)
    chosen, left_out = registry.select(listed(asked.backends))
    names = select_ops(asked.ops)
    if case is not None:
        block = find_case(case)
        if options.get("ops") and block.signature.op not in names:
            raise UsageError(f"The case {case!r} is of none of the ops that were named.")
        case, names = block.first_id, (block.signature.op,)
    if faults and all(backend.base != registry.SIMULATOR for backend in chosen):
        raise UsageError(f"--fault needs the backend {registry.SIMULATOR}.")
    if not 0 < asked.timeout < math.inf:
        raise UsageError(f"The time-out must be a positive number of seconds, not {asked.timeout}.")
    if not -(2**63) <= asked.seed < 2**63:
        raise UsageError("The seed must fit in 64 bits.")
    plan = Plan(
        backends=tuple(chosen),
        ops=names,
        level=parse_level(asked.level),
        seed=asked.seed,
        timeout=asked.timeout,
        shard=_parse_shard("1/1" if shard is None else shard),
        case=case or "",
        faults=tuple(fault.strip().lower() for fault in listed(faults or ())),
        imports=asked.imports,
        ops_from=asked.ops_from,
        known=_known_failures(chosen, asked.known, bool(options.get("known"))),
        left_out=tuple(left_out),
    )
    used = {source.path for sources in plan.known.values() for source in sources}
    for path in map(Path, options.get("known") or ()):
        if path.is_file() and str(path) not in used:
            raise UsageError(f"{path} is for the backend {known.owner(path)}, which is not run.")
    if not plan.items:
        raise UsageError(f"Shard {shard} has nothing to run: use fewer shards.")
    return plan
