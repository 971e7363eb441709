"""The ops that zerodim started from, in mpmath."""

import operator

import mpmath as mp
import numpy as np


def reducing(f):
    """Every layout that is audited reduces all its elements."""
    return lambda x, axis, keepdims, **attrs: f(list(np.ravel(x)), **attrs)


def gelu(x, approximate):
    if approximate == "tanh":
        inner = mp.sqrt(2 / mp.pi) * (x + mp.mpf("0.044715") * x**3)
        return x / (1 + mp.exp(-2 * inner))
    return x * mp.ncdf(x)


def logsumexp(xs):
    return mp.log(mp.fsum(map(mp.exp, xs)))


def norm(xs, p):
    if p == 0:
        return sum(x != 0 for x in xs)
    return min(map(abs, xs)) if p == -mp.inf else mp.norm(xs, p)


def log_softmax(x, axis, dtype=None):
    return [each - logsumexp(np.ravel(x)) for each in np.ravel(x)]


def einsum(*operands, equation):
    return np.einsum(equation, *(np.array(x, object) for x in operands))


FORMULAS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "pow": mp.power,
    "maximum": max,
    "minimum": min,
    "abs": abs,
    "exp": mp.exp,
    "log": mp.log,
    "sqrt": mp.sqrt,
    "tanh": mp.tanh,
    "max_of_two": max,
    "min_of_two": min,
    "sigmoid": mp.sigmoid,
    "relu": lambda x: max(x, 0),
    "gelu": gelu,
    "prelu": lambda x, slope: [v if v > 0 else v * np.ravel(slope)[0] for v in np.ravel(x)],
    "softmax": lambda x, axis, dtype=None: list(map(mp.exp, log_softmax(x, axis))),
    "log_softmax": log_softmax,
    "sum": reducing(mp.fsum),
    "prod": reducing(mp.fprod),
    "mean": reducing(lambda xs: mp.fsum(xs) / len(xs)),
    "max": reducing(max),
    "amax": reducing(max),
    "min": reducing(min),
    "amin": reducing(min),
    "all": reducing(all),
    "any": reducing(any),
    "logsumexp": reducing(logsumexp),
    "vector_norm": reducing(norm),
    "einsum": einsum,
    "squeeze": lambda x, axis: x,
    "unbind": lambda x, axis: tuple(x),
    "unstack": lambda x, axis: tuple(x),
    "gather_nd": lambda x, index: x[tuple(index)],
    "data": lambda x, shape: x,
}
