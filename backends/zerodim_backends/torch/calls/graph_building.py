"""Shape inference and padded batches in torch."""

from zerodim_backends.spelling import Spelling

CALLS: dict[str, Spelling] = {
    "broadcast_shapes": "torch.broadcast_shapes({0}.shape, {1}.shape)",
    "sequence_pad": "torch.nn.utils.rnn.pad_sequence({0}.split({lengths}), True, {1})",
}
