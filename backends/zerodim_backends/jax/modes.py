"""JAX under jit and vmap, in forward mode, and in shape inference."""

import dataclasses

import jax

from zerodim_backends import transforms
from zerodim_backends.adapter import Derivatives, Profile
from zerodim_backends.jax.adapter import Jax
from zerodim_backends.program import Program, function
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.conventions import RESULT_CONTAINER

# A tensor whose value an op needs as a Python number cannot be traced, at any rank.
_TRACED_REFUSALS = (
    *Jax.refusals,
    r"^(ConcretizationTypeError|Tracer\w+ConversionError|NonConcreteBooleanIndexError)",
    r"unhashable type: '\w*Tracer'",
    r"must be 1D sequences of concrete values",
    r"Slice entries must be static integers",
    r"the value of parameter \w+ was not hashable: .*Tracer",
    r"from_dlpack must have __dlpack__",  # a tracer has no buffer to export
)
_TRACED_DIALECT = Jax.dialect.but(
    RESULT_CONTAINER(
        "array",
        "jax.eval_shape returns ShapeDtypeStruct 'objects as leaves'; jit and vmap, arrays.",
        only="numel",
    )
)


class Jit(Jax):
    refusals = _TRACED_REFUSALS
    dialect = _TRACED_DIALECT
    bakes_numbers = True

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), cases=CaseSet.GRAPH)

    def transform(self, program: Program) -> list[str]:
        transforms.require_traceable(program)
        return ["call = jax.jit(call)"]


class Vmap(Jax):
    definitions = {**Jax.definitions, "example": transforms.EXAMPLE}  # noqa: RUF012
    refusals = _TRACED_REFUSALS
    dialect = _TRACED_DIALECT

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), cases=CaseSet.BATCHED)

    def transform(self, program: Program) -> list[str]:
        return [f"call = jax.vmap(call, in_axes={transforms.batch_axes(program)})"]

    def statements(self, program: Program) -> list[str]:
        return transforms.examples(program)


class Jvp(Jax):
    def profile(self) -> Profile:
        profile = super().profile()
        return dataclasses.replace(profile, cases=CaseSet.TANGENT, derivatives=Derivatives.FORWARD)

    def statements(self, program: Program) -> list[str]:
        return transforms.jvp(program, "jax.jvp")


class Shape(Jax):
    refusals = _TRACED_REFUSALS
    dialect = _TRACED_DIALECT
    array_type = (jax.ShapeDtypeStruct, jax.Array)
    bakes_numbers = True
    computes_values = False

    def profile(self) -> Profile:
        return dataclasses.replace(super().profile(), cases=CaseSet.ABSTRACT)

    def statements(self, program: Program) -> list[str]:
        transforms.require_traceable(program)
        returned = "result, gradients" if program.wrt else "result"
        body = [*super().statements(program), f"return {returned}"]
        return [
            *function("traced", program.parameters, body),
            f"{returned} = jax.eval_shape({', '.join(['traced', *program.parameters])})",
        ]
