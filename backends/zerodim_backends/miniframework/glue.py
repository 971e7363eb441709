"""The glue between the framework's tensors and a device library's kernels."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, Protocol

import numpy as np

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.memory import Memory, Region, dense_strides
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import Array, DType, Shape, cast

# What a reduction of no elements gives.
_OF_NOTHING = {
    "sum": 0,
    "prod": 1,
    "all": True,
    "any": False,
    "norm": 0,
    "mean": math.nan,
    "logsumexp": -math.inf,
}


class Library(Protocol):
    """A device library. Every region that it gets has at least one axis."""

    dtypes: Collection[DType]

    def run(
        self, kernel: str, sources: list[Region], targets: list[Region], params: tuple[Any, ...]
    ) -> None: ...

    def synchronize(self) -> None: ...

    def download(self, region: Region) -> Array: ...


def broadcast(tensors: Sequence[Tensor]) -> Shape:
    shapes = {x.shape for x in tensors if x.shape} or {()}
    return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)


class Glue(ABC):
    """Allocates results, lowers shapes and launches kernels. Nothing here is put on the tape."""

    def __init__(self, library: Library) -> None:
        self.library = library

    def tensor(self, values: Any, dtype: DType | str) -> Tensor:
        """Copies numbers from the host."""
        dtype = DType(dtype)
        data = cast(np.asarray(values), dtype)
        return self._allocate(data.shape, dtype, data.tobytes())

    def full(self, shape: Shape, value: float, dtype: DType) -> Tensor:
        return self.tensor(np.full(shape, value), dtype)

    def numpy(self, x: Tensor) -> Array:
        """Copies a tensor to the host."""
        self.library.synchronize()
        return self.library.download(self.region(x)).reshape(x.shape)

    def _allocate(self, shape: Shape, dtype: DType, content: bytes | None = None) -> Tensor:
        if dtype not in self.library.dtypes:
            raise NotImplementedError(f"the device has no {dtype}")
        return Tensor(self, Memory(math.prod(shape), dtype, content), shape, dtype)

    def new_result(self, shape: Shape, dtype: DType) -> Tensor:
        return self._allocate(shape, dtype)

    def new_gradient(self, shape: Shape, dtype: DType) -> Tensor:
        return self._allocate(shape, dtype)

    def region(self, x: Tensor, rank: int = 1) -> Region:
        return Region(x.memory, x.offset, lowering.dims(x.shape, rank), x.dtype)

    def launch(
        self, kernel: str, sources: Sequence[Tensor], targets: Sequence[Tensor], *params: Any
    ) -> None:
        if targets[0].size:
            rank = max(len(x.shape) for x in (*sources, *targets))
            lowered = [[self.region(x, rank) for x in group] for group in (sources, targets)]
            self.library.run(kernel, lowered[0], lowered[1], params)

    def elementwise(
        self, kernel: str, operands: Sequence[Tensor], dtype: DType, *params: Any
    ) -> Tensor:
        result = self.new_result(broadcast(operands), dtype)
        self.launch(kernel, operands, [result], *params)
        return result

    def backward(
        self, kernel: str, saved: Sequence[Tensor], dy: Tensor, dtype: DType, *params: Any
    ) -> Tensor:
        """Runs the backward kernel of `kernel`. Its result is not yet summed over a broadcast."""
        gradient = self.new_gradient(broadcast([*saved, dy]), dtype)
        self.launch(f"{kernel}_grad", [*saved, dy], [gradient], *params)
        return gradient

    def convert(self, x: Tensor, dtype: DType) -> Tensor:
        return self.elementwise("copy", [x], dtype)

    def cast(self, x: Tensor, dtype: DType) -> Tensor:
        return x if x.dtype is dtype else self.convert(x, dtype)

    def spread(self, x: Tensor, shape: Shape) -> Tensor:
        """Broadcasts `x` to `shape`, into new memory."""
        result = self.new_result(shape, x.dtype)
        self.launch("copy", [x], [result])
        return result

    def sum_to(self, gradient: Tensor, shape: Shape) -> Tensor:
        """Sums the gradient of a broadcast operand back to the operand's shape."""
        padded = lowering.dims(shape, len(gradient.shape))
        axes = tuple(k for k, extent in enumerate(gradient.shape) if extent != padded[k])
        total = self.reduce("sum", gradient, axes, True, gradient.dtype) if axes else gradient
        return total.seen_as(shape)

    def axes(self, named: lowering.Axes, x: Tensor) -> tuple[int, ...]:
        """The axes of a reduction."""
        return lowering.axes(named, len(x.shape))

    def reduce(
        self, kernel: str, x: Tensor, axes: Shape, keepdims: bool, dtype: DType, *params: Any
    ) -> Tensor:
        shape = lowering.reduced(x.shape, axes, keepdims)
        if not x.size:
            if kernel not in _OF_NOTHING:
                raise ValueError(f"the {kernel} of no elements is not defined")
            return self.full(shape, _OF_NOTHING[kernel], dtype)
        result = self.new_result(shape, dtype)
        kept = result.seen_as(lowering.reduced(x.shape, axes, True))
        self.launch(kernel, [x], [kept], axes, *params)
        return result

    def view(self, x: Tensor, shape: Shape) -> Tensor:
        """The same elements in another shape."""
        if math.prod(shape) != x.size or min(shape, default=0) < 0:
            raise ValueError(f"shape {x.shape} cannot become {shape}")
        return x.seen_as(shape)

    def _window(self, x: Tensor, shape: Shape, strides: Shape, skip: int) -> Region:
        dims = lowering.dims(shape)
        # A library may check the stride of an axis of one element, though it means nothing.
        steps = tuple(
            step if extent > 1 else dense
            for extent, step, dense in zip(dims, strides or (1,), dense_strides(dims), strict=True)
        )
        whole = self.region(x)
        return Region(whole.memory, whole.offset + skip, dims, x.dtype, steps)

    def gather(self, x: Tensor, shape: Shape, strides: Shape, skip: int = 0) -> Tensor:
        """A copy of the elements that these strides reach, from element `skip` on."""
        result = self.new_result(shape, x.dtype)
        if result.size:
            window = self._window(x, shape, strides, skip)
            self.library.run("copy", [window], [self.region(result)], ())
        return result

    def scatter(self, x: Tensor, target: Tensor, strides: Shape, skip: int = 0) -> Tensor:
        """The reverse of `gather`: writes `x` into a part of `target`."""
        if x.size:
            window = self._window(target, x.shape, strides, skip)
            self.library.run("copy", [self.region(x)], [window], ())
        return target

    def matmul(self, left: Tensor, right: Tensor, shape: Shape) -> Tensor:
        """The product, in `shape`, of two tensors of rank 2 at most."""
        rows, columns = lowering.matrices(left.shape, right.shape)
        if rows[1] != columns[0]:
            raise ValueError(f"shapes {left.shape} and {right.shape} cannot be multiplied")
        if not rows[1]:
            return self.full(shape, 0, left.dtype)
        result = self.new_result(shape, left.dtype)
        factors = [left.seen_as(rows), right.seen_as(columns)]
        self.launch("matmul", factors, [result.seen_as((rows[0], columns[1]))])
        return result

    def softmax(self, kernel: str, x: Tensor, axis: int) -> Tensor:
        return self.elementwise(kernel, [x], x.dtype, axis)

    def softmax_gradient(self, kernel: str, y: Tensor, dy: Tensor, axis: int) -> Tensor:
        return self.backward(kernel, [y], dy, y.dtype, axis)

    def prelu(self, x: Tensor, slope: Tensor) -> Tensor:
        """The one slope is () or (1,), and either way the result has the shape of `x`."""
        return self.elementwise("prelu", [x, slope.seen_as(())], x.dtype)

    def prelu_gradients(self, x: Tensor, slope: Tensor, dy: Tensor) -> list[Tensor]:
        gradients = [self.new_gradient(each.shape, each.dtype) for each in (x, slope)]
        self.launch("prelu_grad", [x, slope, dy], gradients)
        return gradients

    @abstractmethod
    def binary_gradient(
        self, kernel: str, position: int, a: Tensor, b: Tensor, dy: Tensor
    ) -> Tensor:
        """The gradient of one operand, in the shape of the result and in float32 to be summed."""

    @abstractmethod
    def reduce_gradient(
        self, kernel: str, x: Tensor, dy: Tensor, axes: Shape, *params: Any
    ) -> Tensor:
        """The gradient of a reduction's operand. `dy` has kept the reduced axes."""
