"""Reductions, from 0-D and to 0-D."""

import math
from functools import partial

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import SELECTS, TEXTBOOK, Accuracy, Zeros
from zerodim_cases.conventions import SINGULAR_GRADIENT, Convention
from zerodim_cases.dtypes import BOOL, INEXACT, ORDERED, UINT8, DType
from zerodim_cases.op import OMIT, Each, on
from zerodim_cases.query import Query

TRUTH_OF_BYTES = Convention(
    "truth-of-uint8",
    "What dtype do all and any give for uint8?",
    {"bool": "bool, as for every other dtype.", "uint8": "uint8."},
)
INTEGER_MEAN = Convention(
    "integer-mean",
    "What is the mean of integers or booleans?",
    {
        "floating": "A float, whose dtype is a matter of integer-to-float.",
        "cast-back": "It has the operand's dtype: truncated toward zero, or true unless it is 0.",
    },
)

reduction = partial(templates.reduction, "reduction")
extremum = partial(reduction, dtypes=ORDERED, accuracy=SELECTS)

_ORDERS = Each(OMIT, 0, 1, 2, 3, math.inf, -math.inf)


def _truth_dtype(q: Query) -> DType:
    is_bytes = promotion.promoted(q) is UINT8
    return UINT8 if is_bytes and q.side(TRUTH_OF_BYTES) == "uint8" else BOOL


def _mean_dtype(q: Query) -> DType:
    dtype = promotion.promoted(q)
    if dtype.inexact or q.side(INTEGER_MEAN) == "floating":
        return promotion.floating(q)
    if 0 in q.shape:
        q.waive("the mean of nothing is NaN, which the dtype cannot hold")
    q.attrs["as_truth" if dtype is BOOL else "truncated"] = True
    return dtype


def norm_dtype(q: Query) -> DType:
    if any(x.grad for x in q.operands) and q.side(SINGULAR_GRADIENT) == "undefined":
        q.attrs["singular_at_zero"] = True
    return promotion.floating_magnitude(q)


OPS = (
    reduction(
        "sum",
        layouts=templates.WITH_EMPTY,
        dtype=promotion.accumulated,
        accuracy=TEXTBOOK,
        aliases=("reduce_sum", "reduce_sum_p"),
    ),
    reduction(
        "prod",
        layouts=templates.WITH_EMPTY,
        dtype=promotion.accumulated,
        accuracy=Accuracy(zeros=Zeros.SIGNED, textbook=True),
    ),
    reduction("mean", layouts=templates.WITH_EMPTY, dtype=_mean_dtype, accuracy=TEXTBOOK),
    extremum("max"),
    extremum("min"),
    extremum("amax"),
    extremum("amin"),
    reduction(
        "logsumexp",
        layouts=templates.WITH_EMPTY,
        dtypes=ORDERED,
        dtype=promotion.floating,
        accuracy=Accuracy(cancels=1),
    ),
    reduction("all", layouts=templates.WITH_EMPTY, dtype=_truth_dtype),
    reduction("any", layouts=templates.WITH_EMPTY, dtype=_truth_dtype),
    reduction(
        "vector_norm",
        layouts=(
            *templates.reducing(),
            *on((), p=_ORDERS, axis=Each(OMIT, 0, -1)),
            *on((3,), p=_ORDERS),
            *on((2, 2), p=_ORDERS, axis=(0, 1)),
            *on((0,)),
            *on((), p=0.5),
            *on((3,), p=0.5),
        ),
        defaults={"p": 2},
        dtypes=INEXACT,
        dtype=norm_dtype,
        accuracy=TEXTBOOK,
        aliases=("p_norm",),
    ),
)
