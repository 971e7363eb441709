"""NumPy's and SciPy's functions of several operands, and the special functions."""

from zerodim_backends.spelling import Spelling
from zerodim_cases import conventions, promotion
from zerodim_cases.ops.bivariate import INTEGER_STEP
from zerodim_cases.ops.special import SPECIAL_PRECISION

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
    conventions.RESULT_CONTAINER(
        "python", "numpy.allclose and numpy.array_equal: 'Returns bool'.", "allclose array_equal"
    ),
    conventions.NUMBER_OUT_OF_RANGE(
        "converted",
        "NumPy compares with a Python integer of any size, and its logic takes only its truth.",
        only="comparison logic",
    ),
    conventions.NUMBER_OUT_OF_RANGE(
        "open",
        "numpy._core._methods._clip drops a bound that cannot bind, and passes on any other.",
        only="clip",
    ),
    promotion.INTEGER_TO_FLOAT(
        "float64",
        "Most ufuncs of scipy.special list their float64 loop first; numpy.i0 casts to float.",
        only="special xlogy xlog1py",
    ),
    promotion.INTEGER_TO_FLOAT(
        "narrowest", "The types of scipy.special.entr and ndtri start with f->f.", "entr ndtri"
    ),
    SPECIAL_PRECISION("at-least-single", "SciPy's ufuncs have no float16 loop.", "entr ndtri zeta"),
    SPECIAL_PRECISION(
        "double",
        "In scipy.special the loop for an integer degree is ld->d, and polygamma and multigammaln"
        " combine their terms with float64 constants.",
        only="polynomial polygamma multigammaln spherical_bessel_j0",
    ),
)
