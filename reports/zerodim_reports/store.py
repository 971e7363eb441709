"""The results file: gzipped JSON lines, with a header and a footer so that a cut is noticed."""

import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from zerodim_cases.errors import UsageError
from zerodim_cases.verdicts import Status
from zerodim_reports.records import FORMAT, Footer, Group, Header, OpResult

RESULTS = "results.jsonl.gz"
FILE_LIMIT = 2 << 30
SIZE_LIMIT = 8 << 30  # of the unpacked file
LINE_LIMIT = 64 << 20
MOST_SHARDS = 999_999

Line = Header | OpResult | Footer
DECODER = msgspec.json.Decoder(OpResult)
_ANY_LINE = msgspec.json.Decoder(Line)
_DAMAGE = (OSError, zlib.error, msgspec.DecodeError, UnicodeError, RecursionError)


class Place(NamedTuple):
    offset: int
    size: int


class Shelf:
    """Lines on disk, each a gzip member of its own, so that any one can be read back alone."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._end = file, 0

    def put(self, encoded: bytes) -> Place:
        member = gzip.compress(encoded + b"\n", compresslevel=1, mtime=0)
        rest = memoryview(member)
        while rest:
            rest = rest[os.write(self._file.fileno(), rest) :]
        self._end += len(member)
        return Place(self._end - len(member), len(member))

    def get(self, place: Place) -> OpResult:
        member = os.pread(self._file.fileno(), place.size, place.offset)
        return DECODER.decode(gzip.decompress(member))


class Writer:
    """Writes a results file, and reads its results back op by op."""

    def __init__(self, file: IO[bytes], header: Header) -> None:
        self._shelf = Shelf(file)
        self._places: dict[str, dict[str, Place]] = {}
        self._count = 0
        self._shelf.put(msgspec.json.encode(header))

    def add(self, result: OpResult) -> None:
        place = self._shelf.put(msgspec.json.encode(result))
        self._places.setdefault(result.op, {})[result.backend.title] = place
        self._count += 1

    def results(self, op: str) -> dict[str, OpResult]:
        """By the title of their column."""
        return {title: self._shelf.get(at) for title, at in self._places.get(op, {}).items()}

    def close(self, problems: tuple[str, ...]) -> None:
        self._shelf.put(msgspec.json.encode(Footer(self._count, problems)))


class _Versioned(msgspec.Struct):
    format: int


def _past_limits(path: Path) -> UsageError:
    limits = (
        f"{FILE_LIMIT >> 30} GiB, {SIZE_LIMIT >> 30} GiB unpacked, {LINE_LIMIT >> 20} MiB a line"
    )
    return UsageError(f"{path} is past the limits for results ({limits}).")


def _lines(path: Path, file: gzip.GzipFile) -> Iterator[bytes]:
    while line := file.readline(LINE_LIMIT + 1):
        if len(line) > LINE_LIMIT or file.tell() > SIZE_LIMIT:
            raise _past_limits(path)
        yield line


def read(folder: Path) -> Iterator[Line]:
    """The header, each result, and a footer, which names the damage if the file has any.

    Raises UsageError if the file is absent, too large, of a newer format or without a header.
    """
    path = folder / RESULTS
    try:
        if not path.is_file():
            raise UsageError(f"{folder} holds no results: there is no file {path}.")
        if path.stat().st_size > FILE_LIMIT:
            raise _past_limits(path)
        with gzip.open(path) as file:
            lines = _lines(path, file)
            first = next(lines, b"")
            if (found := msgspec.json.decode(first, type=_Versioned).format) > FORMAT:
                raise UsageError(f"{path} has format {found}, which needs a newer zerodim.")
            header = msgspec.json.decode(first, type=Header)
            if found < 1 or not all(map(_is_planned, (header, *header.merged))):
                raise msgspec.DecodeError("the header describes no possible run")
            yield header
            yield from _body(path, header, lines)
    except (EOFError, *_DAMAGE) as error:
        raise UsageError(f"{path} is corrupt, or holds no results of zerodim: {error}") from None


def header_of(folder: Path) -> Header:
    first = next(read(folder))
    assert isinstance(first, Header)
    return first


def _is_planned(run: Header) -> bool:
    return bool(run.backends and run.ops) and 1 <= run.shard[0] <= run.shard[1] <= MOST_SHARDS


def _is_sound(group: Group) -> bool:
    """Whether the fields agree with each other, as far as readers rely on it."""
    count, fails = len(group.rows), group.status in (Status.FAILED, Status.KNOWN)
    for errors in (group.errors, group.gradient_errors):
        if errors and not len(errors.ulps) == len(errors.used) == 4 * count:
            return False
    if fails != (group.kind is not None) or (fails and len(group.expected) != count):
        return False
    return 0 <= group.waived <= count > 0


def _body(path: Path, header: Header, lines: Iterator[bytes]) -> Iterator[OpResult | Footer]:
    ops = {op for run in header.runs for op in run.ops}
    backends = {name for run in header.runs for name in run.backends}
    seen: set[tuple[str, str]] = set()
    try:
        for line in lines:
            record = _ANY_LINE.decode(line)
            if isinstance(record, Footer) and record.results == len(seen) and not any(lines):
                yield record
                return
            if not isinstance(record, OpResult):
                raise msgspec.DecodeError("records are missing or out of order")
            key = (record.backend.title, record.op)
            if key in seen or record.op not in ops or record.backend.name not in backends:
                raise msgspec.DecodeError("a result is repeated, or was not planned")
            if not all(map(_is_sound, record.groups)):
                raise msgspec.DecodeError("the fields of a group contradict each other")
            seen.add(key)
            yield record
        damage = "it is cut short"
    except EOFError:
        damage = "it is cut short"
    except _DAMAGE as error:
        damage = f"it is corrupt ({error})"
    yield Footer(len(seen), (f"{path} was read only as far as result {len(seen)}: {damage}.",))
