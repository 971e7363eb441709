"""Reverse-mode differentiation. It never reshapes or casts what a backward function returns."""

from collections.abc import Sequence

from zerodim_backends.miniframework.tensor import Edge, Tensor


def watch(*tensors: Tensor) -> None:
    """Puts tensors on the tape, so that the ops on them are recorded."""
    for tensor in tensors:
        tensor.edges = ()


def record(result: Tensor, *edges: Edge) -> Tensor:
    watched = [edge for edge in edges if edge[0].edges is not None]
    if watched and result.dtype.inexact:
        result.edges = watched
    return result


def _operands_first(results: Sequence[Tensor]) -> list[Tensor]:
    order: dict[int, Tensor] = {}

    def visit(tensor: Tensor) -> None:
        if id(tensor) not in order:
            for operand, _ in tensor.edges or ():
                visit(operand)
            order[id(tensor)] = tensor

    for result in results:
        visit(result)
    return list(order.values())


def gradients(
    results: Sequence[Tensor], operands: Sequence[Tensor], upstream: Sequence[Tensor]
) -> list[Tensor]:
    """The gradient of each watched operand, given that of each result."""
    totals: dict[int, Tensor] = {}

    def collect(tensor: Tensor, gradient: Tensor) -> None:
        if (earlier := totals.get(id(tensor))) is not None:
            gradient = tensor.glue.elementwise("add", [earlier, gradient], gradient.dtype)
        totals[id(tensor)] = gradient

    for result, gradient in zip(results, upstream, strict=True):
        collect(result, gradient)
    for tensor in reversed(_operands_first(results)):
        for operand, backward in tensor.edges or ():
            collect(operand, backward(totals[id(tensor)]))
    return [totals.get(id(x)) or x.glue.full(x.shape, 0, x.dtype) for x in operands]
