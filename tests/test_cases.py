import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zerodim import oracle
from zerodim_backends.adapter import Profile
from zerodim_backends.reference import kernels
from zerodim_cases import control
from zerodim_cases.block import parse_rows, spell_rows
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.catalogue import catalogue, find_op
from zerodim_cases.dtypes import DType, widen
from zerodim_cases.expectation import expect
from zerodim_cases.generation import find_case, generate
from zerodim_cases.op import Input, Op, Trait, on
from zerodim_cases.query import require
from zerodim_cases.signature import Operand
from zerodim_cases.verdicts import Level

SAMPLE = list(catalogue())[::12]


def ids(name, level, seed=0, cases=CaseSet.EAGER):
    blocks = generate(find_op(name), level, seed, cases)
    return [case for block in blocks for case in block.case_ids()]


@given(st.sampled_from(DType), st.binary(min_size=32, max_size=32))
def test_any_bits_read_back_from_their_id(dtype, bits):
    values = (
        np.frombuffer(bits, np.uint8) % 2 == 0
        if dtype is DType.BOOL
        else np.frombuffer(bits, dtype.numpy)
    )
    values = values[None, :2]
    with np.errstate(all="ignore"):
        (column,) = parse_rows([Operand((2,), dtype)], spell_rows(values, dtype)).columns
        assert repr(widen(column).tolist()) == repr(widen(values).tolist())


@given(st.sampled_from(SAMPLE), st.sampled_from(CaseSet), st.integers(0, 10**6))
def test_a_case_is_found_again_by_its_id(name, cases, pick):
    blocks = generate(find_op(name), Level.SMOKE, 0, cases)
    block = blocks[pick % len(blocks)]
    case = block.take([pick % len(block)])
    found = find_case(case.first_id)
    assert found.signature.operands == case.signature.operands
    assert [c.tobytes() for c in found.rows.columns] == [c.tobytes() for c in case.rows.columns]


@pytest.mark.parametrize("name", [*SAMPLE, "pow", "sum"])
def test_ids_are_unique_and_each_level_contains_the_one_before(name):
    smoke, standard, full = (ids(name, level) for level in Level)
    assert len(set(full)) == len(full)
    assert set(smoke) <= set(standard) <= set(full)
    assert smoke


def test_only_the_full_level_depends_on_the_seed():
    assert ids("exp", Level.STANDARD, 0) == ids("exp", Level.STANDARD, 1)
    assert ids("exp", Level.FULL, 0) != ids("exp", Level.FULL, 1)
    assert ids("exp", Level.FULL, 1) == ids("exp", Level.FULL, 1)


def test_ids_spell_special_values_exactly():
    assert {
        "add(float32[],float32[])@-0;nan",
        "add(float16[],float16[])@-inf;6e-08",
        "add(int64[],int64[])@9007199254740993;1",
        "add(py.float,float32[]):operator@1.7;0.3",
        "add(float32[],view.float32[])@1.7;0.3",
    } <= set(ids("add", Level.STANDARD))


def test_every_op_has_a_reference_unless_it_is_random():
    deterministic = {name for name, op in catalogue().items() if Trait.RANDOM not in op.traits}
    assert deterministic <= kernels.OPS
    assert len(deterministic) >= 320


def test_no_alias_names_two_ops():
    names = [name.lower() for op in catalogue().values() for name in {op.name, *op.aliases}]
    assert {name for name in names if names.count(name) > 1} == set()


def test_a_reduction_of_several_elements_runs_in_each_precision():
    signatures = {case.partition("@")[0] for case in ids("var", Level.STANDARD)}
    assert {"var(float16[3])", "var(float64[3])", "var(grad.float64[3])"} <= signatures


def test_a_call_that_only_some_dialects_accept_has_a_gradient_case():
    assert any("(grad.float32[]," in case for case in ids("swapaxes", Level.STANDARD))


@np.errstate(all="ignore")
def test_any_case_can_fail_since_its_controls_can_be_judged():
    profile, judged = Profile("1"), 0
    for op in catalogue().values():
        for block in generate(op, Level.STANDARD):
            case = block.take([0])
            for twin in filter(None, (control.twin(op, case), control.keeping_rank(op, case))):
                expected = expect(op, twin)
                valid = expected.results and expect(op, case).results
                if valid and Trait.RANDOM not in op.traits and not expected.query.waived:
                    judged += len(next(oracle.candidates(op, twin, expected, profile)).values)
    assert judged > 10_000


def own_signatures(**fields):
    op = Op("own", "own", reference=lambda x, *rest, **attrs: x, **fields)
    return " ".join(block.signature.id for block in generate(op, Level.STANDARD))


def test_only_an_op_that_broadcasts_gets_lengths_that_it_did_not_list():
    assert "[37]" not in own_signatures(layouts=on((3,), ()))
    assert "[37]" in own_signatures(layouts=on((), ()), traits=Trait.BROADCASTS)


def test_a_whole_attribute_becomes_a_fraction_only_if_the_op_says_so():
    assert "beta=1.94" not in own_signatures(layouts=on((), beta=2))
    assert "beta=1.94" in own_signatures(layouts=on((), beta=2), factors=("beta",))


def test_other_coefficients_are_tried_only_where_the_op_takes_them():
    def shape(q):
        require(q.attrs["p"] == 0.25, "it is fixed")
        return ()

    listed = own_signatures(layouts=on((), p=0.25), shape=shape)
    assert "p=0.25)" in listed
    assert "p=0.2425" not in listed


def test_a_count_may_be_optional():
    inputs = (Input(), Input(dtype=DType.INT32))
    layouts = (*on((), ()), *on(()))
    assert "own(float32[])" in own_signatures(
        layouts=layouts, inputs=inputs, traits=Trait.BROADCASTS
    )
