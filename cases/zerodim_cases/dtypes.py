"""The dtypes under test, and the facts about each."""

import functools
from enum import StrEnum
from typing import Any

import ml_dtypes
import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
Shape = tuple[int, ...]
Number = bool | int | float | complex


class DType(StrEnum):
    BOOL = "bool"
    INT8 = "int8"
    INT16 = "int16"
    INT32 = "int32"
    INT64 = "int64"
    UINT8 = "uint8"
    UINT16 = "uint16"
    UINT32 = "uint32"
    UINT64 = "uint64"
    FLOAT16 = "float16"
    BFLOAT16 = "bfloat16"
    FLOAT32 = "float32"
    FLOAT64 = "float64"
    COMPLEX64 = "complex64"
    COMPLEX128 = "complex128"

    def __init__(self, name: str) -> None:
        self.numpy: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)
        self.kind: str = "f" if name == "bfloat16" else self.numpy.kind
        self.bits: int = 8 * self.numpy.itemsize
        self.inexact: bool = self.kind in "fc"
        self.category: int = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}[self.kind]
        self.min: float = 0
        self.max: float = 1
        self.eps = self.tiny = 0.0
        if self.inexact:
            info = ml_dtypes.finfo(self.numpy)
            self.min, self.max = float(info.min), float(info.max)
            self.eps, self.tiny = float(info.eps), float(info.smallest_normal)
        elif self.kind != "b":
            self.min, self.max = int(np.iinfo(self.numpy).min), int(np.iinfo(self.numpy).max)

    @functools.cached_property
    def real(self) -> "DType":
        """The dtype of the real part."""
        return DType(f"float{self.bits // 2}") if self.kind == "c" else self

    @property
    def complex(self) -> "DType":
        """The narrowest complex dtype that holds this inexact one."""
        return COMPLEX128 if self.real is FLOAT64 else COMPLEX64


BOOL, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 = tuple(DType)[:9]
FLOAT16, BFLOAT16, FLOAT32, FLOAT64, COMPLEX64, COMPLEX128 = tuple(DType)[9:]

# The first dtype of an op is the one that all its forms are tried in.
FLOATS = (FLOAT32, FLOAT64, FLOAT16, BFLOAT16)
COMPLEX = (COMPLEX64, COMPLEX128)
SIGNED = (INT32, INT64, INT8, INT16)
UNSIGNED = (UINT8, UINT16, UINT32, UINT64)
INTEGERS = SIGNED + UNSIGNED
INEXACT = FLOATS + COMPLEX
REALS = FLOATS + INTEGERS
NUMBERS = REALS + COMPLEX
ORDERED = (*REALS, BOOL)
ALL = (*NUMBERS, BOOL)

# The dtype that stands for each type of Python number.
PYTHON_DTYPES: dict[type, DType] = {bool: BOOL, int: INT64, float: FLOAT64, complex: COMPLEX128}


def python_dtype(item: Any) -> DType | None:
    """The dtype that a Python number is recorded in. An integer past 64 bits keeps the low ones."""
    dtype = PYTHON_DTYPES.get(type(item))
    return UINT64 if dtype is INT64 and INT64.max < item <= UINT64.max else dtype


def cast(values: Array, dtype: DType) -> Array:
    """Rounds or wraps `values` to `dtype`, silently."""
    if values.dtype == dtype.numpy:
        return values
    with np.errstate(all="ignore"):
        return values.astype(dtype.numpy)


def widen(values: Array) -> Array:
    """The same numbers in the 64-bit dtype of their kind."""
    wide = _WIDE.get(values.dtype.kind, np.float64)
    return values.astype(wide, copy=False)


_WIDE = {"b": np.int64, "i": np.int64, "u": np.uint64, "c": np.complex128}
