"""Casts, conversions to Python numbers, and questions about a tensor's shape and dtype."""

import math
from collections.abc import Callable
from functools import partial

from zerodim_cases import shapes
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import (
    ALL,
    BOOL,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    INTEGERS,
    NUMBERS,
    ORDERED,
    UINT64,
    Array,
    DType,
    Shape,
    python_dtype,
    widen,
)
from zerodim_cases.op import Each, Input, Trait, on
from zerodim_cases.operands import PLAIN
from zerodim_cases.ops.manipulation import moving
from zerodim_cases.query import Query, require

ONE_ELEMENT = Convention(
    "number-from-one-element",
    "Do float(), int(), complex() and operator.index() take a tensor of shape (1,)?",
    {"accepted": "They take any tensor of one element.", "refused": "They take only 0-D."},
)
FLOAT_TO_INTEGER = Convention(
    "float-to-integer",
    "How does a cast to an integer dtype round?",
    {"truncates": "Toward zero.", "nearest": "To the nearest integer, and a tie to the even one."},
)

_PYTHON_OF_CATEGORY = (BOOL, INT64, FLOAT64, COMPLEX128)


def _holders(x: Array) -> tuple[DType, ...]:
    """The integer dtypes that hold all elements of `x` once they are truncated."""
    reals = widen(x).real.ravel().tolist()
    return tuple(to for to in INTEGERS if all(to.min - 1 < v < to.max + 1 for v in reals))


def _cast(q: Query) -> DType:
    to: DType = q.attrs["dtype"]
    if q.operands[0].dtype.inexact and to in INTEGERS:
        q.attrs["to_nearest"] = q.side(FLOAT_TO_INTEGER) == "nearest"
        if to not in _holders(q.value(0)):
            q.waive("C leaves the conversion of a float that the integer cannot hold undefined")
    return to


def _one_element(q: Query) -> Shape:
    require(math.prod(q.shape) == 1, "there is not exactly one element")
    return ()


def _number(q: Query) -> Shape:
    _one_element(q)
    require(not q.shape or q.side(ONE_ELEMENT) == "accepted", "the tensor is not 0-D")
    return ()


def _is_finite(x: Array) -> bool:
    return all(map(math.isfinite, widen(x).ravel().tolist()))


def _truncated(q: Query) -> Shape:
    require(_is_finite(q.value(0)), "no integer is infinite or NaN")
    return _number(q)


def _index(q: Query) -> Shape:
    require(not q.operands[0].dtype.inexact, "only an integer is an index")
    return _number(q)


def _length(q: Query) -> Shape:
    require(q.shape, "a 0-D tensor has no length")
    return ()


def _iterated(q: Query) -> list[Shape]:
    _length(q)
    return [q.shape[1:]] * q.shape[0]


def _needs_uint64(x: Array) -> bool:
    return any(python_dtype(int(v)) is UINT64 for v in widen(x).real.flat if math.isfinite(v))


def _integer(q: Query) -> DType:
    return UINT64 if _needs_uint64(q.value(0)) else INT64


def _python(q: Query) -> DType:
    dtype = _PYTHON_OF_CATEGORY[q.operands[0].dtype.category]
    return _integer(q) if dtype is INT64 else dtype


def _always(dtype: DType) -> Callable[[Query], DType]:
    return lambda q: dtype


_SINGLE = (*on(()), *on((1,)), *on((1, 1)), *on((2,)))
converting = partial(moving, family="conversion")
to_python = partial(converting, layouts=_SINGLE, shape=_number, traits=Trait.PYTHON)
describing = partial(
    converting,
    inputs=(Input(values=(2, 0)),),
    dtypes=(FLOAT32, INT64, BOOL),
    shape=shapes.scalar,
    dtype=_always(INT64),
    traits=Trait.PYTHON,
    differentiable=False,
)
# These answer with a tensor, as a static graph needs, unless the dialect says otherwise.
measuring = partial(describing, layouts=(*on(()), *on((2, 3)), *on((0,))), traits=Trait.NONE)
classifying = partial(describing, dtypes=ALL, dtype=_always(BOOL))

OPS = (
    converting(
        "astype",
        layouts=on((), dtype=Each(FLOAT64, *(to for to in ALL if to is not FLOAT64))),
        inputs=(Input(edges=(-0.9, 2.5, 255.5)),),
        dtype=_cast,
        split=_holders,
        aliases=("cast", "to"),
    ),
    to_python("item", shape=_one_element, dtype=_python, split=_needs_uint64),
    to_python(
        "tolist",
        layouts=on(()),
        shape=lambda q: [()] * q.shape[0] if q.shape else (),
        dtype=_python,
        split=_needs_uint64,
    ),
    to_python("bool", shape=_one_element, dtype=_always(BOOL)),
    to_python(
        "int",
        dtypes=ORDERED,
        shape=_truncated,
        dtype=_integer,
        split=lambda x: (_is_finite(x), _needs_uint64(x)),
    ),
    to_python("float", dtypes=ORDERED, dtype=_always(FLOAT64)),
    to_python("complex_number", dtype=_always(COMPLEX128)),
    to_python(
        "index",
        layouts=(*_SINGLE, *on(Input(values=(2, 2.5), dtype=FLOAT32))),
        dtypes=INTEGERS,
        shape=_index,
        dtype=_integer,
        split=_needs_uint64,
    ),
    converting("iter", layouts=(*on((2,)), *on((1,)), *on(())), shape=_iterated),
    describing("len", shape=_length),
    describing("ndim", aliases=("dim",)),
    describing("shape", shape=lambda q: [()] * len(q.shape)),
    # broadcast_shapes(x, y): the broadcast of x.shape and y.shape, as Python integers.
    describing(
        "broadcast_shapes",
        layouts=(
            *on((), ()),
            *(each for shape in [(1,), (0,), (2, 3)] for each in (*on((), shape), *on(shape, ()))),
        ),
        inputs=(PLAIN,),
        dtypes=(FLOAT32,),
        shape=lambda q: [()] * len(shapes.broadcast(q)),
        traits=Trait.PYTHON | Trait.BY_SHAPE,
        aliases=("broadcast_shape",),
    ),
    measuring("numel", aliases=("size",)),
    measuring("rank", dtype=_always(INT32)),
    measuring("is_empty", dtype=_always(BOOL)),
    measuring("shape_tensor", layouts=on(()), shape=lambda q: (len(q.shape),)),
    classifying("is_tensor"),
    classifying("is_complex"),
    classifying("is_floating_point"),
    classifying("is_integer", dtypes=NUMBERS),
)
