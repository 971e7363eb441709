"""Normalisation, distances and other layers of a network, and layers that must refuse 0-D."""

from collections.abc import Callable

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import EXACT, NORMALIZED, SELECTS, TEXTBOOK, Accuracy
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import FLOAT32, FLOAT64, INEXACT, INT32, INT64, DType, Shape
from zerodim_cases.op import KEEPDIMS, OMIT, ONE_AXIS, Each, Input, Op, Trait, on
from zerodim_cases.operands import ORDINARY, POSITION
from zerodim_cases.query import Query, require
from zerodim_cases.waivers import nan_or, sign_at_infinities

LINEAR_WEIGHT = Convention(
    "linear-weight",
    "Which axis of a linear layer's weight meets the input?",
    {"first": "The first: x @ weight.", "last": "The last: x @ weight.T."},
)
ONE_HOT_DTYPE = Convention(
    "one-hot-dtype",
    "What is the dtype of a one-hot vector?",
    {"float": "The default floating dtype.", "int64": "int64."},
)

SCORES = Input(values=((0.1, 0.7, 0.2, 0.5, 0.2, 0.3), (0.6, 0.1, 0.3, 0.1, 0.3, 0.6)))


def _extent(value: int, dtype: DType = INT64) -> Input:
    return Input(values=(value,), dtype=dtype)


def _along_broadcast_axis(q: Query) -> Shape:
    shape = shapes.broadcast(q)
    gone = shapes.axes(q, len(shape))
    return tuple(extent for axis, extent in enumerate(shape) if axis not in gone)


def _distance(q: Query) -> Shape:
    shape = shapes.broadcast(q)
    return shape[:-1] + (1,) * bool(shape and q.attrs["keepdims"])


def _over_trailing_axes(q: Query) -> Shape:
    trailing = q.attrs["normalized_shape"]
    require(trailing and q.shape[-len(trailing) :] == trailing, "the input lacks those axes")
    require(set(q.shapes[1:]) <= {trailing}, "the weight must have the normalised shape")
    return q.shape


def _trailing_norm(name: str) -> Op:
    layouts = (
        *on((1, 3), normalized_shape=(3,)),
        *on((1, 3), ORDINARY._replace(keyword="weight").at(3), normalized_shape=(3,)),
        *on((1, 3), ORDINARY._replace(keyword="weight"), normalized_shape=(3,)),
        *on((), normalized_shape=Each((), (1,))),
    )
    return Op(
        name,
        "layer",
        layouts,
        (ORDINARY,),
        defaults={"eps": 1e-5},
        shape=_over_trailing_axes,
        accuracy=NORMALIZED,
    )


def _linear(q: Query) -> Shape:
    x, weight = q.shapes[:2]
    require(x and weight, "a matrix product needs an axis")
    if len(weight) == 2 and q.side(LINEAR_WEIGHT) == "last":
        q.attrs["transposed"] = True
        weight = weight[::-1]
    return x[:-1] + weight[1:]


def _embedded(q: Query) -> Shape:
    require(len(q.shapes[1]) == 2, "the table must be a matrix")
    return q.shape + q.shapes[1][1:]


def _one_hot_dtype(q: Query) -> DType:
    return INT64 if q.side(ONE_HOT_DTYPE) == "int64" else promotion.default_float(q)


def _interpolated(q: Query) -> Shape:
    require(len(q.shape) == 4, "the input must be a batch of images")
    if q.operands[1].keyword:
        return (*q.shape[:2], *(int(extent * q.value(1).item()) for extent in q.shape[2:]))
    return (*q.shape[:2], q.value(1).item(), q.value(2).item())


def _metric(q: Query) -> Shape:
    require(len(q.shape) == 2 and q.shapes[1], "scores and labels must come in a batch")
    return ()


def _of_signals(length: Callable[[Query], int]) -> Callable[[Query], Shape]:
    def shape(q: Query) -> Shape:
        require(all(len(each) == 3 for each in q.shapes), "the operands must have three axes")
        return (*q.shape[:2], length(q))

    return shape


def _pool(name: str, accuracy: Accuracy) -> Op:
    layouts = (*on((1, 1, 4), kernel_size=2), *on((), kernel_size=1))
    shape = _of_signals(lambda q: q.shape[2] // q.attrs["kernel_size"])
    return Op(name, "layer", layouts, (ORDINARY,), shape=shape, accuracy=accuracy)


_IMAGE = (1, 1, 2, 2)
_SCALE = _extent(2, FLOAT32)._replace(keyword="scale_factor", differentiable=False)
_MOMENTS = (Input(keyword="mean"), Input((0.2, 4), special=False, keyword="variance"))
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

OPS = (
    Op(
        "normalize",
        "layer",
        layouts=(*on((), axis=ONE_AXIS), *on((), axis=0, p=1.0), *on((), axis=0, eps=0.5)),
        dtypes=INEXACT,
        defaults={"p": 2.0, "eps": 1e-12},
        accuracy=NORMALIZED,
        **nan_or(sign_at_infinities, shapes.along_axis),
    ),
    Op(
        "standardize",
        "layer",
        shape=shapes.along_axis,
        layouts=(*on((), axis=Each(None, (), 0, -1, 1)), *on((), *_MOMENTS), *on((3,), *_MOMENTS)),
        defaults={"axis": None, "eps": 1e-5},
        accuracy=TEXTBOOK,
    ),
    _trailing_norm("layer_norm"),
    _trailing_norm("rms_norm"),
    Op(
        "cosine_similarity",
        "layer",
        shape=_along_broadcast_axis,
        layouts=(
            *on((3,), (3,), axis=Each(0, -1)),
            *on((), (), axis=ONE_AXIS),
            *on((), (3,), axis=0),
            *on((3,), (), axis=-1),
        ),
        defaults={"eps": 1e-8},
        accuracy=NORMALIZED,
    ),
    Op(
        "pairwise_distance",
        "layer",
        shape=_distance,
        layouts=(
            *on((3,), (3,), p=Each(OMIT, 1.0)),
            *on((), (), keepdims=KEEPDIMS, eps=Each(OMIT, 0.0)),
            *on((), (3,)),
            *on((3,), (), keepdims=KEEPDIMS),
        ),
        defaults={"p": 2.0, "eps": 1e-6, "keepdims": False},
        accuracy=TEXTBOOK,
    ),
    Op(
        "linear",
        "layer",
        layouts=(
            *on((2, 2), (2, 2), ()),
            *on((2,), (2, 2), ()),
            *on((1, 2, 2), (2, 2), ()),
            *on((2,), (2,), ()),
            *on((2,), (2,)),
            *on((), (1, 1)),
            *on((1,), ()),
        ),
        inputs=(ORDINARY, ORDINARY, Input()),
        dtypes=INEXACT,
        shape=_linear,
        accuracy=TEXTBOOK,
    ),
    Op(
        "embedding",
        "layer",
        layouts=(*on((), (3, 2)), *on(POSITION._replace(dtype=INT32), (3, 2)), *on(_extent(0), ())),
        inputs=(POSITION, Input()),
        shape=_embedded,
        accuracy=EXACT,
    ),
    Op(
        "one_hot",
        "layer",
        layouts=(*on((), num_classes=3), *on(Input(values=(0,)), num_classes=1)),
        inputs=(Input(values=POSITION.values),),
        dtypes=(INT64, INT32),
        shape=lambda q: (*q.shape, q.attrs["num_classes"]),
        dtype=_one_hot_dtype,
        accuracy=EXACT,
    ),
    Op(
        "interpolate",
        "layer",
        layouts=(
            *on(_IMAGE, _extent(4, INT32), _extent(2, INT32)),
            *on(_IMAGE, _extent(2), _extent(4)),
            *on(_IMAGE, _SCALE),
            *on((), _SCALE),
        ),
        inputs=(ORDINARY,),
        shape=_interpolated,
        accuracy=EXACT,
        traits=Trait.DATA_DEPENDENT,
        aliases=("upsample",),
    ),
    Op(
        "accuracy",
        "layer",
        layouts=(*on((2, 3), (2, 1), k=Each(OMIT, 2)), *on((2, 3), ()), *on(ORDINARY, _extent(0))),
        inputs=(SCORES, POSITION),
        defaults={"k": 1},
        shape=_metric,
        dtype=lambda q: FLOAT32,
        differentiable=False,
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
        shape=_metric,
        dtype=lambda q: FLOAT64,
        differentiable=False,
    ),
    Op(
        "conv1d",
        "layer",
        layouts=(*on((1, 1, 3), (1, 1, 2)), *on((), (1, 1, 1)), *on((1, 1, 3), ()), *on((), ())),
        inputs=(ORDINARY,),
        dtypes=INEXACT,
        shape=_of_signals(lambda q: q.shape[2] - q.shapes[1][2] + 1),
    ),
    _pool("avg_pool1d", TEXTBOOK),
    _pool("max_pool1d", SELECTS),
)
