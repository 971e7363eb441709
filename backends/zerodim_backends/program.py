"""A translated call: source code that can be both run and printed."""

from dataclasses import dataclass

from zerodim_cases.op import Op
from zerodim_cases.signature import Signature


def function(name: str, parameters: list[str], statements: list[str]) -> list[str]:
    return [f"def {name}({', '.join(parameters)}):", *(f"    {line}" for line in statements)]


@dataclass(frozen=True, slots=True)
class Program:
    op: Op
    signature: Signature
    parameters: list[str]  # x0, x1... for the operands, then the attribute passed as a tensor
    statements: list[str]  # the body of the function `call`

    @property
    def wrt(self) -> list[str]:
        """The parameters whose gradient is checked."""
        return [self.parameters[position] for position in self.signature.wrt]

    @property
    def invocation(self) -> str:
        return f"call({', '.join(self.parameters)})"

    @property
    def definition(self) -> list[str]:
        return function("call", self.parameters, self.statements)
