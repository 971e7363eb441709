"""The records of a results file. docs/formats.md describes them for other programs."""

import functools
import math
import re

import msgspec
import numpy as np

from zerodim_cases.block import case_id, spell_rows
from zerodim_cases.dtypes import Array, DType
from zerodim_cases.verdicts import Container, Kind, Level, Status

FORMAT = 1
MARK = "written by zerodim"  # near the start of each file in a report folder


class Record(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Values(Record, frozen=True):
    """One result or gradient of all cases of a group."""

    shape: tuple[int, ...]
    dtype: str
    data: bytes = b""  # little-endian elements, case after case; empty where there are no values
    container: str = Container.ARRAY.value

    def raw(self, row: int) -> bytes:
        """The elements of one case. Empty unless the data holds what shape and dtype declare."""
        if self.dtype not in _DTYPES:
            return b""
        size = math.prod(self.shape) * _DTYPES[self.dtype].numpy.itemsize
        elements = self.data[row * size : (row + 1) * size]
        return elements if len(elements) == size else b""

    def elements(self, row: int) -> str:
        """Such as `1.5,nan`."""
        return _spell(self.raw(row), self.dtype)

    def text(self, row: int) -> str:
        """Such as `float32[2] 1.5,nan`."""
        if not self.dtype:
            return f"an object of type {self.container}"
        holder = f"({self.container})" * (self.container != Container.ARRAY)
        words = [f"{self.dtype}[{','.join(map(str, self.shape))}]", self.elements(row), holder]
        return " ".join(filter(None, words))


_DTYPES = {dtype.value: dtype for dtype in DType}


@functools.lru_cache(maxsize=1 << 12)
def _spell(raw: bytes, name: str) -> str:
    if not raw:
        return ""
    with np.errstate(invalid="ignore"):  # widening a signalling NaN
        return spell_rows(np.frombuffer(raw, _DTYPES[name].numpy)[None], _DTYPES[name])[0]


def describe(results: tuple[Values, ...], gradients: tuple[Values, ...], row: int) -> str:
    """The results and gradients of one case."""
    text = "; ".join(values.text(row) for values in results) or "an empty sequence"
    if gradients:
        text += ", gradient " + "; ".join(values.text(row) for values in gradients)
    return text


class Errors(Record, frozen=True):
    """For each case a little-endian float32, which is NaN where no value was judged."""

    ulps: bytes  # the largest error of an element
    used: bytes  # the largest ratio of an error to its tolerance


class Known(Record, frozen=True):
    reason: str
    link: str = ""


class Group(Record, frozen=True):
    """The cases of one signature that had the same verdict."""

    signature: str
    rows: tuple[str, ...]  # a case's id is `signature@row`
    status: Status
    dtype: str = ""
    family: str = ""  # the case family
    gradient: bool = False
    kind: Kind | None = None
    rank0_only: bool | None = None
    known: Known | None = None
    message: str = ""  # the error, or why the cases are unsupported, unspecified or waived
    unspecified: bool = False
    skipped: bool = False  # failed unseen, after too much time lost on crashes and hangs
    judged: bool = False  # a returned result was judged
    waived: int = 0  # how many cases were judged for shape and dtype only
    results: tuple[Values, ...] = ()
    gradients: tuple[Values, ...] = ()
    errors: Errors | None = None
    gradient_errors: Errors | None = None
    expected: tuple[str, ...] = ()  # for each case, where they failed or one is replayed
    control: str = ""  # what the first case gave at rank 1
    script: str = ""  # standalone, for the first case of a finding
    trace: str = ""  # what ran, where the backend can tell

    def case_id(self, row: int = 0) -> str:
        return case_id(self.signature, self.rows[row])

    @property
    def ulps(self) -> Array | None:
        """For each case the error of its gradients if they failed, or else of its values."""
        errors = self.gradient_errors if self.kind is Kind.GRAD_VALUE else self.errors
        return np.frombuffer(errors.ulps, "<f4") if errors else None

    def observed(self, row: int = 0) -> str:
        if self.results or not self.message:
            return describe(self.results, self.gradients, row)
        return self.message


class Side(Record, frozen=True):
    """The side of a convention by which some cases of an op were judged."""

    convention: str
    question: str
    side: str
    outcome: str
    source: str
    groups: tuple[int, ...] = ()  # the positions of the first groups that depended on it


class Column(Record, frozen=True):
    """A backend as it was found."""

    name: str
    version: str
    device: str = "cpu"
    caveat: str = ""
    details: dict[str, str] = {}
    flushes: tuple[str, ...] = ()  # dtypes whose subnormals it flushes to zero
    allowances: tuple[str, ...] = ()  # looser accuracy classes, each with its source
    # Set by a merge, where one backend has several columns.
    environment: str = ""
    label: str = ""

    @property
    def title(self) -> str:
        """What reports call the column. No two of a report have the same."""
        return self.label or self.name

    @property
    def order(self) -> tuple[object, ...]:
        """Sorts the columns of one backend, the oldest version first."""
        numbers = [(len(digits), digits) for digits in re.findall(r"\d+", self.version)]
        return numbers, self.version, self.device, self.environment


class OpResult(Record, frozen=True, tag="op"):
    """All cases of one op on one backend."""

    backend: Column
    op: str
    family: str
    groups: tuple[Group, ...]
    sides: tuple[Side, ...] = ()
    stale: tuple[str, ...] = ()  # the user's known failures that no longer fail
    stale_bundled: tuple[str, ...] = ()
    seconds: float = 0


class Header(Record, frozen=True, tag="header", omit_defaults=False):
    mark: str
    format: int
    zerodim: str
    level: Level
    seed: int
    backends: tuple[str, ...]
    ops: tuple[str, ...]  # of the whole run, whatever the shard
    shard: tuple[int, int] = (1, 1)
    case: str = ""  # the id of the only case, in a replay
    left_out: tuple[str, ...] = ()  # default backends that are not installed
    # By backend, what a replay needs besides --backend and --case.
    replay_options: dict[str, tuple[str, ...]] = {}
    modes: tuple[str, ...] = ()  # the backends that are modes, and so have case sets of their own
    environment: str = ""  # such as "Python 3.12 Linux x86_64"
    merged: tuple["Header", ...] = ()  # the runs that this file was merged from

    @property
    def runs(self) -> tuple["Header", ...]:
        return self.merged or (self,)

    def runs_of(self, backend: str) -> list["Header"]:
        return [run for run in self.runs if backend in run.backends]


class Footer(Record, frozen=True, tag="footer"):
    results: int  # how many records stand between header and footer
    problems: tuple[str, ...] = ()  # why the run is incomplete, if it is
