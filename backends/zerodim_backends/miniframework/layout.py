"""Ops that rearrange elements: as a view where they can, else by a strided copy."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import SupportsIndex

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.memory import dense_strides
from zerodim_backends.miniframework.operation import Operation, promoted
from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import FLOAT32, Shape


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


clone = Operation(lambda x: gathered(x, x.shape, dense_strides(x.shape)))


def _extents(shape: Shape | Tensor) -> Shape:
    """A 0-D tensor is one extent."""
    return tuple(flatten(shape).tolist()) if isinstance(shape, Tensor) else shape


@Operation
def reshape(x: Tensor, shape: Shape | Tensor) -> Tensor:
    extents = _extents(shape)
    if extents.count(-1) == 1:
        extents = tuple(x.size // -math.prod(extents) if n == -1 else n for n in extents)
    return viewed(x, extents)


@Operation
def flatten(x: Tensor, start_axis: SupportsIndex = 0, stop_axis: SupportsIndex = -1) -> Tensor:
    """Here the lowered shape is the answer: a 0-D tensor flattens to (1,)."""
    dims = lowering.dims(x.shape)
    start, stop = lowering.axis(start_axis, len(dims)), lowering.axis(stop_axis, len(dims)) + 1
    return viewed(x, (*dims[:start], math.prod(dims[start:stop]), *dims[stop:]))


@Operation
def expand_dims(x: Tensor, axis: SupportsIndex | Shape = 0) -> Tensor:
    listed = axis if isinstance(axis, tuple) else (axis,)
    rank, extents = len(x.shape) + len(listed), iter(x.shape)
    new = {lowering.real_axis(each, rank) for each in listed}
    return viewed(x, tuple(1 if k in new else next(extents) for k in range(rank)))


@Operation
def permute_dims(x: Tensor, axes: Shape) -> Tensor:
    order, strides = [lowering.real_axis(k, len(x.shape)) for k in axes], dense_strides(x.shape)
    if sorted(order) != list(range(len(x.shape))):
        raise ValueError("the permutation must name every axis once")
    return gathered(x, tuple(x.shape[k] for k in order), tuple(strides[k] for k in order))


@Operation
def broadcast_to(x: Tensor, shape: Shape | Tensor) -> Tensor:
    extents, glue = _extents(shape), x.glue
    pairs = zip(reversed(x.shape), reversed(extents), strict=False)
    fits = len(x.shape) <= len(extents) and all(old in (1, new) for old, new in pairs)
    if not fits or min(extents, default=0) < 0:
        raise ValueError(f"shape {x.shape} does not broadcast to {extents}")

    def backward(dy: Tensor) -> Tensor:
        return glue.cast(glue.sum_to(glue.cast(dy, FLOAT32), x.shape), x.dtype)

    return record(glue.spread(x, extents), (x, backward))


@Operation
def concat(parts: Sequence[Tensor], axis: SupportsIndex | None = 0) -> Tensor:
    """It needs a real axis, so it takes 0-D tensors only to flatten them, with no axis."""
    parts = promoted(*(map(flatten, parts) if axis is None else parts))
    first, glue = parts[0], parts[0].glue
    along = lowering.real_axis(0 if axis is None else axis, min(len(x.shape) for x in parts))
    if len({_without(x.shape, along) for x in parts}) > 1:
        raise ValueError("the other extents differ")
    extents = [x.shape[along] for x in parts]
    shape = (*first.shape[:along], sum(extents), *first.shape[along + 1 :])
    result, strides, edges = glue.new_result(shape, first.dtype), dense_strides(shape), []
    for position, x in enumerate(parts):
        skip = sum(extents[:position]) * strides[along]
        glue.scatter(x, result, strides, skip)
        edges.append((x, functools.partial(glue.gather, shape=x.shape, strides=strides, skip=skip)))
    return record(result, *edges)


stack = Operation(lambda parts, axis=0: concat([expand_dims(x, axis) for x in parts], axis))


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
