"""Each planted fault is caught with the right kind, and the control tells its rank."""

import re
import shlex
from xml.etree import ElementTree

import pytest


@pytest.mark.parametrize(
    ("name", "kind", "rank0_only"),
    [
        ("RankLeak", "shape", True),
        ("WrongDType", "dtype", False),
        ("PythonResult", "container", True),
        ("ForeignResult", "container", False),
        ("ListResult", "container", False),
        ("SlightlyOff", "value", None),
        ("SinglePrecision", "value", False),
        ("OffAtAnyRank", "value", False),
        ("DropsNaN", "value", False),
        ("LosesZeroSign", "value", False),
        ("Overwrites", "aliasing", False),
        ("IgnoresOffset", "value", True),
        ("AlignsDown", "value", True),
        ("RaisesAtRank0", "raised", True),
        ("RefusesAtRank0", "raised", True),
    ],
)
def test_a_fault_gets_its_kind_and_a_script_that_fails(
    zerodim, broken, script, name, kind, rank0_only
):
    op = "tanh" if name == "LosesZeroSign" else "exp"
    run = zerodim("run", "--backend", broken(name), "--op", op)
    assert run.status == 1
    assert run.kinds == {(op, kind, rank0_only)}
    if kind == "container" or name in ("RankLeak", "SlightlyOff", "LosesZeroSign", "Overwrites"):
        source = zerodim("repro", run.new[0]["example"], "--backend", broken(name)).stdout
        assert re.search("AssertionError|AttributeError", script(source).stderr)
        mended = re.sub(r"return faulty\(", f"return np.{op}(", source)
        assert script(mended).returncode == 0


@pytest.mark.parametrize(
    ("name", "kind", "rank0_only"),
    [
        ("GradientRankLeak", "grad_shape", True),
        ("PythonNodeRankLeak", "grad_shape", True),
        ("GradientWidened", "grad_dtype", False),
        ("IgnoresUpstream", "grad_value", True),
        ("ZeroHalfGradient", "grad_value", False),
    ],
)
def test_a_faulty_backward_kernel_is_caught_though_autograd_repairs_it(
    zerodim, broken, name, kind, rank0_only
):
    run = zerodim("run", "--backend", broken(name, "faulty_torch"), "--op", "tanh")
    assert run.status == 1
    assert ("tanh", kind, rank0_only) in run.kinds
    assert all(found.startswith("grad_") for _, found, _ in run.kinds)


def test_a_refusal_at_every_rank_is_unsupported_and_stays_in_the_denominator(zerodim, broken):
    run = zerodim("run", "--backend", broken("RefusesHalves"), "--backend", "numpy", "--op", "exp")
    refusing, plain = run.summary["backends"].values()
    assert run.status == 0
    assert refusing["cases"] == plain["cases"]
    assert refusing["unsupported"] > plain["unsupported"]


def test_refusing_a_0d_result_is_a_failure(zerodim, broken):
    run = zerodim(
        "run", "--backend", broken("RefusesScalarSums"), "--case", "sum(float32[3])@1,2,3"
    )
    assert "FAILED: raised, only at rank 0" in run.stdout


def test_a_call_that_must_raise_fails_if_it_returns(zerodim, broken):
    run = zerodim("run", "--backend", broken("AcceptsAnyAxis"), "--op", "sum")
    assert "not_raised" in {kind for _, kind, _ in run.kinds}


def test_an_error_is_no_pass_where_the_valid_call_raises_too(zerodim, broken):
    case = "sum(float32[],axis=1)@1.7"
    assert zerodim("run", "--backend", "numpy", "--case", case).status == 0
    assert zerodim("run", "--backend", broken("SumAlwaysRaises"), "--case", case).status == 1


def test_an_error_is_no_pass_where_the_valid_call_crashes(zerodim, broken):
    case = "sum(float32[],axis=1)@1.7"
    run = zerodim("run", "--backend", broken("ValidSumsCrash"), "--case", case)
    assert "the error proves nothing" in run.stdout


@pytest.mark.parametrize(("name", "status"), [("LosesMantissa", 1), ("OddExponent", 0)])
def test_a_result_that_is_left_open_excuses_no_other(zerodim, broken, name, status):
    run = zerodim("run", "--backend", broken(name), "--case", "frexp(float32[])@inf")
    assert run.status == status


def test_a_slope_that_is_the_same_on_both_sides_of_a_jump_is_judged(zerodim, broken):
    case = "remainder(grad.float32[],grad.float32[])@0;0.3"
    run = zerodim("run", "--backend", broken("NaNAtAJump", "faulty_torch"), "--case", case)
    assert "FAILED: grad_value" in run.stdout


def test_the_tail_of_a_long_vector_is_judged(zerodim, broken):
    run = zerodim("run", "--backend", broken("LosesTail"), "--op", "hypot")
    assert {"[37]" in finding["example"] for finding in run.new} == {True}


def test_a_view_may_pick_either_element(zerodim, broken):
    assert zerodim("run", "--backend", broken("ViewsElement2"), "--op", "subtract").status == 0


def test_the_printed_command_replays_the_finding_and_leaves_the_report(zerodim, broken):
    run = zerodim("run", "--backend", broken("RankLeak"), "--op", "exp")
    assert "expected float32[] 5.47" in run.stdout
    assert "observed float32[1] 5.47" in run.stdout
    before = run.summary
    replay = zerodim(*shlex.split(re.search(r"replay +zerodim (.*)", run.stdout)[1]))
    assert replay.status == 1
    assert "FAILED: shape, only at rank 0" in replay.stdout
    assert run.summary == before


def test_a_backends_message_stays_text(zerodim, broken):

    run = zerodim("run", "--backend", broken("Hostile"), "--op", "exp")
    assert "<script>alert(1)</script> [red]\\x1b[2J" in run.stdout
    assert "\x1b" not in run.stdout
    assert "<script>alert(1)" not in (run.folder / "index.html").read_text()
    failure = ElementTree.parse(run.folder / "junit.xml").find(".//failure")
    assert "<script>alert(1)</script>" in failure.text


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("WrongReturnType", "numpy() must return"),
        ("BadSpelling", "no_such_attribute"),
        ("MisspeltOp", "write 'multiply' for 'mul'"),
        ("MisspeltModule", "name 'npp' is not defined"),
        ("FunctionForSource", "calls['exp'] must be source text"),
        ("BackwardAsText", "backward() must return a list"),
        ("NotAnAdapter", "not a subclass of zerodim.Adapter"),
        ("Missing", "has no attribute 'Missing'"),
    ],
)
def test_a_mistake_in_an_adapter_is_reported_once(zerodim, broken, name, said):
    run = zerodim("run", "--backend", broken(name), "--op", "exp,log,abs", "-n", "0")
    assert run.status == 2
    assert run.stderr.count("cannot be used") == 1
    assert said in run.stderr
    assert "faulty.py" in run.stderr
    assert not run.new


def test_a_missing_method_and_an_import_error_are_named(zerodim, tmp_path):
    (tmp_path / "a.py").write_text("from zerodim import Adapter\nclass A(Adapter): version = '1'")
    (tmp_path / "b.py").write_text("\nimport no_such_framework")
    run = zerodim("run", "--backend", "a.py:A", "--backend", "b.py:B", "--op", "exp")
    assert run.status == 2
    assert re.search(r"A in .*a\.py lacks numpy, tensor", run.stderr)
    assert 'b.py", line 2' in run.stderr


def test_an_ignored_offset_shows_in_a_truth_value(zerodim, broken):
    run = zerodim("run", "--backend", broken("IsRealIgnoresOffset"), "--op", "isreal")
    assert run.kinds == {("isreal", "value", True)}


def test_a_wider_scalar_that_does_not_promote_is_caught(zerodim, broken):
    run = zerodim("run", "--backend", broken("NarrowsScalars"), "--op", "kron")
    assert {kind for _, kind, _ in run.kinds} == {"dtype"}


def test_a_python_integer_that_wraps_is_caught(zerodim, broken, script):
    backend = broken("WrapsLargeIntegers")
    (finding,) = zerodim("run", "--backend", backend, "--op", "item").new[:1]
    assert finding["example"].startswith("item(uint64")
    source = zerodim("repro", finding["example"], "--backend", backend).stdout
    assert "AssertionError" in script(source).stderr
    assert script(source.replace("x.astype('i8')", "x")).returncode == 0


def test_an_op_that_must_refuse_rank_0_has_to_run_at_its_own_rank(zerodim, broken):
    case = "triu(float32[])@1.7"
    assert zerodim("run", "--backend", broken("TriuAlwaysRaises"), "--case", case).status == 1


def test_refusing_to_create_a_0d_tensor_is_a_failure(zerodim, broken):
    run = zerodim("run", "--backend", broken("NoZerosAtRank0"), "--op", "zeros")
    assert ("zeros", "raised", True) in run.kinds


def test_a_script_compares_complex_numbers_part_by_part(zerodim, broken, script):
    case = "t(complex64[])@nan+1j"
    source = zerodim("repro", case, "--backend", broken("LosesAPart")).stdout
    assert "AssertionError" in script(source).stderr
    assert script(source.replace("return faulty(", "return np.transpose(")).returncode == 0


def test_the_script_of_a_stale_result_makes_the_earlier_call_too(zerodim, broken, script):
    run = zerodim("run", "--backend", broken("KeepsAResult"), "--op", "exp")
    source = run.script_of("exp(float32[])", "value")
    assert "AssertionError" in script(source).stderr
    assert script(re.sub(r"# An earlier call.*?\n\n", "", source, flags=re.S)).returncode == 0


def test_a_template_gets_only_calls_with_as_many_operands_as_it_names(zerodim, broken):
    run = zerodim("run", "--backend", broken("StacksTwo"), "--op", "hstack")
    (counts,) = run.summary["backends"].values()
    assert (run.status, counts["failed"]) == (0, 0)
    assert counts["passed"]
    assert "no call with 3 positional operands" in {group.message for group in run.groups()}


def test_the_script_of_a_result_that_is_wrong_alone_makes_one_call(zerodim, broken):
    run = zerodim("run", "--backend", broken("Saturates"), "--op", "exp")
    assert run.script_of("exp(float32[])", "value").count("result = call(") == 1


def test_a_spelling_may_write_an_operand_into_its_template(zerodim, broken):
    run = zerodim("run", "--backend", broken("InlinesAnOperand"), "--op", "add", "--level", "smoke")
    assert {group.status for group in run.groups("add(float32[],float32[])")} == {"passed"}
