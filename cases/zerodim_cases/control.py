"""The calls that a case is compared with: its twin at rank 1, and the nearest valid call."""

import dataclasses
from collections.abc import Iterable

import numpy as np

from zerodim_cases.block import Block, Rows
from zerodim_cases.dtypes import Array
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import Form, Origin, Signature

_ONLY_AT_RANK_0 = (Origin.VIEW, Origin.HOST, Origin.REDUCED)
_PER_AXIS = ("shape", "strides")  # attributes with an entry for each axis of the result


def twin(op: Op, block: Block) -> Block | None:
    """The same cases with each 0-D tensor and a `shape` of () at rank 1. None if there is none."""
    signature = block.signature
    lifted = [k for k, x in enumerate(signature.operands) if not x.shape and not x.is_number]
    attrs = tuple((k, (1,) if k in _PER_AXIS and v == () else v) for k, v in signature.attrs)
    if not lifted and attrs == signature.attrs:
        return None
    shape: tuple[int, ...] = (1,)
    if Trait.BROADCASTS in op.traits:
        # Libraries take their scalar fast paths for one element too, so use a short vector.
        shape = next((x.shape[-1:] for x in signature.operands if x.shape), (2,))
    operands = list(signature.operands)
    for k in lifted:
        origin = Origin.TENSOR if operands[k].origin in _ONLY_AT_RANK_0 else operands[k].origin
        operands[k] = operands[k]._replace(shape=shape, origin=origin)

    def lift(columns: tuple[Array, ...]) -> tuple[Array, ...]:
        return tuple(
            np.repeat(column[:, None], shape[0], axis=1) if k in lifted else column
            for k, column in enumerate(columns)
        )

    ranked = dataclasses.replace(signature, operands=tuple(operands), attrs=attrs)
    rows = Rows(lift(block.rows.columns), block.rows.ids)
    return Block(ranked, rows, block.family, lift(block.companions))


def keeping_rank(op: Op, block: Block) -> Block | None:
    """The same reduction with `keepdims`, so that neither an operand nor the result is 0-D."""
    block = twin(op, block) or block
    signature = block.signature
    reduces = any(name == "keepdims" for layout in op.layouts for name, _ in layout.attrs)
    if not reduces or signature.form is not Form.CALL or signature.boxed:
        return None
    attrs = tuple((dict(signature.attrs) | {"keepdims": True}).items())
    return dataclasses.replace(block, signature=dataclasses.replace(signature, attrs=attrs))


def _traits(of: Signature) -> tuple[object, ...]:
    """In the order in which they decide whether a framework can run a call at all."""
    return (
        (of.form, of.boxed, bool(of.wrt)),
        [(x.dtype, x.origin) for x in of.operands],
        [name for name, _ in of.attrs],
        [type(value) for _, value in of.attrs],
        [x.shape for x in of.operands],
    )


class Candidates:
    """Valid calls, among which to find the one most like an invalid call."""

    def __init__(self, valid: Iterable[Block]) -> None:
        self._valid = [(block, _traits(block.signature)) for block in valid]

    def nearest(self, signature: Signature) -> Block | None:
        left = self._valid
        for position, wanted in enumerate(_traits(signature)):
            left = [each for each in left if each[1][position] == wanted] or left
        blocks = [block for block, _ in left]
        wanted_attrs = set(signature.attrs)
        return min(blocks, key=lambda b: len(wanted_attrs ^ set(b.signature.attrs)), default=None)
