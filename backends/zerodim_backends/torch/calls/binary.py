"""torch's functions of several operands, and its special functions."""

from zerodim_backends.spelling import Spelling

CALLS: dict[str, Spelling] = {
    "equal": "torch.eq",
    "array_equal": "torch.equal",
    "clip": "torch.clamp",
    "polygamma": "torch.polygamma({n}, {0}, {kw})",
    "multigammaln": "torch.mvlgamma({0}, {p}, {kw})",
}
