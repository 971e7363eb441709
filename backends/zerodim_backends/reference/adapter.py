"""The reference as a backend column, called one case at a time."""

import importlib.metadata
from collections.abc import Sequence
from typing import Any

import numpy as np

from zerodim_backends.adapter import Adapter
from zerodim_backends.observation import Unsupported
from zerodim_backends.program import Program
from zerodim_backends.reference import kernels
from zerodim_backends.spelling import Call
from zerodim_cases.catalogue import find_op
from zerodim_cases.conventions import DEFAULT_DIALECT
from zerodim_cases.dtypes import Array, DType, Shape, widen
from zerodim_cases.generation import find_signature
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import Form, Signature


def _split(estimates: Array, shapes: Sequence[Shape], dtypes: Sequence[DType]) -> list[Array]:
    parts = zip(kernels.split(estimates, shapes), shapes, dtypes, strict=True)
    return [kernels.rounded(part[0], dtype).reshape(shape) for part, shape, dtype in parts]


class Kernel:
    """One op of the reference for one signature.

    Shapes and errors are the C++ code's own. It has no dtypes, so the op's dtype rule says what
    the operands and the results are rounded to.
    """

    def __init__(self, op: Op, signature: Signature) -> None:
        self.op, self.signature = op, signature

    def _evaluate(self, given: Sequence[Any], **more: Any) -> tuple[kernels.Evaluation, Any]:
        operands = self.signature.operands
        pairs = zip(given, operands, strict=True)
        columns = tuple(np.asarray(value, x.dtype.numpy)[None] for value, x in pairs)
        q = self.op.query(self.signature, columns, DEFAULT_DIALECT)
        dtype = self.op.dtype(q)
        converted = kernels.converted(operands, columns, q.compute)
        twice = self.signature.form is Form.TWICE
        at = kernels.evaluate(self.op, operands, converted, q.attrs, q.compute, twice=twice, **more)
        return at, dtype

    def __call__(self, *positional: Any, **named: Any) -> Any:
        rest = iter(positional)
        given = [named[x.keyword] if x.keyword else next(rest) for x in self.signature.operands]
        at, dtype = self._evaluate(given)
        dtypes = dtype if isinstance(dtype, list) else [dtype] * len(at.shapes)
        results = _split(at.values, at.shapes, dtypes)
        if Trait.PYTHON in self.op.traits:
            results = [result.item() for result in results]
        return results if self.op.name in kernels.SEQUENCES else results[0]

    def gradients(self, given: Sequence[Any], result: Any, chosen: Any, seeds: Any) -> list[Array]:
        upstream = {id(y): widen(s).ravel().tolist() for y, s in zip(chosen, seeds, strict=True)}
        results = result if isinstance(result, list) else [result]
        wrt = self.signature.wrt
        at, _ = self._evaluate(given, wrt=wrt, seeds=[upstream.get(id(y), []) for y in results])
        wanted = [self.signature.operands[position] for position in wrt]
        gradients = kernels.subgradient(at.derivatives)
        return _split(gradients, [x.shape for x in wanted], [x.dtype for x in wanted])


class Reference(Adapter):
    imports = "import numpy as np\nfrom zerodim_backends.reference.adapter import kernel"
    array_type = np.ndarray
    tensor_source = "np.array({values}, dtype={dtype})"
    view_source = "{0}[7, ...]"

    @property
    def version(self) -> str:
        return importlib.metadata.version("zerodim")

    def tensor(self, data: Array) -> Array:
        return data

    def numpy(self, tensor: Array) -> Array:
        return tensor

    def spelling(self, call: Call) -> str | None:
        signature = call.signature
        if call.op.reference:
            raise Unsupported("its reference is a Python function, which has no rules of its own")
        if call.op.name not in kernels.OPS:
            return None
        if signature.form not in (Form.CALL, Form.TWICE) or signature.boxed:
            raise Unsupported("the reference has only plain calls")
        _KERNELS[signature.id] = Kernel(call.op, signature)
        return f"kernel({signature.id!r})({{args}}, {{kw}})"

    def takes_extra(self, op: Op, attribute: str) -> bool:
        return True

    def backward(self, program: Program) -> list[str]:
        kernel = f"kernel({program.signature.id!r})"
        given = ", ".join(program.parameters)
        return [
            *self.forward(program),
            "chosen = outputs(result)",
            f"gradients = {kernel}.gradients([{given}], result, chosen, seeds(chosen))",
        ]


_KERNELS: dict[str, Kernel] = {}


def kernel(signature_id: str) -> Kernel:
    if signature_id not in _KERNELS:
        signature = find_signature(signature_id)[0].signature
        _KERNELS[signature_id] = Kernel(find_op(signature.op), signature)
    return _KERNELS[signature_id]
