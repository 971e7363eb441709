"""Loss functions: with each reduction, on 0-D operands, and on one sample without a batch axis."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import NORMALIZED, TEXTBOOK, Accuracy, largest
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import INEXACT, INT64, Array, Shape
from zerodim_cases.op import OMIT, Each, Input, Layout, Op, on
from zerodim_cases.query import Limits, Query, Unspecified, require
from zerodim_cases.waivers import limit_at, nan_or

TARGET_SHAPE = Convention(
    "target-shape",
    "May an elementwise loss compare a 0-D operand with one of higher rank?",
    {
        "broadcast": "Yes: the operands broadcast.",
        "to-input": "The target broadcasts to the input's shape, and a 0-D input raises.",
        "same": "No: the call raises.",
    },
)
UNBATCHED_LOSS = Convention(
    "unbatched-loss",
    "Does a loss over classes or features take one sample, with a 0-D target?",
    {"accepted": "Yes, and the loss is 0-D.", "refused": "No: it needs a batch axis, and raises."},
)
TARGET_GRADIENT = Convention(
    "target-gradient",
    "Does a loss give a gradient to a target that is a probability?",
    {"open": "It is not specified: the target may count as a constant.", "given": "Yes."},
)

ANY = Input()
SIGN = Input(values=(1, -1, -1, 1, 1), differentiable=False)
PROBABILITY = Input((0, 1), (0, 1), special=False, differentiable=False)
SOFT = PROBABILITY._replace(differentiable=True)
POSITIVE = Input((0.2, 4), special=False)
CLASS = Input(values=(1, 0, 2, 2, 1), dtype=INT64)
WEIGHT = POSITIVE._replace(differentiable=False, keyword="weight")
REDUCTIONS = Each(OMIT, "none", "sum")

# Logarithms of numbers near 1, and differences of terms as large as the operands.
LOGARITHMIC = Accuracy(cancels=largest, gradient_cancels=1, textbook=True)


def _reduced(q: Query, unreduced: Shape) -> Shape:
    return unreduced if q.attrs["reduction"] == "none" else ()


def _soft(rule: Callable[[Query], Shape]) -> Callable[[Query], Shape]:
    """For a loss whose target is a probability, which may be the output of another model."""

    def shape(q: Query) -> Shape:
        if q.operands[1].grad and q.side(TARGET_GRADIENT) == "open":
            raise Unspecified("the dialect does not promise a gradient of the target")
        return rule(q)

    return shape


def _alike(q: Query) -> bool:
    return len({x.shape for x in q.operands if not x.keyword}) == 1


def _broadcast(q: Query) -> Shape:
    shape = shapes.broadcast(q)
    if not _alike(q):
        side = q.side(TARGET_SHAPE)
        require(side == "broadcast" or (side, shape) == ("to-input", q.shape), "the shapes differ")
    return _reduced(q, shape)


def _matched(q: Query) -> Shape:
    require(_alike(q), "the shapes differ")
    return _reduced(q, q.shape)


def _with_variance(q: Query) -> Shape:
    require(q.shapes[2] in (q.shape, q.shape[:-1]), "the variance does not match the input")
    return _reduced(q, shapes.broadcast(q))


def _per_sample(q: Query) -> Shape:
    """The last axis holds a sample's classes or features, and a 0-D operand is one of them."""
    if len(q.shape) < 2:
        require(q.side(UNBATCHED_LOSS) == "accepted", "there is no batch axis")
    return _reduced(q, q.shape[:-1])


def _labelled(q: Query) -> Shape:
    target = [x.shape for x in q.operands if not x.keyword][-1]
    require(target == q.shape[:-1], "there must be one target for each sample")
    return _per_sample(q)


def _with_last_axis(rule: Callable[[Query], Shape]) -> Callable[[Query], Shape]:
    def shape(q: Query) -> Shape:
        require(q.shape, "a 0-D tensor has no axis of classes or features")
        return rule(q)

    return shape


def _multilabel(q: Query) -> Shape:
    shapes.axes(q, len(q.shape))
    return _per_sample(q)


def _left_out(x: Array, target: Array) -> Limits:
    """A term whose target is 0 is either left out or multiplied by 0."""
    return limit_at(~np.isfinite(x) & (target == 0), 0)


def _certain(x: Array, target: Array, *weights: Array) -> Limits:
    """An infinite logit on the side of its target costs nothing, or 0 * inf."""
    return limit_at(x.shape == target.shape and np.isinf(x) & (target == (x > 0)), 0)


def _infinite_rate(x: Array, count: Array) -> Limits:
    """exp(x) - count * x is inf - inf at +inf, and has 0 * inf at -inf if the count is 0."""
    return limit_at((x == np.inf) | ((x == -np.inf) & (count == 0)), np.where(x > 0, np.inf, 0))


def _certain_class(x: Array, *others: Array) -> Limits:
    """A logit of +inf costs nothing if its class is the target, and else infinitely much."""
    return (0, np.inf) if (x == np.inf).any() else ()


def _elementwise(count: int = 2) -> tuple[Layout, ...]:
    """All operands 0-D, vectors and matrices reduced to 0-D, and 0-D beside vectors."""
    rest = count - 1
    return (
        *on(*[()] * count, reduction=REDUCTIONS),
        *on(*[(3,)] * count, reduction=Each(OMIT, "sum")),
        *on(*[(1,)] * count),
        *on((), *[(3,)] * rest, reduction=Each(OMIT, "none")),
        *on(*[(3,)] * rest, (), reduction=Each(OMIT, "none")),
        *on((), *[(1,)] * rest, reduction="none"),
        *on(*[(2, 2)] * count),
    )


def _samples(*operands: str) -> tuple[Layout, ...]:
    """One sample, and batches reduced to 0-D. An operand holds a "row" or a "label" per sample."""

    def batch(*extents: int) -> list[Shape]:
        return [(*extents, 3) if operand == "row" else extents for operand in operands]

    return (
        *on(*batch(), reduction=REDUCTIONS),
        *on(*batch(2), reduction=Each(OMIT, "sum")),
        *on(*batch(1)),
    )


def loss(
    name: str,
    inputs: tuple[Input, ...],
    layouts: tuple[Layout, ...],
    shape: Callable[[Query], Shape] = _broadcast,
    accuracy: Accuracy = TEXTBOOK,
    more: Mapping[str, Any] | None = None,
    limits: Callable[..., Limits] | None = None,
    **defaults: Any,
) -> Op:
    fields = {"inputs": inputs, "layouts": layouts, "accuracy": accuracy, **(more or {})}
    fields |= nan_or(limits, shape) if limits else {"shape": shape}
    return Op(name, "loss", defaults={"reduction": "mean", **defaults}, **fields)


def _of_difference(name: str, *layouts: Layout, **defaults: Any) -> Op:
    """A function of input - target."""
    return loss(name, (ANY,), (*_elementwise(), *layouts), **defaults)


_CLASSIFIED = (
    *_samples("row", "label"),
    *on((3,), (), WEIGHT.at(3), reduction=REDUCTIONS),
    *on((2, 3), ()),
)
_IGNORING = on((3,), (), ignore_index=1, reduction=Each("none", "sum"))
_ONLY_CLASS = CLASS._replace(values=(0,))

OPS = (
    loss("l1_loss", (ANY,), _elementwise(), more={"dtypes": INEXACT, "dtype": promotion.magnitude}),
    _of_difference("mse_loss"),
    _of_difference("smooth_l1_loss", *on((), (), beta=2.5), beta=1.0),
    _of_difference("huber_loss", *on((), (), delta=2.5), delta=1.0),
    loss(
        "binary_cross_entropy",
        (Input((0, 1), (0, 1), special=False), PROBABILITY),
        (
            *_elementwise(),
            *on((), (), WEIGHT, reduction=REDUCTIONS),
            *on((3,), (3,), WEIGHT),
            *on((), SOFT),
        ),
        _soft(_matched),
        LOGARITHMIC,
    ),
    loss(
        "binary_cross_entropy_with_logits",
        (ANY, PROBABILITY._replace(edges=(0, 1, np.nan))),
        (
            *_elementwise(),
            *on((), (), WEIGHT, reduction=REDUCTIONS),
            *on((), (), WEIGHT._replace(keyword="pos_weight"), reduction="none"),
            *on((3,), (3,), WEIGHT),
            *on((), SOFT),
        ),
        _soft(_matched),
        LOGARITHMIC,
        limits=_certain,
    ),
    loss(
        "sigmoid_focal_loss",
        (ANY, PROBABILITY),
        (
            *on((), (), reduction=Each(OMIT, "none", "mean")),
            *on((), (), alpha=0.5, gamma=3.0),
            *on((), (), WEIGHT._replace(keyword="normalizer"), reduction=Each(OMIT, "none")),
            *on((2, 2), (2, 2), WEIGHT._replace(keyword="normalizer")),
            *on((3,), (3,), reduction=Each(OMIT, "mean")),
        ),
        _matched,
        LOGARITHMIC,
        limits=_certain,
        reduction="sum",
        alpha=0.25,
        gamma=2.0,
    ),
    loss(
        "kl_div",
        (ANY, PROBABILITY),
        (
            *_elementwise(),
            *on((), (), reduction="batchmean"),
            *on((2, 2), (2, 2), reduction="batchmean"),
            *on((), (), log_target=True),
            *on((), SOFT),
        ),
        _soft(_broadcast),
        limits=_left_out,
        log_target=False,
    ),
    loss(
        "poisson_nll_loss",
        (ANY, Input(values=(2, 0, 1, 5, 3), differentiable=False)),
        (
            *_elementwise(),
            *on((), (), full=True),
            *on(POSITIVE, (), log_input=False, eps=Each(OMIT, 0.25)),
        ),
        accuracy=LOGARITHMIC,
        more={"extras": ("eps",)},
        limits=_infinite_rate,
        log_input=True,
        full=False,
        eps=1e-8,
    ),
    loss(
        "gaussian_nll_loss",
        (ANY, ANY, POSITIVE),
        (
            *on((), (), (), reduction=REDUCTIONS),
            *on((), (), (), full=True),
            *on((3,), (3,), (3,), reduction=Each(OMIT, "sum")),
            *on((3,), (3,), (), reduction=Each(OMIT, "none")),
            *on((3,), (), (3,)),
            *on((), (1,), (), reduction="none"),
            *on((), (), (3,)),
            *on((), (), (1,), reduction="none"),
            *on((), (), (), eps=1.5),
            *on((3,), (), (3,), reduction="none"),
            *on((), (3,), (3,)),
            *on((2, 2), (2, 2), (2, 2)),
        ),
        _with_variance,
        more={"extras": ("eps",)},
        eps=1e-6,
        full=False,
    ),
    loss(
        "hinge_embedding_loss", (ANY, SIGN), (*_elementwise(), *on((), (), margin=2.5)), margin=1.0
    ),
    loss(
        "margin_ranking_loss",
        (ANY, ANY, SIGN),
        (*_elementwise(3), *on((), (), (), margin=2.5, reduction=REDUCTIONS)),
        margin=0.0,
    ),
    loss("soft_margin_loss", (ANY, SIGN._replace(values=(*SIGN.values, np.nan))), _elementwise()),
    loss(
        "cross_entropy",
        (ANY, CLASS),
        (*_CLASSIFIED, *_IGNORING, *on((3,), (), label_smoothing=0.25), *on((), _ONLY_CLASS)),
        _with_last_axis(_labelled),
        LOGARITHMIC,
        limits=_certain_class,
        ignore_index=-100,
        label_smoothing=0.0,
    ),
    loss(
        "nll_loss",
        (ANY, CLASS),
        (*_CLASSIFIED, *_IGNORING, *on((), _ONLY_CLASS)),
        _with_last_axis(_labelled),
        ignore_index=-100,
    ),
    loss(
        "multi_margin_loss",
        (ANY, CLASS),
        (*_CLASSIFIED, *on((3,), (), p=2, margin=2.5), *on((), _ONLY_CLASS, reduction=REDUCTIONS)),
        _labelled,
        p=1,
        margin=1.0,
    ),
    loss(
        "multilabel_soft_margin_loss",
        (ANY, PROBABILITY),
        (*_samples("row", "row"), *on((3,), (3,), WEIGHT), *on((), ())),
        _multilabel,
        limits=_certain,
        more={"aliases": ("multi_label_soft_margin_loss",)},
        axis=-1,
    ),
    loss(
        "cosine_embedding_loss",
        (ANY, ANY, SIGN),
        (
            *_samples("row", "row", "label"),
            *on((3,), (3,), (), margin=-0.5),
            *on((), (), ()),
            *on((), (3,), ()),
        ),
        _with_last_axis(_labelled),
        NORMALIZED,
        margin=0.0,
    ),
    loss(
        "triplet_margin_loss",
        (ANY,),
        (
            *_samples("row", "row", "row"),
            *on((3,), (3,), (3,), margin=2.5, p=1.0, swap=True),
            *on((), (), (), reduction=REDUCTIONS),
        ),
        _per_sample,
        LOGARITHMIC,
        margin=1.0,
        p=2.0,
        eps=1e-6,
        swap=False,
    ),
)
