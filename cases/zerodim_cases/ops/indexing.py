"""Reading by index."""

from functools import partial

import numpy as np

from zerodim_cases import shapes
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import INT32, INT64, Shape
from zerodim_cases.op import OMIT, ONE_AXIS, Each, Input, Trait, on
from zerodim_cases.operands import MASK, POSITION, by_values, integers, number
from zerodim_cases.ops.manipulation import as_vector, moving, resized
from zerodim_cases.query import Query, require

indexing = partial(moving, family="indexing")

SELECTED_AXIS = Convention(
    "zero-dim-selection",
    "What does a 0-D index leave of the axis that index_select picks from?",
    {"dropped": "Nothing, as an integer would.", "kept": "An axis of length 1."},
)

# Tensors of indices stay in range: on a device, one that does not can end the process.
COORDINATES = Input(values=(1, 0, 1, 1, 0), dtype=INT64)
FIRST = integers(0)


def lane_axis(q: Query) -> int:
    """`axis` counted from the front. At rank 0 it is 0, if the dialect accepts it."""
    return min(shapes.axes(q, len(q.shape)), default=0)


def _gathered(q: Query) -> Shape:
    index = q.shapes[1]
    require(index and index[-1] <= len(q.shape), "the index has more coordinates than x has axes")
    return index[:-1] + q.shape[index[-1] :]


def _taken(q: Query) -> Shape:
    return q.shapes[1] if q.attrs["axis"] is None else resized(q.shape, lane_axis(q), *q.shapes[1])


def _taken_along(q: Query) -> Shape:
    lane_axis(q)
    require(len(as_vector(q, q.shapes[1])) == len(q.shape or (1,)), "the ranks differ")
    return q.shapes[1]


def _index_selected(q: Query) -> Shape:
    axis, index = lane_axis(q), q.shapes[1]
    if not q.shape:
        require(index in ((), (1,)), "a 0-D tensor has only one element to select")
        return ()
    return resized(q.shape, axis, *(index or (1,) * (q.side(SELECTED_AXIS) == "kept")))


def selected(q: Query) -> Shape:
    axis = shapes.real_axis(q.attrs["axis"], len(q.shape))
    require(-q.shape[axis] <= q.attrs["index"] < q.shape[axis], "the index is out of range")
    return resized(q.shape, axis)


def masked(q: Query) -> int:
    """How many elements the mask picks once it is broadcast."""
    return int(np.broadcast_to(q.value(1), np.broadcast_shapes(*q.shapes[:2])).sum())


def _sliced(q: Query) -> Shape:
    axis = shapes.real_axis(q.attrs["axis"], len(q.shape))
    bounds = [number(q.value(k)) for k in range(1, len(q.operands))]
    return resized(q.shape, axis, len(range(q.shape[axis])[slice(*bounds)]))


def _narrowed(q: Query) -> Shape:
    number(q.value(1))
    return resized(q.shape, shapes.real_axis(q.attrs["axis"], len(q.shape)), q.attrs["length"])


_BOUNDS = (Input(), integers(0, 1, -2), integers(1, 3, 3), integers(1, 2, 1))

OPS = (
    indexing(
        "gather_nd",
        layouts=(
            *on((3,), (1,)),
            *on((2, 2), (2,)),
            *on((2, 2), COORDINATES._replace(dtype=INT32).at(2)),
            *on((), (1,)),
            *on((3,), ()),
        ),
        inputs=(Input(), COORDINATES),
        shape=_gathered,
    ),
    indexing(
        "take",
        layouts=(
            *on((), (), axis=Each(OMIT, 0, -1, 1)),
            *on((), (1,)),
            *on((), (2,)),
            *on((3,), integers(1, 0, -1), axis=Each(OMIT, 0)),
            *on((2, 2), COORDINATES, axis=Each(OMIT, 1)),
            *on((), (0,)),
        ),
        inputs=(Input(), integers(0, -1)),
        defaults={"axis": None},
        shape=_taken,
    ),
    indexing(
        "take_along_axis",
        layouts=(
            *on((), (), axis=ONE_AXIS),
            *on((), (1,), axis=0),
            *on((), (2,), axis=0),
            *on((3,), POSITION, axis=0),
            *on((2, 2), (), axis=0),
        ),
        inputs=(Input(), FIRST),
        shape=_taken_along,
        aliases=("take_along_dim",),
    ),
    indexing(
        "index_select",
        layouts=(
            *on((3,), POSITION, axis=Each(0, -1)),
            *on((3,), POSITION._replace(dtype=INT32), axis=0),
            *on((2, 2), COORDINATES, axis=Each(0, 1)),
            *on((), (), axis=ONE_AXIS),
            *on((), (1,), axis=0),
            *on((), (2,), axis=0),
        ),
        inputs=(Input(), FIRST),
        shape=_index_selected,
        aliases=("gather",),
    ),
    indexing(
        "select",
        layouts=(
            *on((3,), axis=0, index=Each(1, -1, 3)),
            *on((1,), axis=-1, index=0),
            *on((), axis=Each(0, -1), index=0),
        ),
        shape=selected,
        traits=Trait.VIEW,
    ),
    indexing(
        "masked_select",
        layouts=(*on((), ()), *on((3,), ()), *on((), (3,)), *on((), (1,))),
        inputs=(Input(), MASK),
        shape=lambda q: (masked(q),),
        split=by_values(1),
    ),
    indexing(
        "slice",
        layouts=(*on((3,), (), (), axis=0), *on((), (), (), axis=0)),
        inputs=_BOUNDS,
        shape=_sliced,
        split=by_values(1),
    ),
    indexing(
        "strided_slice",
        layouts=(*on((3,), (), (), (), axis=0), *on((), (), (), (), axis=0)),
        inputs=_BOUNDS,
        shape=_sliced,
        split=by_values(1),
    ),
    indexing(
        "narrow",
        layouts=(*on((3,), (), axis=0, length=2), *on((), FIRST, axis=0, length=1)),
        inputs=(Input(), integers(1, 0, -2)),
        shape=_narrowed,
        traits=Trait.VIEW,
    ),
)
