"""Ops that reorder axes or elements, and those that work on the diagonals of a matrix."""

import math
from functools import partial

from zerodim_cases import shapes
from zerodim_cases.dtypes import Shape
from zerodim_cases.op import ANY_AXES, OMIT, ONE_AXIS, Each, Trait, on
from zerodim_cases.ops.manipulation import as_vector, existing_axis, moving, refusing, viewing
from zerodim_cases.query import Query, require


def _permuted(q: Query) -> Shape:
    axes = q.attrs["axes"]
    require(len(axes) == len(q.shape), "the permutation must name every axis once")
    return tuple(q.shape[shapes.real_axis(axis, len(q.shape))] for axis in axes)


def _along_existing_axes(q: Query) -> Shape:
    """For ops whose attributes are all axes. Below rank 2 they leave the shape as it is."""
    for value in list(q.attrs.values()):
        for axis in (value,) if isinstance(value, int) else value or ():
            existing_axis(q, axis)
    return q.shape


def _transposed(q: Query) -> Shape:
    require(len(q.shape) != 1, "a vector is not a matrix")
    existing_axis(q, -1)
    return q.shape[:-2] + q.shape[-2:][::-1]


def _rolled(q: Query) -> Shape:
    if q.attrs["axis"] is not None:
        shapes.real_axis(q.attrs["axis"], len(q.shape))
    return q.shape


def _square(q: Query, diagonal: Shape) -> Shape:
    return (math.prod(diagonal) + abs(q.attrs["k"]),) * 2


def _matrix(q: Query) -> Shape:
    require(len(q.shape) == 2, "the operand must be a matrix")
    return q.shape


_OFFSETS = on((), k=Each(OMIT, 1, -1))
# The call on a matrix shows that the one at rank 0 is refused for its rank.
of_matrix = partial(refusing, layouts=(*on(()), *on((2, 2))))

OPS = (
    viewing(
        "permute_dims",
        layouts=on((), axes=Each((), (0,), (-1,))),
        shape=_permuted,
        aliases=("permute", "transpose"),
    ),
    viewing(
        "swapaxes",
        layouts=on((), axis1=0, axis2=ONE_AXIS),
        shape=_along_existing_axes,
        aliases=("swapdims",),
    ),
    viewing(
        "moveaxis",
        layouts=(
            *on((), source=(), destination=()),
            *on((), source=0, destination=ONE_AXIS),
            *on((), source=(0,), destination=(0,)),
        ),
        shape=_along_existing_axes,
        aliases=("movedim",),
    ),
    viewing("t", shape=lambda q: q.shape[::-1]),
    of_matrix("matrix_transpose", shape=_transposed, aliases=("mT",)),
    moving(
        "flip",
        layouts=(*on((), axis=()), *on((), axis=Each(*(a for a in ANY_AXES.values if a != ())))),
        defaults={"axis": None},
        shape=_along_existing_axes,
        traits=Trait.VIEW,
        aliases=("reverse",),
    ),
    moving(
        "roll",
        layouts=(*on((), shift=Each(1, 0, -3)), *on((), shift=1, axis=Each(0, -1, 1))),
        defaults={"axis": None},
        shape=_rolled,
    ),
    moving(
        "diag",
        layouts=_OFFSETS,
        defaults={"k": 0},
        shape=lambda q: _square(q, as_vector(q, q.shape)),
    ),
    moving("diagflat", layouts=_OFFSETS, defaults={"k": 0}, shape=lambda q: _square(q, q.shape)),
    of_matrix("diagonal", shape=lambda q: (min(_matrix(q)),)),
    of_matrix("tril", shape=_matrix),
    of_matrix("triu", shape=_matrix),
)
