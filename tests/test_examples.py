"""The examples work as the manual says, outside the checkout."""

from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_example_adapter_is_found_by_its_entry_point(zerodim):
    assert "masked" in zerodim("list", "backends").stdout.split()
    run = zerodim("run", "--backend", "masked", "--level", "smoke")
    backend = run.summary["backends"]["masked"]
    assert run.status == 0
    assert backend["ops_run"] == ["add", "exp", "multiply", "squeeze", "tanh"]
    assert backend["unsupported"] > backend["passed"] > 0


def test_an_op_with_a_python_reference_gets_the_case_families(zerodim, tmp_path):
    source = (EXAMPLES / "own_op.py").read_text()
    arguments = ("--ops-from", "own.py", "--backend", "own.py:WithSoftAbs", "--op", "soft_abs,exp")
    (tmp_path / "own.py").write_text(source)
    run = zerodim("run", *arguments, "-n", "2")
    assert run.status == 0
    assert run.summary["backends"]["own.py:WithSoftAbs"]["ops_run"] == ["exp", "soft_abs"]

    (tmp_path / "own.py").write_text(source.replace("hypot({0},", "hypot({0}.detach() + 0 * {0},"))
    assert ("soft_abs", "grad_value", False) in zerodim("run", *arguments, "-n", "0").kinds


def test_a_reference_that_fails_is_a_mistake_and_no_finding(zerodim, tmp_path):
    source = (EXAMPLES / "own_op.py").read_text()
    (tmp_path / "own.py").write_text(source.replace("x * x + 1", "x.nonesuch"))
    run = zerodim(
        "run", "--ops-from", "own.py", "--backend", "own.py:WithSoftAbs", "--op", "soft_abs"
    )
    assert run.status == 2
    assert "its Python function raised AttributeError" in run.stderr


def test_two_files_of_ops_may_have_one_name(zerodim, tmp_path):
    source = (EXAMPLES / "own_op.py").read_text()
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "own.py").write_text(source.replace("soft_abs", f"soft_{folder}"))
    files = ("--ops-from", "a/own.py", "--ops-from", "b/own.py")
    assert zerodim("run", *files, "--backend", "b/own.py:WithSoftAbs", "--op", "soft_b").status == 0
