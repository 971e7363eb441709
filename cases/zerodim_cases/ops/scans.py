"""Running sums, products and extrema, and differences."""

import math
from functools import partial

from zerodim_cases import promotion
from zerodim_cases.accuracy import EXACT, TEXTBOOK, Accuracy
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, INEXACT, NUMBERS, ORDERED, DType, Shape
from zerodim_cases.op import OMIT, Each, Input, Op, on
from zerodim_cases.ops.sorting import lanes, with_indices
from zerodim_cases.query import Query, require
from zerodim_cases.shapes import real_axis

DIFFERENCE_ENDS = Convention(
    "difference-ends",
    "May diff be given a 0-D tensor to prepend or append?",
    {"refused": "It raises: the ranks must match.", "broadcast": "It counts as one element."},
)
LOGARITHM_BRANCH = Convention(
    "log-sum-branch",
    "On which branch does a complex logcumsumexp or logaddexp lie?",
    {
        "principal": "The principal one: 4j gives -2.28j.",
        "operand": "That of the largest operand: 4j gives 4j.",
    },
)


def on_branch(q: Query, dtype: DType) -> DType:
    """Tells the reference on which branch a logarithm of this dtype lies."""
    q.attrs["keeps_branch"] = dtype.kind == "c" and q.side(LOGARITHM_BRANCH) == "operand"
    return dtype


def _differences(q: Query) -> Shape:
    real_axis(q.attrs["axis"], len(q.shape))
    if () in q.shapes:
        require(q.side(DIFFERENCE_ENDS) == "broadcast", "an end must have the operand's rank")
        q.attrs["broadcast_ends"] = True
    return (sum(map(math.prod, q.shapes)) - q.attrs["n"],)


# Without an axis, a scan runs over the flattened operand.
scan = partial(
    Op, family="scan", layouts=on((), axis=Each(0, OMIT, -1, 1, -2)), shape=lanes, accuracy=EXACT
)
running_total = partial(scan, dtypes=ALL, dtype=promotion.accumulated, accuracy=TEXTBOOK)
running_extremum = partial(scan, dtypes=ORDERED, shape=lambda q: [lanes(q)] * 2, dtype=with_indices)

OPS = (
    running_total("cumulative_sum", aliases=("cumsum",)),
    running_total("cumulative_prod", aliases=("cumprod",)),
    # The backward formula works on logarithms: it subtracts the result and adds the operand again.
    scan(
        "logcumsumexp",
        dtypes=INEXACT,
        dtype=lambda q: on_branch(q, promotion.promoted(q)),
        accuracy=Accuracy(cancels=1, gradient_cancels=lambda attrs, x: x),
    ),
    running_extremum("cummax"),
    running_extremum("cummin"),
    Op(
        "diff",
        "scan",
        layouts=(
            *on((2,), n=1),
            *on((), axis=Each(OMIT, 0)),
            *on((2,), Input(keyword="prepend")),
            *on((2,), Input(keyword="append")),
        ),
        dtypes=NUMBERS,
        defaults={"n": 1, "axis": -1},
        shape=_differences,
    ),
)
