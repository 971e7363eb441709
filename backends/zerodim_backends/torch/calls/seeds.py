"""What a seed fixes in torch."""

from zerodim_cases.ops.sampling import SEEDED_DRAW

STANCES = (
    SEEDED_DRAW(
        "same",
        "ATen/native/cpu/DistributionTemplates.h: cpu_serial_kernel draws element by element.",
    ),
)
