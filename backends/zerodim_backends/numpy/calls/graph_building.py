"""Shape inference in NumPy."""

from zerodim_backends.spelling import Spelling

CALLS: dict[str, Spelling] = {"broadcast_shapes": "np.broadcast_shapes({0}.shape, {1}.shape)"}
