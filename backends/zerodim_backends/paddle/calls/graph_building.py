"""Paddle's shape inference, global variables, sequences and AUC."""

import paddle

from zerodim_backends.paddle.calls.release import BEFORE_3
from zerodim_backends.spelling import Call, Spelling

DEFINITIONS = {
    # This is the operator that cuts a tensor into sequences. It has no public function.
    "as_sequences": """
def as_sequences(x, lengths):
    y = x.block.create_var(dtype=x.dtype)
    offsets = [sum(lengths[:k]) for k in range(len(lengths) + 1)]
    attrs = {"target_lod": offsets}
    x.block.append_op(type="lod_reset", inputs={"X": x}, outputs={"Out": y}, attrs=attrs)
    return y
"""
}


def _sequence_pad(call: Call) -> str | None:
    """Only the static graphs of Paddle 2 have it."""
    if paddle.in_dynamic_mode() or not BEFORE_3:
        return None
    return "paddle.static.nn.sequence_pad(as_sequences({0}, {lengths}), {1}, max({lengths}))[0]"


CALLS: dict[str, Spelling] = {
    "broadcast_shapes": "paddle.broadcast_shape({0}.shape, {1}.shape)",
    "create_global_var": "paddle.static.create_global_var({shape}, {value}, {dtype}, True)",
    "sequence_pad": _sequence_pad,
    "auc": "paddle.static.auc({0}, {1})[0]",
}

REFUSALS = (r"float\(\) argument must be a string or a real number, not 'Variable'",)
