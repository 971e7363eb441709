"""Paddle's ops of one operand."""

from zerodim_backends.spelling import Spelling
from zerodim_cases.ops.rounding import EXPONENT_DTYPE

CALLS: dict[str, Spelling] = {
    "round_decimals": "paddle.round",
    # It overwrites its operand, so it gets a copy.
    "increment": "paddle.increment({0}.clone(), {kw})",
    "rrelu": "F.rrelu({0}, training=False, {kw})",
    # Its default slope is 1/6 to seven digits only.
    "hardsigmoid": "F.hardsigmoid({0}, slope=1 / 6, {kw})",
    "threshold": "F.thresholded_relu",
}

STANCES = (
    EXPONENT_DTYPE("floating", "paddle.frexp: the exponent's 'shape and data type' are the input's."),
)
