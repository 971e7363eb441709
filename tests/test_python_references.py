"""A user's reference computes on the C++ reference's numbers as NumPy does on floats."""

import numpy as np
import pytest

from zerodim import templates
from zerodim_backends.reference import kernels
from zerodim_cases.dtypes import FLOAT64
from zerodim_cases.signature import Operand

VALUES = [1.7, -2.5, 0.0, 0.3, np.nan, np.inf, -np.inf]
ELEMENTWISE = {
    **{name: getattr(np, name) for name in ("floor", "rint", "round", "sign", "fabs", "isnan")},
    "maximum": lambda x: np.maximum(x, 0),
    "nan_on_the_way": lambda x: np.minimum(np.log(x), 0),
    "fmax": lambda x: np.fmax(0.5, x),
    "clip": lambda x: np.clip(x, -1, 1),
    "one_bound": lambda x: np.clip(x, None, 1),
    "where": lambda x: np.maximum(np.where(x > 1, 1, x), 0),
    "masks": lambda x: np.where(~np.isfinite(x) | np.signbit(x), 2, x),
    "operators": lambda x: (np.float64(2) * x) % 3 + 7 // (x + 1),
    "logaddexp": lambda x: np.logaddexp(x, 1),
}
REDUCTIONS = {
    **{name: getattr(np, name) for name in ("max", "min", "sum", "mean", "prod", "std")},
    "method": lambda x: x.max(),
    "stacked": lambda x: np.max(np.stack([x, -x])),
    "norm": np.linalg.norm,
}


def evaluate(function, column, **more):
    op, operand = (
        templates.unary("mine", "f", reference=function),
        Operand(column.shape[1:], FLOAT64),
    )
    return kernels.evaluate(op, [operand], [column], {}, FLOAT64, **more)


@np.errstate(all="ignore")
def assert_as_numpy(function, column):
    wanted = np.array([function(row) for row in column], float)
    got = evaluate(function, column).values["high"].real
    np.testing.assert_allclose(got.reshape(wanted.shape), wanted, rtol=1e-14)


@pytest.mark.parametrize("name", ELEMENTWISE)
@pytest.mark.parametrize("shape", [(), (1,)])
def test_elementwise_functions(name, shape):
    assert_as_numpy(ELEMENTWISE[name], np.reshape(VALUES, (-1, *shape)))


@pytest.mark.parametrize("name", REDUCTIONS)
def test_reductions(name):
    assert_as_numpy(REDUCTIONS[name], np.array([[-0.6, value, -2.9] for value in VALUES]))


def test_the_derivative_survives():
    at = evaluate(lambda x: np.clip(x * x, 0, 9), np.array([1.5, 4]), wrt=[0], seeds=[[1]])
    assert at.derivatives["high"][:, 0].tolist() == [3, 0]


@pytest.mark.parametrize(
    ("function", "said"),
    [(np.median, "cannot see NaN"), (np.nan_to_num, "cannot see NaN"), (float, "no derivative")],
)
def test_what_would_go_wrong_is_refused(function, said):
    with pytest.raises(ValueError, match=said):
        evaluate(function, np.array([np.nan]))
