import ctypes.util
import importlib.util
from pathlib import Path

import numpy as np
import pytest

from zerodim_backends import registry
from zerodim_backends.adapter import Setup
from zerodim_backends.miniframework import activations, lowering, reductions, tape
from zerodim_backends.observation import Defect
from zerodim_backends.onednn.adapter import OneDNN
from zerodim_backends.onednn.binding import Dnnl, DnnlError
from zerodim_cases.errors import UsageError
from zerodim_cases.verdicts import Kind

pytestmark = pytest.mark.skipif(not registry.is_installed("onednn"), reason="needs oneDNN")

# One op for each primitive, and those whose known failures depend on the instruction set.
SAMPLE = "subtract,gelu,log_softmax,prelu,vector_norm,dot,astype,add_n,reshape"


@pytest.fixture
def adapter():
    return OneDNN(Setup())


def newer_library():
    paddle = importlib.util.find_spec("paddle")
    path = paddle and Path(paddle.origin).parent / "libs" / "libdnnl.so.3"
    if not path or not path.exists():
        pytest.skip("needs the libdnnl of Paddle's wheel")
    return str(path)


@pytest.mark.parametrize(("isa", "newer"), [("DEFAULT", False), ("SSE41", False), ("AVX2", True)])
def test_only_known_failures(zerodim, isa, newer):
    env = {"ONEDNN_MAX_CPU_ISA": isa} | ({registry.DNNL.setting: newer_library()} if newer else {})
    run = zerodim("run", "--backend", "onednn", "--op", SAMPLE, "-n", 0, env=env)
    assert (run.status, run.new) == (0, [])
    column = run.summary["backends"]["onednn"]
    assert set(column["ops_run"]) == set(SAMPLE.split(","))
    assert column["known"]
    assert column["gradient_cases"]
    assert not newer or column["version"] != "3.2.0"


@pytest.mark.parametrize(
    ("case", "complaint"),
    [
        ("add(float64[],float64[])@1.7;0.3", "left its result unwritten"),
        ("maximum(float32[],float32[])@nan;4.1", "nan location mismatch"),
        ("equal(float64[],float64[])@2.2;2.2", "Arrays are not equal"),
    ],
)
def test_the_script_of_a_finding_fails_alike_without_zerodim(zerodim, script, case, complaint):
    done = script(zerodim("repro", case, "--backend", "onednn").stdout)
    assert "AssertionError" in done.stderr
    assert complaint in done.stderr


@pytest.mark.parametrize(
    "statements",
    [
        "result = layout.stack([x0, x0.element(0) * 3])",
        "result = elementwise.add_n([x0, x0, x0]) > 2",
        "result = elementwise.astype(device.tensor([1, 2, 3.5], 'float32').element(2), 'bfloat16')",
        "tape.watch(x0); [result] = tape.gradients([activations.gelu(x0) / x0], [x0], [x0])",
    ],
)
def test_a_transcript_computes_what_the_framework_does(adapter, statements):
    program = f"x0 = device.tensor(1.7, 'float32'); {statements}"
    ours, theirs = dict(adapter.scope), {}
    exec(program, ours)
    exec(adapter.transcript(program, may_run=False), theirs)
    expected = adapter.numpy(ours["result"])
    np.testing.assert_array_equal(theirs["result"], expected, strict=True)


def test_a_transcript_shows_a_write_out_of_bounds(adapter, monkeypatch):
    monkeypatch.setattr(lowering, "dims", lambda shape, rank=1: (2,))
    program = "result = elementwise.exp(device.tensor([1, 2], 'float32').element(0))"
    with pytest.raises(AssertionError, match="wrote outside"):
        exec(adapter.transcript(program, may_run=True), {})


def test_a_transcript_ends_at_the_call_that_onednn_refuses(adapter):
    source = adapter.transcript("result = abs(device.tensor(3, 'int32'))", may_run=True)
    with pytest.raises(RuntimeError, match="eltwise_forward_primitive_desc_create returned status"):
        exec(source, {})


def test_trace_names_the_primitives_that_ran(adapter):
    x = adapter.glue.tensor(-2, "float32")
    tape.watch(x)
    y = activations.leaky_relu(x, negative_slope=0.25)
    [gradient] = tape.gradients([y], [x], [adapter.glue.tensor(3, "float32")])
    assert (y.shape, y.tolist(), gradient.shape, gradient.tolist()) == ((), -0.5, (), 0.75)
    forward, backward = adapter.trace().split(", ")
    assert forward.startswith("leaky_relu (jit:")
    assert backward.startswith("leaky_relu_grad (jit:")
    assert adapter.trace() == ""


def test_without_the_lowering_a_silent_no_op_is_a_memory_failure(adapter, monkeypatch):
    x = adapter.glue.tensor(-2, "float32")
    monkeypatch.setattr(lowering, "dims", lambda shape, rank=1: shape)
    with pytest.raises(Defect, match="left its result unwritten") as caught:
        activations.prelu(x, x)
    assert caught.value.kind is Kind.MEMORY


def test_a_result_that_equals_the_poison_is_no_failure(adapter):
    assert (adapter.glue.tensor(160, "uint8") + 5).tolist() == 0xA5
    assert (adapter.glue.tensor([160, 85], "uint8") + 5).tolist() == [0xA5, 0x5A]


def test_invalid_arguments_is_a_refusal_only_for_a_dtype(adapter):
    device = adapter.glue
    with pytest.raises(NotImplementedError):
        abs(device.tensor(3, "int32"))
    x = device.tensor([3], "float32")
    with pytest.raises(DnnlError, match="invalid arguments"):
        device.launch("sum", [x], [device.new_result((1,), x.dtype)], (0,))
    assert reductions.sum(x).tolist() == 3


@pytest.mark.parametrize("path", ["/no/such/libdnnl.so.3", ctypes.util.find_library("m")])
def test_a_wrong_library_is_a_usage_error(path):
    with pytest.raises(UsageError, match="cannot be loaded as oneDNN"):
        Dnnl(path)


@pytest.mark.parametrize(
    ("case", "default", "ours"),
    [
        ("multiply(int8[],int8[])@13;13", "int8[] -87", "int8[] 127"),
        ("astype(float32[],dtype=int32)@1.7", "int32[] 1", "int32[] 2"),
    ],
)
def test_saturation_and_rounding_are_judged_as_conventions(zerodim, case, default, ours):
    run = zerodim("run", "--backend", "reference,onednn", "--case", case)
    reference, onednn = run.stdout.splitlines()[2:4]
    assert reference.count(default) == onednn.count(ours) == run.stdout.count("passed") == 2
