"""Whatever a backend or the machine does, a run ends with the right status, a clear message, the
results gathered so far, and no process left behind."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
import uuid

import psutil
import pytest

from zerodim_reports import store
from zerodim_reports.records import OpResult

TAG = "ZERODIM_TEST_TAG"


def tagged(tag):
    return [
        p for p in psutil.process_iter(["environ"]) if (p.info["environ"] or {}).get(TAG) == tag
    ]


def wait_until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("waited in vain")


@pytest.fixture(autouse=True)
def tag(monkeypatch):
    """Marks every process that a test starts, and checks that none outlives it."""
    mark = uuid.uuid4().hex
    monkeypatch.setenv(TAG, mark)
    yield mark
    wait_until(lambda: not tagged(mark))


def messages(folder):
    results = [line for line in store.read(folder) if isinstance(line, OpResult)]
    return {group.message for result in results for group in result.groups if group.kind}


@pytest.mark.parametrize(
    ("name", "kind", "said"),
    [
        ("Segfaults", "crash", "SIGSEGV"),
        ("Aborts", "crash", "SIGABRT"),
        ("LeavesAHelper", "crash", "SIGABRT"),
        ("Exits", "crash", "exit with status 0"),
        ("Allocates", "crash", "MB of memory"),
        ("Hangs", "timeout", "no answer within"),
        ("Spins", "timeout", "no answer within"),
        ("FloodsForever", "timeout", "no answer within"),
        ("ReadsInput", "raised", "EOFError"),
    ],
)
def test_one_bad_case_is_pinned_and_all_others_run(zerodim, broken, name, kind, said):
    arguments = ["--op", "exp,log", "--level", "smoke", "-n", "0", "--timeout", "0.4"]
    memory = {"ZERODIM_MEMORY_MB": "300"}
    if name == "Allocates":
        arguments[-1] = "30"
    run = zerodim("run", "--backend", broken(name), "--backend", "numpy", *arguments, env=memory)
    faulty, plain = run.summary["backends"].values()
    assert run.status == 1
    assert run.kinds == {("exp", kind, True)}
    assert run.new[0]["example"] == "exp(float32[])@0.3"
    assert (faulty["failed"], faulty["passed"]) == (1, plain["passed"] - 1)
    assert said in run.stdout
    assert "floodflood" not in run.stdout + run.stderr


def test_a_known_hang_is_waited_for_a_tenth_as_long(zerodim, broken, tmp_path):
    (tmp_path / "hangs.toml").write_text(
        f"format = 1\nbackend = {broken('Hangs')!r}\n[[failure]]\nops = ['exp']\n"
        "kinds = ['timeout']\nrows = ['0.3']\nversions = '*'\nreason = 'It sleeps.'\n"
    )
    arguments = ["--op", "exp", "--level", "smoke", "--known", str(tmp_path / "hangs.toml")]
    run = zerodim("run", "--backend", broken("Hangs"), *arguments, "--timeout", "3")
    assert run.status == 0
    (result,) = list(store.read(run.folder))[1:-1]
    assert {g.message for g in result.groups if g.known} == {"no answer within 0.3 s"}


def test_signatures_run_alone_if_preparing_them_together_hangs(zerodim, broken):
    arguments = ["--op", "exp,log", "--level", "smoke", "-n", "0", "--timeout", "0.05"]
    run = zerodim("run", "--backend", broken("HangsPreparing"), *arguments)
    assert run.status == 0
    assert [each["ops_run"] for each in run.summary["backends"].values()] == [["exp", "log"]]


def test_a_flood_of_output_changes_nothing(zerodim, broken):
    run = zerodim("run", "--backend", broken("Floods"), "--op", "exp", "--level", "smoke")
    assert run.status == 0
    assert "floodflood" not in run.stdout + run.stderr


def test_memory_that_grows_from_op_to_op_is_no_crash(zerodim, broken):
    arguments = ["--op", "abs,exp,log,sqrt,tanh", "--level", "smoke", "-n", "0"]
    run = zerodim("run", "--backend", broken("Grows"), *arguments, env={"ZERODIM_MEMORY_MB": "390"})
    assert run.status == 0


def test_a_crash_that_does_not_repeat_alone_still_fails(zerodim, broken):
    run = zerodim("run", "--backend", broken("CrashesAtRandom"), "--op", "exp", "--level", "smoke")
    assert run.status == 1
    assert {kind for _, kind, _ in run.kinds} == {"crash"}
    assert "it did not crash alone" in run.stdout


def test_a_backend_that_crashes_on_every_case_gets_every_verdict(zerodim, broken):
    run = zerodim("run", "--backend", broken("AlwaysCrashes"), "--op", "log", "--level", "smoke")
    (backend,) = run.summary["backends"].values()
    assert run.status == 1
    assert run.kinds == {("log", "crash", False)}
    assert backend["passed"] == 0


def test_a_backend_that_hangs_on_everything_is_given_up(zerodim, broken):
    arguments = ["--backend", broken("AlwaysHangs"), "--op", "add,pow", "--timeout", "0.05"]
    run = zerodim("run", *arguments, "-n", "0")
    assert run.status == 1
    assert not run.summary["complete"]
    assert "Incomplete" in run.stderr
    assert any(message.startswith("not run") for message in messages(run.folder))


def test_a_crash_on_import_exits_2_and_keeps_the_other_backends(zerodim, tmp_path):
    (tmp_path / "bad.py").write_text("import os\nos.abort()")
    run = zerodim("run", "--backend", "bad.py:Bad", "--backend", "numpy", "--op", "exp")
    assert run.status == 2
    assert "bad.py:Bad did not start: killed by SIGABRT" in run.stderr
    assert run.summary["backends"]["numpy"]["passed"]
    assert not run.summary["complete"]


@pytest.fixture
def running(tmp_path, broken):
    """Starts a slow run, and returns once it has stored a result."""
    started = []

    def start(workers, ops=()):
        arguments = ["run", "--backend", broken("Slow"), "--level", "smoke", "-n", workers, *ops]
        process = subprocess.Popen(
            [sys.executable, "-m", "zerodim", *arguments],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        results = tmp_path / "zerodim-report" / store.RESULTS
        wait_until(
            lambda: (
                results.exists()
                and results.stat().st_size > 100
                and len(list(store.read(results.parent))) > 2
            )
        )
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.mark.parametrize(
    ("stop", "workers"), [(signal.SIGINT, "0"), (signal.SIGINT, "2"), (signal.SIGTERM, "2")]
)
def test_a_stopped_run_keeps_its_results_marked_incomplete(running, tmp_path, stop, workers):
    process = running(workers)
    # A terminal sends Ctrl-C to the whole group, and a CI runner SIGTERM to the one process.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    output, _ = process.communicate(timeout=120)
    summary = json.loads((tmp_path / "zerodim-report" / "summary.json").read_text())
    assert process.returncode == 2
    assert "Interrupted" in output
    assert "Traceback" not in output
    assert summary["ops"]
    assert not summary["complete"]


def test_a_killed_controller_leaves_results_that_read_as_cut_short(running, tmp_path):
    running("0").kill()
    *_, result, footer = store.read(tmp_path / "zerodim-report")
    assert result.groups
    assert "cut short" in footer.problems[0]


def test_the_work_of_a_killed_worker_is_done_again(running, tmp_path):
    ops = "abs,exp,log,sqrt,tanh,sigmoid,sum,prod,max,min,all,any"
    process = running("2", ["--op", ops])
    psutil.Process(process.pid).children()[0].kill()
    output, _ = process.communicate(timeout=120)
    summary = json.loads((tmp_path / "zerodim-report" / "summary.json").read_text())
    assert process.returncode == 0, output
    assert summary["ops"] == sorted(ops.split(","))


def test_a_second_run_into_the_same_folder_is_refused(running, zerodim):
    first = running("0")
    second = zerodim("run", "--backend", "numpy", "--op", "exp")
    assert second.status == 2
    assert "Another run is writing" in second.stderr
    assert first.poll() is None


def test_a_full_disk_exits_2_and_keeps_what_fitted(zerodim):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    arguments = ["--backend", "numpy", "--op", "abs,add,divide,multiply,pow", "-n", "0"]
    run = zerodim("run", *arguments, preexec_fn=limit, env={"PYTHONDONTWRITEBYTECODE": "1"})
    *results, footer = store.read(run.folder)
    assert run.status == 2
    assert "Cannot write to zerodim-report" in run.stderr
    assert "Traceback" not in run.stderr
    assert results[1].op == "abs"
    assert footer.problems


def test_an_unwritable_folder_is_refused_before_the_run(zerodim, tmp_path):
    (tmp_path / "file").write_text("mine")
    run = zerodim("run", "--backend", "numpy", "--op", "exp", "--out", "file/report")
    assert run.status == 2
    assert "Cannot write to file/report" in run.stderr
