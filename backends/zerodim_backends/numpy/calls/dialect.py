"""NumPy's general stances, and the refusals that belong to no one group of ops."""

from zerodim_cases import conventions, promotion

_PROMOTION = "https://numpy.org/doc/stable/reference/arrays.promotion.html"


STANCES = (
    conventions.AXIS_AT_RANK_0(
        "refused", "numpy.exceptions.AxisError: an axis must be an index into the array's shape."
    ),
    conventions.AXIS_AT_RANK_0(
        "integer-only",
        "NumPy's source (PyArray_ConvertMultiAxis): 'Special case letting axis={-1,0}"
        " slip through for scalars, for backwards compatibility reasons.'",
        only="sum prod max min amax amin all any squeeze softmax log_softmax",
    ),
    conventions.AXIS_AT_RANK_0(
        "accepted", "SciPy's source: logsumexp makes its input at least 1-D.", only="logsumexp"
    ),
    conventions.EMPTY_AXES("none", "numpy.ufunc.reduce: a tuple names exactly the axes to reduce."),
    conventions.RESULT_CONTAINER(
        "array-or-scalar", "https://numpy.org/doc/stable/reference/arrays.scalars.html"
    ),
    conventions.NUMBER_OUT_OF_RANGE("raises", _PROMOTION),
    conventions.ALIASING("view", "numpy.squeeze: 'always a itself or a view into a'.", "squeeze"),
    promotion.MIXED_KINDS("holds-both", _PROMOTION),
    promotion.DEFAULT_FLOAT("float64", _PROMOTION),
    promotion.INTEGER_TO_FLOAT(
        "narrowest", "numpy.ufunc.types: the first loop that the input casts to safely is used."
    ),
    promotion.INTEGER_TO_FLOAT(
        "float64",
        "numpy.mean: 'for integer inputs, the default is float64'; divide and SciPy do the same.",
        only="divide mean logsumexp sigmoid",
    ),
)

REFUSALS = (
    r"not supported for the input types",
    r"did not contain a loop with signature matching",
    r"got an unexpected keyword argument 'out'",
)
