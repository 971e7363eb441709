"""Ops that rearrange or pass on elements."""

from functools import partial

from zerodim_cases import shapes
from zerodim_cases.accuracy import EXACT
from zerodim_cases.dtypes import ALL, Shape
from zerodim_cases.op import ANY_AXES, OMIT, Each, Op, Trait, on
from zerodim_cases.query import Query, require

moving = partial(Op, family="manipulation", dtypes=ALL, accuracy=EXACT)


def _squeezed(q: Query) -> Shape:
    named = shapes.axes(q, len(q.shape))
    return tuple(n for axis, n in enumerate(q.shape) if n != 1 or axis not in named)


def _unstacked(q: Query) -> list[Shape]:
    axis = shapes.real_axis(q.attrs["axis"], len(q.shape))
    return [q.shape[:axis] + q.shape[axis + 1 :]] * q.shape[axis]


def _declared(q: Query) -> Shape:
    require(q.shape == q.attrs["shape"], "the fed shape is not the declared one")
    return q.shape


unstacking = partial(
    moving,
    layouts=(
        *on((2,), axis=Each(OMIT, 0, -1, 1)),
        *on((1,), axis=0),
        *on((3,), axis=0),
        *on((), axis=Each(OMIT, 0, -1)),
    ),
    defaults={"axis": 0},
    shape=_unstacked,
)

OPS = (
    moving(
        "squeeze",
        layouts=(
            *on((), axis=ANY_AXES),
            *on((1,), axis=Each(OMIT, 0, -1, ())),
            *on((1, 1), axis=Each(OMIT, (0, 1))),
        ),
        defaults={"axis": None},
        shape=_squeezed,
        traits=Trait.VIEW,
    ),
    unstacking("unbind"),
    unstacking("unstack"),
    moving(
        "data",
        layouts=(*on((), shape=Each((), (1,))), *on((1,), shape=()), *on((1, 1), shape=())),
        shape=_declared,
    ),
)
