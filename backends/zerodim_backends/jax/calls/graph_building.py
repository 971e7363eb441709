"""Shape inference in JAX."""

from zerodim_backends.spelling import Spelling

CALLS: dict[str, Spelling] = {"broadcast_shapes": "jnp.broadcast_shapes({0}.shape, {1}.shape)"}
