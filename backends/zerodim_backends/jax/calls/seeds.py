"""What a seed fixes in JAX."""

from zerodim_cases.ops.sampling import SEEDED_DRAW

STANCES = (
    SEEDED_DRAW(
        "same", "prng.iota_2x32_shape: the counters are an iota of 'size=math.prod(shape)'."
    ),
)
