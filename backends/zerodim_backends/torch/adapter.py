"""PyTorch in eager mode."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import torch

from zerodim_backends.adapter import Adapter, Profile, Setup
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call, augmented, underscored
from zerodim_backends.tables import gather
from zerodim_backends.torch import calls, devices
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import BFLOAT16, INT16, Array
from zerodim_cases.op import Op
from zerodim_cases.verdicts import Kind

_TABLES = gather(calls)

_GRADIENTS = """
def gradients_of(results, inputs, upstream):
    if len(results) > 1:  # autograd refuses a result that does not depend on the inputs
        linked = [pair for pair in zip(results, upstream) if pair[0].requires_grad]
        results, upstream = zip(*linked) if linked else (results, upstream)
    return torch.autograd.grad(results, inputs, upstream, allow_unused=True)
"""

_RAW_GRADIENTS = '''
def raw_gradients(results, inputs, upstream):
    """Autograd sums and casts what a backward kernel returns, so look at the node itself too."""
    result, node, raw = results[0], results[0].grad_fn, {}
    shape, dtype = inputs[0].shape, inputs[0].dtype
    alike = result.shape == shape and result.dtype == dtype
    if node and alike and len(results) == len(node._input_metadata) == 1:
        with torch.set_grad_enabled(False):
            returned = getattr(node, "apply", node)(*upstream)
        for k, found in enumerate(returned if isinstance(returned, tuple) else [returned]):
            if found is not None and (found.shape != shape or found.dtype != dtype):
                edges = [edge for edge, _ in node.next_functions]
                if hasattr(node, "needs_input_grad"):  # a Python node answers for every argument
                    linked = filter(None, edges)
                    edges = [needed and next(linked) for needed in node.needs_input_grad]
                raw[id(getattr(edges[k], "variable", None))] = found
    gradients = gradients_of(results, inputs, upstream)
    return [raw.get(id(x), g) for x, g in zip(inputs, gradients)] if raw else gradients
'''


class Torch(Adapter):
    imports = "import torch\nimport torch.nn.functional as F"
    namespaces = ("torch", "F", "torch.linalg", "torch.special", "torch.fft")
    calls = _TABLES.calls
    keywords = {"axis": "dim", "keepdims": "keepdim"}  # noqa: RUF012
    definitions = (
        _TABLES.definitions
        | devices.DEFINITIONS
        | {"gradients_of": _GRADIENTS, "raw_gradients": _RAW_GRADIENTS}
    )
    refusals: Sequence[str] = _TABLES.refusals
    dialect = Dialect(*_TABLES.stances)
    array_type = torch.Tensor
    dtype_source = "torch.{name}"
    tensor_source = "torch.tensor({values}, dtype={dtype})"
    view_source = "{0}[7]"
    scratch_source = "torch.full_like({0}, 113)"
    seed_source: str | None = "torch.default_generator.manual_seed(0)"
    takes_device = True
    judges_raw_gradients = True

    def __init__(self, setup: Setup) -> None:
        torch.set_num_threads(1)
        self._device = devices.find(setup.device) if setup.device else None
        if self._device:
            self.imports += f"\n\ntorch.set_default_device({setup.device!r})"
            self.refusals = (*self.refusals, *devices.REFUSALS)
        if self._device and self._device.type != "cpu":
            seedable = hasattr(getattr(torch, self._device.type, None), "manual_seed_all")
            self.seed_source = "torch.manual_seed(0)" if seedable else None
        super().__init__(setup)

    @property
    def version(self) -> str:
        return str(torch.__version__)

    def profile(self) -> Profile:
        if self._device is None:
            return super().profile()
        return dataclasses.replace(
            super().profile(), device=self.setup.device, caveat=devices.CAVEAT
        )

    def host_tensor(self, data: Array) -> Any:
        if data.dtype.kind == "V":
            return torch.from_numpy(data.view(INT16.numpy)).view(torch.bfloat16)
        return torch.from_numpy(data)

    def tensor(self, data: Array) -> Any:
        tensor = self.host_tensor(data)
        return tensor if self._device is None else tensor.to(self._device)

    def source_of_tensor(self, values: str, dtype: str, host: bool = False) -> str:
        return super().source_of_tensor(values, dtype + ", device='cpu'" * host)

    def kind_of(self, error: Exception) -> Kind:
        return Kind.FALLBACK if type(error).__name__ == "Fallback" else Kind.RAISED

    def guarded(self, program: Program, statements: list[str]) -> list[str]:
        if self._device is None or self._device.type == "cpu":
            return statements
        return devices.guarded(program, statements, self._device.type)

    def numpy(self, tensor: Any) -> Array:
        if tensor.dtype is torch.bfloat16:
            on_host = tensor if self._device is None else tensor.cpu()
            return self.numpy(on_host.view(torch.int16)).view(BFLOAT16.numpy)
        try:
            values: Array = (tensor.detach() if tensor.requires_grad else tensor).numpy()
        except (RuntimeError, TypeError):  # it is lazy or on a device; forcing always is slow
            values = tensor.numpy(force=True)
        return values

    def in_place(self, call: Call) -> str | None:
        return underscored(self.spelling(call), torch.Tensor, self.scope) or augmented(call)

    def takes_extra(self, op: Op, attribute: str) -> bool:
        return True

    def backward(self, program: Program) -> list[str]:
        operands = [x for x in program.signature.operands if not x.is_number]
        inputs = f"[{', '.join(program.wrt)}]"
        plain = f"gradients_of(chosen, {inputs}, seeds(chosen))"
        if self.judges_raw_gradients and all(x[:2] == operands[0][:2] for x in operands):
            plain = f"raw_gradients(chosen, {inputs}, seeds(chosen))"
        return [
            *(f"{name}.requires_grad_()" for name in program.wrt),
            *self.forward(program),
            "chosen = outputs(result)",
            f"gradients = {plain}",
        ]
