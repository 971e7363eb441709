"""Rules for the shape of a result, shared by many ops."""

import numpy as np

from zerodim_cases.conventions import AXIS_AT_RANK_0, EMPTY_AXES
from zerodim_cases.dtypes import Shape
from zerodim_cases.query import Invalid, Query, require


def unchanged(q: Query) -> Shape:
    return q.shape


def scalar(q: Query) -> Shape:
    return ()


def broadcast(q: Query) -> Shape:
    ranked = {shape for shape in q.shapes if shape}
    if len(ranked) < 2:
        return ranked.pop() if ranked else ()
    try:
        return np.broadcast_shapes(*ranked)
    except ValueError:
        raise Invalid("the shapes do not broadcast") from None


def real_axis(axis: int, rank: int) -> int:
    """`axis` counted from the front, for an op that needs the axis to exist."""
    require(-rank <= axis < rank, f"axis {axis} is out of range at rank {rank}")
    return axis % rank


def axes(q: Query, rank: int, name: str = "axis") -> set[int]:
    """The axes that an attribute names, by the backend's conventions. None means all."""
    axis = q.attrs.get(name)
    if axis is None:
        return set(range(rank))
    if axis == ():
        if rank == 0 or q.side(EMPTY_AXES) == "all":
            return set(range(rank))
        q.attrs["empty_axes_reduce_nothing"] = True
        return set()
    listed = axis if isinstance(axis, tuple) else (axis,)
    found = {real_axis(each, max(rank, 1)) for each in listed}
    require(len(found) == len(listed), "an axis is repeated")
    if rank:
        return found
    side = q.side(AXIS_AT_RANK_0)
    accepted = side == "accepted" or (side == "integer-only" and listed is not axis)
    require(accepted, "a 0-D tensor has no axis")
    return set()


def reduced(q: Query) -> Shape:
    """The shape after reducing along `axis`, minding `keepdims`."""
    gone = axes(q, len(q.shape))
    if q.attrs.get("keepdims"):
        return tuple(1 if axis in gone else extent for axis, extent in enumerate(q.shape))
    return tuple(extent for axis, extent in enumerate(q.shape) if axis not in gone)


def along_axis(q: Query) -> Shape:
    """The operand's shape, for an op that works along `axis`."""
    axes(q, len(q.shape))
    return q.shape
