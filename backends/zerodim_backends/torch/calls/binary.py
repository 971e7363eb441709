"""torch's functions of several operands, and its special functions."""

from zerodim_backends.arguments import unless
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions
from zerodim_cases.ops.bivariate import ZERO_REMAINDER


def _mixes_bounds(call: Call) -> bool:
    """Beside a number, a tensor bound must itself pass for a number."""
    bounds = call.signature.operands[1:]
    return any(x.is_number for x in bounds) and any(x.shape or x.grad for x in bounds)


def _clamp(call: Call) -> str:
    """Two bounds go by position and one by name, as callers write them."""
    return "torch.clamp" + "({0}, {min}, {max}, {kw})" * (len(call.signature.operands) == 3)


CALLS: dict[str, Spelling] = {
    "add": "torch.add",
    "subtract": "torch.sub",
    "multiply": "torch.mul",
    "divide": "torch.div",
    "max_of_two": "torch.max",
    "min_of_two": "torch.min",
    "equal": "torch.eq",
    "array_equal": "torch.equal",
    "trunc_divide": "torch.div({args}, rounding_mode='trunc', {kw})",
    "clip": unless(_mixes_bounds, "the bounds must be two numbers or two tensors", _clamp),
    "masked_fill": unless(
        lambda call: call.signature.operands[2].shape != (),
        "the value must be a number or 0-D",
        "torch.masked_fill",
    ),
    "polygamma": "torch.polygamma({n}, {0}, {kw})",
    "multigammaln": "torch.mvlgamma({0}, {p}, {kw})",
    "gammainc": "torch.igamma",
    "gammaincc": "torch.igammac",
}

STANCES = (
    conventions.RESULT_CONTAINER(
        "python", "torch.allclose and torch.equal are declared '-> bool'.", "allclose array_equal"
    ),
    ZERO_REMAINDER(
        "dividend", "torch.remainder adjusts the result of fmod only where that is not zero."
    ),
)

REFUSALS = (
    r"invalid combination of arguments - got \((bool|int|float|complex), Tensor\)",
    r"derivative for aten::\w+ is not implemented",
    r"is not yet implemented for tensors with different dtypes",
    r"^RuntimeError: [A-Z]\w+ did not match [A-Z]\w+$",
)
