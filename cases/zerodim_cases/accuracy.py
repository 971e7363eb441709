"""How accurate an op must be. docs/conventions.md states the rule that these records feed."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

from zerodim_cases.dtypes import Array


class Zeros(Enum):
    """Whether the sign of a result that is exactly zero is judged."""

    SIGNED = auto()
    TIES = auto()  # judged, except where the inputs hold both -0 and +0
    UNSIGNED = auto()


# The size of the terms that cancel in an op's formula: a number, or a function of the attributes
# and the operands' columns (float64 or complex128) that gives a size for each row or element.
Scale = float | Callable[..., Array]


@dataclass(frozen=True, slots=True)
class Accuracy:
    exact: bool = False  # real results have no error at all
    rounded: bool = False  # correctly rounded where all operands have one shape and its dtype
    zeros: Zeros = Zeros.UNSIGNED
    cancels: Scale = 0  # values get an absolute floor of 4 eps times this
    gradient_cancels: Scale = 0  # gradients get 4 eps times this times the upstream gradient
    textbook: bool = False  # not judged where the plain formula leaves the dtype's range


EXACT = Accuracy(exact=True, zeros=Zeros.SIGNED)
SELECTS = Accuracy(exact=True, zeros=Zeros.TIES)
ROUNDED = Accuracy(rounded=True, zeros=Zeros.SIGNED)
LIBM = Accuracy(zeros=Zeros.SIGNED)  # a function whose special values C99 fixes
FORMULA = Accuracy()
TEXTBOOK = Accuracy(textbook=True)


def largest(attrs: dict[str, Any], *columns: Array) -> Array:
    """For each row, the largest magnitude among its operands, and at least 1."""
    elements = np.hstack([column.reshape(len(column), -1) for column in columns])
    return np.asarray(np.abs(elements).max(axis=1, initial=1))


def _inverse_size(attrs: dict[str, Any], *columns: Array) -> Array:
    sizes = [np.abs(column).reshape(len(column), -1).max(axis=1) for column in columns]
    return np.asarray(1 / np.min(sizes, axis=0, initial=1))


# For x / |x|, whose derivative is a difference of two terms of size 1 / |x|. At rank 0 it is 0.
NORMALIZED = Accuracy(cancels=1, gradient_cancels=_inverse_size, textbook=True)
