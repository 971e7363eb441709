"""Judges the values and gradients of cases whose shapes and dtypes are right."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zerodim.oracle import Exact
from zerodim.tolerance import Budget, Comparison, compare, identical
from zerodim_backends.reference import kernels
from zerodim_cases.accuracy import Scale, Zeros
from zerodim_cases.conventions import TIED_GRADIENT
from zerodim_cases.dtypes import Array, DType, widen
from zerodim_cases.expectation import Expectation, Spec


class Marks(NamedTuple):
    """For each row."""

    ok: Array
    ulps: Array  # NaN where nothing was measured
    used: Array


def _marks(comparisons: Sequence[Comparison], unjudged: Array) -> Marks:
    """Sums up the elements of each row."""
    ok, ulps, used = (
        comparisons[0] if len(comparisons) == 1 else map(np.hstack, zip(*comparisons, strict=True))
    )
    if ok.shape[1] == 1:
        ok, ulps, used = ok[:, 0], ulps[:, 0], used[:, 0]
    else:
        ok = np.asarray(ok.all(axis=1))
        ulps, used = (np.fmax.reduce(each, axis=1, initial=np.nan) for each in (ulps, used))
    if unjudged.any():
        return Marks(
            ok | unjudged, np.where(unjudged, np.nan, ulps), np.where(unjudged, np.nan, used)
        )
    return Marks(ok, ulps, used)


def _floor(scale: Scale, exact: Exact, dtype: DType) -> Array | float:
    if not callable(scale):
        return 4 * dtype.eps * scale
    columns = [c if c.dtype.kind == "c" else c.astype(float) for c in map(widen, exact.columns)]
    sizes = np.nan_to_num(np.abs(scale(exact.attrs, *columns)), nan=0, posinf=0)
    return np.asarray(4 * dtype.eps * sizes).reshape(len(sizes), sizes.size // len(sizes))


def _budget(exact: Exact, dtype: DType, ulps: float, floor: Array | float) -> Budget:
    dialect = exact.profile.dialect
    for allowance in dialect.allowances:
        if exact.op.name in allowance.ops:
            eps = (allowance.computed_in or dtype).eps
            ulps, floor = max(ulps, allowance.ulps * eps / dtype.eps), floor + allowance.floor * eps
    return Budget(ulps, floor, flushes=dtype in dialect.flushes)


def _value_budget(exact: Exact, dtype: DType) -> Budget:
    accuracy, usual = exact.op.accuracy, Budget.for_values(dtype)
    budget = _budget(exact, dtype, usual, _floor(accuracy.cancels, exact, dtype))
    operands = exact.block.signature.operands
    alike = all(x[:2] == (operands[0].shape, dtype) and not x.is_number for x in operands)
    if accuracy.rounded and alike and dtype.kind == "f" and budget[:2] == (usual, 0):
        return budget._replace(ulps=0.5, conditioned=False)
    return budget


def _wrong_zeros(got: Array, want: Array, exact: Exact) -> Array | None:
    """Where both are zero, and differ in a sign that is judged."""
    zeros = exact.op.accuracy.zeros
    if zeros is Zeros.UNSIGNED or got.dtype.kind == "c":
        return None
    wrong: Array = (want == 0) & (got == 0) & (np.signbit(got) != np.signbit(want))
    if zeros is Zeros.TIES and wrong.any():
        inputs = np.hstack(
            [widen(c).real.astype(float).reshape(len(c), -1) for c in exact.columns if c.size]
        )
        negative = np.signbit(inputs)
        tied = ((inputs == 0) & negative).any(axis=1) & ((inputs == 0) & ~negative).any(axis=1)
        wrong &= ~tied[:, None]
    return wrong


def _compare_value(got: Array, estimates: Array, dtype: DType, exact: Exact) -> Comparison:
    if not dtype.inexact:
        nothing = np.full(got.shape, np.nan)
        return Comparison(got == kernels.rounded(estimates, dtype), nothing, nothing)
    got = widen(got)
    if exact.is_exact:
        want = widen(kernels.rounded(estimates, dtype))
        ok = identical(got, want)
        if dtype in exact.profile.dialect.flushes:
            ok |= (got == 0) & (np.abs(want) < dtype.tiny)
        errors = np.where(ok, 0.0, np.nan)
        comparison = Comparison(ok, errors, errors)
    else:
        comparison = compare(got, estimates, dtype, _value_budget(exact, dtype))
    if limits := exact.expectation.query.limits:
        seen, due = (
            np.any([np.isnan(x), *(x == np.array(limit) for limit in limits)], axis=0)
            for x in (got, estimates["high"])
        )
        comparison = comparison._replace(ok=comparison.ok | (seen & due))
    wrong = _wrong_zeros(got, estimates["high"].real, exact)
    return comparison if wrong is None else comparison._replace(ok=comparison.ok & ~wrong)


def judge_values(got: Sequence[Array], expectation: Expectation, exact: Exact) -> Marks:
    comparisons = [
        _compare_value(got[k], exact.values[k], spec.dtype, exact)
        for k, spec in enumerate(expectation.results)
        if k not in expectation.query.open_results
    ]
    return _marks(comparisons, exact.waived)


def judge_gradients(
    got: Sequence[Array], specs: Sequence[Spec], expectation: Expectation, exact: Exact
) -> Marks:
    assert exact.dtype is not None
    # A gradient is no more precise than the narrowest dtype that it passed through.
    dtypes = [max(exact.dtype, spec.dtype, key=lambda dtype: dtype.eps) for spec in specs]
    narrowest = min([exact.dtype, *(spec.dtype for spec in specs)], key=lambda dtype: dtype.max)
    upstream = sum(float(np.abs(each).sum()) for each in exact.seeds)
    comparisons, budgets = [], []
    for gradient, estimates, dtype in zip(got, exact.derivatives, dtypes, strict=True):
        floor = _floor(exact.op.accuracy.gradient_cancels, exact, dtype) * upstream
        if not isinstance(floor, float | int) and floor.shape != gradient.shape:
            floor = floor.max(axis=1, keepdims=True, initial=0)
        budgets.append(_budget(exact, dtype, Budget.for_gradients(dtype), floor))
        comparisons.append(_compare_gradient(gradient, estimates, dtype, budgets[-1], narrowest))
    tied = sum(estimates["kink"].sum(axis=1) for estimates in exact.derivatives) > 0
    several = sum(math.prod(spec.shape) for spec in specs) > 1
    if (
        exact.total is not None
        and several
        and np.any(tied)
        and expectation.query.side(TIED_GRADIENT) == "shared"
    ):
        parts = np.hstack([widen(gradient).real for gradient in got])
        slack = Budget.for_gradients(narrowest) * narrowest.eps * np.abs(parts).sum(axis=1)
        budget = Budget(max(each.ulps for each in budgets), slack[:, None])
        total = _compare_gradient(
            parts.sum(axis=1, keepdims=True), exact.total, narrowest, budget, narrowest
        )
        nothing = np.full(total.ok.shape, np.nan)
        comparisons.append(Comparison(total.ok | ~np.reshape(tied, (-1, 1)), nothing, nothing))
    return _marks(comparisons, ~exact.differentiable(narrowest))


def _compare_gradient(
    got: Array, estimates: Array, dtype: DType, budget: Budget, narrowest: DType
) -> Comparison:
    """`dtype` limits the precision, and `narrowest` the range."""
    comparison = compare(got, estimates, dtype, budget)
    if comparison.ok.all():
        return comparison
    singular = ~np.isfinite(estimates["high"] + estimates["kink"])
    overflowed = (estimates["terms"] > narrowest.max) & ~np.isfinite(widen(got))
    return comparison._replace(ok=comparison.ok | singular | overflowed)
