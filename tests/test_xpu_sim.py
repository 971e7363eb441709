import json
import subprocess
import sys

import numpy as np
import pytest

from zerodim.trial import Trial
from zerodim_backends.adapter import Setup
from zerodim_backends.miniframework import elementwise, tape
from zerodim_backends.miniframework.memory import Memory, Region
from zerodim_backends.observation import Defect
from zerodim_backends.runner import observe
from zerodim_backends.xpu_sim.adapter import XpuSim
from zerodim_backends.xpu_sim.device import Device, XpuError
from zerodim_backends.xpu_sim.faults import Fault, open_device
from zerodim_cases.catalogue import find_op
from zerodim_cases.dtypes import FLOAT32
from zerodim_cases.generation import generate
from zerodim_cases.verdicts import Kind, Level, Status

# For each fault, ops on which it shows and the kind that it must be reported as.
CAUGHT = {
    Fault.AXIS_REJECTED: ("sum max vector_norm", Kind.RAISED),
    Fault.REDUCTION_RETURNS_VECTOR: ("sum vector_norm", Kind.SHAPE),
    Fault.STOPS_AT_RANK_1: ("squeeze unbind gather_nd", Kind.SHAPE),
    Fault.RANK_0_TO_LIBRARY: ("exp equal", Kind.RAISED),
    Fault.WRONG_ACTIVATION_GRADIENTS: ("prelu softmax log_softmax", Kind.GRAD_VALUE),
    Fault.ZERO_ELEMENTS: ("exp", Kind.MEMORY),
    Fault.OUTPUT_LEFT_LOWERED: ("floor", Kind.SHAPE),
    Fault.GRADIENT_NOT_ALLOCATED: ("exp", Kind.MEMORY),
    Fault.GRADIENT_NOT_WRITTEN: ("exp", Kind.MEMORY),
    Fault.GRADIENT_NOT_SUMMED: ("broadcast_to", Kind.GRAD_SHAPE),
    Fault.INDICES_NOT_WRITTEN: ("argsort topk", Kind.MEMORY),
    Fault.MISSING_SYNCHRONISATION: ("exp", Kind.MEMORY),
    Fault.OVERRUN: ("exp", Kind.MEMORY),
    Fault.OPERANDS_SWAPPED: ("subtract", Kind.VALUE),
    Fault.VIEW_OFFSET_IGNORED: ("exp", Kind.VALUE),
    Fault.HALF_RESULT_WIDENED: ("exp", Kind.DTYPE),
    Fault.OPERAND_OVERWRITTEN: ("exp", Kind.ALIASING),
}


def verdicts(name, *faults, level=Level.STANDARD):
    adapter, op = XpuSim(Setup(faults=faults)), find_op(name)
    profile = adapter.profile()
    blocks = generate(op, level, cases=profile.cases)
    trial = Trial(op, profile, lambda op, some: [observe(adapter, op, block) for block in some])
    with np.errstate(all="ignore"):
        return trial.run(blocks, lambda: blocks)


def failures(name, *faults):
    return [each for each in verdicts(name, *faults) if each.status is Status.FAILED]


@pytest.mark.parametrize("fault", Fault)
def test_fault_is_caught_with_its_kind(fault):
    names, kind = CAUGHT[fault]
    for name in names.split():
        found = failures(name, fault.value)
        assert kind in {each.kind for each in found}, name
        # Each fault is one of rank 0, so no control may put it down to any rank.
        assert [each for each in found if each.kind is kind and each.rank0_only is not False], name


@pytest.mark.parametrize("name", sorted({n for ops, _ in CAUGHT.values() for n in ops.split()}))
def test_without_a_fault_the_same_ops_pass(name):
    assert {each.status for each in verdicts(name)} == {Status.PASSED, Status.UNSUPPORTED}


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Fault.OVERRUN, "exp wrote outside an allocation of 4 bytes"),
        (Fault.GRADIENT_NOT_ALLOCATED, "exp_grad wrote through a null pointer"),
        (Fault.GRADIENT_NOT_WRITTEN, "nothing has written"),
    ],
)
def test_memory_faults_are_told_apart(fault, words):
    found = verdicts("exp", fault.value, level=Level.SMOKE)
    assert any(words in each.message for each in found)


def test_faults_combine():
    found = failures("sum", "axis-rejected", "reduction-returns-vector")
    assert {Kind.RAISED, Kind.SHAPE} <= {each.kind for each in found}


def test_kernels_run_only_at_synchronisation():
    device, one = Device(), np.float32(1).tobytes()
    x, y = (Region(Memory(1, FLOAT32, data), 0, (1,), FLOAT32) for data in (one, None))
    device.run("negative", [x], [y], ())
    with pytest.raises(Defect, match="nothing has written"):
        device.download(y)
    device.synchronize()
    assert device.download(y).tolist() == [-1]
    with pytest.raises(XpuError, match="shape vector is empty"):
        device.run("negative", [x._replace(dims=())], [y], ())


def test_device_rounds_to_half_and_flushes_subnormals():
    device = open_device()
    assert (device.tensor(2048, "float16") + 1).tolist() == 2048
    assert (device.tensor(1e-30, "float32") * 1e-10).tolist() == 0
    with pytest.raises(NotImplementedError, match="float64"):
        device.tensor(1, "float64")


def test_broadcast_gradient_is_summed_back_to_rank_0():
    device = open_device()
    s, v = device.tensor(2, "float32"), device.tensor([1, 2, 3], "float32")
    tape.watch(s)
    result = elementwise.multiply(s, v) + np.array(5, np.float32) * s
    [gradient] = tape.gradients([result], [s], [device.tensor([1, 10, 100], "float32")])
    assert (gradient.shape, gradient.tolist()) == ((), 321 + 5 * 111)


def test_a_finding_from_the_command_line(zerodim, tmp_path):
    options = ("--backend", "xpu-sim", "--fault", "output-left-lowered")
    run = zerodim("run", *options, "--op", "floor", "--level", "smoke", "-n", 0)
    assert run.status == 1
    assert ("floor", "shape", True) in run.kinds
    assert "proves nothing about real hardware" in run.stdout
    (tmp_path / "finding.py").write_text(zerodim("repro", run.new[0]["example"], *options).stdout)
    alone = subprocess.run([sys.executable, "finding.py"], cwd=tmp_path, capture_output=True)
    assert b"AssertionError: (1,)" in alone.stderr


def test_unknown_fault_names_the_nearest(zerodim):
    run = zerodim("run", "--backend", "xpu-sim", "--fault", "overun", "--op", "exp", "-n", 0)
    assert run.status == 2
    assert "Nearest: overrun" in run.stdout + run.stderr


def test_faults_are_listed_with_descriptions(zerodim):
    listed = json.loads(zerodim("list", "faults", "--json").stdout)
    assert [each["name"] for each in listed] == list(CAUGHT)
    assert all(each["description"].endswith(".") for each in listed)
