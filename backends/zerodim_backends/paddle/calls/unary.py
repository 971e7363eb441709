"""Paddle's ops of one operand."""

from zerodim_backends.arguments import unless
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases.dtypes import FLOAT32, FLOAT64
from zerodim_cases.ops.rounding import EXPONENT_DTYPE


def _gelu(call: Call) -> str:
    return f"F.gelu({{0}}, approximate={call.take('approximate') == 'tanh'}, {{kw}})"


CALLS: dict[str, Spelling] = {
    # It refuses other dtypes by an assertion that has no message to recognise.
    "nan_to_num": unless(
        lambda call: call.signature.operands[0].dtype not in (FLOAT32, FLOAT64),
        "it is documented for float32 and float64 only",
        "paddle.nan_to_num",
    ),
    "round_decimals": "paddle.round",
    # It overwrites its operand, so it gets a copy.
    "increment": "paddle.increment({0}.clone(), {value})",
    "sigmoid": "F.sigmoid",
    "gelu": _gelu,
    "softmax": "F.softmax",
    "log_softmax": "F.log_softmax",
    "rrelu": "F.rrelu({0}, training=False, {kw})",
    # Its default slope is 1/6 to seven digits only.
    "hardsigmoid": "F.hardsigmoid({0}, slope=1 / 6, {kw})",
    "threshold": "F.thresholded_relu",
}

STANCES = (
    EXPONENT_DTYPE("floating", "paddle.frexp: the exponent has the input's 'shape and data type'."),
)

REFUSALS = (
    r"The data type of input must be one of .*, but got",
    r"must be (double|int), but got [\w.]*pir\.Value",
    r"The lower and upper values must be float type",
)
