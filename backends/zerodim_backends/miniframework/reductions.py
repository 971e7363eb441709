"""Reductions and norms, from 0-D and to 0-D."""

from collections.abc import Callable

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.lowering import Axes
from zerodim_backends.miniframework.operation import Operation, converted
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import FLOAT32, INT64, UINT64, DType


def reduce(kernel: str, x: Tensor, axis: Axes, keepdims: bool, *params: float) -> Tensor:
    axes = x.glue.axes(axis, x)

    def backward(dy: Tensor) -> Tensor:
        kept = dy.seen_as(lowering.reduced(x.shape, axes, True))
        return x.glue.reduce_gradient(kernel, x, kept, axes, *params)

    return record(x.glue.reduce(kernel, x, axes, keepdims, x.dtype, *params), (x, backward))


def accumulator(dtype: DType) -> DType:
    return dtype if dtype.inexact else UINT64 if dtype.kind == "u" else INT64


def floating(dtype: DType) -> DType:
    return dtype if dtype.inexact else FLOAT32


def reduction(kernel: str, computes_in: Callable[[DType], DType] = DType) -> Operation:
    def along(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
        return reduce(kernel, converted(x, computes_in(x.dtype)), axis, keepdims)

    return Operation(along)


sum = reduction("sum", accumulator)
prod = reduction("prod", accumulator)
mean = reduction("mean", floating)
max = amax = reduction("max")
min = amin = reduction("min")


@Operation
def vector_norm(x: Tensor, p: float = 2, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return reduce("norm", x, axis, keepdims, float(p))
