"""JAX's ops of one operand."""

from zerodim_backends.spelling import Spelling
from zerodim_cases import promotion
from zerodim_cases.ops.activations import SOFTPLUS_THRESHOLD
from zerodim_cases.ops.complex_parts import ANGLE_OF_NEGATIVE_ZERO

CALLS: dict[str, Spelling] = {
    "rsqrt": "jax.lax.rsqrt",
    "round_decimals": "jnp.round",
    "logit": "special.logit({0})",
    "gelu": lambda call: f"jax.nn.gelu({{0}}, approximate={call.take('approximate') == 'tanh'})",
    "hardtanh": "jax.nn.hard_tanh({0})",
    "softplus": "jax.nn.softplus({0})",
}

STANCES = (
    promotion.INTEGER_TO_FLOAT(
        "float64", "jax.numpy.angle's source converts integers to default_float_dtype().", "angle"
    ),
    ANGLE_OF_NEGATIVE_ZERO(
        "pi", "jax.numpy.angle's source: it is lax.atan2(im, re) for real numbers too."
    ),
    SOFTPLUS_THRESHOLD("none", "jax.nn.softplus: 'softplus(x) = log(1 + e^x)'."),
)
