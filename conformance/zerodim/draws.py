"""Judges the results of random ops, which have no reference value."""

import numpy as np

from zerodim.tolerance import Budget, identical
from zerodim_backends.adapter import Derivatives, Profile
from zerodim_cases.block import Block, seed
from zerodim_cases.conventions import SEEDED_DRAW
from zerodim_cases.dtypes import Array, DType, widen
from zerodim_cases.expectation import Expectation
from zerodim_cases.op import Op
from zerodim_cases.operands import aligned
from zerodim_cases.signature import SEEDED_DRAWS, Form


def judge(
    op: Op,
    block: Block,
    expectation: Expectation,
    values: list[Array],
    gradients: list[Array],
    profile: Profile,
) -> tuple[Array, Array | None]:
    """For each case, whether its results can occur, and whether its gradients can with them."""
    rows, (shape, dtype) = len(block), expectation.results[0]
    ok = np.ones(rows, bool)
    if op.support is None:
        return ok, None
    draws = [each.reshape(rows, *shape) for each in values]
    for draw in draws:
        ok &= _throughout(op.support(expectation.query, block.rows.columns, draw), rows)
    if block.signature.form is Form.SEEDED and expectation.query.side(SEEDED_DRAW) == "same":
        for draw, twin in zip(draws[:SEEDED_DRAWS], draws[SEEDED_DRAWS:], strict=True):
            ok &= _throughout(_agree(draw, twin, block, dtype), rows)
    if not gradients or profile.derivatives is Derivatives.FORWARD:
        return ok, None
    return ok, _possible_gradients(op, block, expectation, draws, gradients)


def _throughout(holds: Array, rows: int) -> Array:
    return np.asarray(np.reshape(holds, (rows, np.size(holds) // rows)).all(axis=1))


def _agree(draw: Array, twin: Array, block: Block, dtype: DType) -> Array:
    """Up to the rounding of the arithmetic that turns one random number into a draw."""
    if not dtype.inexact:
        return np.asarray(draw == twin)
    draw, twin = widen(draw), widen(twin)
    size = abs(twin) + sum(abs(aligned(column, twin)) for column in block.rows.columns)
    gap = abs(draw - twin)
    near = (gap > 0) & (gap <= Budget.for_values(dtype) * dtype.eps * size) & np.isfinite(size)
    same_sign = (np.signbit(draw) == np.signbit(twin)) | np.isnan(twin)
    return np.asarray(near | (identical(draw, twin) & same_sign))


def _possible_gradients(
    op: Op, block: Block, expectation: Expectation, draws: list[Array], gradients: list[Array]
) -> Array:
    assert op.slopes is not None
    rows, (shape, dtype), columns = len(block), expectation.results[0], block.rows.columns
    upstream = [widen(seed(shape, dtype, position)) for position in range(len(draws))]
    slopes = [op.slopes(expectation.query, columns, draw) for draw in draws]
    ok = np.ones(rows, bool)
    for position, gradient in zip(block.signature.wrt, gradients, strict=True):
        # The axes are: draw, end of the interval, case, element.
        terms = np.array(
            [
                [np.broadcast_to(end * up, (rows, *shape)) for end in each[position]]
                for each, up in zip(slopes, upstream, strict=True)
            ]
        ).reshape(len(draws), 2, rows, -1)
        slack = Budget.for_gradients(dtype) * dtype.eps * abs(terms).max(axis=1)
        summed = (0, 2) if gradient.shape[1] == 1 else 0
        low = (terms.min(axis=1) - slack).sum(axis=summed).reshape(gradient.shape)
        high = (terms.max(axis=1) + slack).sum(axis=summed).reshape(gradient.shape)
        ok &= _throughout((low <= widen(gradient)) & (widen(gradient) <= high), rows)
    finite = [_throughout(np.isfinite(widen(each)), rows) for each in (*columns, *draws)]
    return np.asarray(ok | ~np.all(finite, axis=0))
