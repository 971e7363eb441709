"""Rounding, and the ops that take a floating number apart."""

from functools import partial

import numpy as np

from zerodim_cases import promotion, templates
from zerodim_cases.accuracy import EXACT, TEXTBOOK, Accuracy
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, INT32, NUMBERS, REALS, Array, DType, Shape
from zerodim_cases.op import Each, on
from zerodim_cases.query import Query

EXPONENT_DTYPE = Convention(
    "exponent-dtype",
    "What dtype does the exponent from frexp have?",
    {"int32": "int32.", "floating": "That of the mantissa."},
)

# Ties, the neighbours of one half, and odd integers that adding one half would move.
HALVES = (0.5, -0.5, 1.5, 2.5, -2.5, 0.49999997, 0.49999999999999994, 2**23 + 1, 2**52 + 1)
DECIMALS = (1, 0, 2, -1)

unary = partial(templates.unary, "rounding", accuracy=EXACT)
to_whole = partial(unary, edges=HALVES, dtypes=REALS, dtype=promotion.promoted)


def _near_ties(x: Array) -> tuple[bool, ...]:
    """For each of DECIMALS, whether rounding the scaled operand can move it onto a tie."""
    with np.errstate(all="ignore"):
        scaled = (
            np.abs(x.astype(np.longdouble).reshape(-1, 1))
            * 100
            / np.power(10, 2 - np.array(DECIMALS))
        )
        gap = np.abs(scaled % 1 - 0.5)
        near = (gap > 0) & (gap < 0.5) & (gap <= scaled * DType(x.dtype.name).eps)
    return tuple(near.any(axis=0).tolist())


def _round_decimals_shape(q: Query) -> Shape:
    decimals = q.attrs["decimals"]
    if decimals and _near_ties(q.value(0))[DECIMALS.index(decimals)]:
        q.waive("the scaled operand is within a rounding error of a tie")
    return q.shape


def _is_finite(x: Array) -> bool:
    return bool(np.isfinite(x).all())


def _frexp_shapes(q: Query) -> list[Shape]:
    if not _is_finite(q.value(0)):
        q.open_results = (1,)  # C leaves the exponent of an infinity or NaN unspecified
    return [q.shape, q.shape]


def _frexp_dtypes(q: Query) -> list[DType]:
    dtype = promotion.floating(q)
    return [dtype, INT32 if q.side(EXPONENT_DTYPE) == "int32" else dtype]


def _nan_to_num_dtype(q: Query) -> DType:
    dtype = promotion.promoted(q)
    q.attrs["largest"] = float(dtype.max)
    return dtype


OPS = (
    to_whole("ceil"),
    to_whole("floor"),
    to_whole("trunc", aliases=("fix",)),
    to_whole("round", dtypes=NUMBERS),
    # Apart from round, because scaling by a power of ten is not exact.
    unary(
        "round_decimals",
        edges=(0.25, -0.75, 0.125, 2.5, 25, 35),
        layouts=on((), decimals=Each(*DECIMALS)),
        shape=_round_decimals_shape,
        split=_near_ties,
        accuracy=TEXTBOOK,
    ),
    to_whole("frac", accuracy=Accuracy(exact=True)),
    unary("modf", edges=HALVES, shape=lambda q: [q.shape, q.shape]),
    unary(
        "frexp",
        edges=(0.5, 8, 7.9999995),
        shape=_frexp_shapes,
        dtype=_frexp_dtypes,
        split=_is_finite,
    ),
    unary(
        "nan_to_num",
        layouts=(*on(()), *on((), nan=1.5), *on((), nan=-2.0, posinf=5.0, neginf=-7.0)),
        defaults={"nan": 0.0, "posinf": None, "neginf": None},
        dtypes=ALL,
        dtype=_nan_to_num_dtype,
    ),
)
