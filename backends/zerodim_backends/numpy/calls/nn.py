"""NumPy's random ops. A draw is an array only where its size is given, so it always is."""

from zerodim_backends.spelling import Spelling
from zerodim_cases.conventions import SEEDED_DRAW
from zerodim_cases.ops.sampling import DRAW_DTYPE

_RANDOM = "np.random.default_rng(0)"

CALLS: dict[str, Spelling] = {
    # SciPy's functions of these names are the generalised divergence and the Bernoulli numbers.
    "kl_div": None,
    "bernoulli": None,
    "rand": _RANDOM + ".random({shape}, {kw})",
    "randn": _RANDOM + ".standard_normal({shape}, {kw})",
    "randint": _RANDOM + ".integers({low}, {high}, {shape}, {kw})",
    "uniform": _RANDOM + ".uniform({low}, {high}, {shape})",
    "exponential": _RANDOM + ".standard_exponential({shape}, {kw})",
    "normal": _RANDOM + ".normal({0}, {1}, np.broadcast({0}, {1}).shape)",
    "poisson": _RANDOM + ".poisson({0}, {0}.shape)",
}

STANCES = (
    SEEDED_DRAW(
        "same", "numpy/random/distributions.h: the fill functions take a count, and no shape."
    ),
    DRAW_DTYPE("outcome", "numpy/random/_generator.pyi: normal gives float64, and poisson int64."),
)

REFUSALS = (r"Unsupported dtype .* for (random|standard_normal|standard_exponential)",)
