"""For operands whose meaning at rank 0 is plain, but which some libraries check for an axis."""

from zerodim_cases.conventions import Convention
from zerodim_cases.query import Query, require

LEAST_RANK = Convention(
    "least-rank",
    "May the operand of argwhere, cov or corrcoef, or the bias of addmm, be 0-D?",
    {"zero": "Yes.", "one": "No: the call raises."},
)


def require_least_rank(q: Query) -> None:
    """States that the first operand must have the least rank that the dialect takes."""
    require(q.shape or q.side(LEAST_RANK) == "zero", "the operand needs an axis")
