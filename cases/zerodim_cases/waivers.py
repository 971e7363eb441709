"""Fields for the record of an op whose definition leaves the value open at some inputs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from zerodim_cases.dtypes import Array, Shape
from zerodim_cases.query import Query


def open_where(test: Callable[[Array], Any], reason: str) -> dict[str, Any]:
    """For an elementwise op of one operand: values are not judged where `test` holds."""

    def is_open(x: Array) -> bool:
        return bool(test(x).any())

    def shape(q: Query) -> Shape:
        if is_open(q.value(0)):
            q.waive(reason)
        return q.shape

    return {"shape": shape, "split": is_open}


_INDETERMINATE = "at an infinity the formula gives NaN, and the limit is a number"
OPEN_AT_INFINITIES = open_where(np.isinf, _INDETERMINATE)
OPEN_AT_MINUS_INFINITY = open_where(lambda x: x == -np.inf, _INDETERMINATE)
