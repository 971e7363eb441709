"""Ops that scale and shift by their attributes."""

from functools import partial

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import Accuracy
from zerodim_cases.dtypes import NUMBERS, REALS
from zerodim_cases.op import OMIT, Each, on

unary = partial(templates.unary, "affine")

# The attributes of scale and increment are whole and positive, so every dtype holds them.
OPS = (
    unary(
        "scale",
        layouts=(*on((), scale=3.0, bias=2.0, bias_after_scale=Each(OMIT, False)), *on(())),
        defaults={"scale": 1.0, "bias": 0.0, "bias_after_scale": True},
        dtypes=NUMBERS,
        dtype=promotion.promoted,
    ),
    unary(
        "increment",
        layouts=on((), value=Each(OMIT, 3.0)),
        defaults={"value": 1.0},
        dtypes=REALS,
        dtype=promotion.promoted,
        differentiable=False,
    ),
    unary(
        "stanh",
        layouts=(*on((), scale_a=0.75, scale_b=1.5), *on(())),
        defaults={"scale_a": 0.67, "scale_b": 1.7159},
        accuracy=Accuracy(gradient_cancels=1),
    ),
)
