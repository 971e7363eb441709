"""Probability distributions with 0-D parameters: one op for each method of each.

The operands are the parameters, then the point for `log_prob` and `cdf`, or the parameters of the
second distribution for `kl_divergence`. All lie inside their domains, since libraries validate
them in different ways at every rank.
"""

import functools
from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from zerodim_cases import promotion, shapes
from zerodim_cases.accuracy import Accuracy, largest
from zerodim_cases.dtypes import INT64, Array, Shape
from zerodim_cases.op import Each, Input, Layout, Op, Trait, on
from zerodim_cases.operands import aligned
from zerodim_cases.ops.sampling import Support, within
from zerodim_cases.query import Query, require

_inside = functools.partial(Input, special=False)

REAL = _inside((-2, 2), (0,))
POSITIVE = _inside((0.5, 4), (1,))
CHANCE = _inside((0.05, 0.95), (0.5,))
COIN = Input(values=(1, 0), differentiable=False)
COUNT = Input(values=(2, 0, 1, 5), differentiable=False)
CATEGORY = Input(values=(1, 0, 2), dtype=INT64)
TRIALS = 4  # of the multinomial distribution
TALLY = Input(values=((1, 2, 1), (0, 4, 0), (3, 0, 1)), differentiable=False, shape=(3,))

# Each method is a sum of logarithms, or of a half and an odd function, with either sign.
SUM_OF_TERMS = Accuracy(cancels=largest, gradient_cancels=largest, textbook=True)


class Distribution(NamedTuple):
    name: str
    parameters: tuple[Input, ...]
    point: Input
    methods: str = ""  # besides log_prob and sample
    support: Support = within(-inf, inf)


def _between(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
    low, high = (aligned(column, result) for column in columns)
    # low + u * (high - low) can round to just past the upper end.
    slack = 2 * q.operands[0].dtype.eps * (high - low)
    return (low <= result.astype(float)) & (result.astype(float) <= high + slack)


def _tallied(q: Query, columns: tuple[Array, ...], result: Array) -> Any:
    counts = within(0, TRIALS, whole=True)(q, columns, result).all(axis=-1)
    return counts & (result.astype(float).sum(axis=-1) == TRIALS)


_BOUNDS = (_inside((-4, -2.5)), _inside((2.5, 4)))
_SHIFTED = (REAL, POSITIVE)

SCALAR = (
    Distribution("normal", _SHIFTED, REAL, "entropy cdf kl_divergence"),
    Distribution("uniform", _BOUNDS, REAL._replace(differentiable=False), "entropy", _between),
    Distribution("bernoulli", (CHANCE,), COIN, "entropy", within(0, 1, whole=True)),
    Distribution("beta", (POSITIVE, POSITIVE), CHANCE, "", within(0, 1)),
    Distribution("laplace", _SHIFTED, REAL, "entropy cdf"),
    Distribution(
        "lognormal", (_inside((-1, 1), (0,)), POSITIVE), POSITIVE, "entropy", within(0, inf)
    ),
    Distribution("gumbel", _SHIFTED, REAL, "entropy"),
    Distribution("cauchy", _SHIFTED, REAL, "entropy cdf"),
    # It counts the failures before the first success.
    Distribution("geometric", (CHANCE,), COUNT, "", within(0, inf, whole=True)),
    # A normal distribution, then the shift and the scale of an affine transform of it.
    Distribution("affine_normal", _SHIFTED * 2, REAL),
)


def _method(name: str, layouts: tuple[Layout, ...], *inputs: Input, **fields: Any) -> Op:
    return Op(name, "distribution", layouts, inputs, accuracy=SUM_OF_TERMS, **fields)


def _zero_dim_layouts(count: int, **attrs: Any) -> tuple[Layout, ...]:
    """All operands 0-D, then a vector as the last one, and as the first."""
    rest = [()] * (count - 1)
    beside = (*on(*rest, (3,), **attrs), *on((3,), *rest, **attrs)) if rest else ()
    return (*on((), *rest, **attrs), *beside)


def _scalar_methods(d: Distribution) -> Iterator[Op]:
    further = {"log_prob": (d.point,), "cdf": (d.point,), "kl_divergence": d.parameters}
    for method in ("log_prob", *d.methods.split()):
        inputs = d.parameters + further.get(method, ())
        if method == "entropy" and d.parameters == _SHIFTED:
            # The location takes no part in it, and so has no gradient.
            inputs = (REAL._replace(differentiable=False), POSITIVE)
        yield _method(f"{d.name}_{method}", _zero_dim_layouts(len(inputs)), *inputs)
    yield _method(
        f"{d.name}_sample",
        on(*[()] * len(d.parameters), shape=Each((), (1,), (2,))),
        *d.parameters,
        shape=lambda q: q.attrs["shape"] + shapes.broadcast(q),
        traits=Trait.RANDOM,
        support=d.support,
    )


def _categories(q: Query) -> Shape:
    require(q.shape, "the parameters need an axis of categories")
    return q.shape[-1:]


def _one_for_each_draw(q: Query) -> Shape:
    categories = _categories(q)
    if "total_count" in q.attrs:
        require(q.shapes[1] == categories, "the numbers of categories differ")
    return tuple(q.attrs.get("shape", ()))


OPS = (
    *(op for distribution in SCALAR for op in _scalar_methods(distribution)),
    # log_prob takes weights, which it normalises; entropy and sample take logits.
    _method(
        "categorical_log_prob",
        (*on((3,), ()), *on((), CATEGORY._replace(values=(0,)))),
        POSITIVE,
        CATEGORY,
        shape=_one_for_each_draw,
    ),
    _method(
        "categorical_entropy",
        (*on((3,)), *on((1,)), *on(())),
        REAL,
        shape=shapes.reduced,
        defaults={"axis": -1},
    ),
    _method(
        "categorical_sample",
        (*on((3,), shape=()), *on((), shape=())),
        POSITIVE,
        shape=_one_for_each_draw,
        dtype=lambda q: INT64,
        traits=Trait.RANDOM,
        support=within(0, 2),
    ),
    _method(
        "multinomial_log_prob",
        (*on((3,), TALLY, total_count=TRIALS), *on((), TALLY, total_count=TRIALS)),
        POSITIVE,
        shape=_one_for_each_draw,
    ),
    _method(
        "multinomial_sample",
        (*on((3,), total_count=TRIALS, shape=()), *on((), total_count=TRIALS, shape=())),
        POSITIVE,
        shape=lambda q: q.attrs["shape"] + _categories(q),
        dtype=promotion.promoted,
        traits=Trait.RANDOM,
        support=_tallied,
    ),
)
