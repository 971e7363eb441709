"""Functions of a matrix that return 0-D, and those that must refuse it."""

import math
from functools import partial

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import TEXTBOOK, Accuracy
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, INEXACT, Shape
from zerodim_cases.op import OMIT, Each, Input, Op, on
from zerodim_cases.operands import ORDINARY
from zerodim_cases.ops.reductions import norm_dtype
from zerodim_cases.query import Query, require

RANK_OF_NON_MATRIX = Convention(
    "rank-of-non-matrix",
    "What does matrix_rank make of a 0-D tensor or a vector?",
    {"refused": "It raises.", "accepted": "It is 1 if any element is not zero, else 0."},
)

SLOGDET_RESULT = Convention(
    "slogdet-result",
    "How does slogdet return the sign and the logarithm?",
    {"pair": "As two 0-D tensors.", "stacked": "As one tensor of shape (2,)."},
)


def _of_matrix(q: Query) -> Shape:
    require(len(q.shape) == 2, "the operand must be a matrix")
    return ()


def _like_last(q: Query) -> Shape:
    _of_matrix(q)
    require(q.shapes[-1], "the right-hand side needs an axis")
    return q.shapes[-1]


def _sign_and_logarithm(q: Query) -> Shape | list[Shape]:
    _of_matrix(q)
    q.attrs["stacked"] = q.side(SLOGDET_RESULT) == "stacked"
    return (2,) if q.attrs["stacked"] else [(), ()]


def _rank(q: Query) -> Shape:
    if len(q.shape) < 2 and q.side(RANK_OF_NON_MATRIX) == "accepted":
        q.attrs["takes_vectors"] = True
        return ()
    return _of_matrix(q)


# Factorisations promise accuracy only where they are well conditioned.
_REGULAR = Input(values=((2.2, -0.6, 0.3, 1.7), (0.3, 4.1, 2.9, -0.83), (-1.3, 0.11, 0.6, -2.9)))
_DEFINITE = Input(values=((2.2, -0.6, -0.6, 1.7), (4.1, 0.3, 0.3, 0.83)))
_OF_EACH_RANK = Input(values=((2, -1, 1, 3), (1, 2, 2, 4), (0, 0, 0, 0)))
_POSITIVE = Input(domain=(0.5, 4), special=False)

_SQUARES = (*on(_REGULAR.at(2, 2)), *on((1, 1)), *on(()))
_ORDERS = Each("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)
_LOGARITHM = Accuracy(cancels=1)  # a sum of the logarithms of the pivots

of_matrix = partial(Op, family="linalg", layouts=_SQUARES, inputs=(ORDINARY,), shape=_of_matrix)
determinant = partial(of_matrix, layouts=(*_SQUARES, *on((0, 0))))

OPS = (
    of_matrix(
        "trace",
        layouts=(*on((2, 2), offset=Each(OMIT, 1, 2)), *on((1, 1)), *on((2, 3)), *on(())),
        inputs=(Input(),),
        dtypes=ALL,
        defaults={"offset": 0},
        dtype=promotion.accumulated,
        accuracy=TEXTBOOK,
    ),
    determinant("det", dtypes=INEXACT),
    determinant("slogdet", shape=_sign_and_logarithm, accuracy=_LOGARITHM),
    determinant("logdet", accuracy=_LOGARITHM),
    of_matrix(
        "matrix_norm",
        layouts=(*_SQUARES, *on(_REGULAR.at(2, 2), ord=_ORDERS)),
        defaults={"ord": "fro"},
    ),
    of_matrix(
        "cond",
        layouts=(*_SQUARES, *on(_REGULAR.at(2, 2), p=_ORDERS)),
        defaults={"p": 2},
        # The gradient of a quotient of norms is a difference, which is 0 for one element.
        accuracy=Accuracy(gradient_cancels=lambda attrs, x: 1 / abs(x).max(axis=(1, 2))),
    ),
    of_matrix(
        "matrix_rank",
        layouts=(
            *on(_OF_EACH_RANK.at(2, 2)),
            *on((1, 1)),
            *on(()),
            *on((3,)),
            *on(_OF_EACH_RANK.at(2, 2), rtol=0.75),
        ),
        extras=("rtol",),
        shape=_rank,
        dtype=promotion.index,
    ),
    of_matrix("inv", shape=_like_last, aliases=("inverse",)),
    of_matrix("cholesky", layouts=(*on((1, 1)), *on(())), inputs=(_POSITIVE,), shape=_like_last),
    of_matrix(
        "solve",
        layouts=(*on(_DEFINITE.at(2, 2), (2,)), *on((), ()), *on((), (1,)), *on((1, 1), ())),
        shape=_like_last,
    ),
    Op(
        "dist",
        "linalg",
        layouts=(
            *on((), (), p=Each(OMIT, 0, 1, 3, math.inf, -math.inf)),
            *on((), (3,)),
            *on((3,), ()),
            *on((2, 2), (2, 2), p=Each(OMIT, 1)),
        ),
        dtypes=INEXACT,
        defaults={"p": 2},
        shape=shapes.scalar,
        dtype=norm_dtype,
        accuracy=TEXTBOOK,
    ),
)
