"""Comparisons, tests of closeness, and logic."""

from functools import partial

from zerodim_cases import promotion, shapes, templates
from zerodim_cases.accuracy import EXACT
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, BOOL, ORDERED, Shape
from zerodim_cases.op import OMIT, Each, Input, Op, on
from zerodim_cases.query import Query, require

CLOSENESS_SHAPES = Convention(
    "closeness-shapes",
    "Do isclose and allclose compare a 0-D tensor with one of higher rank?",
    {"broadcast": "Yes, they broadcast.", "equal": "No, shapes that differ raise."},
)

comparison = partial(templates.binary, "comparison", dtype=promotion.boolean, accuracy=EXACT)
logical = partial(
    templates.binary,
    "logic",
    dtypes=tuple(dict.fromkeys((BOOL, *ALL))),
    dtype=promotion.boolean,
    accuracy=EXACT,
)

# No pair is near a threshold of the layouts below, where rounding would decide. The pairs (3, 5)
# and (5, 3) tell which operand the relative tolerance scales with.
_APART = (Input(values=(3, 5, 1, 0, 9)), Input(values=(5, 3, 2, 0, 2)))
_CLOSENESS = (
    *on((), (), equal_nan=Each(OMIT, True)),
    *on(*_APART, rtol=0.5),
    *on(*_APART, rtol=0.0, atol=1.5),
)
_TOLERANCES = {"rtol": 1e-5, "atol": 1e-8, "equal_nan": False}
_NEAR_ONE = Input(edges=(1 + 2**-20, 1 + 2**-14))
_ONE_OR_TWO = Input(values=(1, 1, 1, 2))


def _compared(q: Query) -> Shape:
    if q.shapes[0] != q.shapes[1]:
        require(q.side(CLOSENESS_SHAPES) == "broadcast", "the shapes differ")
    return shapes.broadcast(q)


def _whole(q: Query) -> Shape:
    _compared(q)
    return ()


OPS = (
    comparison("equal", operator="{0} == {1}", aliases=("eq",)),
    comparison("not_equal", operator="{0} != {1}", aliases=("ne",)),
    comparison("greater", dtypes=ORDERED, operator="{0} > {1}", aliases=("gt", "greater_than")),
    comparison("greater_equal", dtypes=ORDERED, operator="{0} >= {1}", aliases=("ge",)),
    comparison("less", dtypes=ORDERED, operator="{0} < {1}", aliases=("lt", "less_than")),
    comparison("less_equal", dtypes=ORDERED, operator="{0} <= {1}", aliases=("le",)),
    logical("logical_and"),
    logical("logical_or"),
    logical("logical_xor"),
    comparison(
        "isclose", layouts=_CLOSENESS, inputs=(_NEAR_ONE,), defaults=_TOLERANCES, shape=_compared
    ),
    Op(
        "allclose",
        "comparison",
        layouts=(*_CLOSENESS, *on((3,), (3,)), *on((), (3,)), *on((1,), ()), *on((0,), (0,))),
        inputs=(_NEAR_ONE,),
        dtypes=ALL,
        defaults=_TOLERANCES,
        shape=_whole,
        dtype=promotion.boolean,
    ),
    Op(
        "array_equal",
        "comparison",
        layouts=(
            *on((), ()),
            *on((3,), (3,)),
            *on((0,), (0,)),
            # Equal elements in shapes that differ.
            *on(_ONE_OR_TWO, _ONE_OR_TWO.at(1)),
            *on(_ONE_OR_TWO.at(1), _ONE_OR_TWO),
            *on(_ONE_OR_TWO, _ONE_OR_TWO.at(2)),
            *on((), (0,)),
        ),
        dtypes=ALL,
        shape=shapes.scalar,
        dtype=promotion.boolean,
        aliases=("equal_all",),
    ),
)
