"""Activation functions."""

from functools import partial
from typing import Any

import numpy as np

from zerodim_cases import promotion, shapes, templates
from zerodim_cases.accuracy import EXACT, TEXTBOOK, Accuracy, Zeros
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, FLOAT64, FLOATS, INEXACT, REALS, SIGNED, Array, DType, Shape
from zerodim_cases.op import OMIT, ONE_AXIS, Each, Op, on
from zerodim_cases.query import Limits, Query, Unspecified, require
from zerodim_cases.waivers import (
    VANISHES_AT_MINUS_INFINITY,
    nan_or,
    sign_at_infinities,
)

SOFTPLUS_THRESHOLD = Convention(
    "softplus-threshold",
    "Does softplus turn into the identity for large operands?",
    {"twenty": "Yes: by default where beta * x exceeds 20.", "none": "Only by rounding."},
)

CHOOSES = Accuracy(exact=True)
# For a formula with exp(x) - 1 or 1 - sigmoid(x) in its slope.
SATURATES = Accuracy(gradient_cancels=1)

unary = partial(templates.unary, "activation")
normalizer = partial(
    Op,
    family="activation",
    layouts=(
        *on((), axis=ONE_AXIS),
        *on((1,), axis=0),
        *on((3,), axis=-1),
        *on((), axis=0, dtype=FLOAT64),
    ),
    dtype=promotion.asked(promotion.promoted),
    extras=("dtype",),
    shape=shapes.along_axis,
)


def tuned(name: str, defaults: dict[str, float], other: dict[str, float], **fields: Any) -> Op:
    """An activation that runs with the defaults of its attributes, and with `other` values."""
    return unary(name, layouts=(*on(()), *on((), **other)), defaults=defaults, **fields)


def _size(attrs: dict[str, Any], x: Array) -> Array:
    return x


def _gate_terms(attrs: dict[str, Any], x: Array) -> Array:
    """The slope of a gate that nears 1 cancels, and is multiplied by x until the gate is 1."""
    return np.asarray(np.clip(x.real, 1, 40))


GATED = Accuracy(zeros=Zeros.SIGNED, gradient_cancels=_gate_terms)  # x times a positive gate


def _gelu_terms(attrs: dict[str, Any], x: Array) -> Array:
    return np.asarray(np.minimum(abs(x), 8))


def _beside_infinity(x: Array) -> Limits:
    """Beside +inf, the other elements tend to -inf. A lone +inf tends to 0."""
    infinite = x.ravel() == np.inf
    if not infinite.any() or infinite.all() or np.isnan(x).any():
        return ()
    return (tuple(np.where(infinite, 0 if infinite.sum() == 1 else np.nan, -np.inf).tolist()),)


def _prelu_shape(q: Query) -> Shape:
    require(q.shapes[1] in ((), (1,)), "there is one channel, so there must be one slope")
    return q.shape


def _softplus_shape(q: Query) -> Shape:
    if q.side(SOFTPLUS_THRESHOLD) == "none":
        q.attrs["threshold"] = np.inf
    return q.shape


def _hardtanh_dtype(q: Query) -> DType:
    dtype = promotion.promoted(q)
    if not dtype.inexact and not (q.attrs["min"].is_integer() and q.attrs["max"].is_integer()):
        raise Unspecified("a fractional bound does not fit an integer tensor")
    return dtype


def _glu_shape(q: Query) -> Shape:
    axis = shapes.real_axis(q.attrs["axis"], len(q.shape))
    require(q.shape[axis] % 2 == 0, "the axis does not split into halves")
    return tuple(extent // 2 if k == axis else extent for k, extent in enumerate(q.shape))


OPS = (
    unary("sigmoid", edges=(9.5, -17), dtypes=ALL, accuracy=SATURATES),
    unary("relu", dtypes=REALS, dtype=promotion.promoted, accuracy=CHOOSES),
    unary(
        "gelu",
        edges=(-5, 3),
        layouts=on((), approximate=Each(OMIT, "tanh")),
        defaults={"approximate": "none"},
        accuracy=Accuracy(cancels=_gelu_terms, gradient_cancels=1),
    ),
    Op(
        "prelu",
        "activation",
        layouts=(*on((), ()), *on((), (1,)), *on((3,), ()), *on((2, 2), ()), *on((), (2,))),
        dtypes=FLOATS,
        shape=_prelu_shape,
    ),
    normalizer("softmax", accuracy=SATURATES),
    normalizer(
        "log_softmax",
        accuracy=Accuracy(cancels=1, gradient_cancels=1),
        **nan_or(_beside_infinity, shapes.along_axis),
    ),
    normalizer("softmin", accuracy=SATURATES),
    tuned("elu", {"alpha": 1.0}, {"alpha": 0.5}, edges=(-0.001,), accuracy=SATURATES),
    tuned("celu", {"alpha": 1.0}, {"alpha": 0.5}, edges=(-0.001,), accuracy=SATURATES),
    unary("selu", edges=(-0.001,), accuracy=SATURATES),
    tuned("leaky_relu", {"negative_slope": 0.01}, {"negative_slope": 1.5}),
    # Out of training, where the slope is the mean of the two bounds.
    tuned("rrelu", {"lower": 1 / 8, "upper": 1 / 3}, {"lower": 0.25, "upper": 0.5}),
    unary("relu6", edges=(6, 7), dtypes=REALS, dtype=promotion.promoted, accuracy=CHOOSES),
    tuned(
        "hardtanh",
        {"min": -1.0, "max": 1.0},
        {"min": -0.5, "max": 2.0},
        edges=(-0.5, 2),
        dtypes=FLOATS + SIGNED,
        dtype=_hardtanh_dtype,
        accuracy=EXACT,
        aliases=("hard_tanh",),
    ),
    unary("hardsigmoid", edges=(-3, 3), aliases=("hard_sigmoid",)),
    unary(
        "hardswish",
        edges=(-3, 3, -1.5),
        accuracy=TEXTBOOK,
        aliases=("hard_swish",),
        **VANISHES_AT_MINUS_INFINITY,
    ),
    tuned(
        "hardshrink", {"threshold": 0.5}, {"threshold": 2.0}, edges=(0.5, -0.5, 2), accuracy=CHOOSES
    ),
    tuned("softshrink", {"threshold": 0.5}, {"threshold": 2.0}, edges=(0.5, -0.5, 2)),
    unary(
        "tanhshrink", dtypes=INEXACT + SIGNED, accuracy=Accuracy(cancels=_size, gradient_cancels=1)
    ),
    tuned(
        "threshold",
        {"threshold": 1.0, "value": 0.0},
        {"threshold": -0.5, "value": 3.0},
        edges=(-0.5,),
        accuracy=CHOOSES,
        aliases=("thresholded_relu",),
    ),
    tuned(
        "softplus",
        {"beta": 1.0, "threshold": 20.0},
        {"beta": 2.0, "threshold": 5.0},
        edges=(2.5, 15, 21, -17),
        shape=_softplus_shape,
    ),
    unary("log_sigmoid", edges=(17, -17), aliases=("logsigmoid", "log_expit")),
    unary(
        "softsign",
        dtypes=INEXACT + SIGNED,
        accuracy=Accuracy(zeros=Zeros.SIGNED, gradient_cancels=1),
        aliases=("soft_sign",),
        **nan_or(sign_at_infinities),
    ),
    unary(
        "silu",
        edges=(9.5, -17),
        dtypes=INEXACT,
        accuracy=GATED,
        aliases=("swish",),
        **VANISHES_AT_MINUS_INFINITY,
    ),
    unary(
        "mish",
        edges=(9.5, -17),
        accuracy=GATED,
        **VANISHES_AT_MINUS_INFINITY,
    ),
    tuned(
        "squareplus",
        {"b": 4.0},
        {"b": 0.5},
        accuracy=Accuracy(cancels=_size, gradient_cancels=1, textbook=True),
        **VANISHES_AT_MINUS_INFINITY,
    ),
    Op(
        "glu",
        "activation",
        # No 0-D call is valid. The vector shows that the refusals are about the rank.
        layouts=(*on((), axis=Each(OMIT, 0, 1)), *on((2,))),
        defaults={"axis": -1},
        shape=_glu_shape,
        # The slope of the gate cancels, and is multiplied by the other half.
        accuracy=Accuracy(gradient_cancels=lambda attrs, x: abs(x).max(axis=-1)),
    ),
)
