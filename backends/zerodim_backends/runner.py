"""Runs the cases of a block on an adapter, one real call each, and records what came back."""

import functools
import operator
import traceback
from collections import defaultdict
from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import Any

import numpy as np
from msgspec.structs import replace

from zerodim_backends.adapter import TRANSLATED, Adapter
from zerodim_backends.feeding import fed_columns
from zerodim_backends.observation import (
    CHANGED,
    UNLINKED,
    Defect,
    Observation,
    Problem,
    Seen,
    Unsupported,
)
from zerodim_backends.translation import is_baked, runnable, translate
from zerodim_cases.block import Block, seed
from zerodim_cases.dtypes import INT64, Array, DType, Shape, python_dtype
from zerodim_cases.errors import UsageError
from zerodim_cases.op import Op
from zerodim_cases.signature import Form, Origin
from zerodim_cases.verdicts import Container, Kind

_MESSAGE_LIMIT = 600
_SEQUENCES = (tuple, list)
_INEXACT = {dtype.value: dtype for dtype in DType if dtype.inexact}

Description = tuple[str, Shape, Any]
Announce = Callable[[int], None]


@functools.cache
def _dtype_namer(adapter: Adapter) -> Callable[[Any], str]:
    return functools.cache(lambda dtype: dtype if type(dtype) is str else adapter.dtype_name(dtype))


def _problem(adapter: Adapter, error: Exception, own_call: bool) -> Problem:
    if isinstance(error, Unsupported):
        return Problem(None, str(error))
    if isinstance(error, Defect):
        return Problem(error.kind, str(error))
    message = f"{type(error).__name__}: {adapter.explain(error)}"
    if (kind := adapter.kind_of(error)) is not Kind.RAISED:
        return Problem(kind, message[:_MESSAGE_LIMIT])
    return Problem(kind, message[:_MESSAGE_LIMIT], adapter.is_refusal(message), own_call)


def _innermost(error: Exception) -> str:
    return traceback.extract_tb(error.__traceback__)[-1].filename


def _row_bytes(column: Array) -> list[bytes]:
    size = column.nbytes // len(column)
    return np.frombuffer(column.tobytes(), f"V{size}").tolist() if size else [b""] * len(column)


@functools.cache
def _indices(rows: int) -> list[tuple[int, EllipsisType]]:
    """Those that give each row of a column as an array, and not as a scalar."""
    return [(row, ...) for row in range(rows)]


@functools.cache
def _seed(shape: Shape, dtype: str, position: int) -> Array:
    """Spares each case the slow look-up of a dtype by its name."""
    return seed(shape, DType(dtype), position)


class Runner:
    """Runs the rows of one block."""

    def __init__(self, adapter: Adapter, block: Block) -> None:
        self.adapter, self.block, self.signature = adapter, block, block.signature
        self.dtype_name = _dtype_namer(adapter)
        self.originals = fed_columns(block)
        origins = [operand.origin for operand in block.signature.operands]
        origins += [Origin.TENSOR] * (len(self.originals) - len(origins))
        makers: dict[Origin, Callable[[Array], Any]] = {
            Origin.NUMBER: np.ndarray.item,
            Origin.HOST: adapter.host_tensor,
        }
        self._makers = [makers.get(origin, adapter.tensor) for origin in origins]
        self._columns = [column.copy() for column in self.originals]
        self._viewed = [k for k, origin in enumerate(origins) if origin is Origin.VIEW]
        self._has_numbers = Origin.NUMBER in origins
        first = 1 if self.signature.form is Form.IN_PLACE else 0
        watched = range(first, len(origins)) if adapter.computes_values else ()
        self._watched = [
            (k, self.originals[k].shape[1:], _row_bytes(self.originals[k]))
            for k in watched
            if origins[k] is not Origin.NUMBER
        ]
        # What `outputs` and `seeds` last gave, for the standalone script.
        self.chosen: list[int] | None = None
        self.seeded: list[Array] = []

    def feed(self, row: int) -> list[Any]:
        """The arguments of a row."""
        operands = (column[row, ...] for column in self._columns)
        return self._with_views(list(map(operator.call, self._makers, operands)))

    def _with_views(self, fed: list[Any]) -> list[Any]:
        if not self._viewed:
            return fed
        view = self.adapter.load(f"def run(x): return {self.adapter.view_source}".format("x"))
        return [view(x) if k in self._viewed else x for k, x in enumerate(fed)]

    def outputs(self, result: Any) -> list[Any]:
        if not isinstance(result, _SEQUENCES):
            return [result]
        described = [self.adapter.describe(each) for each in result]
        self.chosen = [
            position
            for position, description in enumerate(described)
            if description and self.dtype_name(description[2]) in _INEXACT
            if self.signature.through in (None, position)
        ]
        return [result[position] for position in self.chosen]

    def seeds(self, tensors: Sequence[Any]) -> list[Any]:
        self.seeded, made = [], []
        for position, x in enumerate(tensors):
            self.seeded.append(values := _seed(tuple(x.shape), self.dtype_name(x.dtype), position))
            made.append(self.adapter.tensor(values.copy()))
        return made

    def _read(self, item: Any) -> tuple[Description, bytes]:
        adapter = self.adapter
        if description := adapter.describe(item):
            return description, adapter.numpy(item).tobytes() if adapter.computes_values else b""
        if dtype := python_dtype(item):
            number = (item + 2**63) % 2**64 - 2**63 if dtype is INT64 else item
            return (Container.PYTHON, (), dtype.value), np.array(number, dtype.numpy).tobytes()
        return (type(item).__name__, (), ""), b""

    def rows(self, run: Callable[..., Any], announce: Announce) -> list[Observation]:
        overwrites = self.signature.form in (Form.IN_PLACE, Form.OUT)
        groups: dict[Any, tuple[list[int], list[Any]]] = defaultdict(lambda: ([], []))
        outputs, seeds, read, numpy = self.outputs, self.seeds, self._read, self.adapter.numpy
        makers, watched, has_views, call = self._makers, self._watched, self._viewed, operator.call
        # Each step of this loop counts, so maps do what they can of it.
        indices = _indices(len(self.block))
        columns = [map(column.__getitem__, indices) for column in self._columns]
        for row, operands in enumerate(zip(*columns, strict=True) if columns else [()]):
            announce(row)
            key: Any
            data: Any = None
            own_call = False
            try:
                fed = list(map(call, makers, operands))
                arguments = self._with_views(fed) if has_views else fed
                own_call = True
                result, gradients = run(outputs, seeds, *arguments)
                own_call = False
                if overwrites:
                    result, target = result
                    if not self.adapter.is_same(result, target):
                        raise Defect(Kind.ALIASING, UNLINKED)
                sequence = isinstance(result, _SEQUENCES)
                if sequence or len(gradients):
                    items = (*result, *gradients) if sequence else (result, *gradients)
                    descriptions, data = tuple(zip(*map(read, items), strict=True)) or ((), ())
                    key = (sequence, len(items) - len(gradients), descriptions)
                else:
                    description, elements = read(result)
                    key, data = (False, 1, (description,)), (elements,)
                for k, shape, before in watched:
                    now = numpy(fed[k])
                    if now.tobytes() != before[row] or now.shape != shape:
                        raise Defect(Kind.ALIASING, f"{CHANGED} {k} to {now!r}")
            except Exception as error:
                if isinstance(error, NameError) and _innermost(error) == TRANSLATED:
                    raise UsageError(
                        f"The translation of {self.signature.id} fails: {error}"
                    ) from None
                key = _problem(self.adapter, error, own_call)
                if row == 0 and not self._has_numbers and (key.refusal or key.kind is None):
                    # A kernel that is missing is missing for all values.
                    every = list(range(len(self.block)))
                    return [Observation(every, key, trace=self.adapter.trace())]
            rows, values = groups[key]
            rows.append(row)
            values.append(data)
        trace = self.adapter.trace()
        return [self._observation(key, *group, trace) for key, group in groups.items()]

    def _observation(
        self, key: Any, rows: list[int], values: list[Sequence[bytes]], trace: str
    ) -> Observation:
        if isinstance(key, Problem):
            return Observation(rows, key, trace=trace)
        sequence, count, descriptions = key
        seen = tuple(
            Seen(str(container), shape, self.dtype_name(dtype), b"".join(data))
            for (container, shape, dtype), data in zip(
                descriptions, zip(*values, strict=True), strict=True
            )
        )
        return Observation(rows, None, sequence, seen[:count], seen[count:], trace)


def observe(
    adapter: Adapter, op: Op, block: Block, announce: Announce = lambda row: None
) -> list[Observation]:
    """Runs a block. `announce` is told each row before it runs, so that a crash can be pinned."""
    if len(block) > 1 and any(is_baked(adapter, x) for x in block.signature.operands):
        found = []
        for row in range(len(block)):
            announce(row)
            found += [replace(each, rows=[row]) for each in observe(adapter, op, block.take([row]))]
        return found
    try:
        source = runnable(adapter, translate(adapter, op, block))
    except Unsupported as error:
        return [Observation(list(range(len(block))), _problem(adapter, error, False))]
    return Runner(adapter, block).rows(adapter.load(source), announce)
