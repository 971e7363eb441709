"""The rule that judges numbers: |got - exact| <= B * ulp(exact) + 2 * S + floor."""

from typing import NamedTuple

import numpy as np

from zerodim_backends.reference import kernels
from zerodim_cases.dtypes import FLOAT16, FLOAT64, Array, DType, widen

PLAIN_ERROR = 0.05  # relative: more than rounding explains in any dtype
_EXPONENT_BITS = 0x7FF << 52
# Where long double is only a double, the reference itself is off by a few float64 ULP.
_OWN_ERROR = 4 * kernels.EPSILON


class Budget(NamedTuple):
    ulps: float
    floor: Array | float = 0
    conditioned: bool = True  # whether S counts
    flushes: bool = False  # whether the backend flushes subnormal results, even in float16

    @staticmethod
    def for_values(dtype: DType) -> float:
        return 2 if dtype.bits == 16 else 4

    @staticmethod
    def for_gradients(dtype: DType) -> float:
        return 4 if dtype.bits == 16 else 16


class Comparison(NamedTuple):
    """For each element."""

    ok: Array
    ulps: Array  # NaN where the error is not a finite distance
    used: Array  # the error as a share of the tolerance


def ulp(size: Array, dtype: DType) -> Array:
    """The spacing of `dtype` at these magnitudes, which are float64."""
    clipped = np.fmin(np.fmax(size, dtype.tiny), dtype.max)
    return np.asarray((clipped.view(np.int64) & _EXPONENT_BITS).view(np.float64) * dtype.eps)


def identical(got: Array, want: Array) -> Array:
    """Equal, where NaN equals NaN. Complex numbers are compared part by part."""
    if got.dtype.kind == "c":
        return np.asarray(identical(got.real, want.real) & identical(got.imag, want.imag))
    return np.asarray((got == want) | ((got != got) & (want != want)))


def compare(got: Array, exact: Array, dtype: DType, budget: Budget) -> Comparison:
    """Judges inexact numbers against estimates, as computed in `dtype`. Warnings must be off."""
    got = widen(got)
    high, low = exact["high"], exact["low"]
    if got.dtype.kind != "c":
        high, low = high.real, low.real
    size = np.abs(high)
    unit = ulp(size, dtype)
    error = np.abs((got - high) - low)
    tolerance = (budget.ulps + _OWN_ERROR / dtype.eps) * unit + budget.floor
    if budget.conditioned:
        tolerance += 2 * exact["spread"] + exact["kink"]
    # However badly conditioned, a result far past the dtype's range cannot be finite.
    ok = (error <= tolerance) & (np.abs(high / 2) <= dtype.max)
    if not ok.all():
        special = _agree_beyond_range(got, high, size, tolerance, dtype)
        if dtype.real is FLOAT64:  # a number just past the range is no double
            special |= np.isinf(high) & np.isfinite(low) & (np.abs(got / 2 - low) <= tolerance / 2)
        if dtype is not FLOAT16 or budget.flushes:
            special |= (size < dtype.tiny) & (np.abs(got) < dtype.tiny)
        error = np.where(special & ~ok, np.nan, error)
        ok |= special
    error = np.maximum(error - exact["kink"], 0)
    return Comparison(ok, error / unit, error / tolerance)


def _agree_beyond_range(
    got: Array, high: Array, size: Array, tolerance: Array, dtype: DType
) -> Array:
    overflows = size + tolerance > dtype.max
    if got.dtype.kind == "c":
        # C99 leaves much open about the parts of a complex infinity.
        return np.asarray(~np.isfinite(got) & (overflows | ~np.isfinite(high)))
    return np.asarray(identical(got, high) | (overflows & (got == np.copysign(np.inf, high))))
