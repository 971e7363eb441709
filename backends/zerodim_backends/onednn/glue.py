"""What oneDNN needs beyond the common glue: the gradients for which it has no primitive."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from zerodim_backends.miniframework import elementwise, lowering
from zerodim_backends.miniframework.glue import Glue
from zerodim_backends.miniframework.reductions import reduce
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_backends.onednn.binding import Dnnl, locate
from zerodim_backends.onednn.library import Primitives
from zerodim_cases.dtypes import BOOL, FLOAT32, DType, Shape

# Every operator below runs a primitive, on float32 tensors that are off the tape.
Formula = Callable[..., Any]

_BINARY_GRADIENTS: dict[str, tuple[Formula, Formula]] = {
    "add": (lambda a, b, dy: dy, lambda a, b, dy: dy),
    "subtract": (lambda a, b, dy: dy, lambda a, b, dy: -dy),
    "multiply": (lambda a, b, dy: dy * b, lambda a, b, dy: dy * a),
    "divide": (lambda a, b, dy: dy / b, lambda a, b, dy: -(dy * (a / b / b))),
    "maximum": (lambda a, b, dy: dy * (a >= b), lambda a, b, dy: dy * (a < b)),
    "minimum": (lambda a, b, dy: dy * (a <= b), lambda a, b, dy: dy * (a > b)),
}


def _along(kernel: str, x: Tensor, axes: Shape, *params: float) -> Any:
    return reduce(kernel, x, axes, True, *params)


def _share(kernel: str, x: Any, axes: Shape) -> Any:
    """The elements that tie for the extreme share 1."""
    chosen = 1.0 * (x == _along(kernel, x, axes))
    return chosen / _along("sum", chosen, axes)


def _product_of_others(x: Any, axes: Shape) -> Any:
    zero = 1.0 * (x == 0)
    return _along("prod", x + zero, axes) / (x + zero) * (_along("sum", zero, axes) == zero)


def _norm_slope(x: Any, axes: Shape, p: float) -> Any:
    sign = 1.0 * (x > 0) - (x < 0)
    if math.isinf(p):
        return sign * _share("max", abs(x), axes)
    norm = _along("norm", x, axes, p)
    return sign * elementwise.apply("pow_number", abs(x) / (norm + (norm == 0)), p - 1)


_REDUCTION_SLOPES: dict[str, Formula] = {
    "sum": lambda x, axes: 1,
    "mean": lambda x, axes: 1 / math.prod(lowering.dims(x.shape)[k] for k in axes),
    "prod": _product_of_others,
    "max": lambda x, axes: _share("max", x, axes),
    "min": lambda x, axes: _share("min", x, axes),
    "norm": _norm_slope,
}


class DnnlGlue(Glue):
    library: Primitives

    def __init__(self, library: Primitives | None = None) -> None:
        super().__init__(library or Primitives(Dnnl(locate())))

    def _wide(self, x: Tensor) -> Any:
        return self.cast(x.seen_as(x.shape), FLOAT32)

    def binary_gradient(
        self, kernel: str, position: int, a: Tensor, b: Tensor, dy: Tensor
    ) -> Tensor:
        if kernel not in _BINARY_GRADIENTS:
            raise NotImplementedError(f"oneDNN has no primitive for {kernel}")
        gradient: Tensor = _BINARY_GRADIENTS[kernel][position](*map(self._wide, (a, b, dy)))
        return gradient

    def reduce_gradient(
        self, kernel: str, x: Tensor, dy: Tensor, axes: Shape, *params: Any
    ) -> Tensor:
        if not x.size:
            return self.new_gradient(x.shape, x.dtype)
        slope = _REDUCTION_SLOPES[kernel](self._wide(x), axes, *params)
        return self.cast(self.spread(self._wide(dy) * slope, x.shape), x.dtype)

    def backward(
        self, kernel: str, saved: Sequence[Tensor], dy: Tensor, dtype: DType, *params: Any
    ) -> Tensor:
        if kernel == "round":  # the one eltwise algorithm without a backward primitive
            return self.full(dy.shape, 0, dtype)
        return super().backward(kernel, saved, dy, dtype, *params)

    def reduce(
        self, kernel: str, x: Tensor, axes: Shape, keepdims: bool, dtype: DType, *params: Any
    ) -> Tensor:
        """oneDNN refuses a reduction that leaves the dims as they are, as all do at rank 0."""
        if kernel == "norm" and params[0] < 1:
            raise NotImplementedError("oneDNN has no norm of an order below 1")
        if lowering.reduced(x.shape, axes, True) != x.shape:
            return super().reduce(kernel, x, axes, keepdims, dtype, *params)
        result = self.elementwise("abs" if kernel == "norm" else "copy", [x], dtype)
        return result.seen_as(lowering.reduced(x.shape, axes, keepdims))

    def convert(self, x: Tensor, dtype: DType) -> Tensor:
        """A reorder to bytes would round and saturate, which is not a test for zero."""
        if dtype is BOOL and x.dtype is not BOOL:
            return self.elementwise("not_equal", [x, self.full((), 0, x.dtype)], BOOL)
        return super().convert(x, dtype)

    def spread(self, x: Tensor, shape: Shape) -> Tensor:
        """A reorder does not broadcast, but a binary primitive does."""
        if x.size == math.prod(shape):
            return super().spread(x, shape)
        return self.elementwise("multiply", [self.full(shape, 1, x.dtype), x], x.dtype)

    def view(self, x: Tensor, shape: Shape) -> Tensor:
        """A view is a second descriptor of the same memory."""
        viewed = super().view(x, shape)
        if x.size:
            self.library.dnnl.check_reshape(self.region(x), lowering.dims(shape))
            self.library.ran["memory_desc_reshape"] = None
        return viewed
