"""The data that is handed to an adapter for each parameter of a program."""

import numpy as np

from zerodim_cases.block import Block
from zerodim_cases.dtypes import FLOAT32, INT64, Array
from zerodim_cases.signature import Origin, Signature

_NEIGHBOURS = 19 + 4 * np.arange(9)
_VIEWED = [2, 7]  # the elements that an adapter's view may pick


def extra_parameters(signature: Signature) -> list[str]:
    """Those after the operands: the attribute passed as a tensor, and the factor of a chain."""
    multiplied = any(x.origin is Origin.PRODUCT for x in signature.operands)
    return ["boxed"] * bool(signature.boxed) + ["one"] * multiplied


def _fed(block: Block, position: int) -> Array:
    operand, column = block.signature.operands[position], block.rows.columns[position]
    match operand.origin:
        case Origin.VIEW:
            # A neighbour of an index that is read by mistake should be another valid index.
            vector = np.stack([column == 0] * len(_NEIGHBOURS), 1, dtype=column.dtype)
            if operand.data:
                vector[:] = _NEIGHBOURS.astype(column.dtype)
            vector[:, _VIEWED] = column[:, None]
            return vector
        case Origin.REDUCED:
            return np.stack([column] * 3, axis=1)
        case Origin.BATCH_OF_1:
            return column[:, None]
        case Origin.BATCH_OF_3:  # each window of three has the value in another place
            others = np.broadcast_to(block.companions[position], (len(column), 2, *operand.shape))
            return np.concatenate([others, column[:, None], others], axis=1, dtype=column.dtype)
    return column


def fed_columns(block: Block) -> list[Array]:
    signature = block.signature
    columns = [_fed(block, position) for position in range(len(signature.operands))]
    if signature.boxed:
        value = dict(signature.attrs)[signature.boxed]
        dtype = INT64 if isinstance(value, int) else FLOAT32
        columns.append(np.full(len(block), value, dtype.numpy))
    products = [x for x in signature.operands if x.origin is Origin.PRODUCT]
    return columns + [np.ones(len(block), x.dtype.numpy) for x in products[:1]]
