"""Audits the C++ reference against mpmath, for values and derivatives.

Each `formulas_*.py` beside this file has `FORMULAS`: for an op, a function of its operands and
attributes. A 0-D operand is an mpmath number, any other an object array of them.
"""

import dataclasses
import importlib
from pathlib import Path

import mpmath
import numpy as np
import pytest

from zerodim import oracle
from zerodim_backends.adapter import Profile
from zerodim_cases.catalogue import find_op
from zerodim_cases.dtypes import COMPLEX128, FLOAT64
from zerodim_cases.expectation import Outcome, expect
from zerodim_cases.generation import generate
from zerodim_cases.verdicts import Level

FORMULAS = {
    name: formula
    for path in sorted(Path(__file__).parent.glob("formulas_*.py"))
    for name, formula in importlib.import_module(path.stem).FORMULAS.items()
}
# In float64 ULP, and as a share of the conditioning term. The budgets under test are 4 and 16.
VALUE_ERROR, GRADIENT_ERROR = 0.25, 0.5
ROWS = 14


@pytest.fixture(autouse=True)
def _precise():
    with mpmath.workdps(50):
        yield


def audited(op):
    """The plain calls in 64 bits, each with its finite and moderate rows."""
    for block in generate(op, Level.STANDARD):
        dtypes = {x.dtype for x in block.signature.operands if x.data}
        if block.family in ("plain", "layouts") and dtypes <= {FLOAT64, COMPLEX128}:
            yield block
        elif block.family == "layouts" and block.signature.dtype == "float32":
            yield widened(block)


def widened(block):

    signature = block.signature
    operands = tuple(x._replace(dtype=FLOAT64) if x.data else x for x in signature.operands)
    pairs = zip(operands, block.rows.columns, strict=True)
    columns = tuple(column.astype(x.dtype.numpy)[:4] for x, column in pairs)
    return dataclasses.replace(
        block,
        signature=dataclasses.replace(signature, operands=operands),
        rows=block.rows._replace(columns=columns, ids=block.rows.ids[:4]),
    )


def flat_results(formula, block, arrays, attrs):
    named = dict(attrs)
    positional = []
    for operand, array in zip(block.signature.operands, arrays, strict=True):
        if operand.keyword:
            named[operand.keyword] = array[()]
        else:
            positional.append(array[()])
    result = formula(*positional, **named)
    results = result if isinstance(result, tuple) else (result,)
    return [[mpmath.mpmathify(y) for y in np.array(each, object).ravel()] for each in results]


def assert_close(estimate, truth, allowed, what):
    exact = mpmath.mpc(complex(estimate["high"])) + mpmath.mpc(complex(estimate["low"]))
    unit = np.spacing(
        max(abs(complex(estimate["high"])), 1e-10)
    )  # above the noise of the differences
    assert abs(exact - truth) <= allowed * (unit + estimate["spread"]), (what, exact, truth)


def check_gradients(formula, block, exact, row, arrays, attrs, chosen):
    checked = 0
    for position, estimates in zip(block.signature.wrt, exact.derivatives, strict=True):
        array = arrays[position]
        for index, estimate in zip(np.ndindex(array.shape), estimates[row], strict=True):
            if estimate["kink"] != 0 or not np.isfinite(estimate["high"]):
                continue

            def loss(step, array=array, index=index, position=position):
                moved = array.copy()
                moved[index] += step
                inputs = [moved if k == position else x for k, x in enumerate(arrays)]
                results = flat_results(formula, block, inputs, attrs)
                return sum(
                    mpmath.re(y * complex(seed).conjugate())
                    for k, seeds in zip(chosen, exact.seeds, strict=True)
                    for y, seed in zip(results[k], seeds, strict=True)
                )

            step = mpmath.mpf(2) ** -70
            truth = (loss(step) - loss(-step)) / (2 * step)
            if isinstance(array[index], mpmath.mpc):
                truth += 1j * (loss(1j * step) - loss(-1j * step)) / (2 * step)
            if abs(truth) < 1e15:  # else the function jumps here
                assert_close(estimate, truth, GRADIENT_ERROR, f"d {block.case_ids()[row]}")
                checked += 1
    return checked


@pytest.mark.parametrize("name", FORMULAS)
def test_the_reference_agrees_with_mpmath(name):
    op, formula = find_op(name), FORMULAS[name]
    values = gradients = with_gradient = 0
    to_mp = np.frompyfunc(lambda x: x if isinstance(x, int) else mpmath.mpmathify(x), 1, 1)
    for block in audited(op):
        expectation = expect(op, block)
        if expectation.outcome is not Outcome.RETURNS or expectation.query.waived:
            continue
        with np.errstate(all="ignore"):
            exact = next(oracle.candidates(op, block, expectation, Profile("")))
            moderate = exact.differentiable(FLOAT64)
        attrs = {**op.defaults, **dict(block.signature.attrs)}
        chosen = [k for k, spec in enumerate(expectation.results) if spec.dtype.inexact]
        # mpmath has no signed zero, by which C picks the side of a branch cut.
        rows = [k for k in moderate.nonzero()[0] if "0j" not in block.rows.ids[k]][:ROWS]
        for row in rows:
            arrays = [np.array(to_mp(c[row, ...].astype(object)), object) for c in exact.columns]
            truths = flat_results(formula, block, arrays, attrs)
            for estimates, truth in zip(exact.values, truths, strict=True):
                for estimate, number in zip(estimates[row], truth, strict=True):
                    assert_close(estimate, number, VALUE_ERROR, block.case_ids()[row])
                    values += 1
            if block.signature.wrt:
                with_gradient += 1
                gradients += check_gradients(formula, block, exact, row, arrays, attrs, chosen)
    assert values
    assert gradients or not with_gradient
