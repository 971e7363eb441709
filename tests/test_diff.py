import struct

import pytest

from stored import command, group, result, write
from zerodim_reports import store
from zerodim_reports.records import Known, Values


@pytest.fixture
def runs(tmp_path):
    def make(before, after):
        old = write(tmp_path / "old", result("exp", *before), result("log"))
        new = [result("exp", *after, version="2.0"), result("log", version="2.0")]
        return old, write(tmp_path / "new", *new)

    return make


@pytest.mark.parametrize(
    ("before", "after", "said", "status"),
    [
        ("passed", "passed", "no verdict changed", 0),
        ("shape", "shape", "no verdict changed", 0),
        ("passed", "shape", "exp: broke, shape (2 cases)", 1),
        ("passed", "unsupported", "exp: no longer supported", 1),
        ("unsupported", "value", "exp: new failure, value", 1),
        ("raised", "crash", "exp: new failure, crash", 1),
        ("crash", "raised", "exp: fails in another way", 0),
        ("value", "passed", "exp: fixed, value", 0),
        ("unsupported", "passed", "exp: newly supported", 0),
        ("value", "unsupported", "exp: failed, now unsupported", 0),
    ],
)
def test_diff_and_baseline_judge_each_move_alike(runs, tmp_path, before, after, said, status):
    old, new = runs([group("exp", before)], [group("exp", after)])
    report = command("report", new, "--baseline", old, out=tmp_path / "out")
    for run in (command("diff", old, new), report):
        assert run.status == status
        assert said in run.stdout
        assert "lib 1.0 -> lib 2.0" in run.stdout
    assert ("<failure" in (report.folder / "junit.xml").read_text()) == bool(status)


def test_a_break_is_not_hidden_by_a_fix_or_by_being_known(runs):
    before = [group("exp", rows=["1"]), group("exp", "value", ["2"])]
    after = [group("exp", rows=["2"]), group("exp", "value", ["1"], known=Known("A bug."))]
    run = command("diff", *runs(before, after))
    assert run.status == 1
    assert "broke: 1; fixed: 1" in run.stdout
    assert "broke, value (1 case)\n  case     exp(float32[])@1" in run.stdout


def test_cases_of_only_one_run_are_counted(runs):
    run = command("diff", *runs([group("exp")], [group("exp", rows=["2", "3", "4"])]))
    assert run.status == 0
    assert "1 cases are only in the baseline, and 2 only in this run" in run.stdout


def test_runs_with_nothing_in_common_or_a_cut_are_not_green(runs, tmp_path):
    old, new = runs([group("exp")], [group("exp")])
    assert command("diff", old, write(tmp_path / "other", result("sin"))).status == 2
    (old / store.RESULTS).write_bytes((old / store.RESULTS).read_bytes()[:-20])
    report = command("report", new, "--baseline", old, out=tmp_path / "out")
    for run in (command("diff", old, new), command("diff", new, old), report):
        assert run.status == 2
        assert "cut short" in run.stderr


def test_a_run_takes_its_own_folder_as_the_baseline(zerodim, broken, tmp_path):
    options = ["--op", "exp", "--level", "smoke", "--baseline", "zerodim-report"]
    first = zerodim("run", "--backend", "numpy", *options[:4])
    before = (first.folder / store.RESULTS).read_bytes()

    (tmp_path / "unusable.py").write_text("raise ImportError('no driver')")
    assert zerodim("run", "--backend", "unusable.py:Adapter", *options).status == 2
    assert (first.folder / store.RESULTS).read_bytes() == before

    run = zerodim("run", "--backend", broken("RankLeak"), *options)
    assert run.status == 1
    changes = run.summary["baseline"]["changes"]
    assert {(each["change"], each["kind"]) for each in changes} == {("broke", "shape")}
    assert command("diff", run.folder, run.folder).status == 0
    assert (run.folder / store.RESULTS).read_bytes() != before


@pytest.mark.parametrize(("now", "status"), [(2.5, 0), (250, 1)])
def test_a_baseline_does_not_excuse_a_known_failure_that_outgrew_its_entry(runs, now, status):
    results = (Values((), "float32", struct.pack("<2f", now, now)),)
    before = [group("exp", "value", known=Known("A small error."))]
    assert command("diff", *runs(before, [group("exp", "value", results=results)])).status == status
