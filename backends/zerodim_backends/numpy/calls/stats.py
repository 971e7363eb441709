"""Statistics, scans, sorting, sets, linear algebra and FFT in NumPy."""

import numpy as np

from zerodim_backends.numpy_like import stats_calls
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.ops import matrices, products, scans, sorting, statistics


def _top_k(call: Call) -> str | None:
    mode = "smallest" if call.take("largest") is False else "largest"
    return f"np.top_k({{0}}, {{k}}, mode={mode!r}, {{kw}})" if hasattr(np, "top_k") else None


CALLS: dict[str, Spelling] = stats_calls("np") | {
    "topk": _top_k,
    "sort": "np.sort({0}, axis={axis})",
    "argsort": "np.argsort({0}, axis={axis})",
    "einsum": "np.einsum({equation}, {args}, {kw})",
}

STANCES = (
    conventions.AXIS_AT_RANK_0(
        "integer-only",
        "These are ufunc reductions or go through PyArray_CheckAxis, and NumPy's source lets"
        " 'axis={0 or -1} slip through for scalars'.",
        only="nansum nanprod nanmean nanmax nanmin count_nonzero ptp argmax argmin argsort"
        " cumulative_sum cumulative_prod",
    ),
    promotion.INTEGER_TO_FLOAT(
        "float64",
        "numpy.median: 'If the input contains integers [...] the output data-type is np.float64';"
        " var and the transforms do the same.",
        only="statistics fft",
    ),
    sorting.LANE_AT_RANK_0(
        "vector",
        "NumPy's source, PyArray_CheckAxis: 'convert 0-d arrays to 1-d arrays'.",
        only="argsort cumulative_sum cumulative_prod",
    ),
    conventions.NUMBER_OUT_OF_RANGE(
        "converted",
        "These are no ufuncs: they make an array of each argument, so a Python integer is int64.",
        only="searchsorted bucketize isin",
    ),
    statistics.QUANTILE_DTYPE(
        "as-computed",
        "NumPy's _quantile takes elements as they are where 'supports_integers', and only a"
        " Python number is a weak q.",
    ),
    scans.DIFFERENCE_ENDS(
        "broadcast", "numpy.diff: 'Scalar values are expanded to arrays with length 1'."
    ),
    statistics.DEFAULT_CORRECTION("population", "numpy.var: 'By default ddof is zero.'"),
    statistics.COVARIANCE_DTYPE(
        "float64", "numpy.cov: 'the return data-type will have at least numpy.float64 precision.'"
    ),
    products.DOT_AT_RANK_0(
        "accepted", "numpy.dot: 'If either a or b is 0-D (scalar), it is equivalent to multiply'."
    ),
    matrices.RANK_OF_NON_MATRIX(
        "accepted", "numpy.linalg.matrix_rank: 'Input vector or stack of matrices.'"
    ),
)

REFUSALS = (r"array type \w+ is unsupported in linalg", r"unhashable type: 'numpy.ndarray'")
