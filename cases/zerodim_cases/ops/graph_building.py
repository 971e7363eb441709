"""What a training graph needs beside its layers: shape inference, variables, batches, a metric."""

from zerodim_cases import promotion, shapes
from zerodim_cases.dtypes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT32, INT64, Shape
from zerodim_cases.op import Each, Input, Op, Trait, on
from zerodim_cases.operands import PLAIN
from zerodim_cases.ops.manipulation import moving
from zerodim_cases.query import Query, Unspecified, require

_WIDE = (FLOAT32, FLOAT64, INT32, INT64)
# Each row holds the probabilities of class 0 and class 1. Some of them tie.
_PROBABILITIES = Input(
    values=(
        (0.25, 0.75, 0.625, 0.375, 0.125, 0.875),
        (0.5, 0.5, 0.5, 0.5, 0.75, 0.25),
        (0, 1, 1, 0, 0.5, 0.5),
    )
)
_LABELS = Input(values=((1, 0, 0), (1, 0, 1), (0, 1, 1)), dtype=INT64)
_LABEL = Input(values=(1,), dtype=INT64)


def _padded(q: Query) -> Shape:
    require(q.shape, "a 0-D tensor has no rows to cut into sequences")
    if q.shapes[1]:
        raise Unspecified("Paddle also pads with a row of values, and torch only with one value")
    lengths = q.attrs["lengths"]
    return (len(lengths), max(lengths), *q.shape[1:])


def _area(q: Query) -> Shape:
    require(len(q.shape) == 2 and q.shapes[1], "scores and labels must come in a batch")
    return ()


OPS = (
    # broadcast_shapes(x, y): the broadcast of x.shape and y.shape, as Python integers.
    moving(
        "broadcast_shapes",
        family="conversion",
        layouts=(
            *on((), ()),
            *(each for shape in [(1,), (0,), (2, 3)] for each in (*on((), shape), *on(shape, ()))),
        ),
        inputs=(PLAIN,),
        dtypes=(FLOAT32,),
        shape=lambda q: [()] * len(shapes.broadcast(q)),
        dtype=lambda q: INT64,
        traits=Trait.PYTHON | Trait.BY_SHAPE,
        differentiable=False,
        aliases=("broadcast_shape",),
    ),
    moving(
        "create_global_var",
        family="creation",
        layouts=(
            *on(shape=(), value=3, dtype=Each(*_WIDE, FLOAT16, BOOL)),
            *on(shape=(), value=Each(-2.5, 0.1), dtype=FLOAT64),
        ),
        dtypes=(FLOAT32,),
        shape=lambda q: q.attrs["shape"],
        dtype=lambda q: q.attrs["dtype"],
        differentiable=False,
    ),
    # sequence_pad(x, value): cuts the rows of x into sequences, and pads each to the longest.
    moving(
        "sequence_pad",
        layouts=(
            *on((3, 2), (), lengths=Each((1, 2), (2, 1), (3,))),
            *on((3, 1), (), lengths=(1, 2)),
            *on((), (), lengths=(1,)),
        ),
        inputs=(Input(special=False), Input(edges=(0,), special=False, differentiable=False)),
        dtypes=_WIDE,
        shape=_padded,
        dtype=promotion.promoted,
        aliases=("pad_sequence",),
    ),
    # auc(scores, labels): the area under the ROC curve.
    Op(
        "auc",
        "layer",
        layouts=(
            *on((3, 2), (3,)),
            *on((3, 2), (3, 1)),
            *on((3, 2), _LABEL),
            *on(Input(values=(0.5,)), _LABEL),
        ),
        inputs=(_PROBABILITIES, _LABELS),
        dtypes=(FLOAT32, FLOAT64),
        shape=_area,
        dtype=lambda q: FLOAT64,
        differentiable=False,
    ),
)
