"""Activation functions."""

from functools import partial
from typing import Any

import numpy as np

from zerodim_cases import promotion, shapes, templates
from zerodim_cases.accuracy import Accuracy
from zerodim_cases.dtypes import FLOATS, ORDERED, REALS, Array, Shape
from zerodim_cases.op import OMIT, ONE_AXIS, Each, Op, on
from zerodim_cases.query import Query, require

unary = partial(templates.unary, "activation")
normalizer = partial(
    Op,
    family="activation",
    layouts=(*on((), axis=ONE_AXIS), *on((1,), axis=0), *on((3,), axis=-1)),
    shape=shapes.along_axis,
)


def _gelu_terms(attrs: dict[str, Any], x: Array) -> Array:
    return np.asarray(np.minimum(abs(x), 8))


def _gelu_gradient_terms(attrs: dict[str, Any], x: Array) -> Array:
    """In the tanh form, 1 - tanh(u)^2 cancels and is then multiplied by x u' / 2."""
    size = _gelu_terms(attrs, x) * (attrs["approximate"] == "tanh")
    return np.asarray(np.maximum(1, 0.4 * size * (1 + 0.135 * size**2)))


def _infinite_beside_others(x: Array) -> bool:
    return x.size > 1 and bool((x == np.inf).any())


def _log_softmax_shape(q: Query) -> Shape:
    if _infinite_beside_others(q.value(0)):
        q.waive("beside +inf, the other elements are -inf in the limit and NaN by the formula")
    return shapes.along_axis(q)


def _prelu_shape(q: Query) -> Shape:
    require(q.shapes[1] in ((), (1,)), "there is one channel, so there must be one slope")
    return q.shape


OPS = (
    unary("sigmoid", edges=(9.5, -17), dtypes=ORDERED, accuracy=Accuracy(gradient_cancels=1)),
    unary("relu", dtypes=REALS, dtype=promotion.promoted, accuracy=Accuracy(exact=True)),
    unary(
        "gelu",
        edges=(-5, 3),
        layouts=on((), approximate=Each(OMIT, "tanh")),
        defaults={"approximate": "none"},
        accuracy=Accuracy(cancels=_gelu_terms, gradient_cancels=_gelu_gradient_terms),
    ),
    Op(
        "prelu",
        "activation",
        layouts=(*on((), ()), *on((), (1,)), *on((3,), ()), *on((2, 2), ()), *on((), (2,))),
        dtypes=FLOATS,
        shape=_prelu_shape,
    ),
    normalizer("softmax", accuracy=Accuracy(gradient_cancels=1)),
    normalizer(
        "log_softmax",
        shape=_log_softmax_shape,
        split=_infinite_beside_others,
        accuracy=Accuracy(cancels=1, gradient_cancels=1),
    ),
)
