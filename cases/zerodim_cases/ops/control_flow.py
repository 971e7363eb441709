"""Loops and branches inside a graph, with 0-D predicates and loop variables."""

from zerodim_cases import promotion, shapes
from zerodim_cases.dtypes import FLOATS, INT32, INT64, Shape
from zerodim_cases.op import Input, Op, on
from zerodim_cases.operands import MASK
from zerodim_cases.query import Query, require

COUNTER = Input(values=(2, 0, 1, 3), dtype=INT64)


def _looped(q: Query) -> list[Shape]:
    require(q.shapes[1] == (), "the condition must be one truth value")
    return list(q.shapes)


def _branched(q: Query) -> Shape:
    require(q.shape == (), "the predicate must be one truth value")
    return shapes.broadcast(q)


OPS = (
    # while_loop(x, n): while n > 0, x becomes x + x and n becomes n - 1. It returns both.
    Op(
        "while_loop",
        "control-flow",
        layouts=(*on((), ()), *on((3,), ()), *on((), COUNTER._replace(dtype=INT32))),
        inputs=(Input(), COUNTER),
        dtypes=FLOATS,
        shape=_looped,
        dtype=lambda q: [promotion.promoted(q), q.operands[1].dtype],
    ),
    # if_else(predicate, x, y): x * y if the predicate holds, else x - y.
    Op(
        "if_else",
        "control-flow",
        layouts=(*on((), (), ()), *on((), (3,), ()), *on((2,), (), ())),
        inputs=(MASK, Input()),
        shape=_branched,
    ),
)
