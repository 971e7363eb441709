import signal

import pytest

from zerodim_backends import registry
from zerodim_cases.verdicts import Status

pytestmark = pytest.mark.skipif(
    not registry.is_installed("paddle"), reason="needs the paddle extra"
)


def run_on(zerodim, backend, ops):
    run = zerodim("run", "--backend", backend, "--op", ops, "-n", 0, "--out", "zerodim-report")
    assert run.status == 0, run.stdout
    assert "C++ Traceback" not in run.stdout + run.stderr
    return run


def found(run):
    return {(each["op"], each["kind"], each["rank0_only"]) for each in run.summary["findings"]}


def test_eager_defects_are_found(zerodim, script):
    run = run_on(zerodim, "paddle", "vector_norm,softmax,unstack")
    assert found(run) >= {
        ("vector_norm", "value", True),
        ("vector_norm", "crash", True),
        ("softmax", "value", True),
        ("unstack", "crash", None),
    }
    assert {each.message for each in run.groups(":through")} == {"killed by SIGSEGV"}
    assert not [each.message for each in run.groups() if "/paddle/" in each.message]
    assert "AssertionError" in script(run.script_of("softmax(float32[],", "value")).stderr


def test_a_static_graph_is_fed_and_checked_against_its_declaration(zerodim, script):
    run = run_on(zerodim, "paddle:static", "data,sum")
    assert found(run) == {("data", "crash", None), ("data", "shape", None), ("sum", "shape", True)}
    (boxed,) = run.groups("sum(float32[],axis=tensor.0)")
    assert boxed.message == "declared as (-1,), fetched as ()"
    assert {each.status for each in run.groups("sum(grad.float32[")} == {Status.PASSED}
    assert script(run.script_of("data(", "crash")).returncode == -signal.SIGSEGV


def test_onednn_defects_are_found_with_the_primitive_that_ran(zerodim, script):
    run = run_on(zerodim, "paddle:onednn", "divide,subtract")
    assert found(run) >= {("divide", "value", True), ("subtract", "grad_value", False)}
    (single,) = run.groups("subtract(float32[],float32[])")[:1]
    (double,) = run.groups("subtract(float64[],float64[])")
    assert single.trace.startswith("binary ")
    assert double.trace == "no oneDNN primitive"

    source = run.script_of("subtract(grad.", "grad_value")
    assert "AssertionError" in script(source).stderr
    plain = source.replace('"FLAGS_use_mkldnn": True', '"FLAGS_use_mkldnn": False')
    assert script(plain).returncode == 0
