"""The part of oneDNN's C API that is used, as it is in every 3.x release."""

import ctypes
import importlib.metadata
import os
from collections.abc import Mapping
from ctypes import byref, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any

from zerodim_backends.miniframework.memory import Region, dense_strides
from zerodim_backends.registry import DNNL
from zerodim_cases import dtypes as dt
from zerodim_cases.errors import UsageError


class Constant(int):
    """A number of dnnl_types.h, with the name by which a standalone script calls it."""

    name: str

    def __new__(cls, name: str, value: int) -> "Constant":
        constant = super().__new__(cls, value)
        constant.name = name
        return constant


# oneDNN has no boolean on the CPU, so a comparison writes bytes.
DATA_TYPES = {
    dt.FLOAT32: Constant("dnnl_f32", 3),
    dt.FLOAT16: Constant("dnnl_f16", 1),
    dt.BFLOAT16: Constant("dnnl_bf16", 2),
    dt.FLOAT64: Constant("dnnl_f64", 7),
    dt.INT32: Constant("dnnl_s32", 4),
    dt.INT8: Constant("dnnl_s8", 5),
    **dict.fromkeys([dt.UINT8, dt.BOOL], Constant("dnnl_u8", 6)),
}
_STATUSES = {1: "out of memory", 2: "invalid arguments", 3: "unimplemented", 5: "runtime error"}
_UNIMPLEMENTED, _CPU, _IN_ORDER, _QUERY_IMPLEMENTATION = 3, 1, 1, 8
# Each is a set of bits that holds those of the ones before it.
_ISAS = {
    "sse41": 0x1,
    "avx": 0x3,
    "avx2": 0x7,
    "avx512_core": 0x27,
    "avx512_core_bf16": 0xE7,
    "avx512_core_fp16": 0x1EF,
}

_Dims = c_int64 * 12


class DnnlError(RuntimeError):
    """A call did not return success."""


class _Version(ctypes.Structure):
    _fields_ = (("major", c_int), ("minor", c_int), ("patch", c_int))


class _Argument(ctypes.Structure):
    _fields_ = (("role", c_int), ("memory", c_void_p))


def locate() -> str:
    """The library that the setting names, or else the one in Intel's wheel."""
    if path := os.environ.get(DNNL.setting):
        return path
    for file in importlib.metadata.files(DNNL.distribution) or ():
        if file.name == "libdnnl.so.3":
            return str(file.locate())
    raise UsageError(f"{DNNL.distribution} holds no libdnnl.so.3. Set {DNNL.setting} to one.")


class Dnnl:
    """A loaded libdnnl with an engine and a stream. Its objects live as long as the process."""

    def __init__(self, path: str) -> None:
        try:
            self._c = ctypes.CDLL(path)
            self._c.dnnl_version.restype = ctypes.POINTER(_Version)
        except (OSError, AttributeError) as error:
            raise UsageError(f"{path} cannot be loaded as oneDNN: {error}") from None
        found = self._c.dnnl_version().contents
        self.version = f"{found.major}.{found.minor}.{found.patch}"
        if found.major != 3:
            raise UsageError(f"{path} is oneDNN {self.version}, and 3.x is needed.")
        bits = self._c.dnnl_get_effective_cpu_isa()
        self.isa = ["other", *(name for name, isa in _ISAS.items() if bits & isa == isa)][-1]
        self.engine = self.create("engine_create", _CPU, c_size_t(0))
        self.stream = self.create("stream_create", self.engine, _IN_ORDER)

    def call(self, function: str, *arguments: Any) -> None:
        if status := getattr(self._c, f"dnnl_{function}")(*arguments):
            error = NotImplementedError if status == _UNIMPLEMENTED else DnnlError
            raise error(f"dnnl_{function}: {_STATUSES.get(status, status)}")

    def create(self, function: str, *arguments: Any) -> c_void_p:
        """Calls a function that returns a handle through its first argument."""
        handle = c_void_p()
        self.call(function, byref(handle), *arguments)
        return handle

    def describe(self, region: Region) -> c_void_p:
        """A memory descriptor."""
        dims, strides = region.dims, region.strides or dense_strides(region.dims)
        layout = (len(dims), _Dims(*dims), DATA_TYPES[region.dtype], _Dims(*strides))
        return self.create("memory_desc_create_with_strides", *layout)

    def check_reshape(self, region: Region, dims: dt.Shape) -> None:
        """Has oneDNN derive the descriptor of the same memory with other dims."""
        source = self.describe(region)
        try:
            reshaped = self.create("memory_desc_reshape", source, len(dims), _Dims(*dims))
            self.call("memory_desc_destroy", reshaped)
        finally:
            self.call("memory_desc_destroy", source)


class Primitive:
    """A primitive with a memory object for each argument, whose address is set for each run."""

    def __init__(self, dnnl: Dnnl, descriptor: c_void_p, arguments: Mapping[int, c_void_p]) -> None:
        name = c_char_p()
        dnnl.call("primitive_desc_query", descriptor, _QUERY_IMPLEMENTATION, 0, byref(name))
        self.implementation = (name.value or b"").decode()
        self._dnnl, self.descriptor, self.roles = dnnl, descriptor, arguments
        self._handle = dnnl.create("primitive_create", descriptor)
        self._memories = [
            dnnl.create("memory_create", each, dnnl.engine, None) for each in arguments.values()
        ]
        self._arguments = (_Argument * len(arguments))(*map(_Argument, arguments, self._memories))

    def execute(self, regions: list[Region]) -> None:
        dnnl = self._dnnl
        for memory, region in zip(self._memories, regions, strict=True):
            first = ctypes.c_char.from_buffer(region.memory.data, region.start)
            dnnl.call("memory_set_data_handle", memory, byref(first))
        dnnl.call("primitive_execute", self._handle, dnnl.stream, len(regions), self._arguments)
        dnnl.call("stream_wait", dnnl.stream)
