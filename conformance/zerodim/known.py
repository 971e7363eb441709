"""Known failures: their files, and which cases an entry covers."""

import fnmatch
import functools
import itertools
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

import zerodim_backends
from zerodim_backends.observation import Seen
from zerodim_cases.block import Block
from zerodim_cases.catalogue import find_op
from zerodim_cases.dtypes import Array, DType
from zerodim_cases.errors import UsageError
from zerodim_cases.signature import Origin
from zerodim_cases.values import ValueClass
from zerodim_cases.verdicts import Kind, Level, Status
from zerodim_reports.records import Column, Values

FORMAT = 1
SIZE_LIMIT = 16 << 20

_MODE_ORIGINS = re.compile(
    rf"\b({'|'.join(set(Origin) - {Origin.TENSOR, Origin.NUMBER, Origin.VIEW})})\."
)
_Filled = msgspec.Meta(min_length=1)


class Outcome(NamedTuple):
    """Cases with their verdict, as far as known failures care."""

    block: Block
    status: Status
    kind: Kind | None
    message: str
    rank0_only: bool | None
    skipped: bool
    ulps: Array | None  # for each case, the error of the values or gradients that failed
    results: Sequence[Values | Seen]

    def returned(self, classes: Sequence[ValueClass]) -> Array:
        """For each case, whether a result holds a value of one of these classes."""
        found = np.zeros(len(self.block), bool)
        for result, value_class in itertools.product(self.results, classes):
            if self.kind in (Kind.VALUE, Kind.GRAD_VALUE):  # or the data may be of any form
                dtype = DType(result.dtype)
                column = np.frombuffer(result.data, dtype.numpy).reshape(len(found), -1)
                found |= value_class.rows(column, dtype)
        return found


class Entry(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One bug. Every field that is given narrows it; a list matches if any of its items does."""

    ops: Annotated[tuple[str, ...], _Filled]
    kinds: Annotated[tuple[Kind, ...], _Filled]
    reason: Annotated[str, msgspec.Meta(pattern=r"\S")]
    versions: Annotated[str, _Filled]
    dtypes: tuple[DType, ...] = ()  # of any tensor operand, or the `dtype` attribute
    signatures: tuple[str, ...] = ()  # signature ids, in which * stands for any text
    values: tuple[ValueClass, ...] = ()  # of any operand
    results: tuple[ValueClass, ...] = ()  # of any result that the backend returned
    rows: tuple[str, ...] = ()  # the part of a case id after the @, with * likewise
    message: str = ""  # part of the error
    ulps: Annotated[float, msgspec.Meta(gt=0)] | None = None  # the largest error
    rank0_only: bool | None = None
    link: str = ""
    device: str = ""
    isa: tuple[str, ...] = ()
    level: Level = Level.STANDARD  # the first level that shows it
    intermittent: bool = False  # it reads memory at random, so passing does not make it stale

    def applies_to(self, column: Column) -> bool:
        in_range = version_within(column.version, self.versions)
        on_isa = not self.isa or column.details.get("isa") in self.isa
        return in_range and on_isa and self.device in ("", column.device)

    def explains(self, outcome: Outcome) -> Array | None:
        """For each case, whether it failed as the entry says. None if none did."""
        alike = outcome.kind in self.kinds and self.message in outcome.message
        if not alike or self.rank0_only not in (None, outcome.rank0_only):
            return None
        covered = self.covers(outcome.block)
        if covered is not None and self.ulps:
            covered &= outcome.ulps is not None and outcome.ulps <= self.ulps
        if covered is not None and self.results:
            covered &= outcome.returned(self.results)
        return covered if covered is not None and covered.any() else None

    def covers(self, block: Block) -> Array | None:
        """For each case, whether the entry is about it. None if it is about none."""
        signature = block.signature
        # A pattern for a plain call also covers that call under a mode's ways of making operands.
        spellings = (signature.id, _MODE_ORIGINS.sub("", signature.id))
        if self.signatures and not any(map(_pattern(self.signatures).fullmatch, spellings)):
            return None
        tensors = [x.dtype for x in signature.operands if not x.is_number]
        if self.dtypes and not {*tensors, dict(signature.attrs).get("dtype")} & set(self.dtypes):
            return None
        covered = np.full(len(block), not self.values)
        for value_class in self.values:
            for operand, column in zip(signature.operands, block.rows.columns, strict=True):
                covered |= value_class.rows(column, operand.dtype)
        if self.rows:
            covered &= [bool(_pattern(self.rows).fullmatch(row)) for row in block.rows.ids]
        return covered if covered.any() else None


@functools.cache
def _pattern(globs: tuple[str, ...]) -> re.Pattern[str]:
    # fnmatch would read the brackets of a shape as a set of characters, so they are escaped.
    return re.compile("|".join(fnmatch.translate(glob.replace("[", "[[]")) for glob in globs))


@functools.cache
def _specifiers(versions: str) -> SpecifierSet:
    return SpecifierSet(versions)


@functools.cache
def version_within(version: str, versions: str) -> bool:
    try:
        return versions == "*" or _specifiers(versions).contains(Version(version).base_version)
    except InvalidVersion:
        return False


class KnownFile(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    format: int
    backend: str
    failure: tuple[Entry, ...] = ()
    ran_versions: str = "*"  # the versions that `ran` is about
    # For each op, the dtypes whose plainest call ran; `grad.float32` stands for its gradient.
    ran: dict[str, str] = {}


class Source(msgspec.Struct, frozen=True):
    """A known-failure file, and how far a backend answers for it."""

    path: str
    content: KnownFile
    bundled: bool = False
    inherited: bool = False  # it belongs to the backend that this one is a mode or a device of

    def entries(self, op: str, column: Column) -> Iterator[tuple[str, Entry]]:
        """The entries about this op here, each with its place."""
        for number, entry in enumerate(self.content.failure, 1):
            if op in entry.ops and entry.applies_to(column):
                yield f"{self.path}, failure {number} ({op})", entry


def parse(text: str, name: str, entries: bool = True) -> KnownFile:
    """Raises UsageError with the file's name and the place."""
    try:
        document = tomllib.loads(text)
        if isinstance(found := document.get("format"), int) and found > FORMAT:
            raise UsageError(f"{name} has format {found}, which needs a newer zerodim.")
        failures = document.get("failure", []) if entries else []
        checked = (
            [_entry(raw, name, number) for number, raw in enumerate(failures, 1)]
            if isinstance(failures, list)
            else failures
        )
        content = msgspec.convert({**document, "failure": checked}, KnownFile)
        version_within("0", content.ran_versions)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{name}: {error}") from None
    return content


def _in_lower_case(raw: dict[str, Any]) -> dict[str, Any]:
    def lower(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(lower, value))
        return value.strip().lower() if isinstance(value, str) else value

    return raw | {
        key: lower(raw[key])
        for key in raw.keys() & {"kinds", "dtypes", "values", "results", "level"}
    }


def _entry(raw: object, name: str, number: int) -> Entry:
    try:
        entry = msgspec.convert(_in_lower_case(raw) if isinstance(raw, dict) else raw, Entry)
        if entry.versions != "*":
            _specifiers(entry.versions)
        return msgspec.structs.replace(entry, ops=tuple(find_op(op).name for op in entry.ops))
    except (msgspec.ValidationError, InvalidSpecifier, UsageError) as error:
        raise UsageError(f"{name}, failure {number}: {error}") from None


def owner(path: Path) -> str:
    """The key of a file's backend. Its entries may be about ops that this run does not know."""
    return backend_key(read(path, entries=False).backend)


def read(path: Path, entries: bool = True) -> KnownFile:
    try:
        if path.stat().st_size > SIZE_LIMIT:
            raise UsageError(f"{path} is past the limit of {SIZE_LIMIT >> 20} MiB.")
        return parse(path.read_text(encoding="utf-8-sig"), str(path), entries)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"Cannot read the known failures in {path}: {error}") from None


def listed(places: Iterable[Path]) -> list[Path]:
    """The files among `places`, and those in the folders among them."""
    return [f for p in places for f in (sorted(p.glob("*.toml")) if p.is_dir() else [p])]


def backend_key(name: str) -> str:
    """What two spellings of one backend's name have in common."""
    return Path(
        name.strip()
    ).name.lower()  # the folder of an adapter's file depends on where you are


def bundled(names: Sequence[str]) -> Iterator[Source]:
    """The files that come with zerodim for a backend, then for those that it inherits from."""
    for position, name in enumerate(names):
        if content := _bundled(name):
            yield Source(_file_name(name), content, bundled=True, inherited=position > 0)


def _file_name(backend: str) -> str:
    return f"{backend.replace(':', '-')}.toml"


@functools.cache
def _bundled(backend: str) -> KnownFile | None:
    files = (Path(zerodim_backends.__file__).parent / "known").iterdir()
    return next((read(file) for file in files if file.name == _file_name(backend)), None)
