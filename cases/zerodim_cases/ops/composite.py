"""Rules shared by ops that are defined by a formula over other ops, such as losses and norms."""

from collections.abc import Callable
from typing import Any

import numpy as np

from zerodim_cases.accuracy import Accuracy
from zerodim_cases.dtypes import Array, Shape
from zerodim_cases.op import Op
from zerodim_cases.query import Query


def _infinite(*operands: Array) -> bool:
    return any(np.isinf(operand).any() for operand in operands)


def composite(
    name: str,
    family: str,
    shape: Callable[[Query], Shape],
    split: Callable[..., bool] = _infinite,
    **fields: Any,
) -> Op:
    """An op whose definition can be arranged in ways that agree on finite operands only.

    `split` tells the rows in which they do not.
    """

    def rule(q: Query) -> Shape:
        if split(*map(q.value, range(len(q.operands)))):
            q.waive("an operand is not finite, and equal forms of the formula give a limit or NaN")
        return shape(q)

    return Op(name, family, shape=rule, split=split, **fields)


def largest(attrs: dict[str, Any], *columns: Array) -> Array:
    """For each row, the largest magnitude among its operands, and at least 1."""
    elements = np.hstack([column.reshape(len(column), -1) for column in columns])
    return np.asarray(np.abs(elements).max(axis=1, initial=1))


def _inverse_size(attrs: dict[str, Any], *columns: Array) -> Array:
    sizes = [np.abs(column).reshape(len(column), -1).max(axis=1) for column in columns]
    return np.asarray(1 / np.min(sizes, axis=0, initial=1))


# For x / |x|, whose derivative is a difference of two terms of size 1 / |x|. At rank 0 it is 0.
NORMALIZED = Accuracy(cancels=1, gradient_cancels=_inverse_size, textbook=True)
