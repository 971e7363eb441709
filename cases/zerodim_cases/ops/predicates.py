"""Tests of one element, and the two kinds of negation."""

from functools import partial

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import EXACT
from zerodim_cases.dtypes import ALL, BOOL, INTEGERS, NUMBERS, ORDERED, DType
from zerodim_cases.query import Query

predicate = partial(
    templates.unary,
    "predicate",
    dtypes=ALL,
    dtype=promotion.boolean,
    accuracy=EXACT,
    differentiable=False,
)


def _invert_dtype(q: Query) -> DType:
    dtype = promotion.promoted(q)
    q.attrs["one_bit"] = dtype is BOOL
    return dtype


OPS = (
    predicate("isfinite"),
    predicate("isinf"),
    predicate("isnan"),
    predicate("isneginf", dtypes=ORDERED),
    predicate("isposinf", dtypes=ORDERED),
    predicate("isreal"),
    predicate("iscomplex"),
    predicate("signbit", dtypes=ORDERED),
    predicate("logical_not", dtypes=(BOOL, *NUMBERS)),
    predicate(
        "bitwise_invert",
        dtypes=(*INTEGERS, BOOL),
        dtype=_invert_dtype,
        operator="~{0}",
        aliases=("bitwise_not", "invert"),
    ),
)
