"""Calls the C++ reference on whole columns of rows."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from zerodim_backends.reference import _native, python_ops
from zerodim_cases.dtypes import Array, DType, Shape, cast, widen
from zerodim_cases.op import Op
from zerodim_cases.signature import Operand

# An exact number is `high + low`, or the low 64 bits `whole` if it is an integer. Where `high`
# overflows, `low` is half of the number.
ESTIMATE = np.dtype(
    {
        "names": ["high", "low", "spread", "kink", "terms", "whole"],
        "formats": ["c16", "c16", "f8", "f8", "f8", "i8"],
    }
)
OPS = frozenset(_native.ops())
SEQUENCES = frozenset(_native.sequences())  # the ops that return a sequence of tensors
EPSILON = _native.EPSILON


class Evaluation(NamedTuple):
    shapes: list[Shape]
    values: Array  # estimates: a row for each case, a column for each element of each result
    derivatives: Array  # likewise; evaluate.hpp has their order
    spans: Array  # for each case, the smallest and largest magnitude on the way


def converted(
    operands: Sequence[Operand], columns: Sequence[Array], to: DType | None
) -> list[Array]:
    """The columns with the data among them rounded to the dtype that the op computes in."""
    pairs = zip(operands, columns, strict=True)
    return [cast(column, to) if to and x.data else column for x, column in pairs]


def evaluate(
    op: Op,
    operands: Sequence[Operand],
    columns: Sequence[Array],
    attrs: dict[str, Any],
    compute: DType | None,
    *,
    eps: float = 0,
    twice: bool = False,
    wrt: Sequence[int] = (),
    forward: bool = False,
    seeds: Sequence[Sequence[complex]] = (),
) -> Evaluation:
    """Raises ValueError for a call that the reference rejects."""
    rows = len(columns[0]) if columns else 1
    least = max(compute.category - 1, 0) if compute else 0
    packed = []
    for x, column in zip(operands, columns, strict=True):
        wide = widen(column)
        packed.append((x.shape, wide.dtype.kind, wide.tobytes(), least * x.data, x.keyword, x.data))
    kernel = python_ops.kernel(op.reference, operands, attrs) if op.reference else op.name
    shapes, values, derivatives, spans = _native.evaluate(
        kernel, rows, packed, attrs, eps, twice, wrt, forward, seeds
    )
    return Evaluation(
        [tuple(shape) for shape in shapes],
        np.frombuffer(values, ESTIMATE).reshape(rows, len(values) // ESTIMATE.itemsize // rows),
        np.frombuffer(derivatives, ESTIMATE).reshape(
            rows, len(derivatives) // ESTIMATE.itemsize // rows
        ),
        np.frombuffer(spans).reshape(rows, 2),
    )


def split(estimates: Array, shapes: Sequence[Shape]) -> list[Array]:
    """The columns that belong to each of several tensors."""
    parts, start = [], 0
    for shape in shapes:
        parts.append(estimates[:, start : (start := start + math.prod(shape))])
    return parts


def subgradient(derivatives: Array) -> Array:
    """Moves the gradients of tied elements within their intervals until their sum is right."""
    parts, total = derivatives[:, :-1].copy(), derivatives[:, -1:]
    with np.errstate(all="ignore"):
        excess = parts["high"].real.sum(axis=1, keepdims=True) - total["high"].real
        share = excess * parts["kink"] / parts["kink"].sum(axis=1, keepdims=True)
    parts["high"] -= np.where(np.isfinite(share), share, 0)
    return parts


def rounded(estimates: Array, dtype: DType) -> Array:
    """The exact numbers in `dtype`."""
    if dtype.kind == "b":
        return np.asarray(estimates["high"] != 0)
    if not dtype.inexact:
        return cast(estimates["whole"], dtype)
    return cast(estimates["high"] if dtype.kind == "c" else estimates["high"].real, dtype)
