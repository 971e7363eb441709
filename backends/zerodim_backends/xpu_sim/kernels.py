"""The arithmetic of the vendor library. Each backward kernel is one of its own, `NAME_grad`."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from zerodim_cases.dtypes import Array, Shape

Function = Callable[..., Any]

# The kinds of dtype that a kernel takes.
FLOAT, NUMBER, ANY = "f", "fi", "fib"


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


def _softplus(x: Array, beta: float = 1, threshold: float = math.inf) -> Any:
    return np.where(beta * x > threshold, x, np.logaddexp(0, beta * x) / beta)


def _mish_slope(x: Array) -> Any:
    return np.tanh(_softplus(x)) + x * _sigmoid(x) * np.cosh(_softplus(x)) ** -2


def _clip(x: Array, low: float, high: float) -> Any:
    return np.where(x < low, low, np.where(x > high, high, x))


def _hardsigmoid(x: Array) -> Any:
    return _clip(x + 3, 0, 6) / 6


def _linear(x: Array, scale: float, bias: float) -> Any:
    return x * x.dtype.type(scale) + x.dtype.type(bias)


def _stepping(function: Function) -> tuple[str, Function, Function]:
    """A rounding, which leaves integers as they are."""
    return NUMBER, lambda x: function(x) if x.dtype.kind == "f" else x, lambda x: 0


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
    "linear": (NUMBER, _linear, lambda x, scale, bias: scale),
    "clip": (NUMBER, _clip, lambda x, low, high: (low < x) & (x < high)),
    "leaky_relu": (
        FLOAT,
        lambda x, a: np.where(x > 0, x, a * x),
        lambda x, a: np.where(x > 0, 1, a),
    ),
    "elu": (
        FLOAT,
        lambda x, a: np.where(x > 0, x, a * np.expm1(x)),
        lambda x, a: np.where(x > 0, 1, a * np.exp(x)),
    ),
    "softplus": (
        FLOAT,
        _softplus,
        lambda x, beta, limit: np.where(beta * x > limit, 1, _sigmoid(beta * x)),
    ),
    "log_sigmoid": (FLOAT, lambda x: -_softplus(-x), lambda x: _sigmoid(-x)),
    "hardsigmoid": (FLOAT, _hardsigmoid, lambda x: (np.abs(x) < 3) / 6),
    "hardswish": (
        FLOAT,
        lambda x: x * _hardsigmoid(x),
        lambda x: _hardsigmoid(x) + x * (np.abs(x) < 3) / 6,
    ),
    "silu": (FLOAT, lambda x: x * _sigmoid(x), lambda x: _sigmoid(x) + x * _sigmoid_slope(x)),
    "mish": (FLOAT, lambda x: x * np.tanh(_softplus(x)), _mish_slope),
    "round": _stepping(np.rint),
    "floor": _stepping(np.floor),
    "ceil": _stepping(np.ceil),
    "trunc": _stepping(np.trunc),
    "sign": (NUMBER, np.sign, lambda x: 0),
    "expm1": (FLOAT, np.expm1, np.exp),
    "log1p": (FLOAT, np.log1p, lambda x: 1 / (1 + x)),
    "sin": (FLOAT, np.sin, np.cos),
    "cos": (FLOAT, np.cos, lambda x: -np.sin(x)),
    "atan": (FLOAT, np.arctan, lambda x: 1 / (1 + x * x)),
    "erf": (FLOAT, _erf, lambda x: 2 / math.sqrt(math.pi) * np.exp(-x * x)),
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

_PREDICATES = (
    *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"),
    *("logical_and", "logical_or", "logical_xor", "logical_not", "isnan", "isinf", "isfinite"),
)


def _sort(x: Array, axis: int, descending: bool) -> tuple[Any, Any]:
    """Stable in both directions, with NaN as the largest element."""
    order = np.argsort(np.flip(x, axis) if descending else x, axis, kind="stable")
    if descending:
        order = x.shape[axis] - 1 - np.flip(order, axis)
    return np.take_along_axis(x, order, axis), order


def _position(find: Function) -> Kernel:
    return Kernel(lambda x, axes: find(x, axes[0] if len(axes) == 1 else None, keepdims=True), ANY)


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
    "argmax": _position(np.argmax),
    "argmin": _position(np.argmin),
    "sort": Kernel(_sort, ANY),
    "sort_grad": Kernel(
        lambda order, dy, axis: np.take_along_axis(dy, order.argsort(axis), axis), ANY
    ),
    "cumulative_sum": Kernel(np.cumsum, NUMBER),
    "cumulative_sum_grad": Kernel(lambda dy, axis: np.flip(np.flip(dy, axis).cumsum(axis), axis)),
    "where": Kernel(np.where, ANY),
    "where_grad": Kernel(lambda mask, dy, wanted: np.where(mask == wanted, dy, 0), ANY),
    "add_n": Kernel(lambda first, *rest: sum(rest, first), NUMBER),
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
