"""Statistics, scans, sorting, sets, linear algebra and FFT in JAX."""

from zerodim_backends.numpy_like import stats_calls
from zerodim_backends.spelling import Spelling
from zerodim_cases import promotion
from zerodim_cases.ops import matrices, products, scans, sorting, statistics


def _quantile(name: str) -> Spelling:
    listed = f"jnp.{name}({{0}}, jnp.array({{q}}), {{kw}})"
    return lambda call: listed if isinstance(call.attr("q"), tuple) else f"jnp.{name}"


CALLS: dict[str, Spelling] = stats_calls("jnp") | {
    "quantile": _quantile("quantile"),
    "nanquantile": _quantile("nanquantile"),
    "topk": "jax.lax.top_k({0}, {k}, axis={axis})",
    "logcumsumexp": lambda call: "jax.lax.cumlogsumexp" if "axis" in call.named else None,
    "einsum": "jnp.einsum({equation}, {args})",
}

STANCES = (
    sorting.POSITION_DTYPE(
        "int32",
        "jax.lax.top_k gives int32 indices, and so does jnp.searchsorted while the sequence fits.",
        only="topk searchsorted bucketize",
    ),
    sorting.SUBNORMAL_TRUTH("flushed", "XLA's CPU backend flushes subnormals in comparisons too."),
    scans.DIFFERENCE_ENDS("broadcast", "jax.numpy.diff: prepend and append are 'scalar or array'."),
    promotion.ACCUMULATOR(
        "unchanged",
        "jax.numpy.cumsum: 'the output dtype will match the input dtype'.",
        only="cumulative_sum cumulative_prod",
    ),
    statistics.DEFAULT_CORRECTION("population", "jax.numpy.var: 'ddof: int, default=0'."),
    statistics.HISTOGRAM_DTYPE(
        "floating",
        "jax.numpy.histogram's example prints counts such as '[3. 0. 0. 2. 1. 0. 1. 1.]'.",
    ),
    products.DOT_AT_RANK_0(
        "accepted",
        "jax.numpy.dot: 'if either a or b is a scalar, the result of dot is equivalent to"
        " jax.numpy.multiply'.",
    ),
    matrices.RANK_OF_NON_MATRIX(
        "accepted", "jax.numpy.linalg.matrix_rank has a branch for ndim < 2, as NumPy's does."
    ),
)

REFUSALS = (r"Unsupported dtype b?float16", r"tensordot axes argument must be an int")
