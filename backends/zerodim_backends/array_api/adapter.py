"""Runs a module through the array API standard alone."""

import dataclasses
import functools
from typing import Any

import numpy as np

from zerodim_backends.adapter import Adapter, Profile, Setup
from zerodim_backends.array_api import standard
from zerodim_backends.observation import Defect, Unsupported
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call, augmented
from zerodim_cases.dtypes import UINT64, Array, DType, Shape
from zerodim_cases.errors import UsageError
from zerodim_cases.signature import Form, Signature
from zerodim_cases.verdicts import Container, Kind

_STANDARD_DTYPES = [dtype for dtype in DType if dtype.bits > 16 or not dtype.inexact]
# The standard promotes within each of these groups, and not across them.
_GROUPS = {"b": "bool", "i": "integer", "u": "integer", "f": "floating", "c": "floating"}
# An array's elements as Python numbers, by the standard's own conversions.
_BY_ELEMENT = (
    "[(bool if {0}.dtype == xp.bool else int if xp.isdtype({0}.dtype, 'integral') else"
    " float if xp.isdtype({0}.dtype, 'real floating') else complex)({0}[k])"
    " for k in np.ndindex(*{0}.shape)]"
)
_COMPUTING = (
    "[y.compute() for y in (result if isinstance(result, tuple | list) else [result])"
    " if hasattr(y, 'compute')]"
)


def _promotes(signature: Signature) -> bool:
    tensors = {x.dtype for x in signature.operands if x.data and not x.is_number}
    groups = {_GROUPS[dtype.kind] for dtype in tensors}
    for number in (x.dtype for x in signature.operands if x.is_number and x.data):
        if tensors and not (number.kind == "i" and groups == {"floating"}):
            groups.add(_GROUPS[number.kind])
    return len(groups) < 2 and not (UINT64 in tensors and any(x.kind == "i" for x in tensors))


def _is_known(shape: tuple[object, ...]) -> bool:
    """An extent that depends on values is None in the standard, and NaN in Dask."""
    return all(isinstance(extent, int | np.integer) for extent in shape)


class ArrayApi(Adapter):
    calls = standard.CALLS
    definitions = standard.DEFINITIONS
    dialect = standard.DIALECT
    dtype_source = "xp.{name}"
    tensor_source = "xp.asarray({values}, dtype={dtype})"
    view_source = "{0}[7, ...]"

    def __init__(self, setup: Setup) -> None:
        self.imports = f"import {setup.argument} as xp"
        super().__init__(setup)
        self._xp = self.scope["xp"]
        if not hasattr(self._xp, "__array_api_version__"):
            raise UsageError(f"{setup.argument} has no __array_api_version__, so no array API.")
        self._dtypes = {d: getattr(self._xp, d) for d in _STANDARD_DTYPES if hasattr(self._xp, d)}
        self.dtypes = tuple(self._dtypes)
        self.array_type = type(self._xp.asarray([1.0]))

    @property
    def version(self) -> str:
        return str(getattr(self._xp, "__version__", self._xp.__array_api_version__))

    def tensor(self, data: Array) -> Any:
        return self._xp.asarray(data, dtype=self._dtypes[DType(data.dtype.name)])

    def numpy(self, tensor: Any) -> Array:
        """A lazy array must turn out as it said that it would."""
        values = self._values(tensor)
        shape, dtype = tuple(tensor.shape), self._dtype_of(tensor)
        if values.shape != shape and _is_known(shape):
            raise Defect(Kind.SHAPE, f"declared as {shape}, computed as {values.shape}")
        if values.dtype.name != dtype:
            raise Defect(Kind.DTYPE, f"declared as {dtype}, computed as {values.dtype}")
        return values

    def _values(self, tensor: Any) -> Array:
        if self._converts:
            return np.asarray(tensor)
        elements = self.load(f"import numpy as np\nrun = lambda x: {_BY_ELEMENT.format('x')}")
        return np.array(elements(tensor), DType(self._dtype_of(tensor)).numpy).reshape(tensor.shape)

    @functools.cached_property
    def _converts(self) -> bool:
        """The standard promises no conversion to NumPy, and sparse and device arrays refuse it."""
        try:
            return bool(np.asarray(self._xp.asarray([1.0])).dtype.kind == "f")
        except Exception:
            return False

    def profile(self) -> Profile:
        reader = "np.asarray({0}).tolist()" if self._converts else _BY_ELEMENT
        return dataclasses.replace(super().profile(), reader=reader)

    def _dtype_of(self, tensor: Any) -> str:
        names = (dtype.value for dtype, native in self._dtypes.items() if native == tensor.dtype)
        return next(names, str(tensor.dtype))

    def describe(self, result: Any) -> tuple[str, Shape, Any] | None:
        """To the standard, an array is whatever has a namespace, as NumPy's scalars do."""
        if not isinstance(result, self.array_type) and not hasattr(result, "__array_namespace__"):
            return None
        shape = result.shape if _is_known(result.shape) else self._values(result).shape
        return Container.ARRAY, tuple(map(int, shape)), self._dtype_of(result)

    def spelling(self, call: Call) -> str | None:
        name, signature = call.op.name, call.signature
        if name not in standard.KINDS:
            return None
        if any(
            x.dtype.kind not in standard.KINDS[name]
            for x in signature.operands
            if x.data and not x.is_number
        ):
            raise Unsupported("the standard does not define the op for this dtype")
        if not _promotes(signature):
            raise Unsupported("the standard does not promote these dtypes")
        keywords = {x.keyword for x in signature.operands if x.keyword}
        allowed = standard.RESTRICTIONS.get(name, lambda call: True)
        if (
            signature.boxed
            or signature.form is Form.OUT
            or not keywords <= standard.ARRAY_KEYWORDS
            or not allowed(call)
        ):
            raise Unsupported("the standard has no such call")
        spelling = super().spelling(call)
        path = (spelling or "").partition("(")[0].split(".")
        if path[0] == "xp":
            try:
                functools.reduce(getattr, path[1:], self._xp)
            except AttributeError:
                raise Unsupported(f"the library has no {'.'.join(path[1:])}") from None
        return spelling

    def forward(self, program: Program) -> list[str]:
        """A lazy library may refuse a call as late as when it computes the result."""
        return super().forward(program) + [_COMPUTING] * hasattr(self.array_type, "compute")

    def in_place(self, call: Call) -> str | None:
        return augmented(call)
