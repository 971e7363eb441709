"""The ops for which the vendor library has kernels, beyond those of every device."""

import functools
import operator
from typing import SupportsIndex

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.elementwise import predicate, unary
from zerodim_backends.miniframework.layout import flatten, gathered, viewed
from zerodim_backends.miniframework.lowering import Axes
from zerodim_backends.miniframework.memory import dense_strides
from zerodim_backends.miniframework.operation import Operand, Operation, converted, promoted
from zerodim_backends.miniframework.reductions import accumulator, floating, reduction
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_backends.xpu_sim.glue import XpuGlue
from zerodim_cases.dtypes import BOOL, FLOAT32, INT64, DType

floor = unary("floor", floating=False)
ceil = unary("ceil", floating=False)
trunc = unary("trunc", floating=False)
sign = unary("sign", floating=False)
rsqrt = unary("rsqrt")
expm1 = unary("expm1")
log1p = unary("log1p")
sin = unary("sin")
cos = unary("cos")
atan = unary("atan")
erf = unary("erf")

isnan = predicate("isnan")
isinf = predicate("isinf")
isfinite = predicate("isfinite")
logical_and = predicate("logical_and")
logical_or = predicate("logical_or")
logical_xor = predicate("logical_xor")
logical_not = predicate("logical_not")


@Operation
def where(mask: Tensor, chosen: Operand, otherwise: Operand) -> Tensor:
    glue = mask.glue
    a, b = promoted(chosen, otherwise)

    def backward(x: Tensor, wanted: bool, dy: Tensor) -> Tensor:
        gradient = glue.backward("where", [mask], dy, FLOAT32, wanted)
        return glue.cast(glue.sum_to(gradient, x.shape), x.dtype)

    edges = [(x, functools.partial(backward, x, wanted)) for x, wanted in ((a, True), (b, False))]
    return record(glue.elementwise("where", [mask, a, b], a.dtype), *edges)


def _summary(kernel: str, dtype: DType) -> Operation:
    """A reduction without a gradient."""

    def along(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
        return x.glue.reduce(kernel, x, x.glue.axes(axis, x), keepdims, dtype)

    return Operation(along)


all = _summary("all", BOOL)
any = _summary("any", BOOL)
argmax = _summary("argmax", INT64)
argmin = _summary("argmin", INT64)
logsumexp = reduction("logsumexp", floating)


def _lanes(x: Tensor, axis: SupportsIndex | None) -> tuple[Tensor, int]:
    """Without an axis, an op runs along the flattened tensor."""
    return (flatten(x), 0) if axis is None else (x, lowering.axis(axis, len(x.shape)))


@Operation
def cumulative_sum(operand: Tensor, axis: SupportsIndex | None = None) -> Tensor:
    x, along = _lanes(converted(operand, accumulator(operand.dtype)), axis)
    y = x.glue.elementwise("cumulative_sum", [x], x.dtype, along)
    return record(y, (x, lambda dy: x.glue.backward("cumulative_sum", [], dy, x.dtype, along)))


def _sorted(x: Tensor, axis: int, descending: bool) -> list[Tensor]:
    glue = x.glue
    assert isinstance(glue, XpuGlue)
    values, order = glue.sort(x, axis, descending)
    return [
        record(values, (x, lambda dy: glue.backward("sort", [order], dy, x.dtype, axis))),
        order,
    ]


sort = Operation(lambda x, axis=-1, descending=False: _sorted(*_lanes(x, axis), descending)[0])
argsort = Operation(lambda x, axis=-1, descending=False: _sorted(*_lanes(x, axis), descending)[1])


def _ranked(x: Tensor, axis: int, descending: bool, start: int, stop: int) -> list[Tensor]:
    """The elements of these ranks along an axis, and their positions."""
    if not 0 <= start < stop <= lowering.dims(x.shape)[axis]:
        raise ValueError(f"there is no element number {stop}")
    if not x.shape:
        return _sorted(x, axis, descending)
    shape, strides = (*x.shape[:axis], stop - start, *x.shape[axis + 1 :]), dense_strides(x.shape)
    return [
        gathered(y, shape, strides, start * strides[axis]) for y in _sorted(x, axis, descending)
    ]


@Operation
def topk(
    x: Tensor, k: SupportsIndex, axis: SupportsIndex = -1, largest: bool = True
) -> list[Tensor]:
    return _ranked(x, lowering.axis(axis, len(x.shape)), largest, 0, operator.index(k))


@Operation
def kthvalue(
    x: Tensor, k: SupportsIndex, axis: SupportsIndex = -1, keepdims: bool = False
) -> list[Tensor]:
    along, rank = lowering.axis(axis, len(x.shape)), operator.index(k)
    shape = lowering.reduced(x.shape, (along,), keepdims)
    return [viewed(y, shape) for y in _ranked(x, along, False, rank - 1, rank)]
