"""Ops that make a tensor: of shape (), or from 0-D tensors in the place of numbers."""

from functools import partial

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import Accuracy
from zerodim_cases.dtypes import ALL, BOOL, FLOAT16, FLOAT32, FLOAT64, INT32, INT64, DType, Shape
from zerodim_cases.op import OMIT, Each, Input, Layout, Trait, on
from zerodim_cases.operands import UNREAD, by_values, integers, number, sizes
from zerodim_cases.ops.manipulation import moving
from zerodim_cases.query import Query, require


def _inferred(q: Query) -> DType:
    """A tensor keeps its dtype, and a Python number gets the default one of its kind."""
    source = q.operands[0]
    q.compute = source.dtype
    if source.is_number and source.dtype.inexact:
        default = promotion.default_float(q)
        q.compute = default.complex if source.dtype.kind == "c" else default
    return q.compute


def _numbers(q: Query) -> list[int]:
    return [number(q.value(k)) for k in range(len(q.operands))]


def _spaced(q: Query) -> Shape:
    require(not any(q.shapes), "only a 0-D tensor stands for a number")
    return (q.attrs["num"],)


def _full_like(q: Query) -> Shape:
    require(not q.shapes[1], "only a 0-D tensor stands for a number")
    return q.shape


def _new(**attrs: int) -> tuple[Layout, ...]:
    return (
        *on(shape=(), **attrs, dtype=Each(*ALL)),
        *on(integers(2, 1, 0, keyword="shape"), **attrs, dtype=FLOAT32),
    )


creating = partial(
    moving, family="creation", differentiable=False, dtype=promotion.asked(promotion.default_float)
)
new = partial(
    creating,
    layouts=(*_new(), *on(shape=())),
    dtypes=(FLOAT32,),
    shape=lambda q: sizes(q, "shape"),
    split=by_values(0),
)
like = partial(
    creating,
    layouts=on((), dtype=Each(OMIT, INT32, FLOAT64)),
    inputs=(UNREAD._replace(edges=(2,)),),
    shape=shapes.unchanged,
    dtype=promotion.asked(promotion.promoted),
)
_END = Input((-2, 2), (0,), special=False)
_DOUBLE_ENDS = (_END._replace(dtype=FLOAT64),) * 2
# Whole numbers, which no step rounds before the result is made.
_WHOLE_ENDS = (Input(values=(0, 1)), Input(values=(2, 3)))
_SPACINGS = (
    *on((), (), num=Each(3, 1, 2, 4), dtype=FLOAT32),
    *on(*_DOUBLE_ENDS, num=3, dtype=FLOAT64),
    *on(*_WHOLE_ENDS, num=3, dtype=Each(FLOAT16, INT32)),
    *on(integers(0, -1), integers(3, 2**33), num=3, dtype=FLOAT64),
)
spaced = partial(
    creating, layouts=_SPACINGS, inputs=(_END,), dtypes=(FLOAT32, FLOAT64), shape=_spaced
)

OPS = (
    creating(
        "asarray", inputs=(Input(number=True),), dtype=_inferred, aliases=("to_tensor", "as_tensor")
    ),
    creating("from_dlpack", dtype=promotion.promoted, traits=Trait.VIEW),
    new("zeros"),
    new("ones"),
    new("empty", traits=Trait.RANDOM),
    new(
        "create_parameter", layouts=on(shape=(), dtype=Each(FLOAT32, FLOAT64)), traits=Trait.RANDOM
    ),
    new(
        "full",
        layouts=(*_new(fill_value=3), *on(shape=(), fill_value=Each(-2.5, 0.1), dtype=FLOAT64)),
        aliases=("scalar_tensor",),
    ),
    creating(
        "create_global_var",
        factors=("value",),
        layouts=(
            *on(shape=(), value=3, dtype=Each(FLOAT32, FLOAT64, INT32, INT64, FLOAT16, BOOL)),
            *on(shape=(), value=Each(-2.5, 0.1), dtype=FLOAT64),
        ),
        dtypes=(FLOAT32,),
        shape=lambda q: q.attrs["shape"],
    ),
    like("zeros_like"),
    like("ones_like"),
    like("empty_like", traits=Trait.RANDOM),
    like(
        "full_like",
        layouts=(*on((), ()), *on((3,), ())),
        inputs=(UNREAD, Input(number=True)),
        shape=_full_like,
    ),
    creating(
        "arange",
        layouts=on((), (), (), dtype=Each(INT64, FLOAT32, FLOAT64)),
        inputs=tuple(
            Input(values=v) for v in [(1, 0, 3, 2, 2), (4, 5, -2, 3, 2), (1, 2, -2, 1, 1)]
        ),
        dtypes=(INT64, INT32, FLOAT32, FLOAT64),
        shape=lambda q: (len(range(*_numbers(q))),),
        split=by_values(0),
    ),
    spaced("linspace", accuracy=Accuracy(cancels=lambda attrs, a, b: abs(a) + abs(b))),
    spaced(
        "logspace",
        layouts=(
            *_SPACINGS,
            *on(*_WHOLE_ENDS, num=3, base=2.3, dtype=Each(FLOAT32, FLOAT16)),
            *on(*_DOUBLE_ENDS, num=3, base=2.3, dtype=FLOAT64),
            *on(integers(0, -1), integers(3, 2), num=3, base=2.3, dtype=FLOAT32),
        ),
        defaults={"base": 10.0},
        accuracy=Accuracy(),
    ),
    creating(
        "eye",
        layouts=(*on((), dtype=Each(FLOAT32, INT64)), *on((), integers(3, 2, 1), dtype=FLOAT32)),
        inputs=(integers(2, 1, 0),),
        dtypes=(FLOAT32,),
        shape=lambda q: tuple(_numbers(q) * 2)[:2],
        split=by_values(0),
    ),
)
