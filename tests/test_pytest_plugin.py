from xml.etree import ElementTree

import pytest


@pytest.fixture
def suite(pytester):
    return lambda *arguments: pytester.runpytest_subprocess("--pyargs", "zerodim", *arguments)


def test_an_item_is_one_op_on_one_backend(suite, pytester, broken):
    backends = ("--zd-backend", "numpy", "--zd-backend", broken("RankLeak"))
    result = suite(*backends, "--zd-op", "exp,log,prelu", "-n", "2", "--junitxml=out.xml")
    result.assert_outcomes(passed=3, failed=1, skipped=2)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["*exp: shape, only at rank 0*", "*replay*zerodim run --backend*"])
    assert len(ElementTree.parse(pytester.path / "out.xml").findall(".//testcase")) == 6
    assert not (pytester.path / "zerodim-report").exists()


def test_k_selects_and_a_report_can_be_asked_for(suite, pytester):
    result = suite(
        "--zd-backend", "numpy", "-k", "softmax and not log and not gumbel", "--zd-out", "r"
    )
    assert result.parseoutcomes()["passed"] == 1
    assert result.ret == pytest.ExitCode.OK
    assert (pytester.path / "r" / "index.html").exists()


def test_x_stops_and_lf_runs_only_what_failed(suite, broken):
    arguments = (
        "--zd-backend",
        broken("RankLeak"),
        "--zd-op",
        "abs,exp,log",
        "--zd-level",
        "smoke",
    )
    suite(*arguments, "-x").assert_outcomes(passed=1, failed=1)
    suite(*arguments, "--lf").assert_outcomes(failed=1)


def test_a_session_that_executes_nothing_is_not_green(suite, broken):
    unsupported = suite("--zd-backend", broken("LacksEverything"), "--zd-op", "exp")
    assert unsupported.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    unselected = suite("--zd-backend", "numpy", "-k", "no_such_op")
    assert unselected.ret == pytest.ExitCode.NO_TESTS_COLLECTED


def test_an_unknown_name_is_a_usage_error(suite):
    result = suite("--zd-op", "sofmax")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*Nearest: softmax*"])


def test_an_unrelated_run_loads_only_the_entry_module(pytester):
    pytester.makepyfile("""
        import sys

        def test_own():
            ours = {name for name in sys.modules if name.startswith("zerodim")}
            assert ours == {"zerodim", "zerodim.plugin"}
            assert "numpy" not in sys.modules
    """)
    result = pytester.runpytest_subprocess("-q")
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*zerodim*")
