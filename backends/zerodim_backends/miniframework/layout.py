"""Ops that rearrange elements: as a view where they can, else by a strided copy."""

import operator
from typing import SupportsIndex

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.memory import dense_strides
from zerodim_backends.miniframework.operation import Operation
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import Shape


def viewed(x: Tensor, shape: Shape) -> Tensor:
    return record(x.glue.view(x, shape), (x, lambda dy: x.glue.view(dy, x.shape)))


def gathered(x: Tensor, shape: Shape, strides: Shape, skip: int = 0) -> Tensor:
    """The strides must reach no element twice."""

    def backward(dy: Tensor) -> Tensor:
        zeros = x.glue.full(x.shape, 0, x.dtype)
        return x.glue.scatter(dy.seen_as(shape), zeros, strides, skip)

    return record(x.glue.gather(x, shape, strides, skip), (x, backward))


def _without(values: Shape, axis: int) -> Shape:
    return values[:axis] + values[axis + 1 :]


@Operation
def data(x: Tensor, shape: Shape) -> Tensor:
    """Feeds `x` to an input that was declared with `shape`."""
    if x.shape != shape:
        raise ValueError(f"shape {x.shape} was fed where {shape} is declared")
    return gathered(x, shape, dense_strides(shape))


@Operation
def squeeze(x: Tensor, axis: lowering.Axes = None) -> Tensor:
    named = lowering.axes(axis, len(x.shape))
    return viewed(x, tuple(n for k, n in enumerate(x.shape) if n != 1 or k not in named))


@Operation
def unstack(x: Tensor, axis: SupportsIndex = 0) -> list[Tensor]:
    along, strides = lowering.real_axis(axis, len(x.shape)), dense_strides(x.shape)
    shape, steps = _without(x.shape, along), _without(strides, along)
    return [gathered(x, shape, steps, k * strides[along]) for k in range(x.shape[along])]


unbind = unstack


@Operation
def gather_nd(x: Tensor, index: Tensor) -> Tensor:
    if not index.shape or index.shape[-1] > len(x.shape):
        raise ValueError(f"an index of shape {index.shape} does not fit shape {x.shape}")
    if len(index.shape) > 1:
        raise NotImplementedError("the index must be one list of coordinates")
    depth, strides = index.size, dense_strides(x.shape)
    at = [range(extent)[k] for extent, k in zip(x.shape, index.tolist(), strict=False)]
    return gathered(x, x.shape[depth:], strides[depth:], sum(map(operator.mul, at, strides)))
