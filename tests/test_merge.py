import pytest

from stored import command, group, result, write
from zerodim_cases.verdicts import Level
from zerodim_reports import store
from zerodim_reports.records import Column

OPS = ("exp", "log", "sin")


@pytest.fixture
def merge(tmp_path):
    return lambda *arguments, out="out": command("report", *arguments, out=tmp_path / out)


@pytest.fixture
def shard(tmp_path):
    def make(index, version="1.0", **fields):
        only = result(OPS[index - 1], version=version)
        fields = {"ops": OPS, "shard": (index, 3)} | fields
        return write(tmp_path / f"{version}-{index}", only, **fields)

    return make


def test_shards_from_different_machines_make_one_column(merge, shard):
    run = merge(shard(1), shard(2, environment="elsewhere"), shard(3))
    assert run.status == 0
    assert run.summary["backends"]["lib"]["ops_run"] == list(OPS)


def test_a_missing_shard_is_named_everywhere(merge, shard):
    run = merge(shard(1), shard(3), "--exit-zero")
    assert (run.status, run.summary["complete"]) == (2, False)
    assert "Missing shard: 2/3" in run.stderr
    for name in ("index.html", "junit.xml", "summary.md", "summary.json"):
        assert "Missing shard: 2/3" in (run.folder / name).read_text()
    assert merge(run.folder, out="again").status == 2


def test_a_shard_given_twice_counts_once_and_hides_no_gap(merge, shard):
    assert merge(shard(1), shard(1), shard(3)).status == 2
    assert merge(shard(1), shard(1), shard(2), shard(3)).summary["backends"]["lib"]["cases"] == 6


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"level": Level.SMOKE}, "differ in level (smoke, standard)"),
        ({"seed": 5}, "differ in seed (0, 5)"),
        ({"zerodim": "0.2.0"}, "differ in zerodim version"),
        ({"ops": ("log", "sin")}, "differ in ops (only some have exp)"),
        ({"replay_options": {"lib": ("--fault", "f")}}, "differ in options"),
        ({"version": "2.0"}, "lib 1.0 has no results for 1 of 3 ops (sin). Missing shard: 3/3"),
        ({"problems": ["Interrupted."]}, "Interrupted."),
    ],
)
def test_shards_that_do_not_fit_are_named(merge, shard, fields, said):
    run = merge(shard(1), shard(2), shard(3, **fields))
    assert (run.status, run.summary["complete"]) == (2, False)
    assert said in run.stderr


def test_a_folder_without_results_is_named_beside_the_rest(merge, tmp_path):
    run = merge(write(tmp_path / "a", result("exp")), tmp_path / "nowhere")
    assert (run.status, list(run.summary["backends"])) == (2, ["lib"])
    assert "nowhere holds no results" in run.stderr


def test_versions_and_environments_become_columns_in_any_order(merge, tmp_path):
    runs = [("1.10", "Python 3.12"), ("1.9", "Python 3.11"), ("1.10", "Python 3.11")]
    folders = [
        write(tmp_path / str(k), result("exp", version=version), environment=environment)
        for k, (version, environment) in enumerate(runs)
    ]
    run, backwards = merge(*folders), merge(*reversed(folders), out="backwards")
    titles = ["lib 1.9", "lib 1.10 Python 3.11", "lib 1.10 Python 3.12"]
    assert (run.status, list(run.summary["backends"])) == (0, titles)
    stepwise = merge(merge(*folders[:2], out="half").folder, folders[2], out="stepwise")
    for other in (backwards, stepwise):
        for name in ("index.html", "summary.json", store.RESULTS):
            assert (run.folder / name).read_bytes() == (other.folder / name).read_bytes()


def test_runs_that_disagree_keep_the_failure(merge, tmp_path):
    good = write(tmp_path / "good", result("exp"))
    bad = write(tmp_path / "bad", result("exp", group("exp", "value")))
    for run in (merge(good, bad), merge(bad, good, out="other")):
        assert (run.status, len(run.new)) == (2, 1)
        assert "disagree on exp" in run.stderr


def test_other_case_sets_of_other_backends_are_said_and_are_no_mismatch(merge, tmp_path):
    mode = result("exp", group("exp", rows=["5"]), backend="lib:jit")
    run = merge(
        write(tmp_path / "a", result("exp"), mode, modes=("lib:jit",)),
        write(tmp_path / "b", result("exp", backend=Column("other", "1")), level=Level.SMOKE),
    )
    assert run.status == 0
    assert "lib:jit: A mode, with a case set of its own" in run.stdout
    assert "other: Ran 1 ops at level smoke" in run.stdout
    assert run.summary["backends"]["lib:jit"]["own_case_set"]


def test_skipped_cases_fail_and_leave_the_run_incomplete(merge, tmp_path):
    groups = group("exp", "crash", ["1"], skipped=True), group("exp", "crash", ["2"])
    run = merge(write(tmp_path / "a", result("exp", *groups)), "--exit-zero")
    assert (run.status, run.summary["complete"]) == (1, False)
    assert [(each["count"], each["example"]) for each in run.new] == [(2, "exp(float32[])@2")]


def test_exit_zero_spares_failures(merge, tmp_path):
    folder = write(tmp_path / "a", result("exp", group("exp", "shape")))
    assert (merge(folder).status, merge(folder, "--exit-zero").status) == (1, 0)


def test_an_input_is_replaced_only_by_a_complete_report(merge, shard):
    first = shard(1)
    before = (first / store.RESULTS).read_bytes()
    assert merge(first, shard(2), out=first).status == 2
    assert (first / store.RESULTS).read_bytes() == before
    assert merge(first, shard(2), shard(3), out=first).summary["ops"] == list(OPS)
