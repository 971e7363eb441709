"""JAX's shape ops, indexing, creation and conversions."""

from zerodim_backends.arguments import keyed
from zerodim_backends.numpy_like import numpy_style
from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions
from zerodim_cases.ops.conversions import ONE_ELEMENT
from zerodim_cases.ops.manipulation import MISSING_AXIS, ZERO_DIM_AS_VECTOR
from zerodim_cases.ops.repeating import PAD_WIDTHS

DEFINITIONS = {
    "declared": """
def declared(shape, dtype, compiled={}):
    if (shape, dtype) not in compiled:
        lowered = jax.jit(lambda x: x).lower(jax.ShapeDtypeStruct(shape, dtype))
        compiled[shape, dtype] = lowered.compile()
    return compiled[shape, dtype]
"""
}

CALLS: dict[str, Spelling] = numpy_style("jnp") | {
    "data": "declared({shape}, {0}.dtype)({0})",
    "block_diag": "jax.scipy.linalg.block_diag({args})",
    "select": "jax.lax.index_in_dim({0}, {index}, {axis}, keepdims=False)",
    "slice": "jax.lax.slice_in_dim",
    "strided_slice": "jax.lax.slice_in_dim",
    "narrow": "jax.lax.dynamic_slice_in_dim({args}, {length}, {axis})",
    "setitem": keyed("{0}.at[KEY].set({1})"),
    "put": "jnp.put({args}, inplace=False)",
    "put_along_axis": "jnp.put_along_axis({args}, {axis}, inplace=False)",
    "scatter_nd_add": "{0}.at[tuple({1})].add({2})",
}

STANCES = (
    conventions.RESULT_CONTAINER("python", "jax.numpy.size returns an int.", only="numel"),
    MISSING_AXIS(
        "accepted", "jax.numpy.repeat's source makes a 0-D array a vector.", only="repeat"
    ),
    ZERO_DIM_AS_VECTOR(
        "refused",
        "JAX's errors: 'diag input must be 1d or 2d', 'Arguments to jax.numpy.meshgrid must be 1D',"
        " 'indices and arr must have the same number of dimensions'.",
        only="diag meshgrid take_along_axis put_along_axis",
    ),
    PAD_WIDTHS("every-axis", "jax.numpy.pad: one pair pads 'each array dimension'."),
    ONE_ELEMENT("refused", "JAX: 'Only scalar arrays can be converted to Python scalars'."),
)
