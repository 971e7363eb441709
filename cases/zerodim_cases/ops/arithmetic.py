"""The basic arithmetic of two operands."""

from functools import partial

import numpy as np

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import LIBM, ROUNDED, SELECTS
from zerodim_cases.dtypes import NUMBERS, ORDERED, Array, DType
from zerodim_cases.op import Input, Trait
from zerodim_cases.query import Query, Unspecified

binary = partial(templates.binary, "arithmetic")
# A reduction's function given a second tensor, where a 0-D integer could be taken for an axis.
overloaded = partial(binary, inputs=(Input(),), dtypes=ORDERED, accuracy=SELECTS)


def zero_to_the_zero(base: Array, exponent: Array) -> bool:
    """C99 and the array API let a complex power be exp(y log x), which is NaN here, and not 1."""
    return bool(np.count_nonzero((base == 0) & (exponent == 0)))


def _open_powers(base: Array, exponent: Array) -> tuple[bool, bool]:
    """Whether an integer exponent is negative, and whether both operands are zero."""
    negative = exponent.dtype.kind == "i" and bool(np.count_nonzero(exponent < 0))
    return negative, zero_to_the_zero(base, exponent)


def _power_dtype(q: Query) -> DType:
    dtype = promotion.promoted(q)
    negative_exponent, both_zero = _open_powers(q.value(0), q.value(1))
    if not dtype.inexact and negative_exponent:
        raise Unspecified("an integer to a negative power has no integer value")
    if dtype.kind == "c" and both_zero:
        q.allow_limits(1)
    return dtype


OPS = (
    binary("add", accuracy=ROUNDED, traits=Trait.COMMUTES, operator="{0} + {1}"),
    binary("subtract", dtypes=NUMBERS, accuracy=ROUNDED, operator="{0} - {1}", aliases=("sub",)),
    binary(
        "multiply", accuracy=ROUNDED, traits=Trait.COMMUTES, operator="{0} * {1}", aliases=("mul",)
    ),
    binary(
        "divide",
        dtype=promotion.floating,
        accuracy=ROUNDED,
        operator="{0} / {1}",
        aliases=("div", "true_divide"),
    ),
    binary(
        "pow",
        # These exponents have fast paths of their own in most libraries.
        inputs=(
            Input((0.1, 4), (-2.5, -3), number=True),
            Input(edges=(0.5, -0.5, 2, -2, 3), number=True),
        ),
        dtypes=NUMBERS,
        dtype=_power_dtype,
        split=_open_powers,
        accuracy=LIBM,
        operator="{0} ** {1}",
        aliases=("power",),
    ),
    binary("maximum", dtypes=ORDERED, accuracy=SELECTS, traits=Trait.COMMUTES),
    binary("minimum", dtypes=ORDERED, accuracy=SELECTS, traits=Trait.COMMUTES),
    overloaded("max_of_two"),
    overloaded("min_of_two"),
)
