"""The adapter of a backend that is this framework on some device library."""

from collections.abc import Sequence
from typing import Any

from zerodim_backends.adapter import Adapter, Setup
from zerodim_backends.miniframework.glue import Glue
from zerodim_backends.miniframework.operation import Operation
from zerodim_backends.miniframework.tensor import Tensor
from zerodim_backends.observation import Unsupported
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call
from zerodim_cases.dtypes import Array, DType
from zerodim_cases.op import Trait

_OP_MODULES = ("activations", "elementwise", "layout", "linalg", "reductions")
_DTYPES = {dtype.numpy: dtype for dtype in DType}


class GlueAdapter(Adapter):
    namespaces: Sequence[str] = _OP_MODULES
    array_type = Tensor
    tensor_source = "device.tensor({values}, {dtype})"
    view_source = "{0}.element(7)"
    scratch_source = "device.full({0}.shape, 113, {0}.dtype)"

    def __init__(self, setup: Setup, opening: str) -> None:
        """`opening` is source that binds `device` to the glue, and any further namespace."""
        modules = ", ".join([*_OP_MODULES, "tape"])
        self.imports = f"from zerodim_backends.miniframework import {modules}\n{opening}"
        super().__init__(setup)
        self.glue: Glue = self.scope["device"]
        self.dtypes = self.glue.library.dtypes

    def tensor(self, data: Array) -> Any:
        return self.glue.tensor(data, _DTYPES[data.dtype])

    def numpy(self, tensor: Any) -> Array:
        return self.glue.numpy(tensor)

    def spelling(self, call: Call) -> str | None:
        for namespace in self.namespaces:
            found = getattr(self.scope[namespace], call.op.name, None)
            if isinstance(found, Operation):
                if lacking := call.named.keys() - found.keywords:
                    raise Unsupported(f"no attribute {min(lacking)}")
                return f"{namespace}.{call.op.name}"
        return None

    def in_place(self, call: Call) -> str | None:
        operands = "[{args}]" if Trait.PACKED in call.op.traits else "{args}"
        return f"{self.spelling(call)}({operands}, {{kw}}, out={{0}})"

    def backward(self, program: Program) -> list[str]:
        watched = ", ".join(program.wrt)
        return [
            f"tape.watch({watched})",
            *self.forward(program),
            "chosen = outputs(result)",
            f"gradients = tape.gradients(chosen, [{watched}], seeds(chosen))",
        ]
