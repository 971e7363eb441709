"""How a framework spells the call of an op."""

import functools
import math
import re
import string
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from zerodim_backends.observation import Unsupported
from zerodim_cases.op import Op, Trait
from zerodim_cases.signature import Form, Signature


@dataclass(frozen=True, slots=True)
class Call:
    """A call on its way to source code."""

    op: Op
    signature: Signature
    positional: list[str]  # the source of each positional operand
    named: dict[str, str]  # the source of each attribute and keyword operand that is passed

    def attr(self, name: str) -> Any:
        """The value of an attribute, or its default."""
        return dict(self.signature.attrs).get(name, self.op.defaults.get(name))

    def take(self, name: str) -> Any:
        """The value of an attribute that the spelling expresses in its own way, not by name."""
        if name == self.signature.boxed:
            raise Unsupported(f"{name} cannot be a tensor")
        self.named.pop(name, None)
        return self.attr(name)


# A function's dotted name; or a template; or None for an op that the framework lacks; or a function
# that picks one of these for a call. In a template `{0}` is an operand, `{args}` all positional
# operands, `{rest}` all but the first, `{name}` an attribute or keyword operand, and `{kw}` those
# that the template does not name.
Spelling = str | None | Callable[[Call], str | None]

_LISTS = frozenset({"args", "rest", "kw"})


def literal(value: object) -> str:
    """Source for a Python number, or for nested lists or tuples of them."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)


def fill(
    template: str, call: Call, keywords: Mapping[str, str], default: Callable[[str], str]
) -> str:
    """The call's source. `keywords` renames attributes, and `default` spells an omitted one."""
    if "(" not in template and "{" not in template:
        packed = Trait.PACKED in call.op.traits
        template += "([{args}], {kw})" if packed else "({args}, {kw})"
    fields = _fields(template)
    count = operand_count(template) or len(call.positional)
    if count > len(call.positional) or any(x not in template for x in call.positional[count:]):
        raise Unsupported(f"no call with {len(call.positional)} positional operands")
    rest = [name for name in call.named if name not in fields]
    if rest and "kw" not in fields:
        what = "form out" if call.signature.form is Form.OUT else f"attribute {rest[0]}"
        raise Unsupported(f"no {what}")
    sources = {name: call.named.get(name) or default(name) for name in fields - _LISTS}
    sources["args"] = ", ".join(call.positional)
    sources["rest"] = ", ".join(call.positional[1:])
    sources["kw"] = ", ".join(f"{keywords.get(name, name)}={call.named[name]}" for name in rest)
    for empty in (name for name in _LISTS & fields if not sources[name]):
        template = template.replace(f", {{{empty}}}", "").replace(f"{{{empty}}}, ", "")
    return template.format(*call.positional, **sources)


def _names(template: str) -> list[str]:
    return [name for _, name, _, _ in string.Formatter().parse(template) if name]


@functools.cache
def _fields(template: str) -> frozenset[str]:
    return frozenset(name for name in _names(template) if not name.isdigit())


def numbered(template: str) -> int:
    """One more than the highest number of an operand in the template, or 0."""
    return max((int(name) + 1 for name in _names(template) if name.isdigit()), default=0)


@functools.cache
def operand_count(template: str) -> int:
    """How many positional operands a template takes, or 0 unless it names them one by one."""
    return 0 if _fields(template) & {"args", "rest"} else numbered(template)


_AUGMENTED = {
    "+": "iadd",
    "-": "isub",
    "*": "imul",
    "/": "itruediv",
    "//": "ifloordiv",
    "%": "imod",
    "**": "ipow",
    "&": "iand",
    "|": "ior",
    "^": "ixor",
    "<<": "ilshift",
    ">>": "irshift",
}


def augmented(call: Call) -> str | None:
    """The template for the op's augmented assignment, such as `+=`, if it has one."""
    method = _AUGMENTED.get(call.op.operator.removeprefix("{0} ").removesuffix(" {1}"))
    return method and f"{{0}}.__{method}__({{1}})"


def underscored(
    spelling: str | None, tensor_type: type, scope: Mapping[str, Any] = {}
) -> str | None:
    """The template for a function's in-place twin: a method such as `x.add_`, or else a function
    such as `F.elu_` among the modules of `scope`."""
    found = re.fullmatch(r"([\w.]+)\.(\w+)(?:\(\{0\}(?:, |(?=\)))(.*)\))?", spelling or "")
    if not found:
        return None
    namespace, name, arguments = found[1], f"{found[2]}_", found[3]
    arguments = "{rest}, {kw}" if arguments is None else arguments
    if hasattr(tensor_type, name):
        return f"{{0}}.{name}({arguments})"
    return (
        f"{namespace}.{name}({{0}}, {arguments})" if hasattr(scope.get(namespace), name) else None
    )
