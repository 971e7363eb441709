"""The values that one element takes: ordinary ones, edges, and their classes."""

import functools
import math
import random
from collections.abc import Callable
from enum import StrEnum

import numpy as np

from zerodim_cases.dtypes import Array, DType, Number, widen
from zerodim_cases.op import Input

INF, NAN = math.inf, math.nan

# None of them is exact in binary, so that lost precision shows.
_ORDINARY = (1.7, -0.6, 0.3, -2.9, 4.1, 0.83, -1.3, 0.047, -7.7, 2.2, -0.11)
_FRACTIONS = (0.61, 0.23, 0.87, 0.37, 0.09, 0.71, 0.47, 0.97, 0.17, 0.53, 0.03)
_WHOLE = (3, -2, 7, 5, -6, 2, 11, -9, 4, 13, -5)


def _within(x: Number, dtype: DType) -> bool:
    return isinstance(x, int | float) and dtype.min <= x <= dtype.max and x == int(x)


@functools.cache
def ordinary(source: Input, dtype: DType) -> tuple[Number, ...]:
    """Well-conditioned values of the input's domain."""
    if dtype.kind == "b":
        return (True, False, True, True, False, False, True)
    if not dtype.inexact:
        low, high = source.domain or (-INF, INF)
        pool = [abs(n) if dtype.kind == "u" or low >= 0 else n for n in _WHOLE]
        inside = [n for n in pool if low <= n <= high]
        return tuple(inside or [n for n in (1, 0, -1) if max(low, dtype.min) <= n <= high] or [1])
    reals: tuple[float, ...] = _ORDINARY
    if source.domain:
        low, high = source.domain
        reals = tuple(float(f"{low + (high - low) * part:.4g}") for part in _FRACTIONS)
    if dtype.kind == "f":
        return reals
    return tuple(complex(x, _ORDINARY[(2 * k + 2) % 7]) for k, x in enumerate(reals))


@functools.cache
def _dtype_edges(dtype: DType) -> tuple[Number, ...]:
    """The edges of a dtype, the most telling first."""
    if dtype.kind == "b":
        return (False, True)
    if not dtype.inexact:
        near = (0, 1, -1, dtype.max, dtype.min, 2**24 + 1, 2**53 + 1, -(2**53) - 1)
        return tuple(int(n) for n in near if _within(n, dtype))
    subnormal = dtype.tiny * dtype.eps
    if dtype.kind == "f":
        extremes = (dtype.max, dtype.min, dtype.tiny, subnormal, -dtype.tiny / 4)
        return (0.0, NAN, INF, -INF, -0.0, 1.0, -1.0, *extremes, 1e-3 * dtype.eps**0.25, -30.5, 100)
    parts = [(0.0, 0.0), (NAN, 1), (INF, 1), (1, -INF), (0, 1), (1, 0), (-2.5, 0.0), (-2.5, -0.0)]
    return tuple(complex(*pair) for pair in [*parts, (dtype.max, dtype.max), (subnormal, 0)])


@functools.cache
def edges(source: Input, dtype: DType, count: int | None = None) -> tuple[Number, ...]:
    """The op's own edges that the dtype can hold, then the first `count` of the dtype's."""
    own: list[Number] = [x for x in source.edges if dtype.inexact]
    if dtype.category == 1:
        own = [int(x) for x in source.edges if _within(x, dtype)]
    return (*own, *(_dtype_edges(dtype)[:count] if source.special else ()))


def beyond(dtype: DType, narrow: DType) -> tuple[Number, ...]:
    """Values of `dtype` that `narrow` cannot hold: just past its range, or its precision."""
    if narrow.kind == "b" or dtype.kind == "b":
        return ()
    past: list[float] = [narrow.max * 1.0625, 1 + narrow.eps / 4] if narrow.inexact else []
    past += [] if narrow.inexact else [narrow.max + 45, narrow.min - 3]
    fitting = [x for x in past if dtype.min <= x <= dtype.max]
    return tuple(x if dtype.inexact else int(x) for x in fitting)


def draw(source: Input, dtype: DType, generator: random.Random) -> Number:
    """A random value of the input's domain."""
    if dtype.kind == "b":
        return generator.random() < 0.5
    low, high = source.domain or (-20, 20)
    if not dtype.inexact:
        low, high = max(math.ceil(low), dtype.min), min(math.floor(high), dtype.max)
        return low + int(generator.random() * (high - low + 1)) if low <= high else 1
    x = low + (high - low) * generator.random()
    if not source.domain:
        x /= (1, 4, 16, 256)[int(4 * generator.random())]
    return complex(x, 6 * generator.random() - 3) if dtype.kind == "c" else x


class ValueClass(StrEnum):
    """A class of input values, by which a known failure is narrowed."""

    NAN = "nan"
    INF = "inf"
    ZERO = "zero"
    NEGATIVE_ZERO = "negative-zero"
    NEGATIVE = "negative"
    SUBNORMAL = "subnormal"
    SMALL = "small"  # not zero, and under 0.05 in magnitude
    LARGE = "large"  # finite, and over 16 in magnitude
    EXTREME = "extreme"  # finite, and its square is out of the dtype's normal range

    def rows(self, column: Array, dtype: DType) -> Array:
        """For each row, whether the operand holds such a value."""
        wide = widen(column).reshape(len(column), column.size // len(column))
        parts = np.hstack([wide.real, wide.imag]) if dtype.kind == "c" else wide.astype(float)
        return np.asarray(_MEMBERS[self](parts, np.abs(parts), dtype).any(axis=1))


_MEMBERS: dict[ValueClass, Callable[[Array, Array, DType], Array]] = {
    ValueClass.NAN: lambda x, size, dtype: np.isnan(x),
    ValueClass.INF: lambda x, size, dtype: np.isinf(x),
    ValueClass.ZERO: lambda x, size, dtype: x == 0,
    ValueClass.NEGATIVE_ZERO: lambda x, size, dtype: (x == 0) & np.signbit(x),
    ValueClass.NEGATIVE: lambda x, size, dtype: x < 0,
    ValueClass.SUBNORMAL: lambda x, size, dtype: (size > 0) & (size < dtype.tiny),
    ValueClass.SMALL: lambda x, size, dtype: (size > 0) & (size < 0.05),
    ValueClass.LARGE: lambda x, size, dtype: (size > 16) & (size < INF),
    ValueClass.EXTREME: lambda x, size, dtype: (
        ((size > math.sqrt(dtype.max)) & (size < INF))
        | ((size > 0) & (size < math.sqrt(dtype.tiny)))
    ),
}
