"""JAX's layers, control flow, random ops and distributions."""

from zerodim_backends.spelling import Spelling
from zerodim_cases.conventions import SEEDED_DRAW
from zerodim_cases.ops.sampling import DRAW_DTYPE

_KEY = "jax.random.key(0)"
_STATS = "jax.scipy.stats"

# Named functions, since JAX would trace and compile a new lambda at every call.
DEFINITIONS = {
    "turns_left": "def turns_left(state):\n    return state[1] > 0\n",
    "take_turn": "def take_turn(state):\n    return state[0] + state[0], state[1] - 1\n",
}

CALLS: dict[str, Spelling] = {
    # Those of jax.scipy.special are the generalised divergence and the Bernoulli numbers.
    "kl_div": None,
    "bernoulli": f"jax.random.bernoulli({_KEY}, {{0}})",
    "standardize": "jax.nn.standardize({0}, axis={axis}, epsilon={eps}, {kw})",
    "interpolate": lambda call: (
        None if call.named else "jax.image.resize({0}, (*{0}.shape[:2], {rest}), 'nearest')"
    ),
    "conv1d": "jax.lax.conv({0}, {1}, (1,), 'VALID')",
    "while_loop": "jax.lax.while_loop(turns_left, take_turn, ({0}, {1}))",
    "if_else": "jax.lax.cond({0}, jnp.multiply, jnp.subtract, {1}, {2})",
    "rand": f"jax.random.uniform({_KEY}, {{kw}})",
    "randn": f"jax.random.normal({_KEY}, {{kw}})",
    "randint": f"jax.random.randint({_KEY}, minval={{low}}, maxval={{high}}, {{kw}})",
    "uniform": f"jax.random.uniform({_KEY}, minval={{low}}, maxval={{high}}, {{kw}})",
    "exponential": f"jax.random.exponential({_KEY}, {{kw}})",
    "poisson": f"jax.random.poisson({_KEY}, {{0}})",
    "categorical_sample": f"jax.random.categorical({_KEY}, {{0}}, {{kw}})",
    "normal_log_prob": _STATS + ".norm.logpdf({2}, {0}, {1})",
    "normal_cdf": _STATS + ".norm.cdf({2}, {0}, {1})",
    "uniform_log_prob": _STATS + ".uniform.logpdf({2}, loc={0}, scale={1} - {0})",
    "bernoulli_log_prob": _STATS + ".bernoulli.logpmf({1}, {0})",
    "beta_log_prob": _STATS + ".beta.logpdf({2}, {0}, {1})",
    "laplace_log_prob": _STATS + ".laplace.logpdf({2}, {0}, {1})",
    "laplace_cdf": _STATS + ".laplace.cdf({2}, {0}, {1})",
    "gumbel_log_prob": _STATS + ".gumbel_r.logpdf({2}, {0}, {1})",
    "cauchy_log_prob": _STATS + ".cauchy.logpdf({2}, {0}, {1})",
    "cauchy_cdf": _STATS + ".cauchy.cdf({2}, {0}, {1})",
    "geometric_log_prob": _STATS + ".geom.logpmf({1}, {0}, loc=-1)",
}

STANCES = (
    SEEDED_DRAW(
        "same", "prng.iota_2x32_shape: the counters are an iota of 'size=math.prod(shape)'."
    ),
    DRAW_DTYPE(
        "outcome",
        "jax.random.bernoulli: 'A random array with boolean dtype'; poisson: 'a integer dtype'.",
    ),
)

REFUSALS = (r"Reverse-mode differentiation does not work for lax.while_loop",)
