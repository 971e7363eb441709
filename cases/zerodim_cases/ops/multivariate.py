"""Elementwise ops of three or more operands."""

from functools import partial

import numpy as np

from zerodim_cases import promotion
from zerodim_cases.accuracy import EXACT, SELECTS, TEXTBOOK
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, BOOL, INEXACT, NUMBERS, REALS, Array, DType, Shape, widen
from zerodim_cases.op import OMIT, Each, Input, Op, Trait, on
from zerodim_cases.query import Limits, Query, Unspecified, require
from zerodim_cases.waivers import limit_at, nan_or

CLIP_BOUNDS = Convention(
    "clip-bounds",
    "What is a 0-D tensor that bounds clip?",
    {
        "operands": "An operand: it promotes, NaN spreads, and of crossed bounds the upper wins.",
        "numbers": "A number: only its kind promotes, and NaN or crossed bounds raise.",
        "ordered": "An operand, and the outcome is open where the bounds are not in order.",
    },
)

ternary = partial(
    Op, family="arithmetic", layouts=on((), (), ()), traits=Trait.BROADCASTS | Trait.PROMOTES
)
scaled_update = partial(
    ternary,
    layouts=on((), (), (), value=Each(OMIT, 2)) + on((3,), (), (), value=3),
    defaults={"value": 1},
    factors=("value",),
    accuracy=TEXTBOOK,
)

_MASK = Input(dtype=BOOL)
_NUMBER = Input(number=True)
_CLIPPED = Input(edges=(-0.5, 1.5, 3))
_LOW = Input((-2, 0.5), (-0.5,), number=True, keyword="min")
_HIGH = Input((0.6, 3), (1.5,), number=True, keyword="max")


def _disordered(x: Array, *bounds: Array) -> bool:
    """Whether a bound is NaN, or the lower one lies above the upper one."""
    return bool(bounds) and not (widen(bounds[0]) <= widen(bounds[-1])).all()


def _clip_dtype(q: Query) -> DType:
    floating = any(isinstance(bound, float) for bound in q.attrs.values())
    side = q.side(CLIP_BOUNDS) if len(q.operands) > 1 else "operands"
    disordered = side != "operands" and _disordered(*map(q.value, range(len(q.operands))))
    if side == "ordered" and disordered:
        raise Unspecified("the dialect defines clip only for bounds that are in order")
    if side == "numbers":
        require(not disordered, "the bounds are not in order")
        floating = any(bound.dtype.inexact for bound in q.operands[1:])
        dtype = q.operands[0].dtype
    else:
        dtype = promotion.promoted(q)
    if floating and not dtype.inexact:
        dtype = promotion.default_float(q)
    q.compute = dtype
    return dtype


def _lerp_limits(*operands: Array) -> Limits:
    """The infinities that one of the usual formulas gives where another gives NaN."""
    if not any(np.isinf(x).any() for x in operands):
        return ()
    a, b, w = (widen(x).real.astype(float) for x in operands)
    with np.errstate(all="ignore"):
        forms = np.array([a + w * (b - a), b - (1 - w) * (b - a), (1 - w) * a + w * b])
    return limit_at(np.isnan(forms).any(axis=0) & np.isinf(forms), forms)


def _one_shape(q: Query) -> Shape:
    require(len(set(q.shapes)) == 1, "the shapes differ")
    return q.shape


OPS = (
    ternary("where", inputs=(_MASK, _NUMBER), dtypes=ALL, accuracy=EXACT),
    ternary(
        "clip",
        layouts=(
            *on((), (), ()),
            *on((), min=-0.5),
            *on((), max=1.5),
            *on((), min=-0.5, max=1.5),
            *on((), min=1, max=3),
            *on((), _LOW),
            *on((), _HIGH),
            *on((3,), _LOW),
            *on((3,), _HIGH),
        ),
        inputs=(_CLIPPED, _LOW, _HIGH),
        dtypes=REALS,
        defaults={"min": None, "max": None},
        dtype=_clip_dtype,
        split=_disordered,
        accuracy=SELECTS,
        aliases=("clamp",),
    ),
    ternary(
        "lerp",
        inputs=(Input(), Input(), Input((-0.2, 1.2), (0.5, 1), number=True)),
        dtypes=INEXACT,
        accuracy=TEXTBOOK,
        traits=Trait.BROADCASTS,
        **nan_or(_lerp_limits),
    ),
    scaled_update("addcmul", dtypes=NUMBERS),
    scaled_update("addcdiv", dtypes=INEXACT),
    Op(
        "add_n",
        "arithmetic",
        layouts=(*on((), ()), *on(()), *on((), (), ()), *on((), (3,)), *on((3,), ())),
        dtypes=NUMBERS,
        shape=_one_shape,
        accuracy=TEXTBOOK,
        traits=Trait.PACKED,
    ),
    Op(
        "masked_fill",
        "arithmetic",
        layouts=(
            *on((), (), ()),
            *on((3,), (3,), ()),
            *on((3,), (), ()),
            *on((), (3,), ()),
            *on((), (1,), ()),
            *on((2, 2), (2,), ()),
            *on((0,), (), ()),
            *on((2, 2), (), ()),
            *on((), (2, 2), ()),
        ),
        inputs=(Input(), _MASK, _NUMBER),
        dtypes=ALL,
        accuracy=EXACT,
    ),
)
