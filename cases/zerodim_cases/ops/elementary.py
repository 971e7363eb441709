"""Elementary functions of one operand."""

from functools import partial

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import EXACT, LIBM, Accuracy, Zeros
from zerodim_cases.dtypes import ALL, NUMBERS

unary = partial(templates.unary, "elementary", dtypes=ALL, accuracy=LIBM)

POSITIVE = (0.05, 9)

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
    unary("sqrt", POSITIVE, (4,)),
    unary("tanh", edges=(5, -9.5), accuracy=Accuracy(zeros=Zeros.SIGNED, gradient_cancels=1)),
)
