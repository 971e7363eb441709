"""Writing by index. Each op returns the updated tensor, and leaves its operands as they were."""

import math
from functools import partial

from zerodim_cases.accuracy import FORMULA
from zerodim_cases.dtypes import NUMBERS, Shape
from zerodim_cases.op import ONE_AXIS, Each, Input, on
from zerodim_cases.operands import MASK, PLAIN, POSITION, integers
from zerodim_cases.ops.indexing import (
    COORDINATES,
    FIRST,
    indexing,
    lane_axis,
    masked,
    selected,
)
from zerodim_cases.ops.manipulation import as_vector
from zerodim_cases.ops.repeating import stretched
from zerodim_cases.query import Query, require


def _positions(q: Query) -> int:
    """How many positions along `axis` the index names."""
    lane_axis(q)
    return as_vector(q, q.shapes[1])[0]


def _one_value_each(q: Query) -> Shape:
    require(_positions(q) == math.prod(q.shapes[2]), "each index needs one value")
    return q.shape


def _one_value_of_a_vector_each(q: Query) -> Shape:
    as_vector(q, q.shapes[2])
    return _one_value_each(q)


def _index_added(q: Query) -> Shape:
    require(len(q.shapes[2]) == len(q.shape), "the values must have the rank of x")
    return _one_value_each(q)


def _filled(q: Query) -> Shape:
    require(not q.shapes[-1], "the value must be 0-D")
    return q.shape


def _index_filled(q: Query) -> Shape:
    _positions(q)
    return _filled(q)


def _put(q: Query) -> Shape:
    require(math.prod(q.shapes[1]) == math.prod(q.shapes[2]), "each index needs one value")
    return q.shape


def _rows_replaced(q: Query) -> Shape:
    require(q.shape, "a 0-D tensor has no rows")
    require(q.shapes[2] == q.shapes[1] + q.shape[1:], "each index needs one row")
    return q.shape


def _at_coordinates(shape: Shape, index: Shape, updates: Shape) -> Shape:
    require(index and index[-1] <= len(shape), "the index has more coordinates than there are axes")
    require(updates == index[:-1] + shape[index[-1] :], "the updates do not fit the index")
    return shape


def _mask_scattered(q: Query) -> Shape:
    stretched(q.shapes[1], q.shape)
    require(masked(q) <= math.prod(q.shapes[2]), "the mask picks more elements than there are")
    return q.shape


def _slice_replaced(q: Query) -> Shape:
    require(selected(q) == q.shapes[1], "the value must have the shape of the slice")
    return q.shape


_ALONG_AXIS = (
    *on((), (), (), axis=ONE_AXIS),
    *on((3,), POSITION, (), axis=0),
    *on((3,), POSITION, (1,), axis=0),
    *on((3,), POSITION.at(1), (), axis=0),
    *on((), (1,), (), axis=0),
    *on((), (1,), (1,), axis=0),
    *on((1,), (1,), (), axis=0),
)
writing = partial(indexing, layouts=_ALONG_AXIS, inputs=(Input(), FIRST, Input()))
adding = partial(writing, dtypes=NUMBERS, accuracy=FORMULA)

OPS = (
    writing(
        "put_along_axis",
        layouts=(*_ALONG_AXIS, *on(PLAIN, (), PLAIN, axis=0, reduce="add")),
        inputs=(Input(), FIRST, Input(number=True)),
        extras=("reduce",),
        shape=_one_value_each,
    ),
    adding("scatter_add", shape=_one_value_of_a_vector_each),
    adding(
        "index_add",
        layouts=(*_ALONG_AXIS, *on((), (), (), axis=0, alpha=-2)),
        extras=("alpha",),
        factors=("alpha",),
        shape=_index_added,
    ),
    writing("index_copy", shape=_one_value_each),
    writing(
        "index_fill",
        layouts=(
            *_ALONG_AXIS,
            *on((2, 2), COORDINATES, (), axis=Each(0, 1)),
            *on((3,), POSITION.at(2), (), axis=0),
        ),
        inputs=(Input(), FIRST, Input(number=True)),
        shape=_index_filled,
    ),
    writing(
        "put",
        layouts=(
            *on((), (), ()),
            *on((), (1,), ()),
            *on((), (), (1,)),
            *on((1,), (), ()),
            *on((3,), integers(1, 0, -1), ()),
        ),
        shape=_put,
    ),
    writing(
        "scatter",
        layouts=(
            *on((3,), POSITION, ()),
            *on((2, 2), COORDINATES, (2,)),
            *on((3,), POSITION, (1,)),
            *on((3,), POSITION.at(1), ()),
            *on((), (), ()),
        ),
        shape=_rows_replaced,
    ),
    adding(
        "scatter_nd",
        layouts=(*on((1,), (), shape=(3,)), *on((2,), (), shape=(2, 2)), *on((), (), shape=(3,))),
        inputs=(COORDINATES, Input()),
        shape=lambda q: _at_coordinates(q.attrs["shape"], *q.shapes),
    ),
    adding(
        "scatter_nd_add",
        layouts=(*on((3,), (1,), ()), *on((2, 2), (2,), ()), *on((3,), (), ()), *on((), (1,), ())),
        inputs=(Input(), COORDINATES, Input()),
        shape=lambda q: _at_coordinates(*q.shapes),
    ),
    indexing(
        "masked_scatter",
        layouts=(
            *on((), (), ()),
            *on((), (), (2,)),
            *on((3,), (), (3,)),
            *on((1,), (1,), ()),
            *on((2, 2), (), (4,)),
        ),
        inputs=(Input(), MASK, Input()),
        shape=_mask_scattered,
        split=lambda x, mask, source: mask.tobytes(),
    ),
    indexing(
        "select_scatter",
        layouts=(*on((3,), (), axis=0, index=Each(1, -1, 3)), *on((), (), axis=0, index=0)),
        shape=_slice_replaced,
    ),
    indexing(
        "fill",
        layouts=(*on((), ()), *on((3,), ()), *on((0,), ()), *on((2, 2), ())),
        inputs=(Input(), Input(number=True)),
        shape=_filled,
    ),
)
