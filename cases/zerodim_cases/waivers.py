"""Fields for the record of an op whose formula meets inf - inf or 0 * inf at some inputs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from zerodim_cases import shapes
from zerodim_cases.dtypes import Array, Shape
from zerodim_cases.query import Limits, Query


def nan_or(
    limits: Callable[..., Limits], shape: Callable[[Query], Shape] = shapes.broadcast
) -> dict[str, Any]:
    """Both the formula's NaN and the limit are right. `limits` gets the operands of a row."""

    def rule(q: Query) -> Shape:
        result = shape(q)  # first, since an error of shape does not depend on values
        q.allow_limits(*limits(*map(q.value, range(len(q.operands)))))
        return result

    return {"shape": rule, "split": limits}


def limit_at(where: Any, limit: Any) -> Limits:
    """The distinct values of `limit` at the elements for which `where` holds."""
    if not np.count_nonzero(where):
        return ()
    where, limit = np.broadcast_arrays(where, limit)
    return tuple(sorted({float(each) for each in limit[where]}))


def sign_at_infinities(x: Array) -> Limits:
    return () if x.dtype.kind == "c" else limit_at(np.isinf(x), np.sign(x))


VANISHES_AT_INFINITIES = nan_or(lambda x: limit_at(np.isinf(x), 0))
VANISHES_AT_MINUS_INFINITY = nan_or(lambda x: limit_at(x == -np.inf, 0))
