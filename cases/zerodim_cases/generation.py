"""Turns an op into its blocks of cases at a level, and a case id back into its case."""

import dataclasses
import itertools
from collections.abc import Hashable

import numpy as np

from zerodim_cases.block import Block, Rows, parse_rows
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.catalogue import find_op
from zerodim_cases.dtypes import Array
from zerodim_cases.errors import UsageError, unknown
from zerodim_cases.expectation import overflowing
from zerodim_cases.op import Op, Trait
from zerodim_cases.rows import Depth, build_rows
from zerodim_cases.signature import Form, Signature
from zerodim_cases.subject import Subject
from zerodim_cases.verdicts import Level


def generate(op: Op, level: Level, seed: int = 0, cases: CaseSet = CaseSet.EAGER) -> list[Block]:
    """The op's cases, simplest first. They do not depend on any backend's dialect."""
    blocks: list[Block] = []
    seen: set[str] = set()
    labels: dict[int, tuple[Rows, list[Hashable]]] = {}  # many signatures share their rows
    subject = Subject(op, level)
    for family, (draft, first_level, depth) in cases.offers(subject):
        if not level.includes(first_level) or (signature := subject.signature(draft)).id in seen:
            continue
        seen.add(signature.id)
        if level is Level.SMOKE:
            depth = min(depth, Depth.CORE)
        drawn = seed if level is Level.FULL and depth > Depth.FEW else None
        rows = build_rows(draft.inputs, draft.operands, depth, drawn)
        if signature.form is Form.TWICE:
            rows = _repeat_first(rows)
        companions: tuple[Array, ...] = ()
        if cases is CaseSet.BATCHED:
            ordinary = build_rows(draft.inputs, draft.operands, Depth.FEW, None)
            companions = ordinary.take([-1, len(ordinary.ids) // 2]).columns
        if id(rows) not in labels:
            labels[id(rows)] = rows, _labels(op, signature, rows)
        blocks += _partition(Block(signature, rows, family, companions), labels[id(rows)][1])
    return blocks


def _repeat_first(rows: Rows) -> Rows:
    parts = [row.split(";") for row in rows.ids]
    ids = tuple(";".join([part[0], part[0], *part[2:]]) for part in parts)
    repeated = Rows((rows.columns[0], rows.columns[0], *rows.columns[2:]), ids)
    return repeated.take([ids.index(row) for row in dict.fromkeys(ids)])


@np.errstate(all="ignore")
def _labels(op: Op, signature: Signature, rows: Rows) -> list[Hashable]:
    """For each row a label, such that one expectation holds for all rows that share it."""
    count = range(len(rows.ids))
    if Trait.DATA_DEPENDENT in op.traits:
        return list(count)
    overflows = overflowing(signature.operands, rows.columns)
    labels: list[Hashable] = [False] * len(count) if overflows is None else overflows.tolist()
    if split := op.split:
        return [(labels[row], split(*[c[row, ...] for c in rows.columns])) for row in count]
    return labels


def _partition(block: Block, labels: list[Hashable]) -> list[Block]:
    if len(set(labels)) == 1:
        return [block]
    parts: dict[Hashable, list[int]] = {}
    for row, label in enumerate(labels):
        parts.setdefault(label, []).append(row)
    return list(map(block.take, parts.values()))


def find_signature(signature_id: str) -> list[Block]:
    """The blocks of the signature with this id."""
    try:
        op = find_op(signature_id.partition("(")[0])
    except UsageError as error:
        raise UsageError(f"Unknown case id: it starts with no op. {error}") from None
    for level, cases in itertools.product((Level.STANDARD, Level.FULL), CaseSet):
        if same := [b for b in generate(op, level, 0, cases) if b.signature.id == signature_id]:
            return same
    raise unknown("case id", signature_id, [b.first_id for b in generate(op, Level.STANDARD)])


def find_case(case_id: str) -> Block:
    """The case with this id. Its signature must exist; its values may be any of their dtypes."""
    signature_id, _, row = case_id.strip().partition("@")
    blocks = find_signature(signature_id)
    signature = blocks[0].signature
    try:
        return dataclasses.replace(blocks[0], rows=parse_rows(signature.operands, [row]))
    except ValueError:
        ids = [each for block in blocks for each in block.case_ids()]
        raise unknown("case id", case_id, ids) from None
