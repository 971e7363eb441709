"""Sorting and searching."""

import math
from functools import partial

import numpy as np

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import EXACT, SELECTS
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, FLOAT16, INT32, ORDERED, REALS, Array, DType, Shape, widen
from zerodim_cases.op import KEEPDIMS, OMIT, ONE_AXIS, Each, Input, Op, Trait, on
from zerodim_cases.query import Query, Unspecified, require
from zerodim_cases.rank_limits import require_least_rank

LANE_AT_RANK_0 = Convention(
    "lane-at-rank-0",
    "What shape does a scan or a sort along an accepted axis of a 0-D tensor give?",
    {"scalar": "().", "vector": "(1,).", "open": "It is not specified."},
)
POSITION_DTYPE = Convention(
    "position-dtype",
    "What dtype do the positions found by a sort or a search have?",
    {"int64": "int64.", "int32": "int32."},
)
NONZERO_AT_RANK_0 = Convention(
    "nonzero-at-rank-0",
    "What does nonzero, with one result for each axis, make of a 0-D tensor?",
    {"refused": "It raises.", "vector": "It is taken as a vector of one element."},
)

SUBNORMAL_TRUTH = Convention(
    "subnormal-truth",
    "Do nonzero and argwhere find a subnormal element?",
    {"found": "Yes.", "flushed": "Only in float16: in other dtypes it counts as zero."},
)

# For an op that reduces along one axis, or along all if none is given.
ALONG_ONE_AXIS = (
    *on((), axis=Each(OMIT, None, 0, -1, 1, -2), keepdims=KEEPDIMS),
    *on((3,), axis=Each(OMIT, 0)),
    *on((2, 2), keepdims=KEEPDIMS),
    *on((1,), axis=-1),
)


def lanes(q: Query) -> Shape:
    """The shape after rewriting each lane along `axis`, or the flattened operand for None."""
    side = q.side(LANE_AT_RANK_0) if q.shape == () else "scalar"
    if side == "open":
        raise Unspecified("the dialect does not define this op at rank 0")
    if q.attrs.get("axis") is None:
        return (math.prod(q.shape),)
    shape = shapes.along_axis(q)
    return (1,) if side == "vector" else shape


def _position(q: Query) -> DType:
    promotion.promoted(q)
    return DType(q.side(POSITION_DTYPE))


def _insertion_dtype(q: Query) -> DType:
    dtype = _position(q)
    return INT32 if q.attrs.get("out_int32") else dtype


def with_indices(q: Query) -> list[DType]:
    """The dtypes of some elements and of their positions."""
    return [promotion.promoted(q), _position(q)]


def _extreme_position(q: Query) -> Shape:
    require(0 not in q.shape, "an empty tensor has no extreme element")
    return shapes.reduced(q)


def _require_rank(q: Query) -> None:
    require(1 <= q.attrs["k"] <= math.prod(q.shape), "there is no k-th element")


def _top(q: Query) -> list[Shape]:
    shape = shapes.along_axis(q)
    if q.attrs["k"] == 0 and not shape:
        raise Unspecified("no library defines an empty selection from a tensor without an axis")
    _require_rank(q)
    return [shape and (q.attrs["k"],)] * 2


def _has_ties(x: Array) -> bool:
    return np.unique(widen(x)).size < x.size


def _kth(q: Query) -> list[Shape]:
    _require_rank(q)
    if _has_ties(q.value(0)):
        q.waive("the position of any of the equal elements may be returned")
    return [shapes.reduced(q)] * 2


def _most_common(q: Query) -> list[Shape]:
    if math.prod(q.shape) > 1:
        q.waive("any occurrence of any of the most common elements may be returned")
    return [shapes.reduced(q)] * 2


def _insertions(sequence: int, q: Query) -> Shape:
    require(q.shapes[sequence], "the sorted sequence needs an axis")
    return q.shapes[1 - sequence]


def _found(q: Query) -> int:
    """How many elements of a tensor of one element are not zero."""
    dtype, size = q.operands[0].dtype, np.abs(q.value(0).astype(complex).ravel().view(float)).max()
    if 0 < size < dtype.tiny and dtype is not FLOAT16 and q.side(SUBNORMAL_TRUTH) == "flushed":
        q.waive("an empty result has no values")
        return 0
    return int(size != 0)


def _coordinates(q: Query) -> Shape:
    require_least_rank(q)
    return (_found(q), len(q.shape))


def _nonzero(q: Query) -> list[Shape]:
    if not q.shape:
        require(q.side(NONZERO_AT_RANK_0) == "vector", "a 0-D tensor has no axis to index")
        q.attrs["as_vector"] = True
    return [(_found(q),)]


ordering = partial(Op, family="sorting", dtypes=ORDERED, accuracy=EXACT)
arg_extremum = partial(
    ordering,
    layouts=(*ALONG_ONE_AXIS, *on((0,))),
    shape=_extreme_position,
    dtype=promotion.index,
)
sorting = partial(
    ordering,
    layouts=(*on((), axis=Each(OMIT, None, 0, -1, 1, -2)), *on((), descending=True)),
    defaults={"axis": -1},
    shape=lanes,
)
selection = partial(ordering, defaults={"axis": -1}, dtype=with_indices, accuracy=SELECTS)
picking = partial(
    selection,
    layouts=(
        *on((), axis=ONE_AXIS, keepdims=KEEPDIMS),
        *on((1,), axis=0),
        *on(Input(values=((3, 7, 2), (1, 0, 5), (9, 4, 6))).at(3), axis=0),
    ),
    shape=lambda q: [shapes.reduced(q)] * 2,
)
search = partial(
    ordering, dtypes=REALS, dtype=_insertion_dtype, differentiable=False, extras=("out_int32",)
)
locating = partial(ordering, dtypes=ALL, dtype=promotion.index, traits=Trait.DATA_DEPENDENT)

_AXES = Each(OMIT, 0, -1, 1, -2)
_SORTED = Input(values=((1, 3, 3, 7), (0, 2, 5, 12)))
_SOUGHT = Input(edges=(1, 3, 7, 2, 12), number=True)
_LONE = Input(values=(1, 3))

OPS = (
    arg_extremum("argmax"),
    arg_extremum("argmin"),
    sorting("sort"),
    sorting("argsort", dtype=_position),
    sorting("sort_with_indices", shape=lambda q: [lanes(q)] * 2, dtype=with_indices),
    picking("max_with_indices"),
    picking("min_with_indices"),
    picking("median_with_indices", dtypes=REALS),
    picking("nanmedian_with_indices", dtypes=REALS),
    selection(
        "topk",
        layouts=(
            *on((), k=1, axis=_AXES),
            *on((), k=1, largest=False),
            *on((), k=Each(2, 0, -1)),
            *on((1,), k=1),
        ),
        shape=_top,
        aliases=("top_k",),
    ),
    selection(
        "kthvalue",
        layouts=(
            *on((), k=1, axis=_AXES, keepdims=KEEPDIMS),
            *on((), k=Each(2, 0)),
            *on((3,), k=Each(1, 2, 3, 4)),
        ),
        shape=_kth,
        split=_has_ties,
    ),
    selection(
        "mode",
        layouts=(*on((), axis=_AXES, keepdims=KEEPDIMS), *on((1,)), *on((3,))),
        shape=_most_common,
    ),
    search(
        "searchsorted",
        layouts=(
            *on((4,), (), side=Each(OMIT, "right")),
            *on(_LONE, ()),
            *on(_LONE, (2,)),
            *on((4,), (), out_int32=True),
        ),
        inputs=(_SORTED, _SOUGHT),
        defaults={"side": "left"},
        shape=partial(_insertions, 0),
    ),
    search(
        "bucketize",
        layouts=(
            *on((), (4,), right=Each(OMIT, True)),
            *on((), _LONE),
            *on((2,), _LONE),
            *on((), (4,), out_int32=True),
        ),
        inputs=(_SOUGHT, _SORTED),
        defaults={"right": False},
        shape=partial(_insertions, 1),
    ),
    locating("nonzero", layouts=(*on((1,)), *on(())), shape=_nonzero),
    locating("argwhere", shape=_coordinates),
)
