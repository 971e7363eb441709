"""Functions of several operands, and the special functions, in mpmath."""

import math
import operator

import mpmath as mp
import numpy as np


def elementwise(f):
    """Broadcasts the operands."""

    def formula(*operands, **attrs):
        return np.frompyfunc(lambda *xs: f(*xs, **attrs), len(operands), 1)(*operands)

    return formula


def clip(x, min, max):
    x = x if min is None else np.maximum(x, min)
    return x if max is None else np.minimum(x, max)


def multigammaln(x, p):
    terms = [mp.loggamma(x - mp.mpf(k) / 2) for k in range(p)]
    return p * (p - 1) * mp.log(mp.pi) / 4 + mp.fsum(terms)


def log_ndtr(x):
    return mp.log1p(-mp.ncdf(-x)) if x > 0 else mp.log(mp.ncdf(x))


_SCALAR = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "pow": mp.power,
    "maximum": max,
    "minimum": min,
    "max_of_two": max,
    "min_of_two": min,
    "remainder": lambda x, y: x - y * mp.floor(x / y),
    "fmod": lambda x, y: x - y * int(x / y),
    "floor_divide": lambda x, y: mp.floor(x / y),
    "fmax": max,
    "fmin": min,
    "atan2": mp.atan2,
    "hypot": mp.hypot,
    "copysign": lambda x, y: -abs(x) if y < 0 else abs(x),
    "trunc_divide": lambda x, y: mp.sign(x / y) * mp.floor(abs(x / y)),
    "nextafter": lambda x, y: x + (math.nextafter(x, y) - float(x)),
    "ldexp": lambda x, n: x * mp.mpf(2) ** int(n),
    "heaviside": lambda x, at_zero: int(x > 0) if x else at_zero,
    "logaddexp": lambda x, y: mp.log(mp.exp(x) + mp.exp(y)),
    "logaddexp2": lambda x, y: mp.log(2**x + 2**y, 2),
    "float_power": mp.power,
    "complex": mp.mpc,
    "polar": lambda radius, angle: radius * mp.expj(angle),
    "xlogy": lambda x, y: x * mp.log(y),
    "xlog1py": lambda x, y: x * mp.log1p(y),
    "rsub": lambda x, y, alpha: y - alpha * x,
    "where": lambda condition, x, y: x if condition else y,
    "lerp": lambda start, end, weight: (1 - weight) * start + weight * end,
    "addcmul": lambda x, a, b, value: x + value * a * b,
    "addcdiv": lambda x, a, b, value: x + value * a / b,
    "add_n": lambda *xs: mp.fsum(xs),
    "masked_fill": lambda x, mask, value: value if mask else x,
    "lgamma": lambda x: mp.log(abs(mp.gamma(x))),
    "digamma": mp.digamma,
    "polygamma": lambda x, n: mp.polygamma(n, x),
    "multigammaln": multigammaln,
    "i0": lambda x: mp.besseli(0, x),
    "i1": lambda x: mp.besseli(1, x),
    "i0e": lambda x: mp.besseli(0, x) * mp.exp(-abs(x)),
    "i1e": lambda x: mp.besseli(1, x) * mp.exp(-abs(x)),
    "erfcx": lambda x: mp.exp(x * x) * mp.erfc(x),
    "ndtr": mp.ncdf,
    "log_ndtr": log_ndtr,
    "ndtri": lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1),
    "entr": lambda x: -x * mp.log(x) if x else x,
    "zeta": mp.zeta,
    "gammainc": lambda a, x: 1 - mp.gammainc(a, x, regularized=True),
    "gammaincc": lambda a, x: mp.gammainc(a, x, regularized=True),
    "spherical_bessel_j0": mp.sinc,
    "bessel_j0": mp.j0,
    "bessel_j1": mp.j1,
    "chebyshev_polynomial_t": lambda x, n: mp.chebyt(n, x),
    "chebyshev_polynomial_u": lambda x, n: mp.chebyu(n, x),
    "hermite_polynomial_h": lambda x, n: mp.hermite(n, x),
    "hermite_polynomial_he": lambda x, n: mp.hermite(n, x / mp.sqrt(2)) / mp.sqrt(2) ** n,
    "laguerre_polynomial_l": lambda x, n: mp.laguerre(n, 0, x),
    "legendre_polynomial_p": lambda x, n: mp.legendre(n, x),
}

FORMULAS = {"clip": clip, **{name: elementwise(f) for name, f in _SCALAR.items()}}
