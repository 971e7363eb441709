"""Ops on two integers: bits, shifts, divisors and multiples."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import EXACT
from zerodim_cases.dtypes import BOOL, INTEGERS, SIGNED, Array, DType
from zerodim_cases.op import Input, Op, Trait, on
from zerodim_cases.query import Query, Unspecified


def _integral(q: Query) -> DType:
    if (common := promotion.promoted(q)).inexact:
        raise Unspecified("uint64 and a signed integer have no common integer dtype")
    return common


binary = partial(templates.binary, "integer", dtypes=INTEGERS, dtype=_integral, accuracy=EXACT)
bitwise = partial(binary, dtypes=(*INTEGERS, BOOL), traits=Trait.COMMUTES)


def _negative_count(x: Array, count: Array) -> bool:
    return bool((count < 0).any())


def _shift_dtype(q: Query) -> DType:
    if _negative_count(q.value(0), q.value(1)):
        raise Unspecified("a shift by a negative count is undefined in C and in the array API")
    return _integral(q)


shift = partial(
    binary,
    inputs=(Input(number=True), Input((0, 7), (7, 8, 31, 32, 63, 64), number=True)),
    dtype=_shift_dtype,
    split=_negative_count,
)


# Euclid's algorithm hangs some libraries at a dtype's minimum, and each hang costs a time-out. The
# plainest call crosses all edges in every family, so the minimum is in the other layouts only.
_NEGATABLE = Input(
    edges=(0, 1, -1, 12, -18, 2**24 + 1, 2**53 + 1, -(2**53) - 1, *(x.max for x in INTEGERS)),
    special=False,
    number=True,
)
_MINIMUM = Input(edges=tuple(dtype.min for dtype in SIGNED), special=False)
_DIVISOR_LAYOUTS = (
    *on((), ()),
    *on(Input(edges=_MINIMUM.edges), Input().at(2)),
    *on((2,), _MINIMUM),
    *on((1,), _MINIMUM),
)


def _of_magnitudes(name: str, exact: Callable[[int, int], int]) -> Op:
    """An op whose result is never negative, so that it has none where that does not fit."""

    def too_narrow(x: Array, y: Array) -> frozenset[DType]:
        largest = max((exact(int(a), int(b)) for a, b in np.broadcast(x, y)), default=0)
        return frozenset(dtype for dtype in INTEGERS if largest > dtype.max)

    def dtype(q: Query) -> DType:
        common = _integral(q)
        if common in too_narrow(q.value(0), q.value(1)):
            q.waive("the result does not fit the dtype")
        return common

    return binary(
        name, layouts=_DIVISOR_LAYOUTS, inputs=(_NEGATABLE,), dtype=dtype, split=too_narrow
    )


OPS = (
    bitwise("bitwise_and", operator="{0} & {1}"),
    bitwise("bitwise_or", operator="{0} | {1}"),
    bitwise("bitwise_xor", operator="{0} ^ {1}"),
    shift("bitwise_left_shift", operator="{0} << {1}", aliases=("left_shift",)),
    shift("bitwise_right_shift", operator="{0} >> {1}", aliases=("right_shift",)),
    _of_magnitudes("gcd", math.gcd),
    _of_magnitudes("lcm", math.lcm),
)
