"""The ops of one operand, in mpmath."""

import mpmath as mp
import numpy as np


def each_part(f):
    return lambda x: mp.mpc(f(x.real), f(x.imag))


def clamp(x, low, high):
    return min(max(x, low), high)


def trunc(x):
    return mp.sign(x) * mp.floor(abs(x))


def logit(x, eps):
    p = x if eps is None else clamp(x, eps, 1 - eps)
    return mp.log(p) - mp.log(1 - p)


def leaky(x, slope):
    return x if x > 0 else x * slope


def elu(x, alpha):
    return x if x > 0 else alpha * mp.expm1(x)


def selu(x):
    scale, alpha = "1.0507009873554804934193349852946", "1.6732632423543772848170429916717"
    return mp.mpf(scale) * elu(x, mp.mpf(alpha))


def softplus(x, beta=1, threshold=mp.inf):
    return x if x * beta > threshold else mp.log1p(mp.exp(x * beta)) / beta


def gelu(x, approximate):
    if approximate == "tanh":
        inner = mp.sqrt(2 / mp.pi) * (x + mp.mpf("0.044715") * x**3)
        return x / (1 + mp.exp(-2 * inner))
    return x * mp.ncdf(x)


def log_softmax(x, axis, dtype=None):
    return [each - mp.log(mp.fsum(map(mp.exp, np.ravel(x)))) for each in np.ravel(x)]


def softmin(x, axis, dtype=None):
    weights = [mp.exp(-each) for each in np.ravel(x)]
    return [weight / mp.fsum(weights) for weight in weights]


def scale(x, scale, bias, bias_after_scale):
    return x * scale + bias if bias_after_scale else (x + bias) * scale


SAME_NAME = (
    "acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh"
    " exp expm1 log log10 log1p sqrt sigmoid erf erfc erfinv ceil floor sign conj frexp"
)

FORMULAS = {
    **{name: getattr(mp, name) for name in SAME_NAME.split()},
    "abs": abs,
    "exp2": lambda x: mp.power(2, x),
    "log2": lambda x: mp.log(x, 2),
    "rsqrt": lambda x: 1 / mp.sqrt(x),
    "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
    "reciprocal": lambda x: 1 / x,
    "square": lambda x: x**2,
    "negative": lambda x: -x,
    "sgn": mp.sign,
    "sinc": mp.sincpi,
    "deg2rad": mp.radians,
    "rad2deg": mp.degrees,
    "logit": logit,
    "trunc": trunc,
    "round": each_part(mp.nint),
    "round_decimals": lambda x, decimals: (
        mp.nint(x * mp.mpf(10) ** decimals) / mp.mpf(10) ** decimals
    ),
    "frac": lambda x: x - trunc(x),
    "modf": lambda x: (x - trunc(x), trunc(x)),
    "real": mp.re,
    "imag": mp.im,
    "angle": mp.arg,
    "scale": scale,
    "increment": lambda x, value: x + value,
    "stanh": lambda x, scale_a, scale_b: scale_b * mp.tanh(scale_a * x),
    "relu": lambda x: max(x, 0),
    "gelu": gelu,
    "prelu": lambda x, slope: [v if v > 0 else v * np.ravel(slope)[0] for v in np.ravel(x)],
    "softmax": lambda x, axis, dtype=None: list(map(mp.exp, log_softmax(x, axis))),
    "log_softmax": log_softmax,
    "softmin": softmin,
    "elu": elu,
    "celu": lambda x, alpha: max(x, 0) + min(alpha * mp.expm1(x / alpha), 0),
    "selu": selu,
    "leaky_relu": lambda x, negative_slope: leaky(x, negative_slope),
    "rrelu": lambda x, lower, upper: leaky(x, (mp.mpf(lower) + upper) / 2),
    "relu6": lambda x: clamp(x, 0, 6),
    "hardtanh": lambda x, **bounds: clamp(x, bounds["min"], bounds["max"]),
    "hardsigmoid": lambda x: clamp(x / 6 + 0.5, 0, 1),
    "hardswish": lambda x: x * clamp(x / 6 + 0.5, 0, 1),
    "hardshrink": lambda x, threshold: x if abs(x) > threshold else 0,
    "softshrink": lambda x, threshold: mp.sign(x) * max(abs(x) - threshold, 0),
    "tanhshrink": lambda x: x - mp.tanh(x),
    "threshold": lambda x, threshold, value: x if x > threshold else value,
    "softplus": softplus,
    "log_sigmoid": lambda x: -softplus(-x),
    "softsign": lambda x: x / (1 + abs(x)),
    "silu": lambda x: x * mp.sigmoid(x),
    "mish": lambda x: x * mp.tanh(softplus(x)),
    "squareplus": lambda x, b: (x + mp.sqrt(x**2 + b)) / 2,
}
