"""The rank-0 lowering: how a tensor of shape () is put to a library that needs an axis.

Only the library sees the lowered shape. The tensor keeps its own, and so does its gradient.
"""

import operator
from typing import SupportsIndex

from zerodim_cases.dtypes import Shape

Axes = SupportsIndex | tuple[int, ...] | None


def dims(shape: Shape, rank: int = 1) -> Shape:
    """() becomes [1], or ones of the rank of the other operands."""
    return (1,) * (max(rank, 1) - len(shape)) + shape


def real_axis(axis: SupportsIndex, rank: int) -> int:
    """The axis counted from the front, where it has to exist."""
    index = operator.index(axis)
    if not -rank <= index < rank:
        raise IndexError(f"axis {index} is out of range at rank {rank}")
    return index % rank


def axis(named: SupportsIndex, rank: int) -> int:
    """The axis in the lowered shape. Axis 0 and -1 of a 0-D tensor both name the one in [1]."""
    return real_axis(named, max(rank, 1))


def axes(named: Axes, rank: int) -> tuple[int, ...]:
    """The same for a list of axes. None and the empty list name them all."""
    if named is None or (isinstance(named, tuple) and not named):
        return tuple(range(max(rank, 1)))
    listed = named if isinstance(named, tuple) else (named,)
    found = {axis(each, rank) for each in listed}
    if len(found) < len(listed):
        raise ValueError("an axis is repeated")
    return tuple(sorted(found))


def reduced(shape: Shape, gone: tuple[int, ...], keepdims: bool) -> Shape:
    """The shape after a reduction. It comes from the tensor's own, so () stays ()."""
    if keepdims:
        return tuple(1 if k in gone else extent for k, extent in enumerate(shape))
    return tuple(extent for k, extent in enumerate(shape) if k not in gone)


def matrices(left: Shape, right: Shape) -> tuple[Shape, Shape]:
    """The factors of a product as matrices: a vector is a row or a column, and () is [1, 1]."""
    return dims(left, 2), right + (1,) * (2 - len(right))
