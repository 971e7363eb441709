"""Ops that repeat, broadcast or pad elements."""

import math

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import FORMULA
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import FLOAT32, FLOAT64, INEXACT, INT32, INT64, Shape
from zerodim_cases.op import OMIT, Each, Input, on
from zerodim_cases.operands import ORDINARY, PLAIN, UNREAD, by_values, integers, sizes
from zerodim_cases.ops.manipulation import as_vector, existing_axis, moving, resized
from zerodim_cases.query import Query, Unspecified, require

PAD_WIDTHS = Convention(
    "pad-widths",
    "What does one pair of widths mean to a 0-D tensor?",
    {
        "last-axis": "It is for the last axis, so the call raises.",
        "every-axis": "It is for every axis, so nothing is padded.",
    },
)


def stretched(shape: Shape, to: Shape) -> Shape:
    """`to`, which `shape` must broadcast to."""
    fits = all(n in (1, m) for n, m in zip(shape[::-1], to[::-1], strict=False))
    require(fits and len(shape) <= len(to), f"the shape {shape} does not broadcast to {to}")
    require(min(to, default=0) >= 0, "a new axis needs an extent")
    return to


def _summed(q: Query) -> Shape:
    shape: Shape = q.attrs["shape"]
    stretched(shape, q.shape)
    return shape


def _tiled(q: Query) -> Shape:
    counts = sizes(q, "repetitions")
    rank = max(len(counts), len(q.shape))
    counts, shape = ((1,) * (rank - len(each)) + each for each in (counts, q.shape))
    return tuple(n * count for n, count in zip(shape, counts, strict=True))


def _repeated(q: Query) -> Shape:
    (count,) = sizes(q, "repeats") if len(q.operands) > 1 else (q.attrs["repeats"],)
    if q.attrs["axis"] is None:
        return (math.prod(q.shape) * count,)
    axis = existing_axis(q, q.attrs["axis"])
    return resized(q.shape, axis, (q.shape or (1,))[axis] * count)


def _grids(q: Query) -> list[Shape]:
    shape = tuple(as_vector(q, shape)[0] for shape in q.shapes)
    if q.attrs["indexing"] == "xy":
        shape = (*shape[1::-1], *shape[2:])
    return [shape] * len(q.shapes)


def _padded(q: Query) -> Shape:
    widths = q.attrs["widths"]
    require(not any(q.shapes[1:]), "only a 0-D tensor stands for a number")
    if widths and q.shape:
        return (*q.shape[:-1], q.shape[-1] + sum(widths))
    if widths:
        require(q.side(PAD_WIDTHS) == "every-axis", "a 0-D tensor has no axis to pad")
        q.attrs["missing_axis_accepted"] = True
    return q.shape


def _padded_sequences(q: Query) -> Shape:
    require(q.shape, "a 0-D tensor has no rows to cut into sequences")
    if q.shapes[1]:
        raise Unspecified("Paddle also pads with a row of values, and torch only with one value")
    lengths = q.attrs["lengths"]
    return (len(lengths), max(lengths), *q.shape[1:])


_PAIRS = (*on((), ()), *on((), (3,)), *on((2,), ()), *on(()), *on((), (2,), ()))
_TRIPLES = (*on((), (), ()), *on((2,), (), (2,)))

OPS = (
    moving(
        "broadcast_to",
        layouts=(
            *on((), shape=Each((), (1,), (3,), (2, 2), (0,), (-1,))),
            *on((1,), shape=()),
            *on((), integers(2, 1, keyword="shape")),
        ),
        shape=lambda q: stretched(q.shape, sizes(q, "shape")),
        split=by_values(1),
        aliases=("expand",),
    ),
    moving(
        "expand_as",
        layouts=(*on((), ()), *on((), (1,)), *on((), (2, 2)), *on((), (0,)), *on((1,), ())),
        inputs=(Input(), UNREAD),
        shape=lambda q: stretched(*q.shapes),
    ),
    moving(
        "broadcast_arrays",
        layouts=(*_PAIRS, *on((), (0,)), *_TRIPLES),
        shape=lambda q: [shapes.broadcast(q)] * len(q.shapes),
        aliases=("broadcast_tensors",),
    ),
    moving(
        "meshgrid",
        layouts=[
            x._replace(attrs=(("indexing", order),))
            for group in (_PAIRS, _TRIPLES)
            for order in ("ij", "xy")
            for x in group
        ],
        shape=_grids,
    ),
    moving(
        "sum_to_size",
        layouts=(*on((), shape=Each((), (1,))), *on((3,), shape=()), *on((2, 2), shape=())),
        dtypes=INEXACT,
        shape=_summed,
        accuracy=FORMULA,
    ),
    moving(
        "tile",
        layouts=(
            *on((), repetitions=Each((), (1,), (3,), (2, 2), (0,))),
            *on((), integers(2, 1, keyword="repetitions")),
        ),
        shape=_tiled,
        split=by_values(1),
    ),
    moving(
        "repeat",
        layouts=(
            *on((), repeats=2, axis=Each(OMIT, 0, -1, 1)),
            *on((), repeats=Each(1, 0)),
            *on((), integers(2, 1, keyword="repeats")),
            *on((2,), integers(2, 1, keyword="repeats"), axis=0),
        ),
        defaults={"axis": None},
        shape=_repeated,
        split=by_values(1),
        aliases=("repeat_interleave",),
    ),
    moving(
        "pad",
        layouts=(
            *on((2,), Input(keyword="value", differentiable=False), widths=(1, 2)),
            *on(PLAIN, widths=Each((), (1, 2))),
        ),
        defaults={"value": 0},
        shape=_padded,
    ),
    # sequence_pad(x, value): cuts the rows of x into sequences, and pads each to the longest.
    moving(
        "sequence_pad",
        layouts=(
            *on((3, 2), (), lengths=Each((1, 2), (2, 1), (3,))),
            *on((3, 1), (), lengths=(1, 2)),
            *on((), (), lengths=(1,)),
        ),
        inputs=(ORDINARY, Input(edges=(0,), special=False, differentiable=False)),
        dtypes=(FLOAT32, FLOAT64, INT32, INT64),
        shape=_padded_sequences,
        dtype=promotion.promoted,
        aliases=("pad_sequence",),
    ),
)
