"""Spellings of subscripts and lists of sizes, and of arguments that are renamed or ruled out."""

import re
from collections.abc import Callable

from zerodim_backends.observation import Unsupported
from zerodim_backends.spelling import Call, Spelling


def _item(text: str) -> str:
    text = re.sub(r"\b[ij]\b", r"{\g<0>}", text)
    bounds = (bound or "None" for bound in text.split(":"))
    return f"slice({', '.join(bounds)})" if ":" in text else text


def keyed(template: str) -> Spelling:
    """`template` with the attribute `key`, as an expression, in the place of KEY."""

    def spelling(call: Call) -> str:
        items = [_item(text) for text in call.take("key").split(",")]
        return template.replace("KEY", items[0] if len(items) == 1 else f"({', '.join(items)})")

    return spelling


def sized(template: str, name: str = "shape") -> Spelling:
    """`template`, in which an operand that gives the list `name` is the list's only entry."""

    def spelling(call: Call) -> str:
        is_operand = any(x.keyword == name for x in call.signature.operands)
        return template.replace(f"{{{name}}}", f"[{{{name}}}]") if is_operand else template

    return spelling


def renaming(function: str, ours: str, theirs: str) -> Spelling:
    """Unlike a template that names the attribute, this leaves it out where the case does."""
    renamed = f"{function}({{args}}, {theirs}={{{ours}}}, {{kw}})"
    return lambda call: renamed if ours in call.named else function


def unless(test: Callable[[Call], bool], reason: str, spelling: Spelling) -> Spelling:
    """`spelling`, except for the calls that meet `test`, which are unsupported for `reason`."""

    def checked(call: Call) -> str | None:
        if test(call):
            raise Unsupported(reason)
        return spelling(call) if callable(spelling) else spelling

    return checked


def needing_axis(template: str) -> Spelling:
    """For a function whose axis cannot be None."""
    return unless(lambda call: call.attr("axis") is None, "an axis is required", template)


# What Python itself spells.
PROTOCOLS: dict[str, Spelling] = {
    "getitem": keyed("{0}[KEY]"),
    "advanced_getitem": keyed("{0}[KEY]"),
    "item": "{0}.item()",
    "tolist": "{0}.tolist()",
    "bool": "bool({0})",
    "int": "int({0})",
    "float": "float({0})",
    "complex_number": "complex({0})",
    "index": "{0}.__index__()",
    "iter": "list(iter({0}))",
    "len": "len({0})",
    "ndim": "{0}.ndim",
    "shape": "{0}.shape",
    "matrix_transpose": "{0}.mT",
}
