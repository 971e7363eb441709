"""Reads runs and shards as one run, and names what is missing or does not fit together."""

import contextlib
import hashlib
import itertools
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from zerodim_cases.errors import UsageError
from zerodim_cases.verdicts import Level, Status
from zerodim_reports import store
from zerodim_reports.records import Column, Footer, Header, OpResult

_NAMED = 8  # how many shards or ops a message lists

# What the runs of one backend must share, for their cases to be the same.
_SCOPE: dict[str, Callable[[Header, str], object]] = {
    "level": lambda run, _: run.level,
    "seed": lambda run, _: run.seed,
    "zerodim version": lambda run, _: run.zerodim,
    "replayed case": lambda run, _: run.case or "none",
    "options": lambda run, name: " ".join(run.replay_options.get(name, ())) or "none",
}


class _Key(NamedTuple):
    """What makes a column."""

    name: str
    version: str
    device: str
    environment: str

    @property
    def column(self) -> Column:
        return Column(self.name, self.version, self.device, environment=self.environment)


class _Kept(NamedTuple):
    """Of two results for one op and column the greater is kept, whichever was read first."""

    failures: int
    verdicts: bytes
    content: bytes
    place: store.Place


def _some(names: Iterable[object], count: int) -> str:
    listed = ", ".join(map(str, itertools.islice(names, _NAMED)))
    return listed + f" and {count - _NAMED} more" * (count > _NAMED)


def _digest(content: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(content)).digest()


def _joint_header(sources: Sequence[Header]) -> Header:
    distinct = {msgspec.json.encode(run): run for source in sources for run in source.runs}
    runs = [distinct[key] for key in sorted(distinct)]
    lists = sorted({run.backends for run in runs}, key=lambda names: (-len(names), names))
    backends = tuple(dict.fromkeys(itertools.chain(*lists)))
    left_out = (name for run in runs for name in run.left_out if name not in backends)
    return replace(
        runs[0],
        level=min((run.level for run in runs), key=list(Level).index),
        backends=backends,
        ops=tuple(sorted({op for run in runs for op in run.ops})),
        shard=(1, 1),
        left_out=tuple(dict.fromkeys(left_out)),
        replay_options={k: v for run in runs for k, v in run.replay_options.items()},
        modes=tuple(name for name in backends if any(name in run.modes for run in runs)),
        environment="",
        merged=tuple(runs),
    )


class Merged:
    """Stored results. They wait in a temporary file, and only one op's are in memory at a time."""

    def __init__(self, folders: Sequence[Path], shelf: store.Shelf) -> None:
        """Raises UsageError if none of the folders can be read."""
        self._shelf = shelf
        self._problems: set[str] = set()
        self._kept: dict[_Key, dict[str, _Kept]] = {}
        self._shards: dict[_Key, set[tuple[int, int]]] = {}
        self._skipping: set[str] = set()
        self._disputed: dict[_Key, set[str]] = {}
        sources: dict[Path, Header] = {}
        for folder in folders:
            with self._noting_failure():
                sources[folder] = store.header_of(folder)
        if not sources:
            raise UsageError("\n".join(sorted(self._problems)))
        self.header = _joint_header(list(sources.values()))
        for folder, source in sources.items():
            with self._noting_failure():
                self._take(folder, source)
        self._keys = self._titled()
        self.columns = {
            title: replace(key.column, label=title) for title, key in self._keys.items()
        }
        for title, key in self._keys.items():
            if ops := sorted(self._disputed.get(key, ())):
                self._problems.add(f"Two runs of {title} disagree on {_some(ops, len(ops))}.")

    @property
    def problems(self) -> list[str]:
        """Why a file or a run cannot be trusted."""
        return sorted(self._problems)

    @property
    def skips(self) -> list[str]:
        """The backends on which cases were left out after too many crashes and hangs."""
        return [f"Not all cases were run on {name}." for name in sorted(self._skipping)]

    @property
    def gaps(self) -> list[str]:
        """Why the runs do not add up to a whole one."""
        return [gap for name in self.header.backends for gap in self._gaps(name)]

    def results(self, op: str) -> dict[str, OpResult]:
        """By the title of their column, in the order of the columns."""
        found = {}
        for title, key in self._keys.items():
            if kept := self._kept[key].get(op):
                result = self._shelf.get(kept.place)
                label = title * (title != key.name)
                column = replace(result.backend, environment=key.environment, label=label)
                found[title] = replace(result, backend=column)
        return found

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except UsageError as error:
            self._problems.add(str(error))

    def _environment(self, name: str, source: Header) -> str:
        """Shards may run anywhere, but the same work done in two environments is two columns."""
        runs = self.header.runs_of(name)
        places = {(run.shard, run.environment) for run in runs}
        if len(places) == len({run.shard for run in runs}):
            return ""
        return " / ".join(sorted({run.environment for run in source.runs_of(name)}))

    def _take(self, folder: Path, source: Header) -> None:
        for record in store.read(folder):
            if isinstance(record, Footer):
                self._problems.update(record.problems)
            elif isinstance(record, OpResult):
                column = record.backend
                environment = column.environment or self._environment(column.name, source)
                key = _Key(column.name, column.version, column.device, environment)
                shards = self._shards.setdefault(key, set())
                shards.update(run.shard for run in source.runs_of(column.name))
                self._keep(key, record)

    def _keep(self, key: _Key, result: OpResult) -> None:
        failures = sum(len(g.rows) for g in result.groups if g.status is Status.FAILED)
        self._skipping.update(key.name for group in result.groups if group.skipped)
        verdicts = _digest([(g.signature, g.rows, g.status, g.kind) for g in result.groups])
        place = self._shelf.put(msgspec.json.encode(result))
        new = _Kept(failures, verdicts, _digest(replace(result, seconds=0)), place)
        old = self._kept.setdefault(key, {}).setdefault(result.op, new)
        if old.verdicts != verdicts:
            self._disputed.setdefault(key, set()).add(result.op)
        self._kept[key][result.op] = max(old, new)

    def _keys_of(self, name: str) -> list[_Key]:
        keys = (key for key in self._kept if key.name == name)
        return sorted(keys, key=lambda key: key.column.order)

    def _titled(self) -> dict[str, _Key]:
        """Each column under its name, and whatever tells it from the others of that name."""
        titled = {}
        for name in self.header.backends:
            keys = self._keys_of(name)
            for key in keys:
                words, rivals = [name], keys
                for field in range(1, len(key)):
                    if any(other[field] != key[field] for other in rivals):
                        words.append(key[field])
                    rivals = [other for other in rivals if other[field] == key[field]]
                titled[" ".join(filter(None, words))] = key
        return titled

    def _gaps(self, name: str) -> Iterator[str]:
        runs = self.header.runs_of(name)
        for what, read in _SCOPE.items():
            if len(values := sorted({str(read(run, name)) for run in runs})) > 1:
                found = ", ".join(values)
                yield f"Case sets do not match: runs of {name} differ in {what} ({found})."
        planned = {op for run in runs for op in run.ops}
        if odd := sorted(planned - planned.intersection(*(run.ops for run in runs))):
            yield (
                f"Case sets do not match: runs of {name} differ in ops"
                f" (only some have {_some(odd, len(odd))})."
            )
        columns = {title: key for title, key in self._keys.items() if key.name == name}
        # A shard may have been dealt no op of this backend, and is not missing for that.
        given = {run.shard for run in runs}
        if not columns:
            yield f"{name} has no results.{_absent(given)}"
        for title, key in columns.items():
            if missing := sorted(planned - self._kept[key].keys()):
                absent = _absent(given if len(columns) == 1 else self._shards[key])
                yield (
                    f"{title} has no results for {len(missing)} of {len(planned)} ops"
                    f" ({_some(missing, len(missing))}).{absent}"
                )


def _absent(shards: set[tuple[int, int]]) -> str:
    count = max(total for _, total in shards)
    present = {index for index, total in shards if total == count}
    absent = (f"{index}/{count}" for index in range(1, count + 1) if index not in present)
    missing = count - len(present)
    return f" Missing shard{'s' * (missing > 1)}: {_some(absent, missing)}." if missing else ""


def load(folders: Sequence[Path], stack: contextlib.ExitStack) -> Merged:
    """The results in these folders, for as long as `stack` is open."""
    try:
        return Merged(folders, store.Shelf(stack.enter_context(tempfile.TemporaryFile())))
    except OSError as error:
        raise UsageError(f"Cannot keep the results in a temporary file: {error}") from None


def load_baseline(folder: Path, stack: contextlib.ExitStack) -> Merged:
    baseline = load([folder], stack)
    if problems := [*baseline.problems, *baseline.skips]:
        raise UsageError("\n".join([f"The baseline {folder} is incomplete:", *problems]))
    return baseline
