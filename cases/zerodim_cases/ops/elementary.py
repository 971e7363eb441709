"""Elementary functions of one operand."""

from functools import partial

import numpy as np

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import EXACT, FORMULA, LIBM, ROUNDED, Accuracy, Zeros
from zerodim_cases.dtypes import ALL, NUMBERS, ORDERED
from zerodim_cases.op import OMIT, Each, on
from zerodim_cases.waivers import VANISHES_AT_INFINITIES

unary = partial(templates.unary, "elementary", dtypes=ALL, accuracy=LIBM)

real_only = partial(unary, dtypes=ORDERED)
same_dtype = partial(unary, dtypes=NUMBERS, dtype=promotion.promoted)

POSITIVE = (0.05, 9)
UNIT = (-0.99, 0.99)
NEAR_ONE = (0.999, -0.999, 1.001)
NEAR_QUARTER_TURNS = (1.5707963, 3.1415927, 1000)
# For a slope that is usually computed from the result y, as 1 - y^2 or y + 1.
SLOPE_FROM_RESULT = Accuracy(zeros=Zeros.SIGNED, gradient_cancels=1)
# The slope is (cos(pi x) - sinc(x)) / x, and rounding pi x moves the value by up to one eps.
SINC = Accuracy(cancels=1, gradient_cancels=lambda attrs, x: np.reciprocal(x), textbook=True)
# The slope of z / |z| is a difference of two terms of size 1 / |z|.
SIGN = Accuracy(exact=True, gradient_cancels=lambda attrs, z: np.iscomplexobj(z) / z)

OPS = (
    unary(
        "abs",
        dtypes=NUMBERS,
        dtype=promotion.magnitude,
        accuracy=EXACT,
        operator="abs({0})",
        aliases=("absolute",),
    ),
    # Where the result overflows or turns subnormal in float16, float32 and float64.
    unary("exp", edges=(11, 11.2, -12, 88.5, 89, -90, 709, 710, -720)),
    unary("log", POSITIVE, (0.999, 1.001)),
    unary("sqrt", POSITIVE, (4,), accuracy=ROUNDED),
    unary("tanh", edges=(5, -9.5), accuracy=SLOPE_FROM_RESULT),
    unary("exp2", edges=(10, 15, 15.5, 16, -20, 127, 127.5, 128, -140, 1023, 1024, 1025)),
    unary("expm1", edges=(1e-5, -17, 11, 88.5, 89, 709, 710), accuracy=SLOPE_FROM_RESULT),
    unary("log2", POSITIVE, (0.999, 1.001, 8)),
    unary("log10", POSITIVE, (0.999, 1.001, 1000)),
    unary("log1p", (-0.9, 9), (1e-5, -0.999, -2)),
    unary("rsqrt", POSITIVE, (4,)),
    real_only("cbrt", edges=(27, -8)),
    unary("reciprocal"),
    unary("sin", edges=NEAR_QUARTER_TURNS),
    unary("cos", edges=NEAR_QUARTER_TURNS),
    unary("tan", edges=NEAR_QUARTER_TURNS, accuracy=SLOPE_FROM_RESULT),
    unary("asin", UNIT, NEAR_ONE, aliases=("arcsin",)),
    unary("acos", UNIT, NEAR_ONE, aliases=("arccos",)),
    unary("atan", aliases=("arctan",)),
    # These stay finite a little past the point where exp overflows.
    unary("sinh", edges=(11.5, 89, -89, 710)),
    unary("cosh", edges=(11.5, 89, -89, 710)),
    unary("asinh", aliases=("arcsinh",)),
    unary("acosh", (1.05, 9), (0.999, 1.001), aliases=("arccosh",)),
    unary("atanh", UNIT, NEAR_ONE, aliases=("arctanh",)),
    unary("sinc", edges=(0.5, 2), accuracy=SINC, **VANISHES_AT_INFINITIES),
    real_only("deg2rad", edges=(180,), accuracy=FORMULA, aliases=("radians",)),
    real_only("rad2deg", accuracy=FORMULA, aliases=("degrees",)),
    real_only("erf", edges=(3.5, -6)),
    real_only("erfc", edges=(3.5, -6, 9, 26)),
    real_only("erfinv", UNIT, NEAR_ONE, accuracy=FORMULA),
    real_only(
        "logit",
        (0.01, 0.99),
        (0.5, 0.125, 0.875, 0.999),
        layouts=on((), eps=Each(OMIT, 0.125)),
        defaults={"eps": None},
        accuracy=FORMULA,
    ),
    same_dtype("square", accuracy=ROUNDED),
    same_dtype("negative", accuracy=EXACT, operator="-{0}", aliases=("neg",)),
    same_dtype("positive", accuracy=EXACT, operator="+{0}"),
    same_dtype("sign", accuracy=SIGN),
    same_dtype("sgn", accuracy=SIGN),
)
