"""torch's own defects under vmap, on the meta device and in forward mode."""

import pytest

from zerodim_backends import registry
from zerodim_cases.verdicts import Status
from zerodim_reports import store
from zerodim_reports.records import OpResult

pytestmark = pytest.mark.skipif(not registry.is_installed("torch"), reason="needs the torch extra")


def groups_of(zerodim, backend, ops):
    """The groups of a standard run that has no new failure and no stale entry, by signature."""
    run = zerodim("run", "--backend", backend, "--op", ops, "-n", 0)
    assert run.status == 0, run.stdout
    results = [line for line in store.read(run.folder) if isinstance(line, OpResult)]
    assert not [entry for result in results for entry in result.stale_bundled]
    findings = {(each["op"], each["kind"], each["rank0_only"]) for each in run.summary["findings"]}
    return findings, {group.signature: group for result in results for group in result.groups}


def error_of(script, source):
    """The last line that a standalone script prints as it fails."""
    done = script(source)
    assert done.returncode == 1
    return done.stderr.splitlines()[-1]


def stored(groups, op, rank0_only):
    """The group that a finding's script is about."""
    about = [each for name, each in groups.items() if name.startswith(f"{op}(")]
    return next(each for each in about if each.script and each.rank0_only is rank0_only)


def test_vmap_is_held_to_the_loop(zerodim, script):
    findings, groups = groups_of(zerodim, "torch:vmap", "flip,where,repeat")
    assert findings >= {("flip", "raised", True), ("where", "dtype", True)}

    flip = groups["flip(batch3.float32[],axis=0)"]
    assert error_of(script, flip.script).startswith("IndexError: Dimension out of range")

    where = groups["where(bool[3],float32[3],batch3.float64[])"]
    assert (where.status, where.results[0].dtype) == (Status.KNOWN, "float64")
    error = error_of(script, stored(groups, "where", None).script)
    assert error.startswith("AssertionError")
    assert "float64" in error

    # What vmap cannot do at any rank is no failure, and the calls next to it still run.
    assert groups["repeat(float32[],repeats=batch3.int64[])"].status is Status.UNSUPPORTED
    assert groups["repeat(batch3.float32[],repeats=int64[])"].status is Status.PASSED


def test_meta_must_refuse_what_the_cpu_refuses(zerodim, script):
    findings, groups = groups_of(zerodim, "torch:meta", "sort,normal_log_prob")
    assert findings == {("sort", "not_raised", False)}
    assert groups["sort(float32[],axis=0)"].status is Status.PASSED
    validated = groups["normal_log_prob(float32[],float32[],float32[])"]
    assert validated.status is Status.UNSUPPORTED

    case = groups["sort(float32[],axis=1)"].case_id()
    source = zerodim("repro", case, "--backend", "torch:meta").stdout
    assert error_of(script, source).startswith("AssertionError: no error")


def test_a_tangent_must_keep_the_dtype_of_its_result(zerodim, script):
    findings, groups = groups_of(zerodim, "torch:jvp", "multiply")
    assert findings == {("multiply", "grad_dtype", True)}
    assert groups["multiply(grad.float32[],grad.float32[])"].status is Status.PASSED

    scaled = groups["multiply(grad.float32[],py.float):operator"]
    assert (scaled.results[0].dtype, scaled.gradients[0].dtype) == ("float32", "float64")
    error = error_of(script, stored(groups, "multiply", True).script)
    assert error.startswith("AssertionError")
    assert "float64" in error
