"""What a seed fixes in NumPy."""

from zerodim_cases.ops.sampling import SEEDED_DRAW

STANCES = (
    SEEDED_DRAW(
        "same", "numpy/random/distributions.h: the fill functions take a count, and no shape."
    ),
)
