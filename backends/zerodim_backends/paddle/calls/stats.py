"""Statistics, scans, sorting, sets, linear algebra and FFT in Paddle."""

from zerodim_backends.renaming import renaming
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases.ops import sets


def _flagging(function: str, flag: str) -> Spelling:
    """For a function that takes a correction of 0 or 1 as a boolean."""

    def spelling(call: Call) -> str:
        if "correction" not in call.named:
            return function
        return f"{function}({{0}}, {flag}={bool(call.take('correction'))}, {{kw}})"

    return spelling


CALLS: dict[str, Spelling] = {
    "var": _flagging("paddle.var", "unbiased"),
    "std": _flagging("paddle.std", "unbiased"),
    "cov": _flagging("paddle.linalg.cov", "ddof"),
    "quantile": renaming("paddle.quantile", "method", "interpolation"),
    "nanquantile": renaming("paddle.nanquantile", "method", "interpolation"),
    "cumulative_prod": renaming("paddle.cumprod", "axis", "dim"),
    "searchsorted": lambda call: (
        f"paddle.searchsorted({{args}}, right={call.take('side') == 'right'}, {{kw}})"
    ),
    "nonzero": "paddle.nonzero({0}, as_tuple=True)",
    "unique_counts": "paddle.unique({0}, return_counts=True)",
    "unique_inverse": "paddle.unique({0}, return_inverse=True)",
    "unique_all": "paddle.unique({0}, return_index=True, return_inverse=True, return_counts=True)",
    "unique_consecutive": "paddle.unique_consecutive({0}, return_inverse=True, return_counts=True)",
    "matrix_norm": renaming("paddle.linalg.matrix_norm", "ord", "p"),
}

STANCES = (
    sets.INVERSE_SHAPE("flat", "paddle.unique: with no axis 'the input will be flattened'."),
)
