"""Ops that join tensors, or split one."""

import math
from collections.abc import Callable
from functools import partial

from zerodim_cases import shapes
from zerodim_cases.dtypes import Shape
from zerodim_cases.op import OMIT, Each, Trait, on
from zerodim_cases.ops.manipulation import moving, refusing, resized
from zerodim_cases.ops.reshaping import at_least
from zerodim_cases.query import Query, require


def _joined(parts: list[Shape], axis: int) -> Shape:
    axis = shapes.real_axis(axis, min(map(len, parts)))
    require(len({resized(part, axis) for part in parts}) == 1, "the other extents differ")
    return resized(parts[0], axis, sum(part[axis] for part in parts))


def _concatenated(q: Query) -> Shape:
    axis = q.attrs["axis"]
    return (sum(map(math.prod, q.shapes)),) if axis is None else _joined(q.shapes, axis)


def _stacked(q: Query) -> Shape:
    require(len(set(q.shapes)) == 1, "the shapes differ")
    axis = shapes.real_axis(q.attrs["axis"], len(q.shape) + 1)
    return (*q.shape[:axis], len(q.shapes), *q.shape[axis:])


def _raised_and_joined(rank: int, axis: int) -> Callable[[Query], Shape]:
    return lambda q: _joined([at_least(rank, shape) for shape in q.shapes], axis)


def _columns(q: Query) -> Shape:
    return _joined([(*at_least(1, shape), 1)[:2] for shape in q.shapes], 1)


def _blocks(q: Query) -> Shape:
    return tuple(map(sum, zip(*(at_least(2, shape) for shape in q.shapes), strict=True)))


def _split(q: Query) -> list[Shape]:
    axis, count = shapes.real_axis(q.attrs["axis"], len(q.shape)), q.attrs["sections"]
    return [resized(q.shape, axis, q.shape[axis] // count)] * count


packing = partial(
    moving,
    layouts=(
        *on((), ()),
        *on(()),
        *on((), (1,)),
        *on((2,), ()),
        *on((1, 1), ()),
        *on((), (), ()),
        *on((1,), (), (1,)),
    ),
    traits=Trait.PACKED,
)

OPS = (
    packing(
        "stack",
        layouts=(
            *on((), (), axis=Each(OMIT, 0, -1, 1, -2)),
            *on(()),
            *on((), (), ()),
            *on((), (1,)),
            *on((1,), ()),
        ),
        defaults={"axis": 0},
        shape=_stacked,
        traits=Trait.PACKED | Trait.PROMOTES,
    ),
    refusing(
        "concat",
        layouts=(*on((), (), axis=Each(OMIT, 0, -1, None)), *on(()), *on((), (2,)), *on((2,), ())),
        defaults={"axis": 0},
        shape=_concatenated,
        traits=Trait.PACKED,
        aliases=("cat", "concatenate"),
    ),
    packing("hstack", shape=_raised_and_joined(1, 0)),
    packing("vstack", shape=_raised_and_joined(2, 0), aliases=("row_stack",)),
    packing("dstack", shape=_raised_and_joined(3, 2)),
    packing("column_stack", shape=_columns),
    packing("block_diag", shape=_blocks),
    refusing(
        "split",
        layouts=on((), sections=1, axis=Each(OMIT, 0, -1)),
        defaults={"axis": 0},
        shape=_split,
        aliases=("chunk", "tensor_split"),
    ),
)
