"""Unique elements and membership."""

from functools import partial
from typing import Any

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


def _unique(name: str, *extras: str, **fields: Any) -> Op:
    """An op that returns the unique elements of a 0-D tensor, then these integer results, unless
    an attribute turns one off."""

    def asked(q: Query) -> list[str]:
        return [extra for extra in extras if q.attrs.get(f"return_{extra}", True)]

    def shape(q: Query) -> list[Shape]:
        ranked = [x != "inverse" or q.side(INVERSE_SHAPE) == "flat" for x in ("values", *asked(q))]
        return [(1,) if is_vector else q.shape for is_vector in ranked]

    def dtype(q: Query) -> list[DType]:
        return [promotion.promoted(q), *[INT64] * len(asked(q))]

    return _set(name, shape=shape, dtype=dtype, **fields)


_set = partial(Op, family="sets", dtypes=ALL, accuracy=EXACT, differentiable=False)

OPS = (
    _set("unique_values", shape=lambda q: (1,), aliases=("unique",)),
    _unique("unique_counts", "counts"),
    _unique("unique_inverse", "inverse"),
    _unique("unique_all", "indices", "inverse", "counts"),
    _unique(
        "unique_consecutive",
        "inverse",
        "counts",
        layouts=(*on(()), *on((), return_inverse=False), *on((), return_counts=False)),
        defaults={"return_inverse": True, "return_counts": True},
    ),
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
