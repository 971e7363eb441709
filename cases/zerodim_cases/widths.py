"""Floating operands of different widths, for an op that has no rule of promotion of its own."""

from zerodim_cases import promotion
from zerodim_cases.conventions import Convention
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


def unify(op: Op, q: Query) -> None:
    """Gives the operands the one dtype that the dialect says, before the op's rules see them."""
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
