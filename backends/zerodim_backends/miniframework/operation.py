"""What all ops have in common: `out=`, Python operators, host operands and promotion."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from zerodim_backends.miniframework.tape import record
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_cases.dtypes import BFLOAT16, FLOAT32, PYTHON_DTYPES, Array, DType, Number

# A Python number and a 0-D NumPy array are on the host, and are copied to the device when used.
Operand = Tensor | Number | Array


class Operation:
    """Marks a function as an op, which an adapter finds by its name."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.keywords = {*inspect.signature(function).parameters, "out"}

    def __call__(self, *operands: Any, out: Tensor | None = None, **attributes: Any) -> Any:
        result = self.function(*operands, **attributes)
        if out is None:
            return result
        out[...] = result
        return out

    def operator(self, name: str, reflected: bool = False) -> "Operation":
        """Makes this the tensors' special method of that name."""
        setattr(Tensor, f"__{name}__", lambda *operands: self.function(*operands))
        if reflected:
            setattr(Tensor, f"__r{name}__", lambda right, left: self.function(left, right))
        return self


def converted(x: Tensor, dtype: DType) -> Tensor:
    if x.dtype is dtype:
        return x
    return record(x.glue.cast(x, dtype), (x, lambda dy: x.glue.cast(dy, x.dtype)))


def _join(a: DType, b: DType) -> DType:
    if a is b or a.category != b.category:
        return max(a, b, key=lambda dtype: dtype.category)
    return DType(np.promote_types(*(FLOAT32 if x is BFLOAT16 else x for x in (a, b))).name)


def promoted(*operands: Operand, floating: bool = False) -> list[Tensor]:
    """The operands on the device, in their common dtype."""
    glue = next(x.glue for x in operands if isinstance(x, Tensor))
    if any(isinstance(x, np.ndarray) and x.shape for x in operands):
        raise ValueError("only a 0-D operand may stay on the host")
    placed = [glue.tensor(x, x.dtype.name) if isinstance(x, np.ndarray) else x for x in operands]
    dtype = functools.reduce(_join, [x.dtype for x in placed if isinstance(x, Tensor)])
    for number in (PYTHON_DTYPES[type(x)] for x in placed if not isinstance(x, Tensor)):
        if number.category > dtype.category:
            dtype = FLOAT32 if number.kind == "f" else number
    if floating and not dtype.inexact:
        dtype = FLOAT32
    return [converted(x, dtype) if isinstance(x, Tensor) else glue.tensor(x, dtype) for x in placed]


def widened(x: Tensor) -> Tensor:
    """Half precision as float32, so that an op of several kernels rounds to it only once."""
    return converted(x, FLOAT32) if x.dtype.inexact and x.dtype.bits == 16 else x
