"""JAX's functions of several operands, and its special functions."""

from zerodim_backends.spelling import Spelling
from zerodim_cases.ops.bivariate import FLOAT_POWER_WIDTH, INTEGER_STEP, ZERO_REMAINDER

CALLS: dict[str, Spelling] = {
    "complex": "jax.lax.complex",
    "i0": "special.i0",
    "polygamma": "special.polygamma({n}, {0})",
    "multigammaln": "special.multigammaln({0}, {p})",
}

STANCES = (
    INTEGER_STEP("floating", "jax.numpy.heaviside calls promote_dtypes_inexact."),
    FLOAT_POWER_WIDTH("promoted", "jax.numpy.float_power calls promote_args_inexact."),
    ZERO_REMAINDER("dividend", "jax.numpy.remainder adjusts lax.rem only where that is not zero."),
)

REFUSALS = (
    r"ldexp not supported for input types",
    r"x\.dtype=\w+ is not supported",
    r"Differentiation rule for '\w+' not implemented",
)
