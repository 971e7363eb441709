"""The ops for which the vendor library has kernels, beyond those of every device."""

from zerodim_backends.miniframework.lowering import Axes
from zerodim_backends.miniframework.operation import Operation
from zerodim_backends.miniframework.reductions import floating, reduction
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import BOOL


def _truth(kernel: str) -> Operation:
    def along(x: Tensor, axis: Axes = None, keepdims: bool = False) -> Tensor:
        return x.glue.reduce(kernel, x, x.glue.axes(axis, x), keepdims, BOOL)

    return Operation(along)


all = _truth("all")
any = _truth("any")
logsumexp = reduction("logsumexp", floating)
