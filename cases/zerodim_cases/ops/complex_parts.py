"""The parts of a complex number."""

from functools import partial

import numpy as np

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import EXACT, FORMULA
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import COMPLEX, REALS, Array, DType
from zerodim_cases.op import Trait
from zerodim_cases.query import Query

ANGLE_OF_NEGATIVE_ZERO = Convention(
    "angle-of-negative-zero",
    "What is the angle of the real number -0?",
    {"zero": "0, as for every number that is not negative.", "pi": "pi, which is atan2(0, -0)."},
)

unary = partial(templates.unary, "complex", dtypes=COMPLEX + REALS, accuracy=EXACT)


def _is_negative_zero(x: Array) -> bool:
    return x.dtype.kind != "c" and bool(((x == 0) & np.signbit(x)).any())


def _angle_dtype(q: Query) -> DType:
    if _is_negative_zero(q.value(0)):
        q.attrs["by_sign_bit"] = q.side(ANGLE_OF_NEGATIVE_ZERO) == "pi"
    return promotion.floating_magnitude(q)


OPS = (
    unary("real", dtype=promotion.magnitude, traits=Trait.VIEW),
    unary("imag", dtype=promotion.magnitude, traits=Trait.VIEW),
    unary("conj", dtype=promotion.promoted, aliases=("conjugate",)),
    # The eager twin of a conj that only sets a flag on a view.
    unary("conj_physical", dtype=promotion.promoted),
    unary("angle", dtype=_angle_dtype, split=_is_negative_zero, accuracy=FORMULA),
)
