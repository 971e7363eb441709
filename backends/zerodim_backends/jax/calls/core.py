"""JAX's general rules, and the ops that zerodim started from."""

from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions, promotion

_PROMOTION = "https://docs.jax.dev/en/latest/type_promotion.html"

DEFINITIONS = {
    "declared": """
def declared(shape, dtype, compiled={}):
    if (shape, dtype) not in compiled:
        lowered = jax.jit(lambda x: x).lower(jax.ShapeDtypeStruct(shape, dtype))
        compiled[shape, dtype] = lowered.compile()
    return compiled[shape, dtype]
"""
}

CALLS: dict[str, Spelling] = {
    "gelu": lambda call: f"jax.nn.gelu({{0}}, approximate={call.take('approximate') == 'tanh'})",
    "vector_norm": "jnp.linalg.vector_norm({0}, ord={p}, {kw})",
    "unbind": "jnp.unstack",
    "gather_nd": "{0}[tuple({1})]",
    "einsum": "jnp.einsum({equation}, {args})",
    "data": "declared({shape}, {0}.dtype)({0})",
}

STANCES = (
    conventions.AXIS_AT_RANK_0(
        "refused", "jax._src.util.canonicalize_axis: an axis must lie in [-ndim, ndim)."
    ),
    conventions.EMPTY_AXES("none", "jax.numpy follows NumPy: a tuple names the axes to reduce."),
    conventions.COMPLEX_GRADIENT(
        "conjugate", "https://docs.jax.dev/en/latest/notebooks/autodiff_cookbook.html"
    ),
    conventions.NUMBER_OUT_OF_RANGE("converted", _PROMOTION),
    conventions.SINGULAR_GRADIENT("undefined", "https://github.com/jax-ml/jax/issues/21723"),
    promotion.DEFAULT_FLOAT("float64", f"With jax_enable_x64: {_PROMOTION}"),
    promotion.INTEGER_TO_FLOAT("by-width", "jax._src.dtypes.to_inexact_dtype"),
)

REFUSALS = (
    r"does not accept dtype",
    r"XLA operations do not allow negative axes",
    r"Non-hashable static arguments are not supported",
    r"unhashable type: '[\w.]*ArrayImpl'",
    r"Cannot apply JAX transformations to a function lowered and compiled",
    r"The 'out' argument to \S+ is not supported",
)
