"""Floating operands that an op's own rules do not expect: of another width, or as a count."""

import functools

from zerodim_cases import promotion
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import FLOAT16, FLOAT32, FLOAT64, INTEGERS
from zerodim_cases.op import Op, Trait
from zerodim_cases.query import Query, Unspecified

MIXED_WIDTHS = Convention(
    "mixed-widths",
    "What does an op that need not promote give for a 0-D float64 beside float32 operands?",
    {
        "open": "It is not specified, and may raise.",
        "promoted": "The dtype that adding them gives.",
        "widest": "float64, whatever the ranks.",
        "first": "The dtype of the first operand.",
    },
)
FLOATING_COUNT = Convention(
    "floating-count",
    "May a whole-number operand, such as a degree or the exponent of ldexp, have a floating dtype?",
    {"open": "It is not specified, and may raise.", "operand": "Yes, and it counts as data."},
)


@functools.cache
def floating_counts(op: Op) -> tuple[int, ...]:
    """The positions at which a floating elementwise op always takes whole numbers."""
    if Trait.BROADCASTS not in op.traits or not {FLOAT16, FLOAT32, FLOAT64} <= set(op.dtypes):
        return ()
    layouts = zip(*map(op.inputs_of, op.layouts), strict=False)
    return tuple(k for k, each in enumerate(layouts) if all(x.dtype in INTEGERS for x in each))


def unify(op: Op, q: Query) -> None:
    """Gives the operands the one dtype that the dialect says, before the op's rules see them."""
    for position in floating_counts(op):
        if q.operands[position].dtype.inexact and q.side(FLOATING_COUNT) == "open":
            raise Unspecified("the dialect defines this operand for integers only")
    if Trait.PROMOTES in op.traits:
        return
    dtypes = [x.dtype for x in q.operands if x.data and not x.is_number]
    if len(set(dtypes)) < 2:
        return
    side, widest = q.side(MIXED_WIDTHS), max(dtypes, key=lambda dtype: dtype.bits)
    if side == "open":
        raise Unspecified("the dialect does not define this op for operands of different widths")
    common = {"promoted": promotion.promoted(q), "widest": widest, "first": dtypes[0]}[side]
    q.operands = tuple(x._replace(dtype=common) if x.data else x for x in q.operands)
    if common is widest and not op.accuracy.exact and Trait.BROADCASTS not in op.traits:
        q.waive("a step of the formula may be computed in the narrower dtype")
