"""What the vendor adds to the common glue: its backward kernels, and shortcuts for rank 0."""

from typing import Any

from zerodim_backends.miniframework.glue import Glue
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_backends.xpu_sim.device import Device
from zerodim_cases.dtypes import FLOAT32, INT64, Shape


class XpuGlue(Glue):
    def __init__(self) -> None:
        super().__init__(Device())

    def binary_gradient(
        self, kernel: str, position: int, a: Tensor, b: Tensor, dy: Tensor
    ) -> Tensor:
        return self.backward(kernel, [a, b], dy, FLOAT32, position)

    def reduce_gradient(
        self, kernel: str, x: Tensor, dy: Tensor, axes: Shape, *params: Any
    ) -> Tensor:
        return self.backward(kernel, [x], dy, x.dtype, axes, *params)

    def sort(self, x: Tensor, axis: int, descending: bool) -> list[Tensor]:
        """The sorted elements and their positions. A 0-D tensor is sorted already."""
        if not x.shape:
            return [self.convert(x, x.dtype), self.only_position()]
        results = [self.new_result(x.shape, dtype) for dtype in (x.dtype, INT64)]
        self.launch("sort", [x], results, axis, descending)
        return results

    def only_position(self) -> Tensor:
        return self.full((), 0, INT64)

    def softmax(self, kernel: str, x: Tensor, axis: int) -> Tensor:
        """One element has the probability 1, unless it is not finite: so x - x, not a constant."""
        if x.shape:
            return super().softmax(kernel, x, axis)
        logarithm = self.elementwise("subtract", [x, x], x.dtype)
        return self.elementwise("exp", [logarithm], x.dtype) if kernel == "softmax" else logarithm

    def softmax_gradient(self, kernel: str, y: Tensor, dy: Tensor, axis: int) -> Tensor:
        if y.shape:
            return super().softmax_gradient(kernel, y, dy, axis)
        return self.full((), 0, y.dtype)
