"""Activation functions."""

from functools import partial

import numpy as np

from zerodim_cases import promotion, shapes, templates
from zerodim_cases.accuracy import Accuracy
from zerodim_cases.dtypes import FLOATS, ORDERED, REALS, Shape
from zerodim_cases.op import OMIT, ONE_AXIS, Each, Op, on
from zerodim_cases.query import Query, require

unary = partial(templates.unary, "activation")
normalizer = partial(
    Op,
    family="activation",
    layouts=(*on((), axis=ONE_AXIS), *on((1,), axis=0), *on((3,), axis=-1)),
    shape=shapes.along_axis,
)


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
        accuracy=Accuracy(cancels=lambda x: np.minimum(abs(x), 8), gradient_cancels=1),
    ),
    Op(
        "prelu",
        "activation",
        layouts=(*on((), ()), *on((), (1,)), *on((3,), ()), *on((2, 2), ()), *on((), (2,))),
        dtypes=FLOATS,
        shape=_prelu_shape,
    ),
    normalizer("softmax", accuracy=Accuracy(gradient_cancels=1)),
    normalizer("log_softmax", accuracy=Accuracy(cancels=1, gradient_cancels=1)),
)
