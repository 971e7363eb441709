"""JAX's general stances, and the refusals that belong to no one group of ops."""

from zerodim_cases import conventions, promotion

_PROMOTION = "https://docs.jax.dev/en/latest/type_promotion.html"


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
