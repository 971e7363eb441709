"""Ops that rearrange or pass on elements."""

from functools import partial

from zerodim_cases import shapes
from zerodim_cases.accuracy import EXACT
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import ALL, FLOAT32, INT64, Shape
from zerodim_cases.op import ANY_AXES, OMIT, Each, Op, Trait, on
from zerodim_cases.operands import PLAIN
from zerodim_cases.query import Query, require

moving = partial(Op, family="manipulation", dtypes=ALL, accuracy=EXACT)
viewing = partial(moving, traits=Trait.VIEW)
# For an op that must refuse 0-D, whatever the dtype and the value.
refusing = partial(moving, dtypes=(FLOAT32, INT64), inputs=(PLAIN,))

MISSING_AXIS = Convention(
    "axis-to-rearrange-at-rank-0",
    "Does an op that moves, reverses or repeats along an axis accept a 0-D tensor?",
    {
        "refused": "It raises, as there is no such axis.",
        "accepted": "Axis 0 and -1 are accepted, as if there were one axis of length 1.",
    },
)
ZERO_DIM_AS_VECTOR = Convention(
    "zero-dim-as-vector",
    "May a 0-D tensor stand where a vector of indices or of values is expected?",
    {"accepted": "It counts as a vector of one element.", "refused": "The call raises."},
)


def existing_axis(q: Query, axis: int) -> int:
    """An axis of the first operand counted from the front, by `MISSING_AXIS` at rank 0."""
    found = shapes.real_axis(axis, max(len(q.shape), 1))
    if not q.shape:
        require(q.side(MISSING_AXIS) == "accepted", "a 0-D tensor has no axis")
        q.attrs["missing_axis_accepted"] = True
    return found


def as_vector(q: Query, shape: Shape) -> Shape:
    """The shape of an operand that is meant to be a vector."""
    require(shape or q.side(ZERO_DIM_AS_VECTOR) == "accepted", "a 0-D tensor is not a vector")
    return shape or (1,)


def resized(shape: Shape, axis: int, *extents: int) -> Shape:
    """`shape` with these extents in the place of one axis."""
    return (*shape[:axis], *extents, *shape[axis + 1 :])


def _squeezed(q: Query) -> Shape:
    named = shapes.axes(q, len(q.shape))
    return tuple(n for axis, n in enumerate(q.shape) if n != 1 or axis not in named)


def _unstacked(q: Query) -> list[Shape]:
    axis = shapes.real_axis(q.attrs["axis"], len(q.shape))
    return [resized(q.shape, axis)] * q.shape[axis]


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
