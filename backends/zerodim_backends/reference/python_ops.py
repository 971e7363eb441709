"""Runs the Python reference of a user's op on the C++ reference's own numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from zerodim_backends.reference import _native
from zerodim_backends.reference.exact_arrays import exact, extend_numbers
from zerodim_cases.signature import Operand

Flat = list[tuple[Sequence[int], list[_native.Num]]]


def kernel(
    reference: Callable[..., Any], operands: Sequence[Operand], attrs: dict[str, Any]
) -> Callable[[Flat], Flat]:
    extend_numbers()
    named = {name: value for name, value in attrs.items() if name != "empty_axes_reduce_nothing"}
    if (
        "axis" in named
        and len(named) == len(attrs)
        and (named["axis"] == () or not operands[0].shape)
    ):
        named["axis"] = None  # the rules have judged the axis, and here it means all axes

    def run(flat: Flat) -> Flat:
        arrays = [exact(np.array(elements, object).reshape(shape)) for shape, elements in flat]
        pairs = list(zip(operands, arrays, strict=True))
        positional = [array for operand, array in pairs if not operand.keyword]
        keywords = {operand.keyword: array for operand, array in pairs if operand.keyword}
        try:
            result = reference(*positional, **keywords, **named)
            results = [
                np.array(y, object) for y in (result if isinstance(result, tuple) else [result])
            ]
            return [(y.shape, [_native.Num(element) for element in y.flat]) for y in results]
        except Exception as error:
            raise ValueError(f"its Python function raised {error!r}") from error

    return run
