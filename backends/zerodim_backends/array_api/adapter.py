"""Runs a module through the array API standard alone."""

from typing import Any

import numpy as np

from zerodim_backends.adapter import Adapter, Setup
from zerodim_backends.array_api import standard
from zerodim_backends.observation import Unsupported
from zerodim_backends.spelling import Call, augmented
from zerodim_cases.dtypes import UINT64, Array, DType, Shape
from zerodim_cases.errors import UsageError
from zerodim_cases.signature import Form, Signature
from zerodim_cases.verdicts import Container

_STANDARD_DTYPES = [dtype for dtype in DType if dtype.bits > 16 or not dtype.inexact]
# The standard promotes within each of these groups, and not across them.
_GROUPS = {"b": "bool", "i": "integer", "u": "integer", "f": "floating", "c": "floating"}


def _promotes(signature: Signature) -> bool:
    tensors = {x.dtype for x in signature.operands if x.data and not x.is_number}
    groups = {_GROUPS[dtype.kind] for dtype in tensors}
    for number in (x.dtype for x in signature.operands if x.is_number and x.data):
        if tensors and not (number.kind == "i" and groups == {"floating"}):
            groups.add(_GROUPS[number.kind])
    return len(groups) < 2 and not (UINT64 in tensors and any(x.kind == "i" for x in tensors))


class ArrayApi(Adapter):
    calls = standard.CALLS
    definitions = standard.DEFINITIONS
    dialect = standard.DIALECT
    dtype_source = "xp.{name}"
    tensor_source = "xp.asarray({values}, dtype={dtype})"
    view_source = "{0}[2, ...]"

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
        return np.asarray(tensor)

    def describe(self, result: Any) -> tuple[str, Shape, Any] | None:
        """To the standard, an array is whatever has a namespace, as NumPy's scalars do."""
        if not isinstance(result, self.array_type) and not hasattr(result, "__array_namespace__"):
            return None
        names = (dtype.value for dtype, native in self._dtypes.items() if native == result.dtype)
        return Container.ARRAY, tuple(result.shape), next(names, str(result.dtype))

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
        if path[0] == "xp" and not hasattr(self._xp, path[1]):
            raise Unsupported(f"the library has no {path[1]}")
        return spelling

    def in_place(self, call: Call) -> str | None:
        return augmented(call)
