"""PaddlePaddle as a static graph, on its own CPU kernels or on oneDNN."""

import dataclasses
import os
import re
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle.base.data_feeder import convert_dtype

from zerodim_backends.adapter import Profile, Setup
from zerodim_backends.observation import Defect, Unsupported
from zerodim_backends.paddle import graph
from zerodim_backends.paddle.adapter import Paddle
from zerodim_backends.paddle.calls.release import BEFORE_3
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.dtypes import BFLOAT16, UINT16, Array
from zerodim_cases.op import Trait
from zerodim_cases.signature import Form
from zerodim_cases.verdicts import Kind

_LACKING_FORMS = {
    Form.IN_PLACE: "a static graph runs an in-place op as the plain one",
    Form.OUT: "a static graph ignores out=",
    Form.WRITE_THROUGH: "a static graph has no views",
    Form.SEEDED: "a static graph cannot reset the generator between its draws",
}
_GRAPHS_KEPT = 8
_EXECUTION = re.compile(r"_verbose,(?:v\d+,)?(?:primitive,)?exec,cpu,(\w+),([^,]+),")


def _declaration(call: Call) -> str:
    call.take("shape")  # the graph declares its input with it
    return "paddle.assign"


def _declared_shape(program: Program) -> str:
    """The argument that declares another shape than the one that is fed."""
    signature = program.signature
    declared = dict(signature.attrs).get("shape")
    differs = program.op.name == "data" and declared != signature.operands[0].shape
    return f", shape={declared}" if differs else ""


class _Reusing:
    """One program serves all values of its arrays. A Python number is part of the program."""

    def __init__(self, build: Callable[..., Any]) -> None:
        self.build = build
        self.built: dict[tuple[Any, ...], Any] = {}

    def __call__(self, call: object, operands: list[Any], *more: Any, **named: Any) -> Any:
        sorts = [(x.shape, x.dtype) if isinstance(x, np.ndarray) else repr(x) for x in operands]
        key = (call, *sorts, *more, *named.values())
        if key not in self.built:
            if len(self.built) == _GRAPHS_KEPT:
                self.built.clear()
            self.built[key] = self.build(call, operands, *more, **named)
        return self.built[key]


class Static(Paddle):
    imports = f"import numpy as np\n{Paddle.imports}\n\npaddle.enable_static()"
    calls = {**Paddle.calls, "data": _declaration}  # noqa: RUF012
    definitions = {**Paddle.definitions, **graph.DEFINITIONS}  # noqa: RUF012
    refusals = (
        *Paddle.refusals,
        r"(?i)not supported in static graph mode",
        # This is how the lowering of a program says that it found no kernel.
        r"kernel output args \(0\) defs should equal op outputs",
    )
    # A result is an array, and before that a variable of the program.
    array_type = (np.ndarray, paddle.static.Variable, paddle.pir.Value)
    tensor_source = "host_array({values}, {dtype})"
    view_source = None

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.scope["Graph"] = _Reusing(self.scope["Graph"])
        self.scope["mismatch"] = lambda kind, message: Defect(Kind(kind), message)
        # Starting a pool of threads for each program costs more than running it.
        flag = "new_executor_serial_run" if BEFORE_3 else "enable_pir_in_executor_trace_run"
        paddle.set_flags({f"FLAGS_{flag}": True})

    def profile(self) -> Profile:
        widened = "({0}.astype('uint32') << 16).view('float32')"
        return dataclasses.replace(
            super().profile(),
            cases=CaseSet.GRAPH,
            reader=f"({widened} if {{0}}.dtype == 'uint16' else {{0}}).tolist()",
            dtype_reader="{0}.dtype.name.replace('uint16', 'bfloat16')",
        )

    def load(self, source: str) -> Callable[..., Any]:
        run = super().load(source)

        def guarded(*arguments: Any) -> Any:
            try:
                return run(*arguments)
            except Exception:
                # A program that failed half-way can fail again on values that are fine.
                self.scope["Graph"].built.clear()
                raise

        return guarded

    def tensor(self, data: Array) -> Any:
        return data.view(UINT16.numpy) if data.dtype == BFLOAT16.numpy else data

    def numpy(self, tensor: Any) -> Array:
        values: Array = tensor.view(BFLOAT16.numpy) if tensor.dtype == UINT16.numpy else tensor
        return values

    def source_of_constant(self, values: str, dtype: str) -> str:
        # From a Python float, a graph's to_tensor would round to float32 whatever the dtype.
        return f"paddle.to_tensor({self.source_of_tensor(values, dtype)})"

    def dtype_name(self, dtype: Any) -> str:
        name = dtype.name if isinstance(dtype, np.dtype) else str(convert_dtype(dtype))
        return name.replace("uint16", "bfloat16")

    def spelling(self, call: Call) -> str | None:
        if reason := _LACKING_FORMS.get(call.signature.form):
            raise Unsupported(reason)
        if Trait.PYTHON in call.op.traits:
            raise Unsupported("a static graph cannot return Python numbers")
        return super().spelling(call)

    def forward(self, program: Program) -> list[str]:
        return [
            f"operands = [{', '.join(program.parameters)}]",
            f"result, _ = Graph(call, operands{_declared_shape(program)}).run(operands)",
        ]

    def backward(self, program: Program) -> list[str]:
        arguments = f"{program.signature.wrt}, outputs, seeds{_declared_shape(program)}"
        return [
            f"operands = [{', '.join(program.parameters)}]",
            f"result, gradients = with_gradients(call, operands, {arguments})",
        ]


class OneDNN(Static):
    """Paddle picks a oneDNN kernel where it has one, and its own otherwise."""

    imports = f'{Static.imports}\npaddle.set_flags({{"FLAGS_use_mkldnn": True}})'

    def __init__(self, setup: Setup) -> None:
        # oneDNN then names each primitive that it executes, on standard output.
        os.environ["ONEDNN_VERBOSE"] = "1"
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        os.dup2(self._log.fileno(), 1)
        super().__init__(setup)

    def load(self, source: str) -> Callable[..., Any]:
        self.trace()  # what a refused block left in the log
        return super().load(source)

    def trace(self) -> str:
        self._log.seek(0)
        ran = _EXECUTION.findall(self._log.read().decode(errors="replace"))
        self._log.seek(0)
        self._log.truncate()
        return ", ".join(sorted({" ".join(each) for each in ran})) or "no oneDNN primitive"
