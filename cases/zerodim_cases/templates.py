"""Starting points for op records, so that a typical op takes one line."""

from typing import Any

from zerodim_cases import promotion, shapes
from zerodim_cases.dtypes import ALL
from zerodim_cases.op import ANY_AXES, KEEPDIMS, OMIT, Each, Input, Layout, Op, Trait, on


def unary(
    family: str,
    name: str,
    domain: tuple[float, float] | None = None,
    edges: tuple[float, ...] = (),
    **fields: Any,
) -> Op:
    """An elementwise op of one operand, with a floating result unless `dtype` says otherwise."""
    usual: dict[str, Any] = {"inputs": (Input(domain, edges),), "dtype": promotion.floating}
    traits = fields.pop("traits", Trait.NONE) | Trait.BROADCASTS
    return Op(name, family, traits=traits, **(usual | fields))


def binary(family: str, name: str, **fields: Any) -> Op:
    """An elementwise op of two operands that promotes, and takes a Python number on either side."""
    usual: dict[str, Any] = {"layouts": on((), ()), "inputs": (Input(number=True),), "dtypes": ALL}
    traits = fields.pop("traits", Trait.NONE) | Trait.BROADCASTS | Trait.PROMOTES
    return Op(name, family, traits=traits, **(usual | fields))


def reducing(**attrs: Any) -> tuple[Layout, ...]:
    """A 0-D operand with every axis form, and N-D operands reduced to 0-D."""
    return (
        *on((), axis=ANY_AXES, keepdims=KEEPDIMS, **attrs),
        *on((3,), axis=Each(OMIT, 0, ()), **attrs),
        *on((2, 2), axis=Each(OMIT, (0, 1)), **attrs),
        *on((2, 2), keepdims=True, **attrs),
        *on((1,), axis=-1, **attrs),
    )


# An empty vector reduces to the op's identity or to NaN, which is 0-D too.
WITH_EMPTY = (*reducing(), *on((0,)))


def reduction(family: str, name: str, **fields: Any) -> Op:
    """An op that reduces along `axis`, minding `keepdims`."""
    usual: dict[str, Any] = {"layouts": reducing(), "shape": shapes.reduced, "dtypes": ALL}
    defaults = {"axis": None, "keepdims": False, **fields.pop("defaults", {})}
    return Op(name, family, defaults=defaults, **(usual | fields))
