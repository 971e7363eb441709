"""Statistics, and the reductions that skip NaN."""

from functools import partial

import numpy as np

from zerodim_cases import promotion, shapes, templates
from zerodim_cases.accuracy import SELECTS, TEXTBOOK, Accuracy
from zerodim_cases.conventions import Convention
from zerodim_cases.dtypes import (
    FLOAT32,
    FLOAT64,
    INEXACT,
    INT64,
    INTEGERS,
    NUMBERS,
    ORDERED,
    REALS,
    Array,
    DType,
    Shape,
)
from zerodim_cases.op import KEEPDIMS, OMIT, Each, Input, Op, Trait, on
from zerodim_cases.operands import ORDINARY
from zerodim_cases.ops.reductions import norm_dtype
from zerodim_cases.ops.sorting import ALONG_ONE_AXIS
from zerodim_cases.query import Query, require
from zerodim_cases.rank_limits import require_least_rank

DEFAULT_CORRECTION = Convention(
    "default-correction",
    "What does a variance of N elements divide by when no correction is given?",
    {"sample": "N - 1, so var of a 0-D tensor is NaN.", "population": "N, so it is 0."},
)
EVEN_MEDIAN = Convention(
    "even-median",
    "What is the median of an even number of elements?",
    {
        "midpoint": "The mean of the middle two, so every median is floating.",
        "midpoint-from-32": "The same, and the median of a half type is float32.",
        "lower": "The lower of the middle two, so every median has the operand's dtype.",
    },
)
QUANTILE_DTYPE = Convention(
    "quantile-dtype",
    "What dtype does a quantile have?",
    {
        "floating": "The operand's dtype, made floating.",
        "as-computed": "The same, except that a method which only selects an element keeps the"
        " operand's dtype, and a list of levels promotes it to float64.",
    },
)
HISTOGRAM_DTYPE = Convention(
    "histogram-dtype",
    "What dtype do the counts of a histogram have?",
    {
        "int64": "int64.",
        "floating": "The operand's dtype, made floating.",
        "operand": "The operand's dtype.",
    },
)
COVARIANCE_DTYPE = Convention(
    "covariance-dtype",
    "What dtype do cov and corrcoef give?",
    {"floating": "The operand's dtype, made floating.", "float64": "At least float64."},
)

statistic = partial(templates.reduction, "statistics")
of_any_length = partial(statistic, layouts=templates.WITH_EMPTY)


def _twice_reduced(q: Query) -> list[Shape]:
    return [shapes.reduced(q)] * 2


def _variance_dtype(q: Query) -> DType:
    if "correction" not in q.attrs:
        q.attrs["correction"] = int(q.side(DEFAULT_CORRECTION) == "sample")
    return promotion.floating_magnitude(q)


def _deviation_dtype(q: Query) -> DType:
    _variance_dtype(q)
    return norm_dtype(q)


def _median_dtype(q: Query) -> DType:
    side = q.side(EVEN_MEDIAN)
    if side != "lower":
        dtype = promotion.floating(q)
        return FLOAT32 if side == "midpoint-from-32" and dtype.bits == 16 else dtype
    q.attrs["method"] = "lower"
    return promotion.promoted(q)


def _quantiles(q: Query) -> Shape:
    levels = q.attrs["q"]
    return ((len(levels),) if isinstance(levels, tuple) else ()) + shapes.reduced(q)


def _integrated(q: Query) -> Shape:
    shapes.real_axis(q.attrs["axis"], len(q.shape))
    require(all(q.shapes), "the sample points need an axis")
    return shapes.reduced(q)


_BINS = (3, 1, 25)


def _near_inner_edge(x: Array) -> frozenset[int]:
    """The numbers of bins from -3 to 3 that have an inner edge within rounding of an element."""
    slack = 0.02 if x.dtype.itemsize == 2 else 1e-5
    elements = x.astype(float).reshape(-1, 1)
    return frozenset(
        n for n in _BINS if (abs(elements - np.arange(1, n) * 6 / n + 3) < slack).any()
    )


def _counts(q: Query) -> Shape:
    if "min" in q.attrs and q.attrs["bins"] in _near_inner_edge(q.value(0)):
        q.waive("the edges between bins are rounded, so an element on one may fall either way")
    return (q.attrs["bins"],)


def _count_dtype(q: Query) -> DType:
    rules = {
        "int64": promotion.index,
        "floating": promotion.floating,
        "operand": promotion.promoted,
    }
    return rules[q.side(HISTOGRAM_DTYPE)](q)


def _bins(q: Query) -> Shape:
    require(all(len(shape) == 1 for shape in q.shapes), "bincount takes vectors")
    return (max(int(q.value(0).max()) + 1, q.attrs["minlength"]),)


def _covariance_dtype(q: Query) -> DType:
    if q.side(COVARIANCE_DTYPE) == "floating":
        return promotion.floating(q)
    q.compute = FLOAT64
    return FLOAT64


def _quantile_dtype(q: Query) -> DType:
    selects = q.attrs.get("method") in ("lower", "higher")
    if (selects or isinstance(q.attrs["q"], tuple)) and q.side(QUANTILE_DTYPE) == "as-computed":
        return promotion.promoted(q) if selects else FLOAT64
    return promotion.floating(q)


def _is_constant(x: Array) -> bool:
    return x.size > 1 and bool((x == x.flat[0]).all())


def _covariance(q: Query) -> Shape:
    require_least_rank(q)
    return ()


def _correlated(q: Query) -> Shape:
    if _is_constant(q.value(0)):
        q.waive("constant data give 0 / 0, or 1 if their mean is rounded")
    return _covariance(q)


_CORRECTIONS = (*on((), correction=Each(0, 1)), *on((3,), correction=Each(0, 1)))
spread = partial(
    statistic,
    layouts=(
        *templates.reducing(),
        *on((), correction=0, axis=Each(0, -1)),
        *_CORRECTIONS,
        *on((0,)),
    ),
    dtypes=NUMBERS,
    accuracy=TEXTBOOK,
)
spread_and_mean = partial(
    spread, layouts=(*ALONG_ONE_AXIS, *_CORRECTIONS), dtypes=INEXACT, shape=_twice_reduced
)
median = partial(statistic, dtypes=REALS, dtype=_median_dtype, accuracy=TEXTBOOK)
quantile = partial(
    statistic,
    layouts=(
        *on((), q=0.5, axis=Each(OMIT, 0, -1, 1, -2), keepdims=KEEPDIMS),
        *on((), q=Each(0.0, 1.0, (0.25,), (0.25, 0.75))),
        *on((), q=0.25, method=Each("lower", "midpoint")),
        *on((3,), q=0.375, axis=Each(OMIT, 0)),
        *on((2, 2), q=0.25, method=Each(OMIT, "higher")),
    ),
    dtypes=REALS,
    shape=_quantiles,
    dtype=_quantile_dtype,
    accuracy=TEXTBOOK,
)
_SAMPLE_POINTS = Input(values=((0.5, 1, 3), (1, 3, 4)), keyword="x")

OPS = (
    of_any_length("nansum", dtype=promotion.accumulated, accuracy=TEXTBOOK),
    of_any_length("nanprod", dtype=promotion.accumulated, accuracy=TEXTBOOK),
    of_any_length("nanmean", dtypes=INEXACT, dtype=promotion.floating, accuracy=TEXTBOOK),
    statistic("nanmax", dtypes=ORDERED, accuracy=SELECTS),
    statistic("nanmin", dtypes=ORDERED, accuracy=SELECTS),
    of_any_length("count_nonzero", dtype=promotion.index),
    statistic("ptp", dtypes=REALS),
    statistic(
        "aminmax", layouts=ALONG_ONE_AXIS, dtypes=ORDERED, shape=_twice_reduced, accuracy=SELECTS
    ),
    spread("var", dtype=_variance_dtype),
    spread("std", dtype=_deviation_dtype),
    spread_and_mean("var_mean", dtype=lambda q: [_variance_dtype(q), promotion.promoted(q)]),
    spread_and_mean("std_mean", dtype=lambda q: [_deviation_dtype(q), promotion.promoted(q)]),
    median("median"),
    median("nanmedian"),
    quantile("quantile"),
    quantile("nanquantile"),
    Op(
        "trapezoid",
        "statistics",
        layouts=(
            *on((3,), dx=Each(OMIT, 0.25)),
            *on((3,), (3,)),
            *on((1,), axis=0),
            *on((), axis=Each(OMIT, 0)),
            *on((3,), ORDINARY._replace(keyword="x")),
        ),
        inputs=(Input(), _SAMPLE_POINTS),
        dtypes=INEXACT,
        defaults={"axis": -1, "dx": 1.0},
        shape=_integrated,
        dtype=promotion.floating,
        # The gradient of a sample point is the difference of the mean heights on its two sides.
        accuracy=Accuracy(
            textbook=True, gradient_cancels=lambda attrs, y, *x: abs(y).max(axis=1) if x else 0 * y
        ),
        aliases=("trapz",),
    ),
    Op(
        "histogram",
        "statistics",
        # Without a range the bins are laid around the data, which must then be finite.
        layouts=(*on((), bins=Each(*_BINS), min=-3, max=3), *on(ORDINARY, bins=Each(1, 3))),
        inputs=(Input(edges=(-3, 3, 0.5, 2.5)),),
        dtypes=REALS,
        shape=_counts,
        split=_near_inner_edge,
        dtype=_count_dtype,
        differentiable=False,
        aliases=("histc",),
    ),
    Op(
        "bincount",
        "statistics",
        layouts=(*on((3,), minlength=4), *on((), minlength=Each(OMIT, 4))),
        inputs=(Input(values=(1, 0, 1, 4, 2)),),
        dtypes=INTEGERS,
        defaults={"minlength": 0},
        shape=_bins,
        dtype=lambda q: INT64,
        traits=Trait.DATA_DEPENDENT,
    ),
    Op(
        "cov",
        "statistics",
        layouts=(*on((3,)), *on((1, 3)), *on(()), *_CORRECTIONS),
        dtypes=REALS,
        defaults={"correction": 1},
        shape=_covariance,
        dtype=_covariance_dtype,
        accuracy=TEXTBOOK,
    ),
    Op(
        "corrcoef",
        "statistics",
        layouts=(*on((3,)), *on((1, 3)), *on(())),
        dtypes=REALS,
        shape=_correlated,
        dtype=_covariance_dtype,
        split=_is_constant,
        # The gradient of c / sqrt(c * c) is 0, as a difference of terms of size 1 / std.
        accuracy=Accuracy(
            textbook=True, gradient_cancels=lambda attrs, x: 1 / x.reshape(len(x), -1).std(axis=1)
        ),
    ),
)
