import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from zerodim.judge import judge
from zerodim.tolerance import Budget, compare
from zerodim_backends.adapter import Profile
from zerodim_backends.observation import Observation, Seen
from zerodim_backends.reference.kernels import ESTIMATE
from zerodim_cases import dtypes as dt
from zerodim_cases.catalogue import find_op
from zerodim_cases.conventions import Dialect
from zerodim_cases.expectation import expect
from zerodim_cases.generation import find_case


@given(st.sampled_from(dt.FLOATS), st.integers(0, 2**63), st.integers(0, 9), st.booleans())
def test_the_ulp_distance_counts_representable_numbers(dtype, pattern, steps, negative):
    start = pattern % 2 ** (dtype.bits - 1)
    with np.errstate(all="ignore"):
        pair = dt.widen(np.array([start, start + steps], f"u{dtype.bits // 8}").view(dtype.numpy))
        assume(np.isfinite(pair).all() and pair[0] >= dtype.tiny)
        assume(np.frexp(pair[0])[1] == np.frexp(pair[1])[1])
        exact = np.zeros((1, 1), ESTIMATE)
        exact["high"], got = -pair if negative else pair
        found = compare(np.array([[got]]), exact, dtype, Budget(4))
    assert found.ulps[0, 0] == steps
    assert found.ok[0, 0] == (steps <= 4)


def verdict(case, results, gradients=(), **profile):
    """The kind of failure, if a backend returned these values in the right shapes and dtypes."""
    block = find_case(case)
    op = find_op(block.signature.op)
    expectation = expect(op, block)
    wrt = [block.signature.operands[position] for position in block.signature.wrt]

    def seen(values, specs):
        return tuple(
            Seen("array", s.shape, s.dtype.value, dt.cast(np.array(v), s.dtype).tobytes())
            for v, s in zip(values, specs, strict=True)
        )

    returned = seen(results, expectation.results), seen(gradients, wrt)
    observation = Observation([0], None, expectation.sequence, *returned)
    (found,) = judge(op, block, expectation, observation, Profile("", **profile))
    return found.kind


E = float(np.exp(np.float64(np.float32(0.3))))


@pytest.mark.parametrize(
    ("case", "right", "wrong"),
    [
        ("exp(float32[])@0.3", E * (1 + 2e-7), E * (1 + 1e-5)),
        ("exp(float64[])@0.3", np.exp(0.3), np.float32(np.exp(0.3))),
        ("exp(float32[])@nan", np.nan, 1.0),
        ("exp(float32[])@89", np.inf, 3.4e38),
        ("exp(float32[])@-90", 0.0, 1e-37),
        ("exp(float16[])@-12", 6.14e-6, 0.0),
        ("tanh(float32[])@-0", -0.0, 0.0),
        ("maximum(float32[],float32[])@-0;-0", -0.0, 0.0),
        ("maximum(float32[],float32[])@-0;0", -0.0, 1e-45),
        ("add(float32[],float32[])@1;1e-07", 1.0000001, 1.0),
        ("add(int64[],int64[])@9007199254740993;0", 2**53 + 1, 2**53),
        ("abs(float32[])@-1.7", 1.7, 1.7000002),
        ("exp2(float64[])@1024", 1.7976931348622732e308, 1.79e308),
        ("silu(float32[])@-inf", -0.0, 1.0),
        ("log_softmax(float32[3],axis=-1)@0.3,-2.9,inf", [-np.inf, -np.inf, 0], [-np.inf] * 3),
    ],
)
def test_values(case, right, wrong):
    assert verdict(case, [right]) is None
    assert verdict(case, [wrong]) == "value"


def test_subnormal_inputs_are_waived_only_where_flushing_is_declared():
    case = "log(float32[])@1e-45"
    assert verdict(case, [-np.inf]) == "value"
    assert verdict(case, [-np.inf], dialect=Dialect(flushes=[dt.FLOAT32])) is None


def test_a_wide_operand_may_be_rounded_or_not_but_alike_in_both_orders():
    case = "multiply(float16[],py.float)@0.5;70000"
    assert verdict(case, [np.inf]) is verdict(case, [35000.0]) is None
    assert verdict(case, [30000.0]) == "value"


@pytest.mark.parametrize(
    ("case", "value", "right", "wrong"),
    [
        ("relu(grad.float32[])@0", 0.0, [[0.0], [-0.75], [-1.5]], [[0.1], [-1.6], [np.nan]]),
        ("exp(grad.float16[])@10", 22026.0, [[-33039.0]], [[-np.inf]]),
        ("exp(grad.float16[])@0", 1.0, [[-1.5]], [[0.0], [1.0], [-1.45]]),
        (
            "maximum(grad.float32[],grad.float32[])@2;2",
            2.0,
            [[-1.5, 0.0], [-0.75, -0.75]],
            [[0.0, 0.0], [-1.5, -1.5]],
        ),
    ],
)
def test_gradients_pass_if_they_are_subgradients(case, value, right, wrong):
    assert {verdict(case, [value], gradients) for gradients in right} == {None}
    assert {verdict(case, [value], gradients) for gradients in wrong} == {"grad_value"}
