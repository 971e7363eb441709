from pathlib import Path

import pytest

from zerodim_reports import store


@pytest.fixture
def toy(zerodim, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "backends"), prepend=":")
    device = ("--backend", "torch@toy", "--import", "python_device")
    return lambda *arguments: zerodim("run", *device, "--level", "smoke", *arguments)


def test_a_device_with_few_kernels_gets_a_short_report(toy):
    run = toy("--op", "exp,multiply,log,tanh,sin,cos,subtract")
    assert run.status == 1
    assert run.summary["backends"]["torch@toy"]["ops_run"] == ["exp", "multiply", "subtract"]
    found = {(each["op"], each["kind"]): each["example"] for each in run.new}
    assert {key for key in found if key[0] != "subtract"} == {
        ("sin", "fallback"),
        ("cos", "fallback"),
    }
    assert found["subtract", "value"].startswith("subtract(host.float32[],float32[")
    assert "--import python_device --case" in run.stdout
    assert "cannot be" in run.stdout


def test_jax_on_a_named_platform_mixes_host_and_device_operands(zerodim):
    run = zerodim("run", "--backend", "jax@cpu", "--op", "subtract", "--level", "smoke")
    _, result, _ = store.read(run.folder)
    assert run.status == 0
    assert {group.status for group in result.groups if group.family == "host"} == {"passed"}
    assert "cannot be detected" in result.backend.caveat


@pytest.mark.parametrize("backend", ["torch@nonesuch", "torch@hpu", "jax@tpu"])
def test_a_missing_device_exits_2(zerodim, backend):
    run = zerodim("run", "--backend", backend, "--op", "exp")
    assert run.status == 2
    assert "has no device" in run.stderr
