"""What JAX makes of floats of different widths, outside its elementwise arithmetic."""

from zerodim_cases.widths import MIXED_WIDTHS

STANCES = (
    MIXED_WIDTHS(
        "promoted", "jax.numpy.result_type: 'applying JAX promotion rules to the inputs'."
    ),
    MIXED_WIDTHS(
        "first",
        "The result is the first operand with values written to it. full_like: 'the same shape and"
        " dtype as an array'.",
        only="indexing full_like masked_fill pad",
    ),
    MIXED_WIDTHS(
        "open", "They give one result for each operand.", only="broadcast_arrays meshgrid"
    ),
    MIXED_WIDTHS("open", "lax.complex 'requires arguments to have the same dtypes'.", "complex"),
)
