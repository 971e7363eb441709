"""NumPy's shape ops, indexing, creation and conversions."""

from zerodim_backends.arguments import keyed
from zerodim_backends.numpy_like import numpy_style
from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions
from zerodim_cases.ops.conversions import ONE_ELEMENT
from zerodim_cases.ops.manipulation import MISSING_AXIS, ZERO_DIM_AS_VECTOR
from zerodim_cases.ops.repeating import PAD_WIDTHS

DEFINITIONS = {
    "on_a_copy": """
def on_a_copy(write, x, *arguments):
    x = x.copy()
    write(x, *arguments)
    return x
"""
}

CALLS: dict[str, Spelling] = numpy_style("np") | {
    "setitem": keyed("on_a_copy(np.ndarray.__setitem__, {0}, KEY, {1})"),
    "put": "on_a_copy(np.put, {args})",
    "put_along_axis": "on_a_copy(np.put_along_axis, {args}, {axis})",
    "scatter_nd_add": "on_a_copy(np.add.at, {0}, tuple({1}), {2})",
    "fill": "on_a_copy(np.ndarray.fill, {args})",
}

_AT_LEAST_1D = "NumPy's source (PyArray_CheckAxis): a 0-D array is made a vector first."

STANCES = (
    conventions.RESULT_CONTAINER("python", "numpy.size returns an int.", only="numel"),
    MISSING_AXIS("accepted", _AT_LEAST_1D, only="repeat"),
    conventions.AXIS_AT_RANK_0("integer-only", _AT_LEAST_1D, only="take"),
    ZERO_DIM_AS_VECTOR(
        "refused",
        "numpy.diag: 'Input must be 1- or 2-d'; take_along_axis: '`indices` and `arr` must have the"
        " same number of dimensions'.",
        only="diag take_along_axis put_along_axis",
    ),
    PAD_WIDTHS(
        "every-axis", "numpy.pad: one pair 'yields same before and after pad for each axis'."
    ),
    ONE_ELEMENT(
        "refused", "NumPy: 'only 0-dimensional arrays can be converted to Python scalars'."
    ),
    conventions.ALIASING(
        "view",
        "Their docstrings: 'A view is returned whenever possible', 'A view of `m`', and the like.",
        only="reshape flatten expand_dims permute_dims moveaxis t flip from_dlpack"
        " atleast_1d atleast_2d atleast_3d",
    ),
)
