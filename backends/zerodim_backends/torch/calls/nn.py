"""torch's losses, layers, random ops and distributions."""

from zerodim_backends.distributions import method_calls
from zerodim_backends.spelling import Spelling
from zerodim_cases.conventions import AXIS_AT_RANK_0, SEEDED_DRAW
from zerodim_cases.ops.layers import LINEAR_WEIGHT, ONE_HOT_DTYPE
from zerodim_cases.ops.losses import TARGET_GRADIENT, TARGET_SHAPE

# `torch` has functions of these names too, which take other arguments.
_FUNCTIONAL = """
    binary_cross_entropy_with_logits cosine_embedding_loss hinge_embedding_loss kl_div
    margin_ranking_loss poisson_nll_loss triplet_margin_loss embedding gumbel_softmax
"""
_D = "torch.distributions"

CALLS: dict[str, Spelling] = {
    **{name: f"F.{name}" for name in _FUNCTIONAL.split()},
    "layer_norm": "F.layer_norm({0}, eps={eps}, {kw})",
    "rms_norm": "F.rms_norm({0}, eps={eps}, {kw})",
    "interpolate": lambda call: (
        "F.interpolate" if call.named else "F.interpolate({0}, size=[{rest}], {kw})"
    ),
    # torch.while_loop and torch.cond hand their functions to the compiler, even in eager mode.
    "while_loop": None,
    "rand": "torch.rand({shape}, {kw})",
    "randn": "torch.randn({shape}, {kw})",
    "randint": "torch.randint({low}, {high}, {shape}, {kw})",
    "randint_like": "torch.randint_like({0}, {low}, {high}, {kw})",
    "uniform": "torch.empty({shape}, {kw}).uniform_({low}, {high})",
    "exponential": "torch.empty({shape}, {kw}).exponential_()",
    "dropout": "F.dropout({0}, p={p}, training={training})",
    "alpha_dropout": "F.alpha_dropout({0}, p={p}, training={training})",
    **method_calls(_D),
    "categorical_log_prob": f"{_D}.Categorical(probs={{0}}).log_prob({{1}})",
    "categorical_entropy": f"{_D}.Categorical(logits={{0}}).entropy()",
    "categorical_sample": f"{_D}.Categorical(logits={{0}}).sample({{shape}})",
    "multinomial_log_prob": f"{_D}.Multinomial({{total_count}}, {{0}}).log_prob({{1}})",
    "multinomial_sample": f"{_D}.Multinomial({{total_count}}, {{0}}).sample({{shape}})",
}

STANCES = (
    SEEDED_DRAW(
        "same",
        "ATen/native/cpu/DistributionTemplates.h: cpu_serial_kernel draws element by element.",
    ),
    AXIS_AT_RANK_0(
        "refused",
        "Categorical: '`logits` parameter must be at least one-dimensional'."
        " MultiLabelSoftMarginLoss: 'C is the number of classes'.",
        only="categorical_entropy multilabel_soft_margin_loss",
    ),
    LINEAR_WEIGHT("last", "torch.nn.functional.linear: 'y = xA^T + b'."),
    ONE_HOT_DTYPE(
        "int64", "torch.nn.functional.one_hot: 'LongTensor that has one more dimension'."
    ),
    TARGET_GRADIENT(
        "given",
        "derivatives.yaml has binary_cross_entropy_target_backward and its twin for logits, and"
        " kl_div is composed of differentiable ops.",
    ),
    TARGET_SHAPE(
        "same",
        "margin_ranking_loss's check: 'All input tensors should have same dimension'.",
        only="margin_ranking_loss",
    ),
    TARGET_SHAPE(
        "to-input",
        "SoftMarginLoss: the unreduced output has the 'same shape as input'.",
        only="soft_margin_loss",
    ),
)

REFUSALS = (
    r"one_hot is only applicable to index tensor of type LongTensor",
    r"upsample_nearest2d\(\) received an invalid combination .* \(Tensor, NoneType, list\)",
    r"expected (target dtype to be Long or Byte, but got|scalar type Long but found) Int",
    r"inhomogeneous total_count is not supported",
)
