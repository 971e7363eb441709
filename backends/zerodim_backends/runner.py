"""Runs the cases of a block on an adapter, one real call each, and records what came back."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from zerodim_backends.adapter import Adapter
from zerodim_backends.observation import Defect, Observation, Problem, Seen, Unsupported
from zerodim_backends.translation import runnable, translate
from zerodim_cases.block import Block, seed
from zerodim_cases.dtypes import FLOAT32, INT64, PYTHON_DTYPES, Array, DType, Shape
from zerodim_cases.op import Op
from zerodim_cases.signature import Form, Origin, Signature
from zerodim_cases.verdicts import Container, Kind

_MESSAGE_LIMIT = 600
_INEXACT = {dtype.value: dtype for dtype in DType if dtype.inexact}

Description = tuple[str, Shape, Any]


def fed_columns(block: Block) -> list[Array]:
    """What is handed to the adapter for each parameter: a view gets its whole vector."""
    signature, columns = block.signature, list(block.rows.columns)
    for position, operand in enumerate(signature.operands):
        if operand.origin is Origin.VIEW:
            column = columns[position]
            vectors = np.tile(np.array([19, 23, 0, 29]).astype(column.dtype), (len(column), 1))
            if not operand.data:  # a neighbour that is read by mistake must be a valid index
                vectors[:] = (column == 0)[:, None]
            vectors[:, 2] = column
            columns[position] = vectors
    if signature.boxed:
        value = dict(signature.attrs)[signature.boxed]
        dtype = INT64 if isinstance(value, int) else FLOAT32
        columns.append(np.full(len(block), value, dtype.numpy))
    return columns


@functools.cache
def _dtype_namer(adapter: Adapter) -> Callable[[Any], str]:
    return functools.cache(lambda dtype: dtype if type(dtype) is str else adapter.dtype_name(dtype))


class Runner:
    """Runs the rows of one block."""

    def __init__(self, adapter: Adapter, signature: Signature) -> None:
        self.adapter, self.signature = adapter, signature
        self.reads_values = adapter.computes_values
        self.dtype_name = _dtype_namer(adapter)
        # What `outputs` and `seeds` last gave, for the standalone script.
        self.chosen: list[int] | None = None
        self.seeded: list[Array] = []

    def outputs(self, result: Any) -> list[Any]:
        if not isinstance(result, tuple | list):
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
        self.seeded = [
            seed(tuple(x.shape), DType(self.dtype_name(x.dtype)), position)
            for position, x in enumerate(tensors)
        ]
        return [self.adapter.tensor(values.copy()) for values in self.seeded]

    def problem(self, error: Exception, own_call: bool) -> Problem:
        if isinstance(error, Unsupported):
            return Problem(None, str(error))
        if isinstance(error, Defect):
            return Problem(error.kind, str(error))
        message = f"{type(error).__name__}: {self.adapter.explain(error)}"
        refusal = self.adapter.is_refusal(message)
        return Problem(Kind.RAISED, message[:_MESSAGE_LIMIT], refusal, own_call)

    def read(self, item: Any) -> tuple[Description, bytes]:
        if description := self.adapter.describe(item):
            return description, self.adapter.numpy(item).tobytes() if self.reads_values else b""
        dtype = PYTHON_DTYPES.get(type(item))
        if dtype is None:
            return (type(item).__name__, (), ""), b""
        if dtype is INT64:
            item = (item + 2**63) % 2**64 - 2**63
        return (Container.PYTHON, (), dtype.value), np.array(item, dtype.numpy).tobytes()

    def rows(
        self, run: Callable[..., Any], block: Block, announce: Callable[[int], None]
    ) -> list[Observation]:
        adapter, operands, form = self.adapter, self.signature.operands, self.signature.form
        originals = fed_columns(block)
        columns = [column.copy() for column in originals]
        numbers = [k for k, x in enumerate(operands) if x.is_number]
        makers = [np.ndarray.item if k in numbers else adapter.tensor for k in range(len(columns))]
        viewed = [k for k, x in enumerate(operands) if x.origin is Origin.VIEW]
        view = viewed and adapter.load(f"def run(x): return {adapter.view_source}".format("x"))
        watched = [k for k in range(form is Form.IN_PLACE, len(columns)) if k not in numbers]
        watched = watched if self.reads_values else []
        overwrites = form in (Form.IN_PLACE, Form.OUT)
        groups: dict[Any, tuple[list[int], list[tuple[bytes, ...]]]] = {}

        for row in range(len(block)):
            announce(row)
            key: Any
            data: tuple[bytes, ...] = ()
            own_call = False
            try:
                fed = [make(c[row, ...]) for make, c in zip(makers, columns, strict=True)]
                arguments = (
                    [view(x) if k in viewed else x for k, x in enumerate(fed)] if view else fed
                )
                own_call = True
                result, gradients = run(self.outputs, self.seeds, *arguments)
                if overwrites:
                    result, target = result
                sequence = isinstance(result, tuple | list)
                items = [*result, *gradients] if sequence else [result, *gradients]
                descriptions, data = zip(*map(self.read, items), strict=True) if items else ((), ())
                key = (sequence, len(items) - len(gradients), descriptions)
                if overwrites and result is not target:
                    raise Defect(Kind.ALIASING, "the result is not the tensor that was written to")
                for k in watched:
                    now, before = adapter.numpy(fed[k]), originals[k][row, ...]
                    if now.tobytes() != before.tobytes() or now.shape != before.shape:
                        raise Defect(Kind.ALIASING, f"the call changed operand {k} to {now!r}")
            except Exception as error:
                key = self.problem(error, own_call)
                if row == 0 and not numbers and (key.refusal or key.kind is None):
                    # A kernel that is missing is missing for all values.
                    return [Observation(list(range(len(block))), key)]
            rows, values = groups.setdefault(key, ([], []))
            rows.append(row)
            values.append(data)
        trace = adapter.trace()
        return [self._observation(key, *group, trace) for key, group in groups.items()]

    def _observation(
        self, key: Any, rows: list[int], values: list[tuple[bytes, ...]], trace: str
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
    adapter: Adapter, op: Op, block: Block, announce: Callable[[int], None] = lambda row: None
) -> list[Observation]:
    """Runs a block. `announce` is told each row before it runs, so that a crash can be pinned."""
    runner = Runner(adapter, block.signature)
    everything = list(range(len(block)))
    try:
        source = runnable(adapter, translate(adapter, op, block.signature))
    except Unsupported as error:
        return [Observation(everything, runner.problem(error, False))]
    return runner.rows(adapter.load(source), block, announce)
