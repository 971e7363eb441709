"""Random ops. A draw lies outside its `support` less than once in 1e16, so no run fails by chance.

Half-open ranges of floats count as closed, since a draw may round up to the end.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from zerodim_cases import promotion, shapes
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import (
    BOOL,
    FLOAT32,
    FLOAT64,
    FLOATS,
    INT32,
    INT64,
    Array,
    DType,
    Shape,
)
from zerodim_cases.op import OMIT, ONE_AXIS, Each, Input, Op, Trait, on
from zerodim_cases.operands import UNREAD, aligned
from zerodim_cases.query import Query, Unspecified, require
from zerodim_cases.values import INF, NAN

DRAW_DTYPE = Convention(
    "draw-dtype",
    "What is the dtype of a draw whose parameters are tensors?",
    {
        "parameter": "That of the parameters.",
        "outcome": "That of the outcome: bool for a coin, int64 for a count, else float64.",
    },
)

PARAMETER_SIZES = Convention(
    "parameter-sizes",
    "May a 0-D parameter of a draw stand beside a tensor of several elements?",
    {"broadcast": "Yes: they broadcast.", "equal": "No: the call raises."},
)


Support = Callable[[Query, tuple[Array, ...], Array], Any]


_FINITE = Input(edges=(0,), special=False)
_UNBOUNDED = Input(edges=(0, -0.0, NAN, INF, -INF), special=False)
_DEVIATIONS = 8.5  # a normal draw lies further out once in 5e16
_SELU_LIMIT = -1.7580993408473766  # what alpha dropout puts in the place of a dropped element


def within(low: float, high: float, whole: bool = False) -> Support:
    def support(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
        y = result.astype(float)
        return (low <= y) & (y <= high) & ((y == np.floor(y)) | (not whole))

    return support


def _in_range(whole: bool) -> Support:
    def support(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
        return within(q.attrs["low"], q.attrs["high"] - whole, whole)(q, columns, result)

    return support


def _near(y: Array, centre: Array | float, reach: Array | float) -> Any:
    """Where the centre is not finite, only it is near."""
    inside = (abs(y - centre) <= reach) & np.isfinite(centre)
    return inside | (y == centre) | (np.isnan(y) & np.isnan(centre))


def _normal(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
    mean, deviation = (aligned(column, result) for column in columns)
    dtype = DType(result.dtype.name)
    rounding = np.where(deviation == 0, 0, 2 * dtype.eps * abs(mean))
    centre = mean.astype(result.dtype).astype(float)
    return _near(result.astype(float), centre, _DEVIATIONS * deviation + rounding)


def _normal_slopes(q: Query, columns: tuple[Array, ...], result: Array) -> list[tuple[Any, Any]]:
    """Those of mean + deviation * noise, or 0 where a draw counts as a constant."""
    return [(0, 1), (-_DEVIATIONS, _DEVIATIONS)]


def _flat(q: Query, columns: tuple[Array, ...], result: Array) -> list[tuple[Any, Any]]:
    return [(0, 0)]


def _only_class(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
    return _near(result.astype(float), np.where(np.isnan(columns[0]), NAN, 1), 0)


def _coin(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
    # A probability of 0 gives no certainty where the draw is `uniform <= p`.
    return (result == 1) | ((result == 0) & (columns[0] < 1))


def _count(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
    return within(0, np.inf, True)(q, columns, result) & ((columns[0] > 0) | (result == 0))


class _Dropout(NamedTuple):
    """A kept element becomes scale * x + shift, and a dropped one a constant."""

    terms: Callable[[float], tuple[float, float, float]]  # these three, for a probability p

    def _outcomes(self, q: Query, x: Array, y: Array) -> tuple[Any, Any, float]:
        """Whether the element can have been kept, whether dropped, and the scale."""
        x, y, p = x.astype(float), y.astype(float), q.attrs["p"]
        # Dropping may multiply by 0, which makes NaN of an operand that is not finite.
        spoilt = np.isnan(y) & ~np.isfinite(x)
        if p == 0 or not q.attrs["training"]:
            return _near(y, x, 0), False, 1
        if p == 1:
            return False, (y == 0) | spoilt, 0
        scale, shift, constant = self.terms(p)
        slack = 4 * q.operands[0].dtype.eps * (1 + abs(np.nan_to_num(x, posinf=0, neginf=0)))
        return _near(y, scale * x + shift, slack), _near(y, constant, slack) | spoilt, scale

    def support(self, q: Query, columns: tuple[Array, ...], result: Array) -> Any:
        kept, dropped, _ = self._outcomes(q, columns[0], result)
        return kept | dropped

    def slopes(self, q: Query, columns: tuple[Array, ...], result: Array) -> list[tuple[Any, Any]]:
        kept, dropped, scale = self._outcomes(q, columns[0], result)
        return [(np.where(dropped, 0, scale), np.where(kept, scale, 0))]


def _alpha_terms(p: float) -> tuple[float, float, float]:
    scale = ((1 - p) * (1 + p * _SELU_LIMIT**2)) ** -0.5
    return scale, -scale * p * _SELU_LIMIT, scale * (1 - p) * _SELU_LIMIT


def _picked(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
    inside = within(0, q.shape[0] - 1)(q, columns, result).all(axis=1)
    return inside & np.diff(np.sort(result)).all(axis=1)


def _of_parameters(q: Query) -> Shape:
    if len({math.prod(shape) for shape in q.shapes}) > 1:
        require(q.side(PARAMETER_SIZES) == "broadcast", "the parameters differ in size")
    return shapes.broadcast(q)


def _picks(q: Query) -> Shape:
    require(q.shape, "the weights need an axis of categories")
    return (q.value(1).item(),)


def _drawn(outcome: DType) -> Callable[[Query], DType]:
    def rule(q: Query) -> DType:
        if q.side(DRAW_DTYPE) != "outcome":
            return promotion.promoted(q)
        if not outcome.inexact and any(x.grad for x in q.operands):
            raise Unspecified("a result that is not floating has no gradient")
        return outcome

    return rule


random_op = partial(Op, family="random", inputs=(_FINITE,), traits=Trait.RANDOM)
_FLOAT_DRAWS = on(shape=(), dtype=Each(OMIT, *FLOATS))
created = partial(
    random_op,
    layouts=_FLOAT_DRAWS,
    dtypes=(FLOAT32,),
    shape=lambda q: q.attrs["shape"],
    dtype=promotion.asked(promotion.default_float),
)
like = partial(
    random_op,
    inputs=(UNREAD,),
    layouts=on((), dtype=Each(OMIT, FLOAT64)),
    dtype=promotion.asked(promotion.promoted),
)


def dropout(name: str, rule: _Dropout) -> Op:
    return random_op(
        name,
        layouts=(*on((), p=Each(OMIT, 0.0, 0.75, 1.0)), *on((), training=False)),
        inputs=(_UNBOUNDED,),
        defaults={"p": 0.5, "training": True},
        support=rule.support,
        slopes=rule.slopes,
    )


OPS = (
    created("rand", support=within(0, 1)),
    created("randn", support=within(-_DEVIATIONS, _DEVIATIONS), aliases=("standard_normal",)),
    created(
        "randint",
        layouts=(
            *on(low=-2, high=5, shape=(), dtype=Each(OMIT, INT32, INT64)),
            *on(low=3, high=4, shape=()),
        ),
        dtype=promotion.asked(lambda q: INT64),
        support=_in_range(whole=True),
    ),
    created(
        "uniform",
        layouts=on(low=2.0, high=3.5, shape=(), dtype=Each(OMIT, *FLOATS)),
        support=_in_range(whole=False),
    ),
    created("exponential", support=within(0, np.inf)),
    like("rand_like", support=within(0, 1)),
    like("randn_like", support=within(-_DEVIATIONS, _DEVIATIONS)),
    like(
        "randint_like",
        layouts=(*on((), low=-2, high=5, dtype=Each(OMIT, INT64)), *on((), low=3, high=4)),
        dtypes=(*FLOATS, INT32, INT64),
        support=_in_range(whole=True),
    ),
    random_op(
        "normal",
        layouts=(*on((), ()), *on((3,), ()), *on((), (3,))),
        inputs=(
            _UNBOUNDED._replace(number=True),
            Input((0.2, 4), (0,), special=False, number=True),
        ),
        shape=_of_parameters,
        dtype=_drawn(FLOAT64),
        support=_normal,
        slopes=_normal_slopes,
    ),
    random_op(
        "bernoulli",
        inputs=(Input((0, 1), (0, 1), special=False),),
        dtype=_drawn(BOOL),
        support=_coin,
        slopes=_flat,
    ),
    random_op(
        "poisson",
        inputs=(Input((0, 20), (0,), special=False),),
        dtype=_drawn(INT64),
        support=_count,
        slopes=_flat,
    ),
    dropout("dropout", _Dropout(lambda p: (1 / (1 - p), 0, 0))),
    dropout("alpha_dropout", _Dropout(_alpha_terms)),
    # In a half type the noise can be infinite, which makes the result NaN.
    random_op(
        "gumbel_softmax",
        layouts=(*on((), axis=ONE_AXIS), *on((), axis=-1, hard=True), *on((), axis=-1, tau=0.5)),
        inputs=(Input(edges=(0, NAN), special=False),),
        dtypes=(FLOAT32, FLOAT64),
        shape=shapes.along_axis,
        support=_only_class,
        slopes=_flat,
    ),
    random_op(
        "multinomial",
        layouts=(*on((3,), ()), *on((), Input(values=(1,), dtype=INT64))),
        inputs=(Input((0.2, 4), special=False), Input(values=(2, 1, 3), dtype=INT64)),
        shape=_picks,
        dtype=lambda q: INT64,
        traits=Trait.RANDOM | Trait.DATA_DEPENDENT,
        support=_picked,
    ),
)
