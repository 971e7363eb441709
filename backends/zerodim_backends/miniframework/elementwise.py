"""Arithmetic, comparisons and casts."""

import functools
import math
from collections.abc import Sequence
from typing import Any

from zerodim_backends.miniframework.operation import (
    Operand,
    Operation,
    promoted,
)
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import BOOL, DType


def apply(kernel: str, operand: Tensor, *params: Any, floating: bool = True) -> Tensor:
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
exp = unary("exp")
log = unary("log")
sqrt = unary("sqrt")
reciprocal = unary("reciprocal")
tanh = unary("tanh")
round = unary("round", floating=False)


@Operation
def pow(x: Operand, y: Operand) -> Tensor:
    """An exponent that is a number goes to the kernel as a parameter."""
    if isinstance(x, Tensor) and x.dtype.inexact and isinstance(y, int | float):
        return apply("pow_number", x, y)
    return combine("pow", x, y)


pow.operator("pow", reflected=True)


@Operation
def clip(x: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """Bounds that are numbers, and in order, go to one kernel as parameters."""
    low, high = -math.inf if min is None else min, math.inf if max is None else max
    numbers = isinstance(low, int | float) and isinstance(high, int | float) and low <= high
    if numbers and x.dtype.inexact:
        return apply("clip", x, low, high)
    x = promoted(x, *(bound for bound in (min, max) if bound is not None))[0]
    x = x if min is None else combine("maximum", x, min)
    return x if max is None else combine("minimum", x, max)


@Operation
def scale(x: Tensor, scale: float = 1, bias: float = 0, bias_after_scale: bool = True) -> Tensor:
    shift = float(bias) if bias_after_scale else float(bias) * float(scale)
    return apply("linear", x, scale, shift, floating=False)


@Operation
def add_n(terms: Sequence[Tensor]) -> Tensor:
    if len({x.shape for x in terms}) != 1:
        raise ValueError("the terms must have one shape")
    terms = promoted(*terms)
    total = terms[0].glue.elementwise("add_n", terms, terms[0].dtype)
    return record(total, *((x, lambda dy: dy) for x in terms))


@Operation
def astype(x: Tensor, dtype: str) -> Tensor:
    result = x.glue.convert(x, DType(dtype))
    return record(result, (x, lambda dy: x.glue.cast(dy, x.dtype)))
