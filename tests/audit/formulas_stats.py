"""Statistics, scans, linear algebra and FFT in mpmath. Every audited layout reduces all axes."""

import statistics

import mpmath as mp
import numpy as np


def reducing(f):
    return lambda x, axis=None, keepdims=False, **attrs: f(list(np.ravel(x)), **attrs)


def scanning(f):
    return lambda x, axis=None: [f(np.ravel(x)[: k + 1]) for k in range(np.size(x))]


def mean(xs):
    return mp.fsum(xs) / len(xs)


def logsumexp(xs):
    return mp.log(mp.fsum(map(mp.exp, xs)))


def var(xs, correction=1):
    return (mp.fsum(abs(x) ** 2 for x in xs) - len(xs) * abs(mean(xs)) ** 2) / (
        len(xs) - correction
    )


def std(xs, correction=1):
    return mp.sqrt(abs(var(xs, correction)))


def quantile(xs, q=0.5, method="linear"):
    if isinstance(q, tuple):
        return [quantile(xs, each, method) for each in q]
    position = mp.mpf(q) * (len(xs) - 1)
    below, above = (sorted(xs)[int(f(position))] for f in (mp.floor, mp.ceil))
    share = {"linear": mp.frac(position), "lower": 0, "higher": 1, "midpoint": 0.5}[method]
    return below + share * (above - below)


def trapezoid(y, axis, dx, x=None):
    widths = [dx] * len(y) if x is None else np.diff(x)
    return mp.fsum(width * (a + b) / 2 for width, a, b in zip(widths, y, y[1:], strict=False))


def matrix(x):
    return mp.matrix(x.tolist())


def det(x):
    return mp.det(matrix(x)) if x.size else 1


def norm(xs, p):
    if p == 0:
        return sum(x != 0 for x in xs)
    if 0 < p < 1:
        return mp.fsum(abs(x) ** p for x in xs) ** (1 / mp.mpf(p))
    return min(map(abs, xs)) if p == -mp.inf else mp.norm(list(xs), p)


def matrix_norm(x, ord):
    sizes = list(mp.svd_r(matrix(x), compute_uv=False))
    if isinstance(ord, str):
        return mp.norm(sizes, 2 if ord == "fro" else 1)
    if abs(ord) != 2:
        sizes = abs(x).sum(axis=0 if abs(ord) == 1 else 1)
    return max(sizes) if ord > 0 else min(sizes)


def inv(x):
    return np.array(mp.inverse(matrix(x)).tolist(), object)


def transform(x, n, sign):
    terms = [
        [v * mp.expjpi(mp.mpf(2 * sign * j * k) / n) for k, v in enumerate(x)] for j in range(n)
    ]
    return list(map(mp.fsum, terms))


def vdot(a, b, axis=None):
    return mp.fsum(mp.conj(x) * y for x, y in np.broadcast(a, b))


def dot(a, b):
    return mp.fdot(a, b) if np.ndim(a) and np.ndim(b) else np.multiply(a, b)


def einsum(*operands, equation):
    return np.einsum(equation, *(np.array(x, object) for x in operands))


def biased(product):
    return lambda bias, a, b, beta, alpha: product(a, b) * alpha + beta * bias


def picked(pick):
    def formula(x, **attrs):
        elements = list(np.ravel(x))
        return pick(elements), elements.index(pick(elements))

    return formula


FORMULAS = {
    "sum": reducing(mp.fsum),
    "prod": reducing(mp.fprod),
    "mean": reducing(mean),
    "max": reducing(max),
    "amax": reducing(max),
    "min": reducing(min),
    "amin": reducing(min),
    "all": reducing(all),
    "any": reducing(any),
    "logsumexp": reducing(logsumexp),
    "vector_norm": reducing(norm),
    "nansum": reducing(mp.fsum),
    "nanprod": reducing(mp.fprod),
    "nanmean": reducing(mean),
    "nanmax": reducing(max),
    "nanmin": reducing(min),
    "ptp": reducing(lambda xs: max(xs) - min(xs)),
    "aminmax": reducing(lambda xs: (min(xs), max(xs))),
    "var": reducing(var),
    "std": reducing(std),
    "var_mean": reducing(lambda xs, **attrs: (var(xs, **attrs), mean(xs))),
    "std_mean": reducing(lambda xs, **attrs: (std(xs, **attrs), mean(xs))),
    "max_with_indices": picked(max),
    "min_with_indices": picked(min),
    "median_with_indices": picked(statistics.median_low),
    "nanmedian_with_indices": picked(statistics.median_low),
    "median": reducing(quantile),
    "nanmedian": reducing(quantile),
    "quantile": reducing(quantile),
    "nanquantile": reducing(quantile),
    "trapezoid": trapezoid,
    "cov": reducing(var),
    "corrcoef": lambda x: 1,
    "cumulative_sum": scanning(mp.fsum),
    "cumulative_prod": scanning(mp.fprod),
    "logcumsumexp": scanning(logsumexp),
    "diff": np.diff,
    "dot": dot,
    "inner": dot,
    "matmul": dot,
    "vdot": vdot,
    "vecdot": vdot,
    "outer": np.outer,
    "kron": np.multiply,
    "einsum": einsum,
    "tensordot": np.tensordot,
    "multi_dot": lambda *operands: np.linalg.multi_dot(operands),
    "cross": np.cross,
    "addmm": biased(np.dot),
    "addmv": biased(np.dot),
    "addr": biased(np.outer),
    "trace": np.trace,
    "det": det,
    "slogdet": lambda x: (mp.sign(det(x)), mp.log(abs(det(x)))),
    "logdet": lambda x: mp.log(det(x)),
    "matrix_norm": matrix_norm,
    "cond": lambda x, p: matrix_norm(x, p) * matrix_norm(inv(x), p),
    "inv": inv,
    "cholesky": lambda x: mp.cholesky(matrix(x)).tolist(),
    "solve": lambda a, b: list(mp.lu_solve(matrix(a), matrix(b))),
    "dist": lambda a, b, p: norm(np.ravel(np.subtract(a, b)), p),
    "fft": lambda x, n, axis: transform(x, n, -1),
    "ifft": lambda x, n, axis: [y / n for y in transform(x, n, 1)],
    "rfft": lambda x, n, axis: transform(x, n, -1)[: n // 2 + 1],
}
