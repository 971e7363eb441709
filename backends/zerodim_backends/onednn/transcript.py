"""Records what a case asks of libdnnl, and prints that as a script of plain ctypes calls."""

import ctypes
import os
from ctypes import c_void_p
from typing import Any

import numpy as np

from zerodim_backends.miniframework.memory import GUARD, POISON, Memory, Region
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_backends.observation import Defect
from zerodim_backends.onednn.binding import Constant, Dnnl, DnnlError, locate
from zerodim_backends.onednn.glue import DnnlGlue
from zerodim_backends.onednn.library import Primitives
from zerodim_backends.registry import DNNL
from zerodim_backends.spelling import literal
from zerodim_cases.dtypes import BFLOAT16, BOOL, UINT8, DType, widen

_BLANK = 113  # what a result holds before it is written
_ISA_SETTINGS = ("ONEDNN_MAX_CPU_ISA", "DNNL_MAX_CPU_ISA")
# What `execute` creates by itself.
_OF_EXECUTE = ("primitive_create", "memory_create")

_FUNCTIONS = """
def call(function, *arguments):
    if status := function(*arguments):
        raise RuntimeError(f"{function.__name__} returned status {status}")

def create(function, *arguments):
    handle = c_void_p()
    call(function, byref(handle), *arguments)
    return handle

def dims(*extents):
    return (c_int64 * 12)(*extents)

class Argument(Structure):
    _fields_ = [("role", c_int), ("memory", c_void_p)]

def execute(descriptor, *triples):
    arguments = (Argument * len(triples))(*(
        (role, create(lib.dnnl_memory_create, md, engine, c_void_p(array.ctypes.data)))
        for role, md, array in triples
    ))
    primitive = create(lib.dnnl_primitive_create, descriptor)
    call(lib.dnnl_primitive_execute, primitive, stream, len(triples), arguments)
    call(lib.dnnl_stream_wait, stream)
"""


class _Recording(Dnnl):
    """Writes down each call that creates an engine, a stream or a descriptor, as it is made."""

    def __init__(self, path: str) -> None:
        self.lines: list[str] = []
        self.constants: dict[str, int] = {}
        self.failed_at: int | None = None  # how many lines there were at the first error
        self._of_handle: dict[int | None, str] = {}
        self._of_call: dict[str, str] = {}
        super().__init__(path)

    def source(self, argument: Any) -> str:
        match argument:
            case Constant():
                self.constants[argument.name] = argument
                return argument.name
            case c_void_p():
                return self._of_handle[argument.value]
            case ctypes.c_float():
                return f"c_float({literal(argument.value)})"
            case ctypes.c_size_t():
                return f"c_size_t({argument.value})"
            case ctypes.Array() if argument._type_ is ctypes.c_int64:
                return f"dims({', '.join(map(str, np.trim_zeros(list(argument), 'b')))})"
            case ctypes.Array():
                element = argument._type_
                items = (self.source(element(x)) for x in argument)
                return f"({element.__name__} * {len(argument)})({', '.join(items)})"
        return literal(argument)

    def create(self, function: str, *arguments: Any) -> c_void_p:
        if function in _OF_EXECUTE:
            return super().create(function, *arguments)
        call = f"create({', '.join([f'lib.dnnl_{function}', *map(self.source, arguments)])})"
        if call not in self._of_call:
            self._of_call[call] = self._new_name(function)
            self.lines.append(f"{self._of_call[call]} = {call}")
        try:
            handle = super().create(function, *arguments)
        except (DnnlError, NotImplementedError):
            self.failed_at = self.failed_at or len(self.lines)
            raise
        self._of_handle[handle.value] = self._of_call[call]
        return handle

    def _new_name(self, function: str) -> str:
        if "_desc_" not in function:
            return function.removesuffix("_create")
        stem = "md" if function.startswith("memory_desc") else "pd"
        return f"{stem}{sum(name.startswith(stem) for name in self._of_call.values())}"


def _dtype_source(dtype: DType) -> str:
    """Booleans are bytes to oneDNN."""
    return (
        "ml_dtypes.bfloat16" if dtype is BFLOAT16 else repr(str(UINT8 if dtype is BOOL else dtype))
    )


class _Array:
    """An allocation, with what it held when the library first saw it."""

    def __init__(self, name: str, memory: Memory, dtype: DType, is_target: bool) -> None:
        self.name, self.memory, self.dtype = name, memory, dtype
        self.content = bytes(memory.data[GUARD:-GUARD])
        self.size = len(self.content) // dtype.numpy.itemsize
        self.blank = is_target and self.content == POISON[dtype] * self.size
        self.margin = 0  # elements on each side, in which a write out of bounds shows

    def declaration(self) -> list[str]:
        dtype = _dtype_source(self.dtype)
        stored = np.frombuffer(self.content, (UINT8 if self.dtype is BOOL else self.dtype).numpy)
        values = "" if self.blank else literal(widen(stored).tolist())
        if self.margin:
            whole = f"np.full({self.size + 2 * self.margin}, {_BLANK}, {dtype})"
            filling = [] if self.blank else [f"{self.name}[:] = {values}"]
            return [f"{self.name} = {whole}[{self.margin}:-{self.margin}]", *filling]
        made = f"full({self.size}, {_BLANK}" if self.blank else f"array({values}"
        return [f"{self.name} = np.{made}, {dtype})"]


class _Transcribing(Primitives):
    dnnl: _Recording

    def __init__(self, executes: bool) -> None:
        super().__init__(_Recording(locate()))
        self.executes = executes
        self.arrays: dict[Memory, _Array] = {}

    def _array(self, memory: Memory, dtype: DType, is_target: bool = False) -> _Array:
        if memory not in self.arrays:
            self.arrays[memory] = _Array(f"a{len(self.arrays)}", memory, dtype, is_target)
        return self.arrays[memory]

    def _address(self, region: Region, is_target: bool) -> str:
        name = self._array(region.memory, region.dtype, is_target).name
        return f"{name}[{region.offset}:]" if region.offset else name

    def run(
        self, kernel: str, sources: list[Region], targets: list[Region], params: tuple[Any, ...]
    ) -> None:
        regions, source = [*sources, *targets], self.dnnl.source
        addresses = [self._address(x, k >= len(sources)) for k, x in enumerate(regions)]
        primitive = self._primitive(kernel, regions, params)
        triples = [
            f"({source(role)}, {source(descriptor)}, {address})"
            for (role, descriptor), address in zip(primitive.roles.items(), addresses, strict=True)
        ]
        arguments = ", ".join([source(primitive.descriptor), *triples])
        self.dnnl.lines.append(f"execute({arguments})  # {primitive.implementation}")
        try:
            if self.executes:
                super().run(kernel, sources, targets, params)
        except Defect as defect:
            self.dnnl.lines.append(f"assert {self._intact(targets)}, {str(defect)!r}")

    def _intact(self, targets: list[Region]) -> str:
        """The condition that the targets of the last primitive have just broken."""
        for array in (self.arrays[target.memory] for target in targets):
            if not array.memory.guarded():
                n = array.margin = GUARD // array.dtype.numpy.itemsize
                return f"(np.delete({array.name}.base, np.s_[{n}:-{n}]) == {_BLANK}).all()"
        written = [self.arrays[target.memory] for target in targets]
        return " and ".join(
            f"{_BLANK} not in {x.name}" if x.blank else f"{x.name}.tobytes() != {x.content!r}"
            for x in written
        )

    def expression(self, value: Any) -> str:
        """Source for a tensor of the framework, or a list of them, as NumPy arrays."""
        if isinstance(value, tuple | list):
            return f"[{', '.join(map(self.expression, value))}]"
        if not isinstance(value, Tensor):
            return literal(value)
        array = self._array(value.memory, value.dtype)
        part = "" if value.size == array.size else f"[{value.offset}:{value.offset + value.size}]"
        return f"{array.name}{part}{'.view(bool)' * (value.dtype is BOOL)}.reshape({value.shape})"


def _opening(body: str) -> list[str]:
    """The imports that `body` needs, and the library as this process found it."""
    path = repr(os.environ.get(DNNL.setting, ""))
    imports = ["from ctypes import *", *["import ml_dtypes"] * ("ml_dtypes." in body)]
    lines = [f"os.environ[{n!r}] = {os.environ[n]!r}" for n in _ISA_SETTINGS if n in os.environ]
    imports += ["import os"] * bool(lines)
    if not os.environ.get(DNNL.setting):
        imports.append("from importlib.metadata import files")
        path = f"next(f.locate() for f in files({DNNL.distribution!r}) if f.name == 'libdnnl.so.3')"
    return [*imports, "import numpy as np", "", *lines, f"lib = CDLL({path})"]


def transcript(program: str, scope: dict[str, Any], may_run: bool) -> str:
    """`program` is run on the framework, whose names are in `scope`, and sets `result`.

    Unless `may_run`, the primitives are created and not executed.
    """
    library = _Transcribing(may_run)
    recording, ending = library.dnnl, []
    scope = scope | {"device": DnnlGlue(library)}
    try:
        exec(program, scope)
    except Exception as error:
        if recording.failed_at is None and not isinstance(error, DnnlError):
            ending = [f"raise RuntimeError({f'The caller of oneDNN raises {error!r}'!r})"]
    else:
        ending = [f"{name} = {library.expression(scope[name])}" for name in _shown(scope, library)]
    arrays = [line for array in library.arrays.values() for line in array.declaration()]
    constants = [f"{name} = {value:d}" for name, value in recording.constants.items()]
    body = "\n".join([*constants, "", *arrays, *recording.lines[: recording.failed_at], *ending])
    return "\n".join([*_opening(body), _FUNCTIONS, body])


def _shown(scope: dict[str, Any], library: _Transcribing) -> list[str]:
    """What the checks at the end of a script read. They read the operands if one has changed."""
    operands = {
        name: x for name, x in scope.items() if name[1:].isdigit() and isinstance(x, Tensor)
    }
    seen = (library.arrays.get(x.memory) for x in operands.values())
    changed = any(x and x.content != x.memory.data[GUARD:-GUARD] for x in seen)
    return [*(operands if changed else ()), *(n for n in ("result", "gradients") if n in scope)]
