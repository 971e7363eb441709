"""The framework's tensor: a shape and a dtype over dense device memory."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from zerodim_backends.miniframework.memory import Memory
from zerodim_cases.dtypes import DType, Shape

if TYPE_CHECKING:
    from zerodim_backends.miniframework.glue import Glue

# An operand, and the function from the gradient of the result to that of the operand.
Edge = tuple["Tensor", Callable[["Tensor"], "Tensor"]]


class Tensor:
    """Its Python operators are added by the ops that they stand for."""

    __slots__ = ("dtype", "edges", "glue", "memory", "offset", "shape")
    __array_ufunc__ = None  # a host operand on the left defers to the reflected operator

    def __init__(
        self, glue: "Glue", memory: Memory, shape: Shape, dtype: DType, offset: int = 0
    ) -> None:
        self.glue, self.memory, self.offset = glue, memory, offset
        self.shape, self.dtype = shape, dtype
        self.edges: Sequence[Edge] | None = None  # None unless it is on the gradient tape

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def seen_as(self, shape: Shape, skip: int = 0) -> "Tensor":
        """The same memory from element `skip` on, in another shape and off the tape."""
        return Tensor(self.glue, self.memory, shape, self.dtype, self.offset + skip)

    def element(self, index: int) -> "Tensor":
        """A 0-D view of one element."""
        return self.seen_as((), range(self.size)[index])

    def tolist(self) -> Any:
        return self.glue.numpy(self).tolist()

    def __index__(self) -> int:
        if self.shape or self.dtype.category != 1:
            raise TypeError("only a 0-D integer tensor is an index")
        return int(self.tolist())

    def __float__(self) -> float:
        return float(self.glue.numpy(self).item())

    def __setitem__(self, everything: object, source: "Tensor") -> None:
        if everything is not ...:
            raise NotImplementedError("only x[...] can be assigned to")
        if (source.shape, source.dtype) != (self.shape, self.dtype):
            raise ValueError(f"{source!r} does not fit {self!r}")
        self.glue.launch("copy", [source], [self])

    def __repr__(self) -> str:
        return f"Tensor({self.dtype}, shape={self.shape})"
