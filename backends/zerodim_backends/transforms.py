"""What the modes of all frameworks have in common."""

from zerodim_backends.observation import Unsupported
from zerodim_backends.program import Program
from zerodim_cases.op import Trait
from zerodim_cases.signature import BATCHED, Form


def require_traceable(program: Program) -> None:
    """Refuses what no transform can do at any rank."""
    if Trait.DATA_DEPENDENT in program.op.traits:
        raise Unsupported("the shape of the result depends on values")
    if Trait.PYTHON in program.op.traits:
        raise Unsupported("a transformed function returns tensors, not Python numbers")


def differentiable(program: Program) -> list[str]:
    """Defines the function of `program.wrt` alone, with the whole result as auxiliary data."""
    return [
        f"def differentiable({', '.join(program.wrt)}):",
        f"    result = {program.invocation}",
        "    return outputs(result), result",
    ]


def jvp(program: Program, function: str) -> list[str]:
    """Statements that call a framework's `jvp(f, primals, tangents, has_aux)`."""
    require_traceable(program)
    if not program.wrt:
        raise Unsupported("there is no derivative to take")
    return [
        *differentiable(program),
        f"primals = ({', '.join(program.wrt)},)",
        f"_, gradients, result = {function}(",
        "    differentiable, primals, tuple(seeds(primals)), has_aux=True",
        ")",
    ]


def batch_axes(program: Program) -> tuple[int | None, ...]:
    """For each parameter, the axis that vmap maps over."""
    require_traceable(program)
    operands = program.signature.operands
    if program.signature.form is not Form.CALL or all(x.origin not in BATCHED for x in operands):
        raise Unsupported("no operand is batched")
    return tuple(0 if x.origin in BATCHED else None for x in operands)


EXAMPLE = '''
def example(batch, place, size):
    """One example of what a vmapped function returned."""
    if isinstance(batch, (tuple, list)):
        return [example(each, place, size) for each in batch]
    assert len(batch) == size, f"a batch of {size} gave shape {tuple(batch.shape)}"
    return batch[place]
'''


def examples(program: Program) -> list[str]:
    """Statements that set `result` to the case's example, from each place in the batch."""
    if program.signature.repeats == 1:
        return [f"result = example({program.invocation}, 0, 1)"]
    pairs = zip(program.parameters, batch_axes(program), strict=True)
    windows = [name if axis is None else f"{name}[2 - place : 5 - place]" for name, axis in pairs]
    return [
        "result = []",
        "for place in range(3):  # element 2 of each batched operand is the case",
        f"    found = example(call({', '.join(windows)}), place, 3)",
        "    result += found if isinstance(found, list) else [found]",
    ]
