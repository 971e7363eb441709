"""Unique elements and membership."""

from functools import partial

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import EXACT
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, INT64, DType, Shape
from zerodim_cases.op import OMIT, Each, Input, Op, on
from zerodim_cases.query import Query

INVERSE_SHAPE = Convention(
    "inverse-shape",
    "What shape do the indices have that rebuild a tensor from its unique elements?",
    {"operand": "The operand's, so () at rank 0.", "flat": "The flattened operand's, so (1,)."},
)


def _unique(name: str, *extras: str) -> Op:
    """An op that returns the unique elements of a 0-D tensor, then these integer results."""

    def shape(q: Query) -> list[Shape]:
        ranked = [x != "inverse" or q.side(INVERSE_SHAPE) == "flat" for x in ("values", *extras)]
        return [(1,) if is_vector else q.shape for is_vector in ranked]

    def dtype(q: Query) -> list[DType]:
        return [promotion.promoted(q), *[INT64] * len(extras)]

    return _set(name, shape=shape, dtype=dtype)


_set = partial(Op, family="sets", dtypes=ALL, accuracy=EXACT, differentiable=False)

OPS = (
    _set("unique_values", shape=lambda q: (1,), aliases=("unique",)),
    _unique("unique_counts", "counts"),
    _unique("unique_inverse", "inverse"),
    _unique("unique_all", "indices", "inverse", "counts"),
    _unique("unique_consecutive", "inverse", "counts"),
    _set(
        "isin",
        layouts=(
            *on((), (), invert=Each(OMIT, True)),
            *on((), (3,)),
            *on((3,), ()),
            *on((), (0,)),
        ),
        inputs=(Input(number=True),),
        shape=shapes.unchanged,
        dtype=promotion.boolean,
    ),
)
