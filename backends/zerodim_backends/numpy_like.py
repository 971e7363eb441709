"""Spellings that hold for NumPy and for the libraries that copy its functions."""

from zerodim_backends.renaming import renaming
from zerodim_backends.spelling import Call, Spelling


def stats_calls(np: str) -> dict[str, Spelling]:
    """The statistics and searches whose arguments differ from ours, in the module named `np`."""

    def histogram(call: Call) -> str:
        limits = ", range=({min}, {max})" * ("min" in call.named)
        return f"{np}.histogram({{0}}, {{kw}}{limits})[0]"

    return {
        "histogram": histogram,
        "cov": renaming(f"{np}.cov", "correction", "ddof"),
        "cumulative_sum": f"{np}.cumsum",
        "cumulative_prod": f"{np}.cumprod",
        # digitize names the end that an interval includes, bucketize the side that a tie goes to.
        "bucketize": lambda call: (
            f"{np}.digitize({{args}}, right={not call.take('right')}, {{kw}})"
        ),
    }
