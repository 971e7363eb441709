"""torch's ops of one operand."""

from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions

CALLS: dict[str, Spelling] = {
    "round_decimals": "torch.round",
    "elu": "F.elu",
    "hardtanh": "F.hardtanh({0}, {min}, {max}, {kw})",
    "hardshrink": "torch.hardshrink({0}, {threshold}, {kw})",
    "softshrink": "F.softshrink({0}, {threshold}, {kw})",
    "threshold": "torch.threshold({0}, {threshold}, {value}, {kw})",
    "rrelu": "torch.rrelu({0}, training=False, {kw})",
}

STANCES = (
    conventions.ALIASING(
        "view",
        "torch.real, torch.imag: the result and the operand 'share the same underlying storage'.",
        "real imag",
    ),
)

REFUSALS = (
    r"is not implemented for tensors with non-complex dtypes",
    r"torch.sign is not intended to support complex numbers",
)
