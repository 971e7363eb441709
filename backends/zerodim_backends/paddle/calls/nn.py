"""Paddle's losses, layers, control flow, random ops and distributions."""

from zerodim_backends.arguments import renaming, unless
from zerodim_backends.distributions import method_calls
from zerodim_backends.paddle.calls.release import BEFORE_3
from zerodim_backends.spelling import Spelling
from zerodim_cases.conventions import SEEDED_DRAW
from zerodim_cases.ops.losses import TARGET_SHAPE, UNBATCHED_LOSS
from zerodim_cases.ops.sampling import PARAMETER_SIZES

_D = "paddle.distribution"


def _without_halves(spelling: Spelling) -> Spelling:
    """For a function documented for float32 and float64 that has no error to say so."""
    return unless(
        lambda call: any(x.dtype.bits == 16 for x in call.signature.operands),
        "only float32 and float64",
        spelling,
    )


_METHODS = method_calls(_D)

CALLS: dict[str, Spelling] = {
    "huber_loss": "F.smooth_l1_loss",
    "smooth_l1_loss": (
        None if BEFORE_3 else "F.smooth_l1_loss({args}, delta={beta}, is_huber=False, {kw})"
    ),
    "sigmoid_focal_loss": _without_halves(
        "F.sigmoid_focal_loss({args}, {normalizer}, {alpha}, {gamma}, {reduction})"
    ),
    **{
        name: renaming(f"F.{name}", "eps", "epsilon")
        for name in ("normalize", "pairwise_distance", "gaussian_nll_loss", "poisson_nll_loss")
    },
    "layer_norm": "F.layer_norm({0}, epsilon={eps}, {kw})",
    "rms_norm": None if BEFORE_3 else "F.rms_norm({0}, eps={eps}, {kw})[0]",
    "interpolate": lambda call: (
        "F.interpolate" if call.named else "F.interpolate({0}, size=[{rest}], {kw})"
    ),
    "accuracy": "paddle.metric.accuracy",
    "auc": "paddle.static.auc({0}, {1})[0]",
    "while_loop": (
        "paddle.static.nn.while_loop(lambda x, n: n > 0, lambda x, n: [x + x, n - 1], [{0}, {1}])"
    ),
    "if_else": "paddle.static.nn.cond({0}, lambda: {1} * {2}, lambda: {1} - {2})",
    "bernoulli": unless(
        lambda call: bool(call.signature.wrt), "the draw stops the gradient", "paddle.bernoulli"
    ),
    "rand": "paddle.rand({shape}, {kw})",
    "randn": "paddle.randn({shape}, {kw})",
    "randint": "paddle.randint({low}, {high}, {kw})",
    "uniform": "paddle.uniform({shape}, min={low}, max={high}, {kw})",
    "exponential": "paddle.empty({shape}, {kw}).exponential_()",
    "gumbel_softmax": renaming("F.gumbel_softmax", "tau", "temperature"),
    "normal": _without_halves("paddle.normal"),
    **_METHODS,
    **{name: _without_halves(each) for name, each in _METHODS.items() if "bernoulli" in name},
    "normal_cdf": None,
    "geometric_log_prob": f"{_D}.Geometric({{0}}).log_pmf({{1}})",
    # Categorical's one parameter is weights to log_prob, and logits to entropy and sample.
    "categorical_log_prob": f"{_D}.Categorical({{0}}).log_prob({{1}})",
    "categorical_entropy": f"{_D}.Categorical({{0}}).entropy()",
    "categorical_sample": f"{_D}.Categorical({{0}}).sample(list({{shape}}))",
    "multinomial_log_prob": f"{_D}.Multinomial({{total_count}}, {{0}}).log_prob({{1}})",
    "multinomial_sample": f"{_D}.Multinomial({{total_count}}, {{0}}).sample({{shape}})",
}

STANCES = (
    PARAMETER_SIZES(
        "equal", "paddle.normal: 'the num of elements of mean and std should be the same'."
    ),
    SEEDED_DRAW(
        "same",
        "paddle/phi/kernels/funcs/uniform_real_distribution.h draws element by element.",
        only="rand rand_like uniform",
    ),
    UNBATCHED_LOSS(
        "refused",
        "Their checks: nll_loss 'Expected 2 or more dimensions', cosine_embedding_loss '1D target"
        " tensor expected'; multi_margin_loss: 'The shape of label is (N,)'.",
        only="nll_loss cosine_embedding_loss multi_margin_loss",
    ),
    TARGET_SHAPE(
        "same",
        "As in smooth_l1_loss: 'The shape of label is the same as the shape of input'.",
        only="huber_loss smooth_l1_loss kl_div poisson_nll_loss soft_margin_loss",
    ),
)

REFUSALS = (
    r"There are no kernels which are registered in the \w+ operator",
    r"The data type of input Variable must be 'float32' or 'float64'",
    r"p argument should be a float or int",
    r"list indices must be integers or slices, not \S+Value",
    r"required numerical type with .* but received Tensor",
    r"input parameter total_count must be int type",
    r"outputs contain duplicate tensor",  # paddle.grad takes each result once, at any rank
)
