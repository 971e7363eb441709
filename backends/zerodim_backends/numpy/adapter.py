"""NumPy, with SciPy's special functions where they are installed."""

import dataclasses
import importlib.util
import re
from typing import Any

import numpy as np

from zerodim_backends.adapter import Adapter, Profile
from zerodim_backends.numpy import calls
from zerodim_backends.observation import Unsupported
from zerodim_backends.spelling import Call, augmented
from zerodim_backends.tables import gather
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import BFLOAT16, FLOAT16, Array, DType, Shape
from zerodim_cases.verdicts import Container

_TABLES = gather(calls)
_SCIPY = importlib.util.find_spec("scipy") is not None


class NumPy(Adapter):
    imports = "import numpy as np" + "\nfrom scipy import special" * _SCIPY
    namespaces = ("np", "np.linalg", "np.fft", *["special"] * _SCIPY)
    calls = _TABLES.calls
    definitions = _TABLES.definitions
    refusals = _TABLES.refusals
    dialect = Dialect(*_TABLES.stances)
    dtypes = tuple(dtype for dtype in DType if dtype is not BFLOAT16)
    array_type = np.ndarray
    tensor_source = "np.array({values}, dtype={dtype})"
    view_source = "{0}[7, ...]"
    scratch_source = "np.full_like({0}, 113)"
    seed_source = ""

    @property
    def version(self) -> str:
        return np.__version__

    def profile(self) -> Profile:
        details = {"scipy": importlib.import_module("scipy").__version__} if _SCIPY else {}
        return dataclasses.replace(super().profile(), details=details)

    def tensor(self, data: Array) -> Array:
        return data.copy()

    def numpy(self, tensor: Any) -> Array:
        return np.asarray(tensor)

    def describe(self, result: Any) -> tuple[str, Shape, Any] | None:
        if isinstance(result, np.generic):
            return Container.SCALAR, result.shape, result.dtype
        return super().describe(result)

    def spelling(self, call: Call) -> str | None:
        spelling = super().spelling(call)
        if found := re.search(r"\bspecial\.(\w+)", spelling or ""):
            if not _SCIPY:
                raise Unsupported("SciPy is not installed")
            is_ufunc = isinstance(getattr(self.scope["special"], found[1]), np.ufunc)
            if is_ufunc and any(x.dtype is FLOAT16 for x in call.signature.operands):
                raise Unsupported("SciPy's ufuncs have no float16 loop")
        return spelling

    def in_place(self, call: Call) -> str | None:
        return augmented(call)
