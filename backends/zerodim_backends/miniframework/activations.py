"""Activation functions."""

import functools
from typing import SupportsIndex

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.elementwise import apply, unary
from zerodim_backends.miniframework.operation import Operation
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor

relu = unary("relu", floating=False)
relu6 = unary("clip", 0, 6, floating=False)
sigmoid = unary("sigmoid")
log_sigmoid = unary("log_sigmoid")
hardsigmoid = unary("hardsigmoid")
hardswish = unary("hardswish")
silu = unary("silu")
mish = unary("mish")
elu = Operation(lambda x, alpha=1: apply("elu", x, alpha))
leaky_relu = Operation(lambda x, negative_slope=0.01: apply("leaky_relu", x, negative_slope))
hardtanh = Operation(lambda x, min=-1, max=1: apply("clip", x, min, max, floating=False))
softplus = Operation(lambda x, beta=1, threshold=20: apply("softplus", x, beta, threshold))


@Operation
def gelu(x: Tensor, approximate: str = "none") -> Tensor:
    return apply({"none": "gelu", "tanh": "gelu_tanh"}[approximate], x)


@Operation
def prelu(x: Tensor, slope: Tensor) -> Tensor:
    if slope.shape not in ((), (1,)):
        raise ValueError(f"there must be one slope, not {slope.shape}")
    both: list[Tensor] = []  # one kernel gives both gradients

    def backward(position: int, dy: Tensor) -> Tensor:
        both[:] = both or x.glue.prelu_gradients(x, slope, dy)
        return both[position]

    edges = [(each, functools.partial(backward, k)) for k, each in enumerate((x, slope))]
    return record(x.glue.prelu(x, slope), *edges)


def _normalizer(kernel: str) -> Operation:
    def normalize(x: Tensor, axis: SupportsIndex = -1) -> Tensor:
        along = lowering.axis(axis, len(x.shape))
        y = x.glue.softmax(kernel, x, along)
        saved = y.seen_as(y.shape)  # off the tape, or the result would refer to itself
        return record(y, (x, lambda dy: x.glue.softmax_gradient(kernel, saved, dy, along)))

    return Operation(normalize)


softmax = _normalizer("softmax")
log_softmax = _normalizer("log_softmax")
