"""NumPy's and SciPy's functions of several operands, and the special functions."""

from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.ops.bivariate import INTEGER_STEP

_POLYNOMIALS = {
    "chebyshev_polynomial_t": "chebyt",
    "chebyshev_polynomial_u": "chebyu",
    "hermite_polynomial_h": "hermite",
    "hermite_polynomial_he": "hermitenorm",
    "laguerre_polynomial_l": "laguerre",
    "legendre_polynomial_p": "legendre",
}

CALLS: dict[str, Spelling] = {
    "clip": "np.clip({0}, {min}, {max}, {kw})",
    "i0": "np.i0",
    "polygamma": "special.polygamma({n}, {0})",
    "multigammaln": "special.multigammaln({0}, {p})",
    "spherical_bessel_j0": "special.spherical_jn(0, {0})",
    **{op: f"special.eval_{name}({{1}}, {{0}}, {{kw}})" for op, name in _POLYNOMIALS.items()},
}

STANCES = (
    INTEGER_STEP("floating", "numpy.heaviside.types lists floating loops only."),
)
