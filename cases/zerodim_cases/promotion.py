"""Rules for the dtype of a result, and the conventions of promotion behind them."""

import functools
from collections.abc import Callable

import numpy as np

from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    UINT64,
    DType,
)
from zerodim_cases.query import Query, Unspecified
from zerodim_cases.signature import Operand

MIXED_KINDS = Convention(
    "mixed-kinds",
    "What is the common dtype of an integer tensor and a floating or complex one?",
    {
        "inexact-wins": "The floating or complex dtype: int32 and float16 give float16.",
        "holds-both": "The narrowest dtype that holds both: int32 and float16 give float64.",
        "open": "It is not specified.",
    },
)
ZERO_DIM_PROMOTION = Convention(
    "zero-dim-promotion",
    "Does a 0-D tensor promote a tensor of higher rank?",
    {
        "like-any": "Like any other tensor: a float16 vector and a 0-D float32 give float32.",
        "kind-only": "Only to a higher kind: a float16 vector and a 0-D float32 give float16.",
        "across-kinds": "Not within its kind, but like any other across kinds: a float32 vector"
        " and a 0-D complex128 give complex128.",
    },
)
COMPLEX_HALF = Convention(
    "complex-half",
    "What does float16 give beside a complex number that counts only by its kind?",
    {"complex64": "complex64.", "complex32": "complex32, whose results are not judged."},
)
DEFAULT_FLOAT = Convention(
    "default-float",
    "What dtype does a Python float or complex number give beside an integer tensor?",
    {
        "float32": "float32 or complex64.",
        "float64": "float64 or complex128.",
        "open": "It is not specified.",
    },
)
INTEGER_TO_FLOAT = Convention(
    "integer-to-float",
    "What does an op with a floating result give for integer or boolean operands?",
    {
        "float32": "float32.",
        "float64": "float64.",
        "narrowest": "The narrowest float that holds the integers: float16 for 8 bits, float32"
        " for 16, else float64.",
        "narrowest-from-32": "float32 for integers of up to 16 bits, else float64.",
        "by-width": "float64 for 64-bit integers, else float32.",
        "open": "It is not specified.",
    },
)
ACCUMULATOR = Convention(
    "accumulator",
    "What does a sum or product of integers give?",
    {
        "keeps-sign": "uint64 for unsigned integers, else int64.",
        "int64": "int64.",
        "int32-widens": "int64 for bool and int32, else the operand's dtype.",
        "unchanged": "The operand's dtype; int64 for bool.",
    },
)


def _join(q: Query, a: DType, b: DType) -> DType:
    """The common dtype of two tensors that count alike."""
    if a is b:
        return a
    low, high = (a, b) if a.category <= b.category else (b, a)
    if high.inexact and not low.inexact:
        side = q.side(MIXED_KINDS)
        if side == "open":
            raise Unspecified("the dialect does not promote across kinds")
        if side == "inexact-wins" or low is BOOL:
            return high
    as_numpy = [FLOAT32.numpy if dtype is BFLOAT16 else dtype.numpy for dtype in (a, b)]
    return DType(np.promote_types(*as_numpy).name)


def _by_kind(q: Query, strong: DType, weak: DType) -> DType:
    """The common dtype where `weak` counts only if its kind is higher."""
    if weak.category <= strong.category:
        return strong
    if strong is FLOAT16 and q.side(COMPLEX_HALF) == "complex32":
        raise Unspecified("the result is complex32, which zerodim does not have")
    return strong.complex if strong.inexact else weak


def _common(q: Query, operands: list[Operand]) -> DType:
    return functools.reduce(functools.partial(_join, q), [x.dtype for x in operands])


def promoted(q: Query) -> DType:
    """The common dtype of the operands that are data."""
    data = [x for x in q.operands if x.data]
    tensors = [x for x in data if not x.is_number] or data
    dtype = tensors[0].dtype
    if any(x.dtype is not dtype for x in tensors):
        ranked, zero_dim = [x for x in tensors if x.shape], [x for x in tensors if not x.shape]
        side = q.side(ZERO_DIM_PROMOTION) if ranked and zero_dim else "like-any"
        one_kind = len({x.dtype.category for x in tensors}) == 1
        if side == "kind-only" or (side == "across-kinds" and one_kind):
            dtype = _by_kind(q, _common(q, ranked), _common(q, zero_dim))
        else:
            dtype = _common(q, tensors)
    for number in (x.dtype for x in data if x.is_number):
        if number.inexact and not dtype.inexact:
            default = default_float(q)
            number = default.complex if number.kind == "c" else default
        dtype = _by_kind(q, dtype, number)
    q.compute = dtype
    return dtype


def default_float(q: Query) -> DType:
    side = q.side(DEFAULT_FLOAT)
    if side == "open":
        raise Unspecified("the dialect has no default floating dtype")
    return DType(side)


def floating(q: Query) -> DType:
    """The common dtype, with integers and booleans turned into floats."""
    dtype = promoted(q)
    if not dtype.inexact:
        side = q.side(INTEGER_TO_FLOAT)
        if side == "open":
            raise Unspecified("the dialect defines this op for floating operands only")
        if side.startswith("narrowest"):
            least = np.float16 if side == "narrowest" else np.float32
            dtype = DType(np.promote_types(dtype.numpy, least).name)
        elif side == "by-width":
            dtype = FLOAT64 if dtype.bits == 64 else FLOAT32
        else:
            dtype = DType(side)
    q.compute = dtype
    return dtype


def accumulated(q: Query) -> DType:
    """The dtype of a sum or a product."""
    dtype = promoted(q)
    if dtype.inexact or dtype is INT64:
        return dtype
    side = q.side(ACCUMULATOR)
    if dtype is not BOOL and (
        side == "unchanged" or (side == "int32-widens" and dtype is not INT32)
    ):
        return dtype
    return UINT64 if side == "keeps-sign" and dtype.kind == "u" else INT64


def asked(default: Callable[[Query], DType]) -> Callable[[Query], DType]:
    """The rule for an op with the attribute `dtype`."""
    return lambda q: DType(q.attrs["dtype"]) if q.attrs.get("dtype") else default(q)


def magnitude(q: Query) -> DType:
    """The real counterpart of the common dtype."""
    return promoted(q).real


def floating_magnitude(q: Query) -> DType:
    return floating(q).real


def boolean(q: Query) -> DType:
    promoted(q)
    return BOOL


def index(q: Query) -> DType:
    promoted(q)
    return INT64
