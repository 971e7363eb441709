"""Poisoned allocations between guard bytes, and the regions of them that kernels work on."""

import math
from typing import NamedTuple

import numpy as np

from zerodim_backends.observation import Defect
from zerodim_cases.dtypes import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, Array, DType, Shape
from zerodim_cases.verdicts import Kind

GUARD = 64  # bytes on each side: one AVX-512 register

# Floats get a signalling NaN, which no arithmetic returns.
_SIGNALLING = {FLOAT16: 0x7DA5, BFLOAT16: 0x7FA5, FLOAT32: 0x7FA5A5A5, FLOAT64: 0x7FF5A5A5A5A5A5A5}
POISON = {
    dtype: np.array(_SIGNALLING[dtype], f"u{dtype.bits // 8}").tobytes()
    if dtype in _SIGNALLING
    else b"\xa5" * dtype.numpy.itemsize
    for dtype in DType
}


class Memory:
    """One allocation. The guards hold poison too, so that reading them shows like writing."""

    __slots__ = ("data", "guard")

    def __init__(self, count: int, dtype: DType, content: bytes | None = None) -> None:
        poison = POISON[dtype]
        self.guard = poison * (GUARD // len(poison))
        self.data = bytearray(self.guard + (content or poison * count) + self.guard)

    def guarded(self) -> bool:
        return self.data.startswith(self.guard) and self.data.endswith(self.guard)

    def check_guards(self, kernel: str) -> None:
        if not self.guarded():
            size = len(self.data) - 2 * GUARD
            raise Defect(Kind.MEMORY, f"{kernel} wrote outside an allocation of {size} bytes")


class Region(NamedTuple):
    """What a library is told about a tensor."""

    memory: Memory
    offset: int  # in elements, like the strides
    dims: Shape
    dtype: DType
    strides: Shape | None = None  # dense if None

    @property
    def start(self) -> int:
        """The position of the first element in `memory.data`."""
        return GUARD + self.offset * self.dtype.numpy.itemsize

    def array(self) -> Array:
        """The elements, in place."""
        dtype = self.dtype.numpy
        strides = self.strides and tuple(step * dtype.itemsize for step in self.strides)
        return np.ndarray(self.dims, dtype, self.memory.data, self.start, strides)

    def fill(self, element: bytes) -> None:
        filled = np.frombuffer(element * math.prod(self.dims), self.dtype.numpy)
        self.array()[...] = filled.reshape(self.dims)


def positions(values: Array, element: bytes) -> set[int]:
    """Where the values have these bytes."""
    raw, size = values.tobytes(), len(element)
    starts = range(0, len(raw), size) if element in raw else ()
    return {start // size for start in starts if raw.startswith(element, start)}


def dense_strides(shape: Shape) -> Shape:
    return tuple(math.prod(shape[k + 1 :]) for k in range(len(shape)))
