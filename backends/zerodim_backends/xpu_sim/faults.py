"""Faults that can be switched on in the glue. Each overrides one step of the sound glue."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from zerodim_backends.miniframework import lowering
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_backends.xpu_sim.device import NULL
from zerodim_backends.xpu_sim.glue import XpuGlue
from zerodim_cases.dtypes import FLOAT32, INT64, Array, DType, Shape
from zerodim_cases.errors import unknown


class _AxisRejected(XpuGlue):
    """Reductions check an axis against the rank, so a 0-D tensor has no axis 0 or -1."""

    def axes(self, named: lowering.Axes, x: Tensor) -> tuple[int, ...]:
        for axis in named if isinstance(named, tuple) else () if named is None else (named,):
            lowering.real_axis(axis, len(x.shape))
        return super().axes(named, x)


class _ReductionReturnsVector(XpuGlue):
    """A norm or a sum over all axes returns shape (1,)."""

    def reduce(self, kernel: str, *arguments: Any) -> Tensor:
        result = super().reduce(kernel, *arguments)
        return result.seen_as(lowering.dims(result.shape)) if kernel in ("sum", "norm") else result


class _StopsAtRank1(XpuGlue):
    """squeeze, unbind and gather_nd never drop the last axis, and return shape (1,)."""

    def view(self, x: Tensor, shape: Shape) -> Tensor:
        return super().view(x, lowering.dims(shape) if x.shape else shape)

    def gather(self, x: Tensor, shape: Shape, strides: Shape, skip: int = 0) -> Tensor:
        return super().gather(x, lowering.dims(shape) if x.shape else shape, strides, skip)


class _Rank0ToLibrary(XpuGlue):
    """Elementwise ops hand the library an empty shape vector, which it refuses."""

    def elementwise(
        self, kernel: str, operands: Sequence[Tensor], dtype: DType, *params: Any
    ) -> Tensor:
        if any(x.shape for x in operands):
            return super().elementwise(kernel, operands, dtype, *params)
        result = self.new_result((), dtype)
        *sources, target = (self.region(x)._replace(dims=()) for x in (*operands, result))
        self.library.run(kernel, sources, [target], params)
        return result


class _WrongActivationGradients(XpuGlue):
    """The 0-D shortcuts pass the upstream gradient through softmax, and give prelu's slope none."""

    def softmax_gradient(self, kernel: str, y: Tensor, dy: Tensor, axis: int) -> Tensor:
        return super().softmax_gradient(kernel, y, dy, axis) if y.shape else dy

    def prelu_gradients(self, x: Tensor, slope: Tensor, dy: Tensor) -> list[Tensor]:
        dx, dslope = super().prelu_gradients(x, slope, dy)
        return [dx, dslope if x.shape else self.full(slope.shape, 0, slope.dtype)]


class _ZeroElements(XpuGlue):
    """Shape () is counted as no elements, so the kernel is skipped as for an empty tensor."""

    def launch(
        self, kernel: str, sources: Sequence[Tensor], targets: Sequence[Tensor], *params: Any
    ) -> None:
        if targets[0].shape:
            super().launch(kernel, sources, targets, *params)


class _OutputLeftLowered(XpuGlue):
    """A result is resized to [1] for the library, and never set back to ()."""

    def new_result(self, shape: Shape, dtype: DType) -> Tensor:
        return super().new_result(lowering.dims(shape), dtype)


class _GradientNotAllocated(XpuGlue):
    """A 0-D gradient is filled before it is allocated, through a null pointer."""

    def new_gradient(self, shape: Shape, dtype: DType) -> Tensor:
        gradient = super().new_gradient(shape, dtype)
        if not shape:
            gradient.memory = NULL
        return gradient


class _GradientNotWritten(XpuGlue):
    """The backward pass allocates a 0-D gradient and returns before it runs the kernel."""

    def launch(
        self, kernel: str, sources: Sequence[Tensor], targets: Sequence[Tensor], *params: Any
    ) -> None:
        if targets[0].shape or not kernel.endswith("_grad"):
            super().launch(kernel, sources, targets, *params)


class _GradientNotSummed(XpuGlue):
    """A broadcast 0-D operand has no axis to sum over, so its gradient keeps the result's shape."""

    def sum_to(self, gradient: Tensor, shape: Shape) -> Tensor:
        return super().sum_to(gradient, shape) if shape else gradient


class _IndicesNotWritten(XpuGlue):
    """The 0-D shortcut of sort, topk and kthvalue copies the value and writes no index."""

    def only_position(self) -> Tensor:
        return self.new_result((), INT64)


class _MissingSynchronisation(XpuGlue):
    """A 0-D tensor is copied to the host while its kernel is still in the queue."""

    def numpy(self, x: Tensor) -> Array:
        if x.shape:
            return super().numpy(x)
        try:
            return self.library.download(self.region(x)).reshape(())
        finally:
            self.library.synchronize()


class _Overrun(XpuGlue):
    """A 0-D result is padded to four lanes for the kernel, but allocated as one element."""

    def launch(
        self, kernel: str, sources: Sequence[Tensor], targets: Sequence[Tensor], *params: Any
    ) -> None:
        super().launch(kernel, sources, [x.seen_as(x.shape or (4,)) for x in targets], *params)


class _OperandsSwapped(XpuGlue):
    """A 0-D first operand changes places with an N-D second one, as if every op commuted."""

    def elementwise(
        self, kernel: str, operands: Sequence[Tensor], dtype: DType, *params: Any
    ) -> Tensor:
        swaps = len(operands) == 2 and not operands[0].shape and operands[1].shape
        return super().elementwise(kernel, operands[::-1] if swaps else operands, dtype, *params)


class _ViewOffsetIgnored(XpuGlue):
    """A 0-D view is lowered from the start of its allocation, and not from its own element."""

    def launch(
        self, kernel: str, sources: Sequence[Tensor], targets: Sequence[Tensor], *params: Any
    ) -> None:
        moved = [x if x.shape else x.seen_as((), -x.offset) for x in sources]
        super().launch(kernel, moved, targets, *params)


class _HalfResultWidened(XpuGlue):
    """A 0-D half-precision result is left in the float32 that it was computed in."""

    def new_result(self, shape: Shape, dtype: DType) -> Tensor:
        return super().new_result(shape, FLOAT32 if dtype.inexact and not shape else dtype)


class _OperandOverwritten(XpuGlue):
    """A 0-D operand is taken for a temporary, and reused for the result."""

    def elementwise(
        self, kernel: str, operands: Sequence[Tensor], dtype: DType, *params: Any
    ) -> Tensor:
        if any(x.shape for x in operands) or operands[0].dtype is not dtype:
            return super().elementwise(kernel, operands, dtype, *params)
        self.launch(kernel, operands, operands[:1], *params)
        return operands[0].seen_as(())


class Fault(StrEnum):
    # The first five recreate what Paddle had to fix.
    AXIS_REJECTED = "axis-rejected", _AxisRejected
    REDUCTION_RETURNS_VECTOR = "reduction-returns-vector", _ReductionReturnsVector
    STOPS_AT_RANK_1 = "stops-at-rank-1", _StopsAtRank1
    RANK_0_TO_LIBRARY = "rank-0-to-library", _Rank0ToLibrary
    WRONG_ACTIVATION_GRADIENTS = "wrong-activation-gradients", _WrongActivationGradients
    ZERO_ELEMENTS = "zero-elements", _ZeroElements
    OUTPUT_LEFT_LOWERED = "output-left-lowered", _OutputLeftLowered
    GRADIENT_NOT_ALLOCATED = "gradient-not-allocated", _GradientNotAllocated
    GRADIENT_NOT_WRITTEN = "gradient-not-written", _GradientNotWritten
    GRADIENT_NOT_SUMMED = "gradient-not-summed", _GradientNotSummed
    INDICES_NOT_WRITTEN = "indices-not-written", _IndicesNotWritten
    MISSING_SYNCHRONISATION = "missing-synchronisation", _MissingSynchronisation
    OVERRUN = "overrun", _Overrun
    OPERANDS_SWAPPED = "operands-swapped", _OperandsSwapped
    VIEW_OFFSET_IGNORED = "view-offset-ignored", _ViewOffsetIgnored
    HALF_RESULT_WIDENED = "half-result-widened", _HalfResultWidened
    OPERAND_OVERWRITTEN = "operand-overwritten", _OperandOverwritten

    glue: type[XpuGlue]

    def __new__(cls, name: str, glue: type[XpuGlue]) -> "Fault":
        fault = str.__new__(cls, name)
        fault._value_, fault.glue = name, glue
        return fault

    @property
    def description(self) -> str:
        return self.glue.__doc__ or ""


def open_device(faults: Iterable[str] = ()) -> XpuGlue:
    """The glue on a new device, with these faults switched on."""
    by_name = {fault.value: fault.glue for fault in Fault}
    chosen = dict.fromkeys(faults)
    for name in chosen:
        if name not in by_name:
            raise unknown("fault", name, by_name)
    glue: XpuGlue = type("XpuGlue", (*(by_name[name] for name in chosen), XpuGlue), {})()
    return glue
