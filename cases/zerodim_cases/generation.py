"""Turns an op into its blocks of cases at a level, and a case id back into its case."""

import dataclasses
import itertools
from collections.abc import Hashable, Iterator

from zerodim_cases.block import Block, Rows, parse_rows
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.catalogue import find_op
from zerodim_cases.dtypes import Array
from zerodim_cases.errors import UsageError, unknown
from zerodim_cases.expectation import overflowing
from zerodim_cases.families import Subject
from zerodim_cases.op import Op, Trait
from zerodim_cases.rows import Depth, build_rows
from zerodim_cases.signature import Form, Signature
from zerodim_cases.verdicts import Level


def generate(op: Op, level: Level, seed: int = 0, cases: CaseSet = CaseSet.EAGER) -> list[Block]:
    """The op's cases, simplest first. They do not depend on any backend's dialect."""
    blocks: list[Block] = []
    seen: set[Signature] = set()
    for family, (draft, first_level, depth) in cases.offers(Subject(op, level)):
        if not level.includes(first_level) or (signature := draft.signature(op)) in seen:
            continue
        seen.add(signature)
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
        blocks += _partition(op, Block(signature, rows, family, companions))
    return blocks


def _repeat_first(rows: Rows) -> Rows:
    parts = [row.split(";") for row in rows.ids]
    ids = tuple(";".join([part[0], part[0], *part[2:]]) for part in parts)
    repeated = Rows((rows.columns[0], rows.columns[0], *rows.columns[2:]), ids)
    return repeated.take([ids.index(row) for row in dict.fromkeys(ids)])


def _partition(op: Op, block: Block) -> Iterator[Block]:
    """Splits a block so that one expectation holds for all rows of each part."""
    columns = block.rows.columns
    overflows = overflowing(block.signature.operands, columns)
    if Trait.DATA_DEPENDENT in op.traits:
        yield from (block.take([row]) for row in range(len(block)))
    elif op.split is None and overflows is None:
        yield block
    else:
        parts: dict[Hashable, list[int]] = {}
        for row in range(len(block)):
            label = op.split and op.split(*(column[row, ...] for column in columns))
            parts.setdefault((label, overflows is not None and overflows[row]), []).append(row)
        yield from map(block.take, parts.values()) if len(parts) > 1 else [block]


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
