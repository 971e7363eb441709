"""Special functions: the gamma family, Bessel functions, the normal distribution, polynomials."""

from functools import partial
from typing import Any

import numpy as np

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import Accuracy
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import FLOAT32, FLOAT64, FLOATS, INT32, INT64, REALS, Array, DType
from zerodim_cases.op import Each, Input, Op, Trait, on
from zerodim_cases.query import Limits, Query, Unspecified, require
from zerodim_cases.waivers import limit_at, nan_or

SPECIAL_PRECISION = Convention(
    "special-precision",
    "What dtype does a special function give?",
    {
        "like-any": "The same as any other function with a floating result.",
        "at-least-single": "float32 for 8 and 16 bits and for float32, else float64.",
        "double": "float64.",
    },
)
INCOMPLETE_GAMMA_DOMAIN = Convention(
    "incomplete-gamma-domain",
    "What do gammainc and gammaincc make of an operand that is negative or NaN?",
    {"nan": "NaN.", "raises": "The call raises."},
)


def _precision(q: Query) -> DType:
    dtype, side = promotion.floating(q), q.side(SPECIAL_PRECISION)
    if side == "double":
        q.compute = dtype = FLOAT64
    elif side == "at-least-single" and dtype.bits == 16:
        q.compute = dtype = FLOAT32
    return dtype


unary = partial(templates.unary, "special", dtypes=REALS, dtype=_precision)
binary = partial(
    Op,
    family="special",
    layouts=on((), ()),
    dtypes=FLOATS,
    dtype=_precision,
    traits=Trait.BROADCASTS,
)


def _at_gamma_pole(x: Array) -> bool:
    wide = x.astype(float)
    return bool(((wide <= 0) & (wide == np.floor(wide))).any())


def _polygamma_dtype(q: Query) -> DType:
    if q.attrs["n"] % 2 == 0 and _at_gamma_pole(q.value(0)):
        q.waive("the two sides of this pole have opposite signs")
    return _precision(q)


_LARGEST_ORDER = 3


def _orders_out_of_reach(x: Array) -> frozenset[int]:
    """The orders p of the multivariate gamma function whose domain, x > (p - 1) / 2, is missed."""
    return frozenset(p for p in range(1, _LARGEST_ORDER + 1) if (x <= (p - 1) / 2).any())


def _multigammaln_dtype(q: Query) -> DType:
    if q.attrs["p"] in _orders_out_of_reach(q.value(0)):
        raise Unspecified("the multivariate gamma function is defined above (p - 1) / 2 only")
    return _precision(q)


def _outside_quadrant(a: Array, x: Array) -> bool:
    return not ((a >= 0).all() and (x >= 0).all())


def _incomplete_gamma_dtype(q: Query) -> DType:
    if _outside_quadrant(q.value(0), q.value(1)):
        require(q.side(INCOMPLETE_GAMMA_DOMAIN) == "nan", "an operand is negative or NaN")
    return _precision(q)


def _polynomial_limits(x: Array, degree: Array) -> Limits:
    """From degree 2 on the recurrence subtracts infinities, and degree 0 may ignore a NaN."""
    grows, ignored = np.isinf(x) & (degree > 1), np.isnan(x) & (degree == 0)
    return (*limit_at(grows, np.inf), *limit_at(grows, -np.inf), *limit_at(ignored, 1))


# The columns of two operands are transposed so that they broadcast along their rows.


def _recurrence_terms(attrs: dict[str, Any], x: Array, degree: Array) -> Array:
    """Each step of a recurrence subtracts terms of about 1."""
    return np.broadcast_arrays(x.T, degree.T)[1].T


def _gamma_prefactor_terms(attrs: dict[str, Any], a: Array, x: Array) -> Array:
    """Both tails are multiples of exp(a log x - x - lgamma(a)), in which large terms cancel."""
    a, x = a.T, x.T
    stirling = a * np.log(a) - a + np.log1p(2 * np.pi * a) / 2
    terms = abs(a * np.log(x)) + x + abs(stirling) + abs(np.log(a))
    return np.asarray(terms * np.exp(a * np.log(x) - x - stirling)).T


def _chebyshev_terms(attrs: dict[str, Any], x: Array) -> Array:
    """Up to 8, Cephes and its ports compute i1e as x times an alternating series."""
    return np.where(abs(x) <= 8, x / 4, 0)


def _phase_terms(attrs: dict[str, Any], x: Array) -> Array:
    """The phase x - pi/4 is rounded, and the amplitude is about 1/sqrt(x)."""
    return np.asarray(np.sqrt(1 + abs(x)))


def _hazard_terms(attrs: dict[str, Any], x: Array) -> Array:
    """The slope of log_ndtr is exp(-x^2/2 - log_ndtr(x)): about -x, after x^2/2 has cancelled."""
    return np.asarray(np.minimum(x, 0) ** 3 / 2)


_WITH_INTEGERS = (*FLOATS, INT32, INT64)
polynomial = partial(
    binary,
    family="polynomial",
    dtypes=_WITH_INTEGERS,
    inputs=(Input((-1.4, 1.4)), Input(values=(3, 0, 1, 2, 5, 8), dtype=INT64)),
    accuracy=Accuracy(cancels=_recurrence_terms, textbook=True),
    differentiable=False,
    **nan_or(_polynomial_limits),
)
incomplete_gamma = partial(
    binary,
    inputs=(Input((0.2, 6), differentiable=False), Input((0.1, 8), (1e-30, 1e-5, 1e30))),
    dtype=_incomplete_gamma_dtype,
    split=_outside_quadrant,
    accuracy=Accuracy(cancels=_gamma_prefactor_terms),
)

_CANCELS = Accuracy(cancels=1, gradient_cancels=1)
_GRADIENT_CANCELS = Accuracy(gradient_cancels=1)
_WAVE = Accuracy(cancels=_phase_terms)

OPS = (
    unary("lgamma", edges=(2, -2), accuracy=_CANCELS, aliases=("gammaln",)),
    unary("digamma", edges=(1.4616, -2), accuracy=Accuracy(cancels=1), aliases=("psi",)),
    unary(
        "polygamma",
        layouts=on((), n=Each(1, 0, 2, 3)),
        edges=(-2,),
        dtype=_polygamma_dtype,
        split=_at_gamma_pole,
        accuracy=Accuracy(cancels=lambda attrs, x: np.full_like(x, attrs["n"] == 0)),
    ),
    unary(
        "multigammaln",
        (1.1, 8),
        layouts=on((), p=Each(2, 1, _LARGEST_ORDER)),
        dtype=_multigammaln_dtype,
        split=_orders_out_of_reach,
        accuracy=Accuracy(cancels=_LARGEST_ORDER, gradient_cancels=_LARGEST_ORDER),
        aliases=("mvlgamma",),
    ),
    unary("i0", edges=(8,), aliases=("modified_bessel_i0",)),
    unary(
        "i0e",
        edges=(8,),
        accuracy=Accuracy(cancels=lambda attrs, x: abs(x) <= 8, gradient_cancels=1),
    ),
    unary("i1", edges=(8,), aliases=("modified_bessel_i1",)),
    unary("i1e", edges=(8,), accuracy=Accuracy(cancels=_chebyshev_terms, gradient_cancels=1)),
    unary("erfcx", accuracy=_GRADIENT_CANCELS),
    unary("ndtr"),
    unary("log_ndtr", accuracy=Accuracy(gradient_cancels=_hazard_terms)),
    unary("ndtri", (0, 1), (0.5,)),
    unary("entr", (0, 4), accuracy=_GRADIENT_CANCELS),
    binary(
        "zeta",
        inputs=(Input((1.2, 6), (2,), differentiable=False), Input((0.2, 6))),
        dtypes=_WITH_INTEGERS,
    ),
    incomplete_gamma("gammainc", aliases=("igamma",)),
    incomplete_gamma("gammaincc", aliases=("igammac",)),
    unary("spherical_bessel_j0", differentiable=False),
    unary("bessel_j0", accuracy=_WAVE, differentiable=False, aliases=("j0",)),
    unary("bessel_j1", accuracy=_WAVE, differentiable=False, aliases=("j1",)),
    polynomial("chebyshev_polynomial_t", aliases=("eval_chebyt",)),
    polynomial("chebyshev_polynomial_u", aliases=("eval_chebyu",)),
    polynomial("hermite_polynomial_h", aliases=("eval_hermite",)),
    polynomial("hermite_polynomial_he", aliases=("eval_hermitenorm",)),
    polynomial("laguerre_polynomial_l", aliases=("eval_laguerre",)),
    polynomial("legendre_polynomial_p", aliases=("eval_legendre",)),
)
