"""Ops that keep the elements in their order and give them another shape."""

import math
from collections.abc import Callable

from zerodim_cases import promotion, shapes
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import COMPLEX, FLOAT32, FLOAT64, Shape
from zerodim_cases.op import ONE_AXIS, Each, on
from zerodim_cases.operands import integers, sizes
from zerodim_cases.ops.manipulation import moving, resized, viewing
from zerodim_cases.query import Query, require
from zerodim_cases.signature import Origin

STRIDED_START = Convention(
    "strided-start",
    "Where does as_strided start when it is given no offset?",
    {"operand": "At the operand's first element.", "storage": "At the start of its storage."},
)


def _reshaped(q: Query) -> Shape:
    shape, size = sizes(q, "shape"), math.prod(q.shape)
    require(shape.count(-1) < 2, "only one extent can be inferred")
    shape = tuple(size // -math.prod(shape) if n == -1 else n for n in shape)
    require(math.prod(shape) == size, "the shape holds another number of elements")
    return shape


def _flattened(q: Query) -> Shape:
    shape = q.shape or (1,)
    start, stop = (shapes.real_axis(q.attrs[n], len(shape)) for n in ("start_axis", "stop_axis"))
    return (*shape[:start], math.prod(shape[start : stop + 1]), *shape[stop + 1 :])


def _expanded(q: Query) -> Shape:
    axis = q.attrs["axis"]
    listed = axis if isinstance(axis, tuple) else (axis,)
    rank, extents = len(q.shape) + len(listed), iter(q.shape)
    new = {shapes.real_axis(each, rank) for each in listed}
    return tuple(1 if k in new else next(extents) for k in range(rank))


def at_least(rank: int, shape: Shape) -> Shape:
    """`shape` with axes of length 1 added: in front up to rank 2, then behind."""
    shape = (1,) * (min(rank, 2) - len(shape)) + shape
    return shape + (1,) * (rank - len(shape))


def _at_least(rank: int) -> Callable[[Query], Shape]:
    return lambda q: at_least(rank, q.shape)


def _strided(q: Query) -> Shape:
    shape: Shape = q.attrs["shape"]
    last = sum((n - 1) * step for n, step in zip(shape, q.attrs["strides"], strict=True))
    require(last < math.prod(q.shape), "the view reaches past the last element")
    if q.operands[0].origin is Origin.VIEW and q.side(STRIDED_START) == "storage":
        q.waive("the view starts at an element that is not the operand's")
    return shape


def _unfolded(q: Query) -> Shape:
    axis, size = shapes.real_axis(q.attrs["axis"], max(len(q.shape), 1)), q.attrs["size"]
    extent = (q.shape or (1,))[axis]
    require(size <= extent, "the window is longer than the axis")
    windows = (extent - size) // q.attrs["step"] + 1
    return (*resized(q.shape, axis, windows), size) if q.shape else (size,)


def _paired(q: Query) -> Shape:
    require(q.shape[-1:] == (2,), "there is no last axis of length 2")
    return q.shape[:-1]


OPS = (
    viewing(
        "reshape",
        layouts=(
            *on((), shape=Each((), (1,), (1, 1), (-1,), (1, -1), (2,), (-1, -1))),
            *on((1,), shape=()),
            *on((1, 1), shape=()),
            *on((2,), shape=()),
            *on((0,), shape=()),
            *on((), integers(1, -1, keyword="shape")),
        ),
        shape=_reshaped,
    ),
    viewing(
        "flatten",
        layouts=(*on(()), *on((), start_axis=ONE_AXIS), *on((), stop_axis=Each(0, 1))),
        defaults={"start_axis": 0, "stop_axis": -1},
        shape=_flattened,
        aliases=("ravel",),
    ),
    viewing(
        "expand_dims",
        layouts=on((), axis=Each(0, -1, (0, 1), (), 1, -2)),
        shape=_expanded,
        aliases=("unsqueeze",),
    ),
    *(viewing(f"atleast_{rank}d", shape=_at_least(rank)) for rank in (1, 2, 3)),
    moving("clone", aliases=("copy", "assign")),
    viewing("contiguous"),
    viewing(
        "as_strided",
        layouts=(
            *on((), shape=(), strides=()),
            *on((), shape=Each((1,), (2,)), strides=(1,)),
            *on((), shape=(1, 1), strides=(0, 0)),
            *on((3,), shape=(), strides=()),
        ),
        shape=_strided,
    ),
    viewing(
        "unfold",
        layouts=(*on((), axis=ONE_AXIS, size=1, step=1), *on((), axis=0, size=Each(0, 2), step=2)),
        shape=_unfolded,
    ),
    viewing(
        "as_real",
        dtypes=COMPLEX,
        shape=lambda q: (*q.shape, 2),
        dtype=promotion.magnitude,
        aliases=("view_as_real",),
    ),
    viewing(
        "as_complex",
        layouts=(*on((2,)), *on(())),
        dtypes=(FLOAT32, FLOAT64),
        shape=_paired,
        dtype=lambda q: promotion.promoted(q).complex,
        aliases=("view_as_complex",),
    ),
)
