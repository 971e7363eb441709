"""Products of vectors and matrices that take or return 0-D, or must refuse it."""

import math
from functools import partial

import numpy as np

from zerodim_cases import shapes
from zerodim_cases.accuracy import TEXTBOOK, Accuracy
from zerodim_cases.conventions import AXIS_AT_RANK_0, Convention
from zerodim_cases.dtypes import NUMBERS, Array, Shape
from zerodim_cases.op import OMIT, Each, Op, Trait, on
from zerodim_cases.operands import ORDINARY
from zerodim_cases.query import Query, require
from zerodim_cases.rank_limits import require_least_rank

DOT_AT_RANK_0 = Convention(
    "dot-at-rank-0",
    "May an operand of a dot product be 0-D?",
    {"refused": "It raises.", "accepted": "It is a plain factor."},
)
OUTER_AT_RANK_0 = Convention(
    "outer-at-rank-0",
    "May an operand of an outer product be 0-D?",
    {"accepted": "It is flattened to one element.", "refused": "It raises."},
)


def _inner(q: Query) -> Shape:
    if () in q.shapes:
        return shapes.broadcast(q)
    require(q.shapes[0] == q.shapes[1], "the lengths differ")
    return ()


def _dot(q: Query) -> Shape:
    if () in q.shapes:
        require(q.side(DOT_AT_RANK_0) == "accepted", "a dot product takes vectors")
        q.attrs["takes_scalars"] = True
    return _inner(q)


def _vdot(q: Query) -> Shape:
    require(math.prod(q.shapes[0]) == math.prod(q.shapes[1]), "the sizes differ")
    _dot(q)
    return ()


def _vecdot(q: Query) -> Shape:
    require(all(q.shapes) or q.side(AXIS_AT_RANK_0) != "refused", "a 0-D tensor has no axis")
    shapes.real_axis(q.attrs["axis"], 1)
    return ()


def _outer(q: Query) -> Shape:
    require(all(q.shapes) or q.side(OUTER_AT_RANK_0) == "accepted", "outer takes vectors")
    return tuple(map(math.prod, q.shapes))


def _ranked(q: Query) -> Shape:
    require(all(q.shapes), "each operand needs an axis")
    return ()


def _tensordot(q: Query) -> Shape:
    (left, right), count = q.shapes, q.attrs["axes"]
    require(count <= min(len(left), len(right)), "an operand has too few axes")
    return left[: len(left) - count] + right[count:]


def _largest(x: Array) -> Array:
    return np.asarray(np.abs(np.nan_to_num(x, posinf=0, neginf=0)).max(axis=1))


def _cross(q: Query) -> Shape:
    _ranked(q)
    return (3,)


def _biased(name: str, left: Shape, right: Shape) -> Op:
    """`beta * bias + alpha * product`, with a 0-D bias."""

    def shape(q: Query) -> Shape:
        _, first, second = q.shapes
        require((len(first), len(second)) == (len(left), len(right)), "a factor has the wrong rank")
        require_least_rank(q)
        return first[:1] + second[len(first) - 1 :]

    layouts = (
        *on((), left, right),
        *on((), left, right, beta=2, alpha=3),
        *on((), (), right),
        *on((), left, ()),
        *on((), (5, *left[1:]), right),  # more elements than a register has lanes, with a tail
    )
    scales = {"beta": 1, "alpha": 1}
    return product(name, layouts=layouts, defaults=scales, factors=tuple(scales), shape=shape)


product = partial(Op, family="linalg", dtypes=NUMBERS, accuracy=TEXTBOOK)

_SCALARS = (*on((), ()), *on((), (3,)), *on((3,), ()))
_MATRICES = (*on((), (2, 2)), *on((2, 2), ()))
_VECTORS = (*on((3,), (3,)), *on((1,), (1,)), *on((0,), (0,)), *_SCALARS, *on((), (1,)))

OPS = (
    product("dot", layouts=_VECTORS, shape=_dot),
    product("vdot", layouts=_VECTORS, shape=_vdot),
    product(
        "inner", layouts=(*_SCALARS, *on((3,), (3,)), *on((1,), (1,)), *_MATRICES), shape=_inner
    ),
    product("outer", layouts=(*on((1,), (1,)), *_SCALARS), shape=_outer),
    product(
        "vecdot",
        layouts=(*_VECTORS, *on((), (), axis=Each(0, 1))),
        defaults={"axis": -1},
        shape=_vecdot,
    ),
    product(
        "matmul",
        layouts=(*_VECTORS, *on((), (1, 1)), *on((1, 1), ())),
        shape=_ranked,
        operator="{0} @ {1}",
    ),
    product(
        "tensordot",
        layouts=(
            *on((), (), axes=Each(0, 1)),
            *on((), (3,), axes=Each(0, 1)),
            *on((3,), (), axes=0),
            *on((3,), (3,), axes=1),
            *on((2, 2), (2, 2), axes=Each(OMIT, 2)),
        ),
        defaults={"axes": 2},
        shape=_tensordot,
    ),
    product("kron", layouts=(*_SCALARS, *_MATRICES)),
    product(
        "multi_dot",
        layouts=(
            *on((2,), (2,)),
            *on((2,), (2, 2), (2,)),
            *on((), (1, 1), (1,)),
            *on((1,), (1, 1), ()),
            *on((1,), (), (1,)),
        ),
        # What an infinity gives depends on the order, which is the op's to pick.
        inputs=(ORDINARY,),
        shape=_ranked,
        traits=Trait.PACKED,
    ),
    product(
        "cross",
        layouts=(*on((3,), (3,)), *_SCALARS),
        shape=_cross,
        # Each element is a difference of two products, of which a fused multiply-add rounds one.
        accuracy=Accuracy(
            cancels=lambda attrs, a, b: _largest(a) * _largest(b),
            gradient_cancels=lambda attrs, a, b: _largest(a),
            textbook=True,
        ),
    ),
    _biased("addmm", (1, 2), (2, 2)),
    _biased("addmv", (2, 2), (2,)),
    _biased("addr", (1,), (2,)),
)
