"""Shape ops, above all those that do arithmetic, in mpmath."""

import mpmath as mp
import numpy as np


def added_at(x, key, values):
    x = np.array(x, object, ndmin=1)
    x[key] += np.ravel(values)[0]
    return x


def index_add(x, index, values, axis, alpha=1):
    return added_at(x, np.ravel(index)[0], alpha * values)


def linspace(start, stop, num, dtype):
    return mp.linspace(start, stop, num)


FORMULAS = {
    "squeeze": lambda x, axis: x,
    "unbind": lambda x, axis: tuple(x),
    "unstack": lambda x, axis: tuple(x),
    "gather_nd": lambda x, index: x[tuple(index)],
    "data": lambda x, shape: x,
    "sum_to_size": lambda x, shape: mp.fsum(np.ravel(x)),
    "scatter_add": index_add,
    "index_add": index_add,
    "scatter_nd": lambda index, values, shape: added_at(np.zeros(shape, int), tuple(index), values),
    "scatter_nd_add": lambda x, index, values: added_at(x, tuple(index), values),
    "linspace": linspace,
    "logspace": lambda *ends, base, **attrs: [base**power for power in linspace(*ends, **attrs)],
}
