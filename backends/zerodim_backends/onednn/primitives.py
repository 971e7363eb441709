"""Which oneDNN primitive stands for each of the framework's kernels."""

from collections.abc import Callable
from ctypes import c_float, c_void_p
from functools import partial
from typing import Any

from zerodim_backends.onednn.binding import Constant, Dnnl


def _roles(**numbers: int) -> list[Constant]:
    return [Constant(f"DNNL_ARG_{name}", number) for name, number in numbers.items()]


def _algorithms(family: str, first: int, names: str) -> dict[str, Constant]:
    """Consecutive algorithms. In `ours:theirs`, the second is the name in dnnl_types.h."""
    return {
        name.partition(":")[0]: Constant(f"dnnl_{family}_{name.rpartition(':')[2]}", number)
        for number, name in enumerate(names.split(), first)
    }


SRC, SRC_1, DST, WEIGHTS = _roles(SRC=1, SRC_1=2, DST=17, WEIGHTS=33)
DIFF_SRC, DIFF_DST, DIFF_WEIGHTS = _roles(DIFF_SRC=129, DIFF_DST=145, DIFF_WEIGHTS=161)
MULTIPLE_SRC = 1024
_FORWARD_TRAINING = Constant("dnnl_forward_training", 64)
_ELTWISE_ALGORITHMS = (
    "relu tanh elu square abs sqrt linear soft_relu hardsigmoid logistic exp gelu_tanh swish log"
    " clip clip_v2 pow gelu_erf round mish hardswish"
)
_BINARY_KERNELS = (
    "add multiply:mul maximum:max minimum:min divide:div subtract:sub"
    " greater_equal:ge greater:gt less_equal:le less:lt equal:eq not_equal:ne"
)
_ELTWISE = _algorithms("eltwise", 0x20, _ELTWISE_ALGORITHMS)
_BINARY = _algorithms("binary", 0x1FFF0, _BINARY_KERNELS)
_REDUCTION = _algorithms("reduction", 0x2FFF2, "max min sum prod:mul mean")
_NORM_LP_SUM = Constant("dnnl_reduction_norm_lp_sum", 0x2FFF8)
_SOFTMAX = _algorithms("softmax", 0x30000, "softmax:accurate log_softmax:log")


def _softplus(beta: float, threshold: float) -> tuple[str, float, float]:
    if threshold < 20:  # from there on, float32 cannot tell softplus from the identity
        raise NotImplementedError("soft_relu has no threshold")
    return "soft_relu", beta, 0


# From a kernel's parameters to the eltwise algorithm with its alpha and beta.
_ELTWISE_KERNELS: dict[str, Callable[..., tuple[str, float, float]]] = {
    "abs": lambda: ("abs", 0, 0),
    "negative": lambda: ("linear", -1, -0.0),  # adding -0 leaves the sign of a zero alone
    "square": lambda: ("square", 0, 0),
    "relu": lambda: ("relu", 0, 0),
    "pow_number": lambda exponent: ("pow", 1, exponent),
    "exp": lambda: ("exp", 0, 0),
    "log": lambda: ("log", 0, 0),
    "sqrt": lambda: ("sqrt", 0, 0),
    "reciprocal": lambda: ("pow", 1, -1),
    "tanh": lambda: ("tanh", 0, 0),
    "sigmoid": lambda: ("logistic", 0, 0),
    "gelu": lambda: ("gelu_erf", 0, 0),
    "gelu_tanh": lambda: ("gelu_tanh", 0, 0),
    "round": lambda: ("round", 0, 0),
    "linear": lambda scale, bias: ("linear", scale, bias),
    "clip": lambda low, high: ("clip_v2", low, high),
    "leaky_relu": lambda slope: ("relu", slope, 0),
    "elu": lambda alpha: ("elu", alpha, 0),
    "softplus": _softplus,
    "log_sigmoid": lambda: ("soft_relu", -1, 0),
    "hardsigmoid": lambda: ("hardsigmoid", 1 / 6, 0.5),
    "hardswish": lambda: ("hardswish", 1 / 6, 0.5),
    "silu": lambda: ("swish", 1, 0),
    "mish": lambda: ("mish", 0, 0),
}

# A primitive descriptor, and the role of each of the kernel's sources and targets.
Plan = tuple[c_void_p, tuple[int, ...]]


def _descriptor(dnnl: Dnnl, primitive: str, *arguments: Any) -> c_void_p:
    """The last argument of each of these functions is the attributes, of which there are none."""
    return dnnl.create(f"{primitive}_primitive_desc_create", dnnl.engine, *arguments, None)


def _eltwise_settings(kernel: str, params: tuple[float, ...]) -> tuple[int, c_float, c_float]:
    algorithm, alpha, beta = _ELTWISE_KERNELS[kernel](*params)
    return _ELTWISE[algorithm], c_float(alpha), c_float(beta)


def _eltwise(kernel: str, dnnl: Dnnl, x: c_void_p, y: c_void_p, *params: float) -> Plan:
    algorithm, *numbers = _eltwise_settings(kernel, params)
    forward = _descriptor(dnnl, "eltwise_forward", _FORWARD_TRAINING, algorithm, x, y, *numbers)
    return forward, (SRC, DST)


def _eltwise_backward(
    kernel: str, dnnl: Dnnl, x: c_void_p, dy: c_void_p, dx: c_void_p, *params: float
) -> Plan:
    algorithm, *numbers = _eltwise_settings(kernel, params)
    forward, _ = _eltwise(kernel, dnnl, x, dy, *params)
    backward = _descriptor(dnnl, "eltwise_backward", algorithm, dx, dy, x, *numbers, forward)
    return backward, (SRC, DIFF_DST, DIFF_SRC)


def _binary(algorithm: int, dnnl: Dnnl, a: c_void_p, b: c_void_p, y: c_void_p) -> Plan:
    return _descriptor(dnnl, "binary", algorithm, a, b, y), (SRC, SRC_1, DST)


def _reduction(
    algorithm: int, dnnl: Dnnl, x: c_void_p, y: c_void_p, axes: object, p: float = 0
) -> Plan:
    """oneDNN takes the axes from where the two descriptors differ."""
    return _descriptor(dnnl, "reduction", algorithm, x, y, c_float(p), c_float(0)), (SRC, DST)


def _softmax(algorithm: int, dnnl: Dnnl, x: c_void_p, y: c_void_p, axis: int) -> Plan:
    return _descriptor(dnnl, "softmax_forward", _FORWARD_TRAINING, algorithm, x, y, axis), (
        SRC,
        DST,
    )


def _softmax_backward(
    algorithm: int, dnnl: Dnnl, y: c_void_p, dy: c_void_p, dx: c_void_p, axis: int
) -> Plan:
    forward, _ = _softmax(algorithm, dnnl, dx, y, axis)
    backward = _descriptor(dnnl, "softmax_backward", algorithm, dx, dy, y, axis, forward)
    return backward, (DST, DIFF_DST, DIFF_SRC)


def _prelu(dnnl: Dnnl, x: c_void_p, slope: c_void_p, y: c_void_p) -> Plan:
    return _descriptor(dnnl, "prelu_forward", _FORWARD_TRAINING, x, slope, y), (SRC, WEIGHTS, DST)


def _prelu_backward(
    dnnl: Dnnl, x: c_void_p, slope: c_void_p, dy: c_void_p, dx: c_void_p, dslope: c_void_p
) -> Plan:
    forward, _ = _prelu(dnnl, x, slope, dy)
    backward = _descriptor(dnnl, "prelu_backward", x, slope, dx, dslope, dy, forward)
    return backward, (SRC, WEIGHTS, DIFF_DST, DIFF_SRC, DIFF_WEIGHTS)


def _matmul(dnnl: Dnnl, a: c_void_p, b: c_void_p, y: c_void_p) -> Plan:
    return _descriptor(dnnl, "matmul", a, b, None, y), (SRC, WEIGHTS, DST)


def _reorder(dnnl: Dnnl, x: c_void_p, y: c_void_p) -> Plan:
    engine = dnnl.engine
    return dnnl.create("reorder_primitive_desc_create", x, engine, y, engine, None), (SRC, DST)


def _sum(dnnl: Dnnl, *descriptors: c_void_p) -> Plan:
    *terms, total = descriptors
    count = len(terms)
    scales, sources = (c_float * count)(*[1] * count), (c_void_p * count)(*terms)
    roles = (*range(MULTIPLE_SRC, MULTIPLE_SRC + count), DST)
    return _descriptor(dnnl, "sum", total, count, scales, sources), roles


# Each gets the library, the descriptors of the sources and targets, and the parameters.
PLANS: dict[str, Callable[..., Plan]] = {
    "copy": _reorder,
    "add_n": _sum,
    "matmul": _matmul,
    "prelu": _prelu,
    "prelu_grad": _prelu_backward,
    "norm": partial(_reduction, _NORM_LP_SUM),
    **{name: partial(_reduction, algorithm) for name, algorithm in _REDUCTION.items()},
    **{name: partial(_binary, algorithm) for name, algorithm in _BINARY.items()},
    **{name: partial(_softmax, algorithm) for name, algorithm in _SOFTMAX.items()},
    **{f"{name}_grad": partial(_softmax_backward, each) for name, each in _SOFTMAX.items()},
    **{name: partial(_eltwise, name) for name in _ELTWISE_KERNELS},
    **{f"{name}_grad": partial(_eltwise_backward, name) for name in _ELTWISE_KERNELS},
}
