"""Statistics, scans, sorting, sets, linear algebra and FFT in NumPy."""

from zerodim_backends.numpy_like import stats_calls
from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.ops import matrices, products, scans, sorting, statistics

CALLS: dict[str, Spelling] = stats_calls("np")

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
        "PyArray_CheckAxis ravels a 0-D array before it looks at the axis.",
        only="argsort cumulative_sum cumulative_prod",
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

REFUSALS = (r"array type \w+ is unsupported in linalg",)
