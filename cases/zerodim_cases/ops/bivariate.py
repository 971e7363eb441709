"""Functions of two operands beyond the basic arithmetic."""

from functools import lru_cache, partial

import numpy as np

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import EXACT, LIBM, ROUNDED, SELECTS, TEXTBOOK, Accuracy
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import (
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    FLOATS,
    INEXACT,
    INT32,
    INT64,
    INTEGERS,
    NUMBERS,
    ORDERED,
    REALS,
    Array,
    DType,
    widen,
)
from zerodim_cases.op import OMIT, Each, Input, Op, Trait, on
from zerodim_cases.ops.arithmetic import zero_to_the_zero
from zerodim_cases.ops.scans import on_branch
from zerodim_cases.query import Query, Unspecified

INTEGER_STEP = Convention(
    "integer-heaviside",
    "What does heaviside give for integer operands?",
    {"integer": "Their common dtype.", "floating": "A floating dtype, like any other function."},
)
INTEGER_COPYSIGN = Convention(
    "integer-copysign",
    "What does copysign give for integer operands?",
    {"floating": "A floating dtype, like any other function.", "integer": "Their common dtype."},
)
FLOAT_POWER_WIDTH = Convention(
    "float-power-width",
    "What does float_power compute in?",
    {"double": "float64 or complex128.", "promoted": "The operands' common floating dtype."},
)
INFINITE_FLOOR_DIVISION = Convention(
    "floor-division-with-infinity",
    "What is floor_divide where an operand is infinite?",
    {
        "python": "As in Python: inf // 2 is NaN, and 2 // -inf is -1.",
        "open": "That, or floor(x / y), which gives inf and -0.",
    },
)
ZERO_REMAINDER = Convention(
    "zero-remainder",
    "Which sign does a floating remainder of zero have?",
    {"divisor": "The divisor's, as in Python: -2 % 1 is 0.", "dividend": "-2 % 1 is -0, as in C."},
)


def _floating(q: Query) -> DType:
    """The narrowest float is the one that holds each integer, and not their common dtype."""
    dtype = promotion.floating(q)
    integers = all(x.dtype.category == 1 and not x.is_number for x in q.operands)
    if integers and q.side(promotion.INTEGER_TO_FLOAT) == "narrowest":
        q.compute = dtype = DType(f"float{min(64, 2 * max(x.dtype.bits for x in q.operands))}")
    return dtype


binary = partial(templates.binary, "arithmetic")
function = partial(binary, dtypes=REALS, dtype=_floating)
from_parts = partial(
    Op,
    family="arithmetic",
    layouts=on((), ()),
    dtypes=(FLOAT32, FLOAT64),
    traits=Trait.BROADCASTS,
)


@lru_cache(maxsize=1024)
def _zero_in(*divisors: int) -> frozenset[DType]:
    return frozenset(each for each in INTEGERS if any(n % 2**each.bits == 0 for n in divisors))


def _divisor_vanishes_in(x: Array, y: Array) -> frozenset[DType]:
    """The integer dtypes in which the divisor is zero, or wraps around to it."""
    if x.dtype.kind not in "iu" or y.dtype.kind not in "iu":
        return frozenset()
    return _zero_in(*y.ravel().tolist())


def _division_dtype(q: Query) -> DType:
    dtype = promotion.promoted(q)
    if dtype in _divisor_vanishes_in(q.value(0), q.value(1)):
        raise Unspecified("integer division by zero is undefined in C and in the array API")
    return dtype


division = partial(binary, dtypes=REALS, dtype=_division_dtype, split=_divisor_vanishes_in)


def _has_infinity(x: Array, y: Array) -> bool:
    return bool(np.isinf(widen(x)).any() or np.isinf(widen(y)).any())


def _floor_dtype(q: Query) -> DType:
    dtype = _division_dtype(q)
    if _has_infinity(q.value(0), q.value(1)) and q.side(INFINITE_FLOOR_DIVISION) == "open":
        q.waive("the dialect allows Python's result and floor(x / y)")
    return dtype


def _remainder_dtype(q: Query) -> DType:
    dtype = _division_dtype(q)
    q.attrs["zero_follows_dividend"] = dtype.inexact and q.side(ZERO_REMAINDER) == "dividend"
    return dtype


def _nextafter_dtype(q: Query) -> DType:
    dtype = promotion.floating(q)
    q.attrs.update(eps=dtype.eps, tiny=dtype.tiny, largest=dtype.max)
    return dtype


def _integer_or_floating(convention: Convention, q: Query) -> DType:
    dtype = promotion.promoted(q)
    return dtype if dtype.inexact or q.side(convention) == "integer" else _floating(q)


def _float_power_dtype(q: Query) -> DType:
    dtype = promotion.floating(q)
    if dtype.kind == "c" and zero_to_the_zero(q.value(0), q.value(1)):
        q.allow_limits(1)
    if q.side(FLOAT_POWER_WIDTH) == "double":
        q.compute = dtype = COMPLEX128 if dtype.kind == "c" else FLOAT64
    return dtype


def _complex_dtype(q: Query) -> DType:
    return promotion.promoted(q).complex


def _no_polar_form(radius: Array, angle: Array) -> bool:
    return not ((radius >= 0).all() and np.isfinite(angle).all())


def _polar_dtype(q: Query) -> DType:
    if _no_polar_form(q.value(0), q.value(1)):
        q.waive("std::polar is undefined for a negative or NaN radius and a non-finite angle")
    return _complex_dtype(q)


_NUMBER = Input(number=True)
_LOG_SUM = Accuracy(cancels=1)

OPS = (
    division(
        "remainder",
        dtype=_remainder_dtype,
        accuracy=ROUNDED,
        operator="{0} % {1}",
        aliases=("mod", "floor_mod"),
    ),
    division("fmod", accuracy=ROUNDED),
    division(
        "floor_divide",
        dtype=_floor_dtype,
        split=lambda x, y: (_divisor_vanishes_in(x, y), _has_infinity(x, y)),
        accuracy=LIBM,
        differentiable=False,
        operator="{0} // {1}",
    ),
    division("trunc_divide", accuracy=LIBM, differentiable=False),
    binary("fmax", dtypes=ORDERED, accuracy=SELECTS, traits=Trait.COMMUTES),
    binary("fmin", dtypes=ORDERED, accuracy=SELECTS, traits=Trait.COMMUTES),
    function("atan2", accuracy=LIBM, aliases=("arctan2",)),
    function("hypot", accuracy=LIBM),
    function("copysign", dtype=partial(_integer_or_floating, INTEGER_COPYSIGN), accuracy=EXACT),
    function("nextafter", dtypes=FLOATS, dtype=_nextafter_dtype, accuracy=EXACT),
    function(
        "ldexp",
        inputs=(Input(), Input((-9, 9), (20, -20, 130, -130, 1030), dtype=INT32)),
        dtypes=(*INEXACT, INT32, INT64),
        accuracy=LIBM,
    ),
    function("heaviside", dtype=partial(_integer_or_floating, INTEGER_STEP), accuracy=EXACT),
    function(
        "logaddexp", dtypes=NUMBERS, dtype=lambda q: on_branch(q, _floating(q)), accuracy=_LOG_SUM
    ),
    function("logaddexp2", accuracy=_LOG_SUM),
    function(
        "float_power",
        inputs=(Input((0.1, 4), (-2.5,), number=True), Input(edges=(0.5, 2, -2), number=True)),
        dtypes=NUMBERS,
        dtype=_float_power_dtype,
        split=zero_to_the_zero,
        accuracy=LIBM,
    ),
    from_parts("complex", dtype=_complex_dtype, accuracy=EXACT),
    from_parts(
        "polar", inputs=(Input((0.1, 6)), Input()), dtype=_polar_dtype, split=_no_polar_form
    ),
    function("xlogy", inputs=(_NUMBER, Input((0.1, 6), number=True))),
    function("xlog1py", inputs=(_NUMBER, Input((-0.9, 5), (-1,), number=True))),
    binary(
        "rsub",
        layouts=on((), (), alpha=Each(OMIT, 2)) + on((3,), (), alpha=3),
        inputs=(Input(), _NUMBER),
        dtypes=NUMBERS,
        defaults={"alpha": 1},
        factors=("alpha",),
        accuracy=TEXTBOOK,
    ),
)
