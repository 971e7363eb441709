"""The data that is handed to an adapter for each parameter of a program."""

from collections.abc import Callable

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


def _as_view(block: Block, position: int, column: Array) -> Array:
    vector = np.empty((len(column), len(_NEIGHBOURS)), column.dtype)
    # A neighbour of an index that is read by mistake should be another valid index.
    vector[:] = _NEIGHBOURS if block.signature.operands[position].data else (column == 0)[:, None]
    vector[:, _VIEWED] = column[:, None]
    return vector


def _among_companions(block: Block, position: int, column: Array) -> Array:
    """Each window of three has the value in another place."""
    others = np.broadcast_to(block.companions[position], (len(column), 2, *column.shape[1:]))
    return np.concatenate([others, column[:, None], others], axis=1, dtype=column.dtype)


_FED: dict[Origin, Callable[[Block, int, Array], Array]] = {
    Origin.VIEW: _as_view,
    Origin.REDUCED: lambda block, position, column: np.stack([column] * 3, axis=1),
    Origin.BATCH_OF_1: lambda block, position, column: column[:, None],
    Origin.BATCH_OF_3: _among_companions,
}


def fed_columns(block: Block) -> list[Array]:
    signature = block.signature
    columns = list(block.rows.columns)
    for position, operand in enumerate(signature.operands):
        if operand.origin in _FED:
            columns[position] = _FED[operand.origin](block, position, columns[position])
    if signature.boxed:
        value = dict(signature.attrs)[signature.boxed]
        dtype = INT64 if isinstance(value, int) else FLOAT32
        columns.append(np.full(len(block), value, dtype.numpy))
    products = [x for x in signature.operands if x.origin is Origin.PRODUCT]
    return columns + [np.ones(len(block), x.dtype.numpy) for x in products[:1]]
