"""torch on a device: finding it, and noticing work that was done on the CPU instead."""

from typing import Any

import torch

from zerodim_backends.program import Program
from zerodim_cases.errors import UsageError
from zerodim_cases.op import Trait

CAVEAT = (
    "Detours through ATen's CPU fallback are detected; one that a kernel takes by copies of its"
    " own cannot be."
)
REFUSALS = (
    r"Could not run '[\w:.]+' with arguments from the '\w+' backend",
    r"is not currently implemented for the \w+ device",
    r"framework doesn't support float64",
    r"does not have support for that dtype",
)
DEFINITIONS = {
    "require_device": '''
class Fallback(Exception):
    pass


def require_device(device, events, *results):
    """ATen's CPU fallback fetches its operands with _to_cpu."""
    if any(event.name == "aten::_to_cpu" for event in events):
        raise Fallback("the call took a detour through the CPU")
    for each in torch.utils._pytree.tree_leaves(results):
        if isinstance(each, torch.Tensor) and each.device.type != device:
            raise Fallback(f"a result is on {each.device}, not on {device}")
'''
}


def find(name: str) -> Any:
    try:
        return torch.empty(2, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise UsageError(
            f"torch has no device {name!r} here: {reason}\n"
            "If a vendor's module adds it, name that with --import."
        ) from None


def guarded(program: Program, statements: list[str], device: str) -> list[str]:
    returned = "result, gradients" if program.wrt else "result"
    if Trait.PYTHON in program.op.traits:  # reading a value is a trip to the host by nature
        return statements
    return [
        "with torch.autograd.profiler.profile() as profile:",
        *(f"    {line}" for line in statements),
        f"require_device({device!r}, profile.function_events, {returned})",
    ]
