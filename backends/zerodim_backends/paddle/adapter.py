"""PaddlePaddle in eager mode."""

import dataclasses
import re
from typing import Any

import paddle

from zerodim_backends.adapter import Adapter, Profile, Setup
from zerodim_backends.paddle import calls
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call, underscored
from zerodim_backends.tables import gather
from zerodim_cases import dtypes as dt
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import Array
from zerodim_cases.op import Op

_TABLES = gather(calls)

# What surrounds the point of an error: stack traces, the failed assertion, places in the source.
_NOISE = re.compile(
    r".*Error Message Summary:\s*-+|^In user code:.*?\n\n(?=    \w+Error: )"
    r"|\s*\[Hint: Expected .*|\s*\(at \S+:\d+\).*| at 0x[0-9a-f]+",
    re.DOTALL,
)

_SCRATCH = """
def scratch(like):
    return paddle.full(like.shape, 113, "float32").astype(like.dtype)
"""


class Paddle(Adapter):
    imports = "import paddle\nimport paddle.nn.functional as F"
    namespaces = ("paddle", "F", "paddle.linalg", "paddle.fft")
    calls = _TABLES.calls
    keywords = {"keepdims": "keepdim"}  # noqa: RUF012
    definitions = _TABLES.definitions | {"scratch": _SCRATCH}
    refusals = tuple(_TABLES.refusals)
    dialect = Dialect(*_TABLES.stances)
    # Paddle has no tensors of these: to it, "uint16" is another name for bfloat16.
    dtypes = frozenset(dt.ALL) - {dt.UINT16, dt.UINT32, dt.UINT64}
    array_type: type | tuple[type, ...] = paddle.Tensor
    tensor_source = "paddle.to_tensor({values}, dtype={dtype})"
    view_source: str | None = "{0}[7]"
    scratch_source: str | None = "scratch({0})"
    seed_source = "paddle.seed(0)"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # The handler takes long to print a stack trace, whose addresses differ from run to run.
        paddle.disable_signal_handler()
        paddle.set_device("cpu")
        self._place = paddle.CPUPlace()

    @property
    def version(self) -> str:
        return str(paddle.__version__)

    def profile(self) -> Profile:
        # tolist() gives the bits of a bfloat16.
        reader = "({0}.astype('float32') if {0}.dtype == paddle.bfloat16 else {0}).tolist()"
        # A kernel that writes out of bounds must not spoil the verdicts of the next op.
        return dataclasses.replace(super().profile(), reader=reader, restarts_per_op=True)

    def tensor(self, data: Array) -> Any:
        bits = data.view(dt.UINT16.numpy) if data.dtype.kind == "V" else data
        return paddle.Tensor(bits, self._place)

    def numpy(self, tensor: Any) -> Array:
        values: Array = tensor.numpy()
        return values.view(dt.BFLOAT16.numpy) if tensor.dtype == paddle.bfloat16 else values

    def is_same(self, result: Any, target: Any) -> bool:
        # out= returns another Python object for the same tensor.
        return result is target or bool(result._is_shared_buffer_with(target))

    def in_place(self, call: Call) -> str | None:
        # Paddle has no augmented assignment: `x += y` makes a new tensor.
        return underscored(self.spelling(call), paddle.Tensor, self.scope)

    def takes_extra(self, op: Op, attribute: str) -> bool:
        return attribute == "eps"

    def backward(self, program: Program) -> list[str]:
        inputs = f"[{', '.join(program.wrt)}]"
        return [
            *(f"{name}.stop_gradient = False" for name in program.wrt),
            *self.forward(program),
            "chosen = outputs(result)",
            f"gradients = paddle.grad(chosen, {inputs}, seeds(chosen), allow_unused=True)",
        ]

    def explain(self, error: Exception) -> str:
        return " ".join(_NOISE.sub("", str(error)).split())
