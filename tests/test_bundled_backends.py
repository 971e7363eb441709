"""The bundled backends have no unexplained failure, and no bundled known failure is stale.

The slow backends run a slice of the catalogue here; tox.ini runs all of it.
"""

import pytest

from zerodim_backends.array_api import standard
from zerodim_reports import store

FIRST_OPS = (
    "min,max,amin,amax,prod,logsumexp,all,any,sum,mean,vector_norm,prelu,softmax,log_softmax,add,"
    "subtract,multiply,divide,pow,maximum,minimum,squeeze,unbind,unstack,gather_nd,einsum,data,exp,"
    "log,sqrt,tanh,sigmoid,relu,gelu,abs"
)


@pytest.fixture
def clean_run(zerodim):
    def run(backend, *arguments):
        done = zerodim("run", "--backend", backend, "-n", "0", *arguments)
        assert done.status == 0, done.stdout + done.stderr
        assert done.summary["stale_bundled"] == []
        return done.summary

    return run


def found(summary):
    return {(each["op"], each["kind"], each["rank0_only"]) for each in summary["findings"]}


def test_the_reference_passes_every_case_that_it_runs(clean_run):
    summary = clean_run("reference")
    assert not summary["findings"]
    assert len(summary["backends"]["reference"]["ops_run"]) >= 320


def test_numpy(clean_run):
    assert ("pow", "value", True) in found(clean_run("numpy"))


def test_torch(clean_run):
    summary = clean_run("torch")
    assert len(summary["backends"]["torch"]["ops_run"]) >= 300
    assert {("multiply", "value"), ("lcm", "crash")} <= {each[:2] for each in found(summary)}


def test_jax(clean_run):
    summary = clean_run("jax", "--op", "median,divide,data,logsumexp,gelu,unstack,cumulative_sum")
    assert ("median", "shape", True) in found(summary)


def test_jax_compiles_a_signature_once_and_then_uses_its_cache(zerodim, tmp_path):
    def entries(*arguments):
        run = zerodim("run", "--backend", "jax", *arguments, env={"ZERODIM_CACHE": str(tmp_path)})
        assert run.status == 0
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("jax/*-cache")}

    assert entries("--case", "exp(float32[])@1.7") == {}
    first = entries("--op", "exp", "--level", "smoke")
    assert first
    assert entries("--op", "exp", "--level", "smoke") == first


@pytest.mark.parametrize("backend", ["xpu-sim", "onednn", "paddle"])
def test_the_first_ops_on_the_other_eager_backends(clean_run, backend):
    assert len(clean_run(backend, "--op", FIRST_OPS)["backends"][backend]["ops_run"]) >= 25


@pytest.mark.parametrize("module", ["array_api_strict", "numpy"])
def test_the_array_api(clean_run, module):
    summary = clean_run(f"array-api:{module}", "--op", ",".join(standard.KINDS))
    assert len(summary["backends"][f"array-api:{module}"]["ops_run"]) >= 120
    assert {("pow", "value", True), ("sum", "not_raised", None)} <= found(summary)


@pytest.mark.parametrize("mode", ["jit", "vmap", "jvp", "shape"])
def test_the_modes_of_jax(clean_run, mode):
    summary = clean_run(f"jax:{mode}", "--op", "median,nonzero,tanh")
    assert summary["backends"][f"jax:{mode}"]["ops_run"] == ["median", "tanh"]
    assert ("median", "shape") in {each[:2] for each in found(summary)}


def test_torch_compile_finds_faults_of_constants_and_chains(clean_run):
    summary = clean_run("torch:compile", "--op", "cumulative_sum,log_softmax")
    examples = {each["op"]: each["example"] for each in summary["findings"] if each["rank0_only"]}
    assert "const." in examples["cumulative_sum"]
    assert "product." in examples["log_softmax"]


def test_torch_compile_never_passes_by_running_eagerly(zerodim):
    arguments = ("run", "--backend", "torch:compile", "--op", "exp")
    run = zerodim(*arguments, env={"TORCHDYNAMO_DISABLE": "1"})
    assert run.status == 2
    assert "switched off" in run.stderr


@pytest.mark.parametrize(
    ("backend", "verdict"), [("reference", "passed"), ("numpy", "unsupported")]
)
def test_a_rare_attribute_goes_only_to_an_adapter_that_takes_it(zerodim, backend, verdict):
    case = "softmax(float32[],axis=0,dtype=float64)@1.7"
    run = zerodim("run", "--backend", backend, "--case", case)
    assert verdict in run.stdout.lower()


def test_torch_compile_blames_no_signature_for_another_in_its_graph(clean_run, tmp_path):
    clean_run("torch:compile", "--op", "full_like")
    _, result, _ = store.read(tmp_path / "zerodim-report")
    statuses = {group.signature: group.status for group in result.groups}
    assert statuses["full_like(float32[],float32[])"] == "known"
    assert statuses["full_like(float32[],py.int)"] == "passed"
