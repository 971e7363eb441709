"""Random ops are judged beyond their support, and alike in every run."""

import re


def test_a_draw_that_differs_from_rank_1_is_caught_and_its_script_fails(zerodim, broken, script):
    run = zerodim("run", "--backend", broken("CoarseDraws"), "--op", "rand")
    assert {kind for _, kind, _ in run.kinds} == {"value"}
    source = zerodim("repro", run.new[0]["example"], "--backend", broken("CoarseDraws")).stdout
    assert "AssertionError: rank 0, then rank 1" in script(source).stderr
    assert script(re.sub(r"y.round\(3, out=y\)", "y", source)).returncode == 0


def test_draws_are_compared_across_ranks_only_where_the_dialect_promises_it(zerodim, broken):
    case = "rand(shape=()):seeded"
    run = zerodim("run", "--backend", broken("CoarseWithoutPromise"), "--case", case)
    assert run.status == 0
    assert "passed" in run.stdout.lower()


def test_a_gradient_that_does_not_fit_its_draw_is_caught(zerodim, broken, script):
    backend = broken("SteepDropout", "faulty_torch")
    run = zerodim("run", "--backend", backend, "--op", "dropout", "-n", "0")
    assert ("dropout", "grad_value", True) in run.kinds
    example = next(each["example"] for each in run.new if each["kind"] == "grad_value")
    source = zerodim("repro", example, "--backend", backend).stdout
    assert "AssertionError: no possible gradient" in script(source).stderr
