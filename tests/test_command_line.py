import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

NUMPY_EXP = ("run", "--backend", "numpy", "--op", "exp")


def test_a_run_writes_the_documented_files(zerodim):
    run = zerodim(
        "run", "--backend", "reference", "--backend", "numpy", "--op", "exp", "--op", "pow"
    )
    assert run.status == 0
    assert str(run.folder / "index.html") in run.stdout
    summary = run.summary
    assert (summary["format"], summary["ops"]) == (1, ["exp", "pow"])
    for backend in summary["backends"].values():
        statuses = [backend[status] for status in ("passed", "failed", "known", "unsupported")]
        assert backend["cases"] == sum(statuses) == summary["backends"]["numpy"]["cases"]
        assert backend["ops_run"] == ["exp", "pow"]
    assert summary["backends"]["reference"]["gradient_cases"] > 0
    assert summary["backends"]["numpy"]["gradient_cases"] == 0
    assert {(f["op"], f["kind"], f["known"], f["rank0_only"]) for f in summary["findings"]} == {
        ("pow", "value", True, True)
    }
    assert len(ElementTree.parse(run.folder / "junit.xml").findall(".//testcase")) == 4


def test_names_are_taken_as_people_type_them(zerodim):
    run = zerodim("run", "--backend", " NumPy", "--op", "Reduce_Sum_P,p_norm", "--level", "SMOKE")
    assert run.status == 0
    assert run.summary["ops"] == ["sum", "vector_norm"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--op", "sofmax"], "softmax"),
        (["--op", ""], "Unknown op"),
        (["--backend", "troch"], "torch"),
        (["--backend", "torch:compiled"], "torch:compile"),
        (["--backend", "nowhere.py:A"], "there is no file"),
        (["--backend", "array-api:no_such_module"], "no module no_such_module"),
        (["--backend", "numpy@cuda", "--op", "exp"], "takes no device"),
        (["--case", "exq(float32[])@1"], "exp"),
        (["--case", "exp(float33[])@1"], "exp(float32[])@"),
        (["--case", "exp(float32[])@1.7x"], "exp(float32[])@1.7"),
        (["--case", "exp(int8[])@300"], "Unknown case id"),
        (["--case", ""], "Unknown case id"),
        (["--case", "exp(float32[])@1.7", "--op", "log"], "none of the ops"),
        (["--level", "standart"], "standard"),
        (["--shard", "3/2"], "I/N"),
        (["--shard", "2/2", "--backend", "numpy", "--op", "exp"], "nothing to run"),
        (["--timeout", "0"], "positive"),
        (["--timeout", "nan"], "positive"),
        (["-n", "-1"], "--workers"),
        (["--known", "absent.toml"], "absent.toml"),
        (["--backend", "numpy", "--fault", "overrun"], "needs the backend xpu-sim"),
    ],
)
def test_bad_input_exits_2_with_its_cause(zerodim, arguments, said):
    run = zerodim("run", *arguments)
    assert run.status == 2
    assert said in run.stderr
    assert "Traceback" not in run.stderr


@pytest.fixture
def without(tmp_path):
    """An environment in which these modules are not installed."""

    def environment(*modules):
        (tmp_path / "site").mkdir()
        hide = f"import sys\nsys.modules.update(dict.fromkeys({modules!r}))\n"
        (tmp_path / "site" / "sitecustomize.py").write_text(hide)
        return {"PYTHONPATH": ":".join([str(tmp_path / "site"), *sys.path])}

    return environment


def test_a_missing_backend_exits_2_with_the_command_that_installs_it(zerodim, without):
    run = zerodim("run", "--backend", "paddle", env=without("paddle"))
    assert run.status == 2
    assert "pip install paddlepaddle" in run.stderr


def test_the_default_run_names_the_backends_that_it_left_out(zerodim, without):
    run = zerodim("run", "--op", "exp", "--level", "smoke", env=without("torch", "jax"))
    assert run.status == 0
    assert "not installed: torch, jax" in run.stdout
    assert {"reference", "numpy", "xpu-sim"} <= run.summary["backends"].keys()


def test_a_run_that_executes_nothing_is_not_green(zerodim, broken):
    run = zerodim("run", "--backend", broken("LacksEverything"), "--op", "exp")
    assert run.status == 2
    assert "No case was executed" in run.stderr


def test_out_keeps_the_files_of_others(zerodim, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert zerodim(*NUMPY_EXP, "--out", ".").status == 0
    assert zerodim(*NUMPY_EXP, "--out", ".").status == 0
    (tmp_path / "index.html").write_text("my own page")
    refused = zerodim(*NUMPY_EXP, "--out", ".")
    assert refused.status == 2
    assert "index.html was not written by zerodim" in refused.stderr
    assert (tmp_path / "index.html").read_text() == "my own page"
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert (tmp_path / "summary.json").exists()


def test_a_run_is_sealed_from_the_users_pytest_setup(zerodim, tmp_path):
    (tmp_path / "conftest.py").write_text("raise SystemExit('conftest was loaded')")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = -k nothing --no-such-option")
    environment = {"PYTEST_ADDOPTS": "-k nothing", "PYTEST_PLUGINS": "no_such_plugin"}
    run = zerodim("run", "--backend", "numpy", "--op", "exp,log", "-n", "2", env=environment)
    assert run.status == 0
    assert run.summary["ops"] == ["exp", "log"]


def test_one_case_is_shown_side_by_side(zerodim):
    case = "pow(float32[],float32[])@-inf;0.5"
    run = zerodim("run", "--case", case, "--backend", "reference", "--backend", "numpy")
    reference, numpy = run.stdout.splitlines()[2:4]
    assert reference.split()[:4] == ["reference", "passed", "float32[]", "inf"]
    assert "known: value, only at rank 0" in numpy
    assert not run.folder.exists()


def test_values_may_be_edited_in_any_spelling(zerodim):
    run = zerodim("run", "--backend", "numpy", "--case", "exp(float32[])@1.250")
    assert run.stdout.startswith("exp(float32[])@1.25\n")


def test_a_case_of_vmap_is_unsupported_elsewhere(zerodim):
    run = zerodim("run", "--backend", "numpy", "--case", "exp(batch3.float32[])@1.7")
    assert "only vmap takes a batch" in run.stdout


def test_a_mistyped_input_does_not_cost_the_last_report(zerodim):
    before = zerodim(*NUMPY_EXP).summary
    for mistyped in ("zerodim-reprot", "zerodim-report/results.jsonl.gz"):
        run = zerodim("report", mistyped)
        assert run.status == 2
        assert run.summary == before


def test_verdicts_do_not_depend_on_workers_or_the_hash_seed(zerodim, broken):
    arguments = ("run", "--backend", broken("RankLeak"), "--op", "exp,pow,sum", "--level", "full")
    one = zerodim(*arguments, "-n", "0", env={"PYTHONHASHSEED": "1"}).summary
    two = zerodim(*arguments, "-n", "2", env={"PYTHONHASHSEED": "2"}).summary
    assert one["findings"]
    assert one == two


def test_list_prints_one_name_a_line_or_json(zerodim):
    ops = zerodim("list", "ops").stdout.splitlines()
    assert len(ops) >= 350
    assert [op["name"] for op in json.loads(zerodim("list", "ops", "--json").stdout)] == ops
    assert "torch:compile" in zerodim("list", "backends").stdout.splitlines()
    cases = zerodim("list", "cases", "--op", "exp").stdout.splitlines()
    assert len(cases) == zerodim(*NUMPY_EXP).summary["backends"]["numpy"]["cases"]


@pytest.mark.parametrize(
    "arguments", ["--help", "list ops", "list backends", "list cases --op exp"]
)
def test_help_and_list_import_no_framework(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "zerodim", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "jax", "paddle", "scipy", "pytest"}


def test_a_backend_that_does_not_start_leaves_the_last_report(zerodim, broken):
    before = zerodim("run", "--backend", "numpy", "--op", "exp").summary
    run = zerodim("run", "--backend", broken("Missing"), "--op", "exp")
    assert run.status == 2
    assert "keeps its last report" in run.stderr
    assert run.summary == before


def test_an_empty_device_is_refused(zerodim):
    run = zerodim("run", "--backend", "torch@", "--op", "exp")
    assert run.status == 2
    assert "name a device" in run.stderr
