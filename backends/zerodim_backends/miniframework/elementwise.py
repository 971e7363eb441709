"""Arithmetic, comparisons, activations and casts."""

import functools
from typing import SupportsIndex

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.operation import (
    Operand,
    Operation,
    promoted,
)
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import BOOL


def apply(kernel: str, operand: Tensor, *params: float, floating: bool = True) -> Tensor:
    """Runs a kernel of one operand, and records its backward kernel."""
    x = promoted(operand, floating=True)[0] if floating and not operand.dtype.inexact else operand
    numbers = tuple(map(float, params))
    y = x.glue.elementwise(kernel, [x], x.dtype, *numbers)
    return record(y, (x, lambda dy: x.glue.backward(kernel, [x], dy, x.dtype, *numbers)))


def combine(kernel: str, left: Operand, right: Operand, floating: bool = False) -> Tensor:
    """Runs a kernel of two operands, either of which may be broadcast."""
    a, b = operands = promoted(left, right, floating=floating)
    glue = a.glue

    def backward(position: int, dy: Tensor) -> Tensor:
        gradient = glue.binary_gradient(kernel, position, a, b, dy)
        return glue.cast(glue.sum_to(gradient, operands[position].shape), a.dtype)

    y = glue.elementwise(kernel, operands, a.dtype)
    return record(y, (a, functools.partial(backward, 0)), (b, functools.partial(backward, 1)))


def unary(kernel: str, *params: float, floating: bool = True) -> Operation:
    return Operation(lambda x: apply(kernel, x, *params, floating=floating))


def binary(kernel: str, floating: bool = False) -> Operation:
    return Operation(lambda x, y: combine(kernel, x, y, floating))


def predicate(kernel: str) -> Operation:
    def decide(*operands: Operand) -> Tensor:
        tensors = promoted(*operands)
        return tensors[0].glue.elementwise(kernel, tensors, BOOL)

    return Operation(decide)


add = binary("add").operator("add", reflected=True)
subtract = binary("subtract").operator("sub", reflected=True)
multiply = binary("multiply").operator("mul", reflected=True)
divide = binary("divide", floating=True).operator("truediv", reflected=True)
maximum = binary("maximum")
minimum = binary("minimum")

equal = predicate("equal").operator("eq")
not_equal = predicate("not_equal").operator("ne")
less = predicate("less").operator("lt")
less_equal = predicate("less_equal").operator("le")
greater = predicate("greater").operator("gt")
greater_equal = predicate("greater_equal").operator("ge")

abs = unary("abs", floating=False).operator("abs")
negative = unary("negative", floating=False).operator("neg")
square = unary("square", floating=False)
relu = unary("relu", floating=False)
exp = unary("exp")
log = unary("log")
sqrt = unary("sqrt")
rsqrt = unary("rsqrt")
reciprocal = unary("reciprocal")
tanh = unary("tanh")
sigmoid = unary("sigmoid")


@Operation
def gelu(x: Tensor, approximate: str = "none") -> Tensor:
    return apply({"none": "gelu", "tanh": "gelu_tanh"}[approximate], x)


@Operation
def pow(x: Operand, y: Operand) -> Tensor:
    """An exponent that is a number goes to the kernel as a parameter."""
    if isinstance(x, Tensor) and x.dtype.inexact and isinstance(y, int | float):
        return apply("pow_number", x, y)
    return combine("pow", x, y)


pow.operator("pow", reflected=True)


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
