"""What NumPy makes of floats of different widths, outside its elementwise arithmetic."""

from zerodim_cases.widths import MIXED_WIDTHS

STANCES = (
    MIXED_WIDTHS("promoted", "numpy.result_type: 'the NumPy type promotion rules'."),
    MIXED_WIDTHS(
        "first",
        "The result is the first operand with values written to it. full_like: 'the same shape and"
        " type as a given array'.",
        only="indexing full_like masked_fill pad",
    ),
    MIXED_WIDTHS(
        "open", "They give one result for each operand.", only="broadcast_arrays meshgrid"
    ),
)
