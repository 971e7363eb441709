"""Statistics, scans, sorting, sets, linear algebra and FFT in Paddle."""

from zerodim_backends.arguments import needing_axis, renaming, unless
from zerodim_backends.observation import Unsupported
from zerodim_backends.paddle.calls.release import BEFORE_3
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import promotion
from zerodim_cases.ops import matrices, sets, statistics
from zerodim_cases.rank_limits import LEAST_RANK


def _flagging(function: str, flag: str) -> Spelling:
    """For a function that takes a correction of 0 or 1 as a boolean."""

    def spelling(call: Call) -> str:
        if "correction" not in call.named:
            return function
        return f"{function}({{0}}, {flag}={bool(call.take('correction'))}, {{kw}})"

    return spelling


def _fixed_axis(spelling: Spelling) -> Spelling:
    """For a function that checks its axis in Python, where it must be an int."""
    return unless(lambda call: call.signature.boxed == "axis", "axis cannot be a tensor", spelling)


def _vector_norm(call: Call) -> str:
    if call.signature.boxed:
        raise Unsupported(f"{call.signature.boxed} cannot be a tensor")
    if not BEFORE_3:
        return "paddle.linalg.vector_norm"
    if isinstance(axis := call.attr("axis"), tuple) and len(axis) != 1:
        raise Unsupported("Paddle 2 has a vector norm only over one axis or all")
    return "paddle.linalg.norm({0}, p={p}, {kw})"


CALLS: dict[str, Spelling] = {
    "median": _fixed_axis(
        unless(
            lambda call: isinstance(call.attr("axis"), tuple),
            "the axis cannot be a list",
            "paddle.median",
        )
    ),
    "nanmedian": unless(
        lambda call: call.attr("axis") == (), "the axis cannot be an empty list", "paddle.nanmedian"
    ),
    "sort": needing_axis("paddle.sort"),
    "argsort": needing_axis("paddle.argsort"),
    "var": _flagging("paddle.var", "unbiased"),
    "std": _flagging("paddle.std", "unbiased"),
    "cov": _flagging("paddle.linalg.cov", "ddof"),
    "quantile": _fixed_axis(renaming("paddle.quantile", "method", "interpolation")),
    "nanquantile": _fixed_axis(renaming("paddle.nanquantile", "method", "interpolation")),
    "cumulative_prod": renaming("paddle.cumprod", "axis", "dim"),
    "searchsorted": lambda call: (
        f"paddle.searchsorted({{args}}, right={call.take('side') == 'right'}, {{kw}})"
    ),
    "nonzero": "paddle.nonzero({0}, as_tuple=True)",
    "unique_counts": "paddle.unique({0}, return_counts=True)",
    "unique_inverse": "paddle.unique({0}, return_inverse=True)",
    "unique_all": "paddle.unique({0}, return_index=True, return_inverse=True, return_counts=True)",
    "unique_consecutive": "paddle.unique_consecutive({0}, return_inverse={return_inverse},"
    " return_counts={return_counts})",
    "einsum": "paddle.einsum({equation}, {args})",
    "vector_norm": _vector_norm,
    "matrix_norm": renaming("paddle.linalg.matrix_norm", "ord", "p"),
}

STANCES = (
    LEAST_RANK(
        "one",
        "Paddle checks for it: cov has 'only support N-D (1<=N<=2)', addmm 'should be 2 or 1', and"
        " argwhere is nonzero.",
    ),
    promotion.ACCUMULATOR(
        "int64", "paddle.cumsum's source casts the smaller integers to int64.", "cumulative_sum"
    ),
    statistics.EVEN_MEDIAN(
        "midpoint-from-32",
        "paddle.median: unless x is float64, 'data type of median values will be float32'.",
        only="median",
    ),
    matrices.SLOGDET_RESULT("stacked", "paddle.linalg.slogdet: 'The output shape is (2, *)'."),
    sets.INVERSE_SHAPE("flat", "paddle.unique: without an axis 'the input will be flattened'."),
)

REFUSALS = (
    r"Elements in Input\(x\) should all be integers",
    r"Invalid FFT argument n\(.*\), it should be an integer",
    r"must be tensor type, but got <class '(bool|int|float|complex)'>",
    r"The data type of input must be Tensor, and dtype should be one of",
    # In a static graph, an attribute that cannot be a tensor.
    r"must be long, but got [\w.]+\.Value",
    r"The type of 'axis\S*' in \w+ must be .* but received <class '[\w.]+\.Value'>",
    r"full\(\): argument \(position 2\) must be double, but got str",  # the order meets "fro"
)
