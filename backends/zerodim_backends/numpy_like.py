"""Spellings that hold for NumPy and for the libraries that copy its functions."""

from zerodim_backends.arguments import PROTOCOLS, renaming, sized
from zerodim_backends.spelling import Call, Spelling


def numpy_style(module: str) -> dict[str, Spelling]:
    """The calls of a module that follows NumPy, where a name alone does not spell them."""
    return PROTOCOLS | {
        "reshape": sized(f"{module}.reshape({{0}}, {{shape}})"),
        "flatten": f"{module}.ravel({{0}})",
        "broadcast_to": sized(f"{module}.broadcast_to({{0}}, {{shape}})"),
        "tile": sized(f"{module}.tile({{0}}, {{repetitions}})", "repetitions"),
        "pad": f"{module}.pad({{0}}, {{widths}}, constant_values={{value}})",
        "t": "{0}.T",
        "matrix_transpose": f"{module}.matrix_transpose",
        "split": f"{module}.split({{0}}, {{sections}}, {{kw}})",
        "unbind": f"{module}.unstack",
        "gather_nd": "{0}[tuple({1})]",
        "astype": f"{module}.astype({{0}}, {{dtype}})",
        "full": sized(f"{module}.full({{shape}}, {{kw}})"),
        "is_complex": f"{module}.iscomplexobj",
        "broadcast_shapes": f"{module}.broadcast_shapes({{0}}.shape, {{1}}.shape)",
        "numel": f"{module}.size",
        **{n: sized(f"{module}.{n}({{shape}}, {{kw}})") for n in ("zeros", "ones", "empty")},
        "select": None,  # it picks by conditions
    }


def stats_calls(np: str) -> dict[str, Spelling]:
    """The statistics and searches whose arguments differ from ours, in the module named `np`."""

    def histogram(call: Call) -> str:
        limits = ", range=({min}, {max})" * ("min" in call.named)
        return f"{np}.histogram({{0}}, {{kw}}{limits})[0]"

    return {
        "vector_norm": f"{np}.linalg.vector_norm({{0}}, ord={{p}}, {{kw}})",
        "histogram": histogram,
        "cov": renaming(f"{np}.cov", "correction", "ddof"),
        "cumulative_sum": f"{np}.cumsum",
        "cumulative_prod": f"{np}.cumprod",
        # digitize names the end that an interval includes, bucketize the side that a tie goes to.
        "bucketize": lambda call: (
            f"{np}.digitize({{args}}, right={not call.take('right')}, {{kw}})"
        ),
    }
