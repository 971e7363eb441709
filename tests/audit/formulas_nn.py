"""Losses, layers and distributions in mpmath, each by its textbook definition."""

import itertools

import mpmath as mp
import numpy as np

log, exp = mp.log, mp.exp


def reduced(losses, reduction):
    losses = np.array(losses, object)
    if reduction == "none":
        return losses
    divisors = {"sum": 1, "mean": losses.size, "batchmean": (*losses.shape, 1)[0]}
    return mp.fsum(losses.ravel()) / divisors[reduction]


def pointwise(f):
    return np.vectorize(f, [object])


def loss(f):
    return lambda *xs, reduction, **attrs: reduced(pointwise(f)(*xs, **attrs), reduction)


def samples(*operands):
    """Each sample's part of every operand."""
    return zip(*operands, strict=True) if np.ndim(operands[0]) == 2 else [operands]


def sample_loss(f):
    def formula(*operands, reduction, **attrs):
        return reduced(
            [f(np.ravel(x), *rest, **attrs) for x, *rest in samples(*operands)], reduction
        )

    return formula


def xlogy(x, y):
    return x * log(y) if x else 0


def huber(x, y, delta):
    inner = min(abs(x - y), delta)
    return inner**2 / 2 + delta * (abs(x - y) - inner)


def binary_cross_entropy(p, y, weight=1):
    return -weight * (y * max(log(p), -100) + (1 - y) * max(log(1 - p), -100))


def logistic(x, y, weight=1, pos_weight=1):
    return -weight * (pos_weight * y * log(mp.sigmoid(x)) + (1 - y) * log(mp.sigmoid(-x)))


def focal(x, y, alpha, gamma, normalizer=1):
    right = y * mp.sigmoid(x) + (1 - y) * mp.sigmoid(-x)
    return (alpha * y + (1 - alpha) * (1 - y)) * (1 - right) ** gamma * logistic(x, y) / normalizer


def poisson(x, k, log_input, full, eps):
    stirling = log(mp.sqrt(2 * mp.pi * k) * (k / mp.e) ** k) if full and k > 1 else 0
    return stirling + (exp(x) - k * x if log_input else x - k * log(x + eps))


def gaussian(x, y, variance, full, eps):
    # The clamp must not reach the derivative, and float() drops the step that measures it.
    variance += max(mp.mpf(eps) - float(variance), 0)
    return -log(mp.npdf(x, y, mp.sqrt(variance))) - (0 if full else log(2 * mp.pi) / 2)


def classification(to_logs):
    def formula(x, target, reduction, ignore_index, weight=(1, 1, 1), label_smoothing=0):
        losses, weights = [], []
        for row, k in samples(x, target):
            logs = to_logs(row)
            weights.append(0 if k == ignore_index else weight[k])
            smoothed = (1 - label_smoothing) * logs[k] + label_smoothing * mean(logs)
            losses.append(-weights[-1] * smoothed)
        return sum(losses) / (sum(weights) if reduction == "mean" else 1)

    return formula


def mean(xs):
    return mp.fsum(np.ravel(xs)) / np.size(xs)


def softmax(xs):
    return [exp(x) / mp.fsum(map(exp, xs)) for x in xs]


def multi_margin(x, k, p, margin, weight=(1, 1, 1)):
    return weight[k] * mp.fsum(max(0, margin - x[k] + v) ** p for v in np.delete(x, k)) / len(x)


def cosine(x, y, axis=0, eps=1e-300):
    x, y = (list(np.ravel(each)) for each in np.broadcast_arrays(x, y))
    return mp.fdot(x, y) / max(mp.norm(x), eps) / max(mp.norm(y), eps)


def distance(x, y, p, eps, keepdims=False):
    return mp.norm(list(np.ravel(x - y + eps)), p)


def triplet(x, near, far, margin, swap, **attrs):
    negative = min(distance(each, far, **attrs) for each in ([x, near] if swap else [x]))
    return max(0, distance(x, near, **attrs) - negative + margin)


def rms_norm(x, eps, weight=1, normalized_shape=()):
    return x * weight / mp.sqrt(mean(x * x) + eps)


def standardize(x, axis, eps, **given):
    if given:
        return (x - given["mean"]) / mp.sqrt(given["variance"] + eps)
    return rms_norm(x - mean(x), eps)


def accuracy(scores, labels, k):
    return mean([int(label[0] in np.argsort(row)[-k:]) for row, label in samples(scores, labels)])


def auc(scores, labels):
    """The area under the ROC curve, by the trapezoid rule."""
    scores, positive = scores[:, 1], np.ravel(labels).astype(bool)
    curve = [(0, 0)] + [
        (np.mean(scores[~positive] >= threshold), np.mean(scores[positive] >= threshold))
        for threshold in sorted(set(scores), reverse=True)
    ]
    return sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in itertools.pairwise(curve))


def multinomial(weights, counts, total_count):
    factors = [
        (w / sum(weights)) ** k / mp.factorial(k) for w, k in zip(weights, counts, strict=True)
    ]
    return log(mp.factorial(total_count) * mp.fprod(factors))


def gumbel_density(loc, scale, x):
    tail = exp((loc - x) / scale)
    return tail * exp(-tail) / scale


def normal_kl_divergence(loc, scale, other_loc, other_scale):
    ratio = (scale / other_scale) ** 2
    return (ratio - 1 - log(ratio) + ((loc - other_loc) / other_scale) ** 2) / 2


DENSITIES = {
    "normal": lambda loc, scale, x: mp.npdf(x, loc, scale),
    "uniform": lambda low, high, x: 1 / (high - low),
    "bernoulli": lambda p, k: p if k else 1 - p,
    "beta": lambda a, b, x: x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b),
    "laplace": lambda loc, scale, x: exp(-abs(x - loc) / scale) / (2 * scale),
    "lognormal": lambda loc, scale, x: mp.npdf(log(x), loc, scale) / x,
    "gumbel": gumbel_density,
    "cauchy": lambda loc, scale, x: scale / mp.pi / (scale**2 + (x - loc) ** 2),
    "geometric": lambda p, k: (1 - p) ** k * p,
    "affine_normal": lambda loc, scale, shift, by, x: mp.npdf((x - shift) / by, loc, scale) / by,
}
METHODS = {
    **{f"{name}_log_prob": lambda *xs, f=f: log(f(*xs)) for name, f in DENSITIES.items()},
    "normal_entropy": lambda loc, scale: log(2 * mp.pi * mp.e * scale**2) / 2,
    "normal_cdf": lambda loc, scale, x: mp.ncdf(x, loc, scale),
    "normal_kl_divergence": normal_kl_divergence,
    "uniform_entropy": lambda low, high: log(high - low),
    "bernoulli_entropy": lambda p: -xlogy(p, p) - xlogy(1 - p, 1 - p),
    "laplace_entropy": lambda loc, scale: log(2 * mp.e * scale),
    "laplace_cdf": lambda loc, s, x: (1 - mp.sign(x - loc) * mp.expm1(-abs(x - loc) / s)) / 2,
    "lognormal_entropy": lambda loc, scale: log(scale * exp(loc + 0.5) * mp.sqrt(2 * mp.pi)),
    "gumbel_entropy": lambda loc, scale: log(scale) + mp.euler + 1,
    "cauchy_entropy": lambda loc, scale: log(4 * mp.pi * scale),
    "cauchy_cdf": lambda loc, scale, x: mp.atan2(scale, loc - x) / mp.pi,
}

FORMULAS = {
    "l1_loss": loss(lambda x, y: abs(x - y)),
    "mse_loss": loss(lambda x, y: (x - y) ** 2),
    "huber_loss": loss(huber),
    "smooth_l1_loss": loss(lambda x, y, beta: huber(x, y, beta) / beta),
    "binary_cross_entropy": loss(binary_cross_entropy),
    "binary_cross_entropy_with_logits": loss(logistic),
    "sigmoid_focal_loss": loss(focal),
    "kl_div": loss(
        lambda x, y, log_target: exp(y) * (y - x) if log_target else xlogy(y, y) - y * x
    ),
    "poisson_nll_loss": loss(poisson),
    "gaussian_nll_loss": loss(gaussian),
    "hinge_embedding_loss": loss(lambda x, y, margin: x if y == 1 else max(0, margin - x)),
    "margin_ranking_loss": loss(lambda a, b, y, margin: max(0, y * (b - a) + margin)),
    "soft_margin_loss": loss(lambda x, y: mp.log1p(exp(-y * x))),
    "cross_entropy": classification(lambda row: list(map(log, softmax(row)))),
    "nll_loss": classification(list),
    "multi_margin_loss": sample_loss(multi_margin),
    "multilabel_soft_margin_loss": sample_loss(
        lambda *xs, axis, **w: mean(pointwise(logistic)(*xs, **w))
    ),
    "cosine_embedding_loss": sample_loss(
        lambda a, b, y, margin: 1 - cosine(a, b) if y == 1 else max(0, cosine(a, b) - margin)
    ),
    "triplet_margin_loss": sample_loss(triplet),
    "normalize": lambda x, axis, p, eps: x / max(abs(x), eps),
    "standardize": standardize,
    "layer_norm": lambda x, **attrs: rms_norm(x - mean(x), **attrs),
    "rms_norm": rms_norm,
    "cosine_similarity": cosine,
    "pairwise_distance": distance,
    "linear": lambda x, weight, bias=0: x @ weight + bias,
    "accuracy": accuracy,
    "auc": auc,
    "conv1d": lambda x, kernel: np.correlate(x.ravel(), kernel.ravel()),
    "avg_pool1d": lambda x, kernel_size: [mean(window) for window in x.reshape(-1, kernel_size)],
    "while_loop": lambda x, n: (x * 2**n, 0),
    "if_else": lambda predicate, x, y: x * y if predicate else x - y,
    **{name: pointwise(f) for name, f in METHODS.items()},
    "categorical_log_prob": lambda weights, k: log(weights[k] / sum(weights)),
    "categorical_entropy": lambda logits, axis: (
        -mp.fsum(p * log(p) for p in softmax(np.ravel(logits)))
    ),
    "multinomial_log_prob": multinomial,
}
