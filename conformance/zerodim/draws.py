"""Judges the results of random ops, which have no reference value."""

import numpy as np

from zerodim_cases.block import Block
from zerodim_cases.dtypes import Array
from zerodim_cases.expectation import Expectation
from zerodim_cases.op import Op


def possible(op: Op, block: Block, expectation: Expectation, values: list[Array]) -> Array:
    """For each case, whether its result is one that can occur."""
    rows = len(block)
    if op.support is None:
        return np.ones(rows, bool)
    result = values[0].reshape(rows, *expectation.results[0].shape)
    supported = np.asarray(op.support(expectation.query, block.rows.columns, result))
    return np.asarray(supported.reshape(rows, supported.size // rows).all(axis=1))
