"""Rules shared by ops that are defined by a formula over other ops, such as losses and norms."""

from typing import Any

import numpy as np

from zerodim_cases.accuracy import Accuracy
from zerodim_cases.dtypes import Array


def largest(attrs: dict[str, Any], *columns: Array) -> Array:
    """For each row, the largest magnitude among its operands, and at least 1."""
    elements = np.hstack([column.reshape(len(column), -1) for column in columns])
    return np.asarray(np.abs(elements).max(axis=1, initial=1))


def _inverse_size(attrs: dict[str, Any], *columns: Array) -> Array:
    sizes = [np.abs(column).reshape(len(column), -1).max(axis=1) for column in columns]
    return np.asarray(1 / np.min(sizes, axis=0, initial=1))


# For x / |x|, whose derivative is a difference of two terms of size 1 / |x|. At rank 0 it is 0.
NORMALIZED = Accuracy(cancels=1, gradient_cancels=_inverse_size, textbook=True)
