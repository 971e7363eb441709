import contextlib
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zerodim import known
from zerodim_cases.errors import UsageError

ENTRY = """
[[failure]]
ops = ["exp"]
kinds = ["shape"]
versions = ">=1"
reason = "It lifts to rank 1."
"""


def file_for(backend, entry=ENTRY):
    return f'format = 1\nbackend = "{backend}"\n{entry}'


@pytest.fixture
def run_with(zerodim, tmp_path):
    def run(backend, entry, *more):
        (tmp_path / "known.toml").write_text(file_for(backend, entry))
        return zerodim("run", "--backend", backend, "--op", "exp", "--known", "known.toml", *more)

    return run


def test_a_known_failure_stays_a_finding_and_spares_the_exit_status(run_with, broken):
    run = run_with(broken("RankLeak"), ENTRY)
    assert run.status == 0
    assert [(f["kind"], f["known"]) for f in run.summary["findings"]] == [("shape", True)]


@pytest.mark.parametrize(
    "narrowing", ['dtypes = ["float32"]', 'values = ["nan"]', 'signatures = ["exp(float16[])"]']
)
def test_an_entry_covers_only_what_it_names(run_with, broken, narrowing):
    run = run_with(broken("RankLeak"), ENTRY + narrowing)
    assert run.status == 1
    assert {finding["known"] for finding in run.summary["findings"]} == {True, False}


@pytest.mark.parametrize(("ulps", "status"), [(8, 1), (1e12, 0)])
def test_an_entry_for_a_small_error_hides_no_large_one(run_with, broken, ulps, status):
    entry = ENTRY.replace("shape", "value") + f"ulps = {ulps}"
    assert run_with(broken("SlightlyOff"), entry).status == status


@pytest.mark.parametrize(("results", "status"), [("Small", 0), ("large", 1)])
def test_an_entry_can_be_narrowed_by_what_was_returned(run_with, broken, results, status):
    entry = ENTRY.replace("shape", "value") + f"results = [{results!r}]"
    assert run_with(broken("OffWhereSmall"), entry).status == status


def test_an_entry_for_other_versions_does_not_apply(run_with, broken):
    assert run_with(broken("RankLeak"), ENTRY.replace(">=1", "<1")).status == 1


def test_a_stale_entry_fails_a_run_that_can_tell(run_with):
    run = run_with("numpy", ENTRY)
    assert run.status == 1
    assert "Stale known failure: known.toml, failure 1 (exp)" in run.stdout
    assert run_with("numpy", ENTRY, "--level", "smoke").status == 0


def test_a_lost_kernel_is_a_new_failure(run_with, broken):
    run = run_with(broken("RefusesHalves"), '[ran]\nexp = "float32 float16"')
    assert run.status == 1
    assert run.new[0]["example"].startswith("exp(float16[])")
    assert "it used to run" in run.stdout


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('["exp"]', '["exp"', "line 6"),
        ('["exp"]', '["epx"]', "failure 1: Unknown op 'epx'"),
        ('["exp"]', '"exp"', r"failure 1: Expected `array`.*\$\.ops"),
        ('"shape"', '"shap"', r"failure 1: .*'shap'.*kinds"),
        ("reason", "raeson", "failure 1: .*raeson"),
        ('"It lifts to rank 1."', '" "', "failure 1: .*reason"),
        (">=1", "two", "failure 1: .*two"),
        ("format = 1", "format = 2", "needs a newer zerodim"),
        ("format = 1", "", "missing required field `format`"),
        ("[[failure]]", "[failure]", "failure"),
    ],
)
def test_a_malformed_file_is_reported_with_its_name_and_the_place(old, new, said):
    with pytest.raises(UsageError, match=f"^mine.toml.*{said}"):
        known.parse(file_for("numpy").replace(old, new), "mine.toml")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "known.toml"
    path.write_bytes(b"\xef\xbb\xbf" + file_for("numpy").replace("\n", "\r\n\r\n").encode())
    assert known.read(path) == known.parse(file_for("numpy").replace('"exp"', '"EXP"'), "")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.toml").open("wb") as file:
        file.truncate(known.SIZE_LIMIT + 1)
    with pytest.raises(UsageError, match="past the limit"):
        known.read(tmp_path / "big.toml")


@given(st.data())
def test_a_damaged_file_is_read_or_refused_and_nothing_else(data):
    text = file_for("numpy")
    start = data.draw(st.integers(0, len(text)))
    inserted = data.draw(st.text('[]"=\n1a.,{} ', max_size=6))
    damaged = text[:start] + inserted + text[start + data.draw(st.integers(0, 8)) :]
    with contextlib.suppress(UsageError):
        content = known.parse(damaged, "damaged.toml")
        assert len(content.failure) == len(tomllib.loads(damaged).get("failure", []))


def test_the_daily_loop(zerodim, tmp_path):
    """Run, accept, explain, break more, mend: the file follows, and keeps what we wrote."""

    def run_with(**calls):
        (tmp_path / "mine.py").write_text(
            "from zerodim_backends.numpy.adapter import NumPy\n"
            f"class Mine(NumPy): calls = NumPy.calls | {calls!r}\n"
        )
        return zerodim("run", "-n", "0", env={"PYTHONDONTWRITEBYTECODE": "1"})

    (tmp_path / "pyproject.toml").write_text(
        '[tool.zerodim]\nbackends = ["mine.py:Mine"]\nops = ["exp", "log"]\n'
    )
    leak = "np.atleast_1d(np.log({0}))"
    drops_nan = "np.exp(np.where(np.isnan({0}), np.zeros_like({0}), {0}))"
    assert run_with(log=leak).status == 1
    assert "1 added, 0 dropped" in zerodim("accept", "zerodim-report").stdout
    assert run_with(log=leak).status == 0

    (path,) = (tmp_path / "zerodim-known").iterdir()
    path.write_text("# Ours.\n" + path.read_text().replace("Not explained yet", "Ticket 12"))
    assert run_with(log=leak, exp=drops_nan).status == 1
    zerodim("accept", "zerodim-report")
    assert run_with(log=leak, exp=drops_nan).status == 0
    first, second = known.read(path).failure
    assert first.reason.startswith("Ticket 12")
    assert (second.ops, second.rows) == (("exp",), ("nan",))

    assert run_with(exp=drops_nan).status == 1
    assert "0 added, 1 dropped" in zerodim("accept", "zerodim-report").stdout
    assert run_with(exp=drops_nan).status == 0
    assert path.read_text().startswith("# Ours.\n")
    assert known.read(path).failure == (second,)
    assert run_with(exp=None).status == 1
    assert (
        "exp no longer counts as running in float32" in zerodim("accept", "zerodim-report").stdout
    )
    assert run_with(exp=None).status == 0


def test_accept_keeps_comments_line_ends_and_entries_about_other_cases(run_with, zerodim, tmp_path):
    elsewhere = ENTRY.replace("It lifts", "Another seed lifts") + 'rows = ["12.5"]\n'
    entries = f"\n# Stale.{ENTRY}\n# Still wanted.{elsewhere}"
    assert run_with("numpy", entries).status == 1
    path = tmp_path / "known.toml"
    path.write_text(file_for("numpy", entries), newline="\r\n")
    assert "1 dropped" in zerodim("accept", "zerodim-report", "--known", path).stdout
    assert "Stale" not in path.read_text()
    assert f"# Still wanted.{elsewhere}".replace("\n", "\r\n").encode() in path.read_bytes()


def test_accept_can_add_to_a_file_that_it_emptied(run_with, zerodim, broken, tmp_path):
    run_with("numpy", ENTRY)
    zerodim("accept", "zerodim-report", "--known", "known.toml")
    path = tmp_path / "known.toml"
    path.write_text(path.read_text().replace('"numpy"', '"elsewhere/faulty.py:RankLeak"'))
    zerodim("run", "--backend", broken("RankLeak"), "--op", "exp")
    assert "1 added" in zerodim("accept", "zerodim-report", "--known", path).stdout


def test_a_misspelt_setting_is_named(zerodim, tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.zerodim]\nbackend = ["numpy"]\n')
    run = zerodim("run")
    assert run.status == 2
    assert "pyproject.toml, [tool.zerodim]: Object contains unknown field `backend`" in run.stderr


def test_accept_keeps_the_comments_of_what_stays(zerodim, tmp_path):
    entry = ENTRY.replace('["exp"]', '[\n  "EXP",  # why exp\n  "log",  # why log\n]')
    path = tmp_path / "known.toml"
    path.write_text(file_for("numpy", f"{ENTRY}# Stale.\n\n# A section.\n{entry}"))
    zerodim("run", "--backend", "numpy", "--op", "exp", "--known", path)
    assert "2 dropped" in zerodim("accept", "zerodim-report", "--known", path).stdout
    comments = re.findall("# .*", path.read_text())
    assert comments == ["# A section.", "# why log"]


@pytest.mark.parametrize(("factor", "status"), [("1.0001", 0), ("-1000", 1), ("1", 1)])
def test_an_accepted_small_error_hides_no_large_one_and_goes_stale(
    zerodim, tmp_path, factor, status
):
    def run_with(factor):
        spelling = f"np.exp({{0}}) * {{0}}.dtype.type({factor} if {{0}} == 1.7 else 1)"
        (tmp_path / "mine.py").write_text(
            "from zerodim_backends.numpy.adapter import NumPy\n"
            f"class Mine(NumPy): calls = {{'exp': {spelling!r}}}\n"
        )
        return zerodim("run", "--op", "exp", env={"PYTHONDONTWRITEBYTECODE": "1"})

    (tmp_path / "pyproject.toml").write_text(
        '[tool.zerodim]\nbackends = ["mine.py:Mine"]\nlevel = "smoke"\nknown = ["ci/known.toml"]\n'
    )
    assert run_with("1.0001").status == 1
    zerodim("accept", "zerodim-report")
    assert run_with(factor).status == status


def test_the_words_of_an_entry_may_be_in_any_letter_case():
    typed = file_for("numpy", ENTRY.replace("shape", "Shape") + 'dtypes = ["Float32"]')
    assert known.parse(typed, "") == known.parse(typed.replace("Sh", "sh").replace("Fl", "fl"), "")


def test_another_backends_file_may_name_ops_that_this_run_lacks(zerodim, tmp_path):
    (tmp_path / "zerodim-known").mkdir()
    other = file_for("mine.py:Mine", ENTRY.replace("exp", "my_op"))
    (tmp_path / "zerodim-known" / "mine.toml").write_text(other)
    assert zerodim("run", "--backend", "numpy", "--op", "exp").status == 0


def test_a_mistyped_place_is_refused(zerodim):
    run = zerodim("run", "--backend", "numpy", "--op", "exp", "--known", "ci/zerodim-known")
    assert run.status == 2
    assert "Cannot read the known failures" in run.stderr
