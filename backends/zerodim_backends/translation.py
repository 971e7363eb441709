"""Translates a signature, in each of its forms, into a program for one adapter."""

import dataclasses

from zerodim_backends.adapter import Adapter
from zerodim_backends.feeding import extra_parameters
from zerodim_backends.observation import Unsupported
from zerodim_backends.program import Program, function
from zerodim_backends.spelling import Call, fill, literal
from zerodim_cases.block import Block
from zerodim_cases.dtypes import Array, DType, widen
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import BATCHED, SEEDED_DRAWS, Form, Operand, Origin, Signature


def _require_dtype(adapter: Adapter, dtype: DType) -> None:
    if dtype not in adapter.dtypes:
        raise Unsupported(f"no dtype {dtype}")


def dtype_source(adapter: Adapter, dtype: DType) -> str:
    _require_dtype(adapter, dtype)
    return adapter.dtype_source.format(name=dtype.value)


def _attribute_source(adapter: Adapter, value: object) -> str:
    return dtype_source(adapter, value) if isinstance(value, DType) else literal(value)


def _seeding(adapter: Adapter, op: Op) -> list[str]:
    """What makes a draw the same in every run, and in its standalone script."""
    return [adapter.seed_source] if adapter.seed_source and Trait.RANDOM in op.traits else []


class _Translator:
    def __init__(self, adapter: Adapter, op: Op, signature: Signature) -> None:
        self.adapter, self.op, self.signature = adapter, op, signature

    def call(self, operands: list[str], **more: str) -> Call:
        pairs = list(zip(self.signature.operands, operands, strict=True))
        named = {operand.keyword: source for operand, source in pairs if operand.keyword}
        for name, value in self.signature.attrs:
            if name in self.op.extras and not self.adapter.takes_extra(self.op, name):
                raise Unsupported(f"no attribute {name}")
            boxed = name == self.signature.boxed
            named[name] = "boxed" if boxed else _attribute_source(self.adapter, value)
        positional = [source for operand, source in pairs if not operand.keyword]
        return Call(self.op, self.signature, positional, named | more)

    def filled(self, template: str | None, call: Call, lacking: str) -> str:
        if template is None:
            raise Unsupported(lacking)

        def default(name: str) -> str:
            return _attribute_source(self.adapter, self.op.defaults.get(name))

        return fill(template, call, self.adapter.keywords, default)

    def expression(self, operands: list[str], **more: str) -> str:
        call = self.call(operands, **more)
        return self.filled(self.adapter.spelling(call), call, "no such op")

    def scratch(self, like: str) -> str:
        if self.adapter.scratch_source is None:
            raise Unsupported("tensors cannot be written to")
        return self.adapter.scratch_source.format(like)

    def one_rank_up(self, operands: list[str]) -> str:
        """The same draw with one more axis: on its operands, or in `shape` if none is 0-D."""
        signature, attrs = self.signature, dict(self.signature.attrs)
        if "shape" not in attrs or any(not x.shape for x in signature.operands):
            return self.expression([f"{name}[None]" for name in operands])
        ranked = dataclasses.replace(signature, attrs=tuple((attrs | {"shape": (1,)}).items()))
        return _Translator(self.adapter, self.op, ranked).expression(operands)

    def seeded(self, operands: list[str]) -> list[str]:
        if not self.adapter.reseeds(self.op):
            raise Unsupported("the random generator cannot be reset between draws")
        repeated = f"for _ in range({SEEDED_DRAWS})"
        return [
            f"draws = [{self.expression(operands)} {repeated}]",
            *_seeding(self.adapter, self.op),
            f"return draws + [{self.one_rank_up(operands)}[0] {repeated}]",
        ]

    def statements(self, operands: list[str]) -> list[str]:
        """The body of `call`. The forms that overwrite a tensor return it beside the result."""
        plain = self.expression(operands)
        match self.signature.form:
            case Form.CALL:
                return [f"return {plain}"]
            case Form.OPERATOR:
                return [f"return {self.op.operator.format(*operands)}"]
            case Form.TWICE:
                return [f"return {self.expression([operands[0], operands[0], *operands[2:]])}"]
            case Form.BOTH_ORDERS:
                return [f"return {plain}, {self.expression(operands[::-1])}"]
            case Form.IN_PLACE:
                call = self.call(operands)
                overwriting = self.filled(self.adapter.in_place(call), call, "no form in_place")
                return [f"return {overwriting}, {operands[0]}"]
            case Form.OUT:
                written = self.expression(operands, out="out")
                return [f"out = {self.scratch(plain)}", f"return {written}, out"]
            case Form.WRITE_THROUGH:
                of_base = self.expression(["base", *operands[1:]])
                return [
                    f"base = {self.scratch(operands[0])}",
                    f"{of_base}[...] = {plain}",
                    f"return {of_base}",
                ]
            case Form.SEEDED:
                return self.seeded(operands)


def tensor_source(adapter: Adapter, data: Array, origin: Origin | None = None) -> str:
    values = literal(data.tolist() if data.dtype.kind == "b" else widen(data).tolist())
    dtype = dtype_source(adapter, DType(data.dtype.name))
    if origin is Origin.CONSTANT:
        return adapter.source_of_constant(values, dtype)
    return adapter.source_of_tensor(values, dtype, origin is Origin.HOST)


def is_baked(adapter: Adapter, operand: Operand) -> bool:
    """Whether the operand's value is part of the program, which then serves one row only."""
    return operand.origin is Origin.CONSTANT or (operand.is_number and adapter.bakes_numbers)


def translate(adapter: Adapter, op: Op, block: Block) -> Program:
    """Raises Unsupported if the adapter lacks the op, or an attribute, dtype or form of it."""
    signature = block.signature
    parameters = [f"x{position}" for position in range(len(signature.operands))]
    call = _Translator(adapter, op, signature).statements(parameters)
    making = []
    for name, operand, column in zip(
        parameters, signature.operands, block.rows.columns, strict=True
    ):
        if operand.is_number:
            making += [f"{name} = {literal(column[0].item())}"] if adapter.bakes_numbers else []
            continue
        _require_dtype(adapter, operand.dtype)
        if operand.origin is Origin.TENSOR:
            continue
        if operand.origin is Origin.VIEW and adapter.view_source is None:
            raise Unsupported("no views")
        if operand.origin is Origin.HOST and not adapter.on_device:
            raise Unsupported("there is no device apart from the host")
        if operand.origin in BATCHED and not adapter.batches:
            raise Unsupported("only vmap takes a batch")
        if operand.origin is Origin.CONSTANT:
            making.append(f"{name} = {tensor_source(adapter, column[0, ...], operand.origin)}")
        elif operand.origin is Origin.PRODUCT:
            making.append(f"{name} = {name} * one")
        elif operand.origin is Origin.REDUCED:
            making.append(f"{name} = {name}.{'any' if operand.dtype is DType.BOOL else 'max'}()")
    return Program(op, signature, parameters + extra_parameters(signature), making + call)


def sections(adapter: Adapter, program: Program) -> tuple[list[str], list[str]]:
    """The statements that run once for the signature, and those that run for each case."""
    once = [*program.definition, *adapter.transform(program)]
    per_case = adapter.guarded(program, adapter.statements(program))
    return once, [*_seeding(adapter, program.op), *per_case]


def runnable(adapter: Adapter, program: Program) -> str:
    """Source that defines `run(outputs, seeds, *parameters) -> (result, gradients)`."""
    once, per_case = sections(adapter, program)
    last = f"return result, {'gradients' if program.wrt else '()'}"
    run = function("run", ["outputs", "seeds", *program.parameters], [*per_case, last])
    return "\n".join([*once, *run])
