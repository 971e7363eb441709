"""Prints the program that ran a case as a script in the framework's own API."""

import re
from typing import NamedTuple, Protocol, runtime_checkable

from zerodim_backends.adapter import Adapter
from zerodim_backends.feeding import fed_columns
from zerodim_backends.program import Program
from zerodim_backends.runner import Runner
from zerodim_backends.spelling import literal
from zerodim_backends.translation import is_baked, runnable, sections, tensor_source, translate
from zerodim_cases.block import Block
from zerodim_cases.dtypes import Array
from zerodim_cases.op import Op
from zerodim_cases.signature import Origin

EARLIER = "# An earlier call, whose result the case repeated."
_NO_TENSOR_SOURCE = """

def asarray(values, dtype):
    raise SystemExit("Make a tensor here, or give the adapter a tensor_source.")"""


@runtime_checkable
class Transcribes(Protocol):
    """An adapter whose programs call a layer of zerodim's, which a script must do without."""

    def transcript(self, program: str, may_run: bool) -> str:
        """A script of the calls that `program` makes into the library under test."""


class Seeding(NamedTuple):
    """How a case is differentiated."""

    results: list[int] | None  # their positions, if the call returns a sequence
    seeds: list[Array]  # the upstream gradients, or the tangents


class Outline(NamedTuple):
    """What a script is to show."""

    case: Block
    planned: Seeding
    earlier: Block | None  # a case of the same signature whose result this one repeated


def _operands(adapter: Adapter, program: Program, case: Block) -> list[str]:
    signature, lines = case.signature, []
    for position, column in enumerate(fed_columns(case)):
        origin = signature.operands[position].origin if position < len(signature.operands) else None
        data = column[0, ...]
        source = (
            literal(data.item())
            if origin is Origin.NUMBER
            else tensor_source(adapter, data, origin if origin is Origin.HOST else None)
        )
        if origin is Origin.VIEW and adapter.view_source:
            source = adapter.view_source.format(source)
        lines.append(f"{program.parameters[position]} = {source}")
    return lines


def script(adapter: Adapter, op: Op, outline: Outline, may_run: bool) -> str:
    """Source that makes the operands and sets `result`, and `gradients` if the case has any.

    The upstream gradient takes the shape of what the call returns, so the call is run once more
    if `may_run`. For a call that does not return, it is as planned.
    """
    case, planned, earlier = outline
    program = translate(adapter, op, case)
    once, per_case = sections(adapter, program)
    if program.wrt:
        runner = Runner(adapter, case)
        if may_run:
            runner.rows(adapter.load(runnable(adapter, program)), lambda row: None)
        seeding = Seeding(runner.chosen, runner.seeded) if runner.seeded else planned
        per_case = [*_differentiation(adapter, seeding), *per_case]
    lines = [*_operands(adapter, program, case), *per_case]
    if earlier and not any(is_baked(adapter, x) for x in case.signature.operands):
        lines = [EARLIER, *_operands(adapter, program, earlier), *per_case, "", *lines]
    body = "\n".join([*once, "", *lines])
    if isinstance(adapter, Transcribes):
        return adapter.transcript(body, may_run)
    vendors = [f"import {module}" for module in adapter.setup.imports]
    imports = "\n".join([*vendors, adapter.imports.strip()])
    if " = asarray(" in body and "asarray" not in adapter.scope:
        imports += _NO_TENSOR_SOURCE
    return "\n\n".join([imports, *_used_definitions(adapter, body), body])


def _differentiation(adapter: Adapter, seeding: Seeding) -> list[str]:
    positions, seeded = seeding
    picks = ["result"] if positions is None else [f"result[{k}]" for k in positions]
    seeds = ", ".join(tensor_source(adapter, values) for values in seeded)
    return [
        f"outputs = lambda result: [{', '.join(picks)}]",
        f"seeds = lambda tensors: [{seeds or '-1.5 + 0 * y for y in tensors'}]",
    ]


def _used_definitions(adapter: Adapter, body: str) -> list[str]:
    """The adapter's definitions that `body` needs. One may use those listed before it."""
    used: list[str] = []
    for name, source in reversed(list(adapter.definitions.items())):
        if re.search(rf"(?<![\w.]){name}\b", "\n".join([body, *used])):
            used.insert(0, source.strip())
    return used
