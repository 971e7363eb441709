"""The basic arithmetic of two operands."""

from functools import partial

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import LIBM, ROUNDED, SELECTS
from zerodim_cases.dtypes import NUMBERS, ORDERED, Array, DType
from zerodim_cases.op import Input, Trait
from zerodim_cases.query import Query, Unspecified

binary = partial(templates.binary, "arithmetic")


def _negative_exponent(base: Array, exponent: Array) -> bool:
    return exponent.dtype.kind == "i" and bool((exponent < 0).any())


def _power_dtype(q: Query) -> DType:
    dtype = promotion.promoted(q)
    if not dtype.inexact and _negative_exponent(q.value(0), q.value(1)):
        raise Unspecified("an integer to a negative power has no integer value")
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
        split=_negative_exponent,
        accuracy=LIBM,
        operator="{0} ** {1}",
        aliases=("power",),
    ),
    binary("maximum", dtypes=ORDERED, accuracy=SELECTS, traits=Trait.COMMUTES),
    binary("minimum", dtypes=ORDERED, accuracy=SELECTS, traits=Trait.COMMUTES),
)
