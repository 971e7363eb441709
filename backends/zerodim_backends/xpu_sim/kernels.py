"""The arithmetic of the vendor library. Each backward kernel is one of its own, `NAME_grad`."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from zerodim_cases.dtypes import Array, Shape

Function = Callable[..., Any]

# The kinds of dtype that a kernel takes.
FLOAT, NUMBER, ANY, BITS = "f", "fi", "fib", "ib"


class Kernel(NamedTuple):
    function: Function  # of the source arrays, then the parameters
    kinds: str = FLOAT
    computes: bool = True  # false if it only moves elements, and so flushes none


_erf, _erfc = (np.vectorize(function, otypes=[float]) for function in (math.erf, math.erfc))


def _sigmoid(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


def _sigmoid_slope(x: Array) -> Any:
    return _sigmoid(x) * _sigmoid(-x)


def _normal_cdf(x: Array) -> Any:
    return _erfc(-x / math.sqrt(2)) / 2


def _gelu_tanh_argument(x: Array) -> Any:
    return math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)


def _gelu_tanh_slope(x: Array) -> Any:
    u = _gelu_tanh_argument(x)
    return _sigmoid(u) + x * _sigmoid_slope(u) * math.sqrt(8 / math.pi) * (1 + 0.134145 * x * x)


def _power(x: Array, y: Any) -> Any:
    if x.dtype.kind == "i":
        return np.power(x, np.maximum(y, 0))
    # With an exponent of 0.5 NumPy may take a square root, which differs at -0 and -inf.
    return np.power(np.where((y == 0.5) & ((x == 0) | np.isinf(x)), np.abs(x), x), y)


def _power_slope(x: Array, y: Any) -> Any:
    return np.where(y == 0, 0, y * x ** (y - 1))


# For each: the dtypes, the function, and its derivative.
_UNARY: dict[str, tuple[str, Function, Function]] = {
    "abs": (NUMBER, np.abs, np.sign),
    "negative": (NUMBER, np.negative, lambda x: -1),
    "square": (NUMBER, np.square, lambda x: 2 * x),
    "relu": (NUMBER, lambda x: np.maximum(x, 0), lambda x: x > 0),
    "pow_number": (FLOAT, _power, _power_slope),
    "exp": (FLOAT, np.exp, np.exp),
    "log": (FLOAT, np.log, np.reciprocal),
    "sqrt": (FLOAT, np.sqrt, lambda x: 0.5 / np.sqrt(x)),
    "rsqrt": (FLOAT, lambda x: 1 / np.sqrt(x), lambda x: -0.5 * x**-1.5),
    "reciprocal": (FLOAT, np.reciprocal, lambda x: -1 / (x * x)),
    "tanh": (FLOAT, np.tanh, lambda x: np.cosh(x) ** -2),
    "sigmoid": (FLOAT, _sigmoid, _sigmoid_slope),
    "gelu": (
        FLOAT,
        lambda x: x * _normal_cdf(x),
        lambda x: _normal_cdf(x) + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi),
    ),
    "gelu_tanh": (FLOAT, lambda x: x * _sigmoid(_gelu_tanh_argument(x)), _gelu_tanh_slope),
}

# For each: the dtypes, the function, and its derivatives by the first and the second operand.
_BINARY: dict[str, tuple[str, Function, Function, Function]] = {
    "add": (ANY, np.add, lambda a, b: 1, lambda a, b: 1),
    "subtract": (NUMBER, np.subtract, lambda a, b: 1, lambda a, b: -1),
    "multiply": (ANY, np.multiply, lambda a, b: b, lambda a, b: a),
    "divide": (FLOAT, np.divide, lambda a, b: 1 / b, lambda a, b: -a / (b * b)),
    "maximum": (ANY, np.maximum, np.greater_equal, np.less),
    "minimum": (ANY, np.minimum, np.less_equal, np.greater),
    "pow": (NUMBER, _power, _power_slope, lambda a, b: np.where(a == 0, 0, a**b * np.log(a))),
}


def _along(function: Function) -> Function:
    return lambda x, axes: function(x, axis=axes, keepdims=True)


_sum, _prod, _max, _min = (_along(f.reduce) for f in (np.add, np.multiply, np.maximum, np.minimum))


def _count(x: Array, axes: Shape) -> int:
    return math.prod(x.shape[k] for k in axes)


def _share(chosen: Array, axes: Shape) -> Any:
    return chosen / _sum(chosen, axes)


def _product_of_others(x: Array, axes: Shape) -> Any:
    zero = x == 0
    others = _prod(x + zero, axes) / (x + zero)
    return np.where(_sum(zero, axes) > zero, 0, others)


def _logsumexp(x: Array, axes: Shape) -> Any:
    top = _max(x, axes)
    top = np.where(np.isfinite(top), top, 0)
    return np.log(_sum(np.exp(x - top), axes)) + top


def _log_softmax(x: Array, axis: int) -> Any:
    shifted = x - _max(x, axis)
    return shifted - np.log(_sum(np.exp(shifted), axis))


def _norm(x: Array, axes: Shape, p: float) -> Any:
    if math.isinf(p):
        return (_max if p > 0 else _min)(np.abs(x), axes)
    return _sum(np.abs(x) ** p, axes) ** (1 / p) if p else 1.0 * _sum(x != 0, axes)


def _norm_slope(x: Array, axes: Shape, p: float) -> Any:
    norm = _norm(x, axes, p)
    if math.isinf(p):
        return np.sign(x) * _share(np.abs(x) == norm, axes)
    return np.where((x == 0) | (p == 0), 0, np.sign(x) * (np.abs(x) / norm) ** (p - 1))


# As for the unary kernels. The first parameter holds the axes.
_REDUCTIONS: dict[str, tuple[str, Function, Function]] = {
    "sum": (NUMBER, _sum, lambda x, axes: 1),
    "prod": (NUMBER, _prod, _product_of_others),
    "mean": (
        FLOAT,
        lambda x, axes: _sum(x, axes) / _count(x, axes),
        lambda x, axes: 1 / _count(x, axes),
    ),
    "max": (ANY, _max, lambda x, axes: _share(x == _max(x, axes), axes)),
    "min": (ANY, _min, lambda x, axes: _share(x == _min(x, axes), axes)),
    "logsumexp": (FLOAT, _logsumexp, lambda x, axes: np.exp(x - _logsumexp(x, axes))),
    "norm": (FLOAT, _norm, _norm_slope),
}

_PREDICATES = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal")


def _prelu_backward(x: Array, slope: Array, dy: Array) -> tuple[Any, Any]:
    return np.where(x > 0, dy, dy * slope), np.where(x > 0, 0, dy * x).sum()


def _backward(slope: Function) -> Kernel:
    return Kernel(lambda x, dy, *params: dy * slope(x, *params))


def _binary_backward(*slopes: Function) -> Kernel:
    return Kernel(lambda a, b, dy, position: dy * slopes[position](a, b))


KERNELS: dict[str, Kernel] = {
    "copy": Kernel(lambda x: x, ANY, computes=False),
    "all": Kernel(_along(np.all), ANY),
    "any": Kernel(_along(np.any), ANY),
    "matmul": Kernel(lambda a, b: (a[:, :, None] * b).sum(axis=1), NUMBER),
    "prelu": Kernel(lambda x, slope: np.where(x > 0, x, x * slope)),
    "prelu_grad": Kernel(_prelu_backward),
    "softmax": Kernel(lambda x, axis: np.exp(_log_softmax(x, axis))),
    "softmax_grad": Kernel(lambda y, dy, axis: y * (dy - _sum(y * dy, axis))),
    "log_softmax": Kernel(_log_softmax),
    "log_softmax_grad": Kernel(lambda y, dy, axis: dy - np.exp(y) * _sum(dy, axis)),
    **{name: Kernel(getattr(np, name), ANY) for name in _PREDICATES},
    **{name: Kernel(row[1], row[0]) for name, row in (_UNARY | _REDUCTIONS).items()},
    **{f"{name}_grad": _backward(row[2]) for name, row in (_UNARY | _REDUCTIONS).items()},
    **{name: Kernel(row[1], row[0]) for name, row in _BINARY.items()},
    **{f"{name}_grad": _binary_backward(*row[2:]) for name, row in _BINARY.items()},
}
