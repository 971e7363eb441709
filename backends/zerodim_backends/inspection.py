"""Starts an adapter, and finds the mistakes in a user's own before they pass for findings."""

import ast
import functools
import re
import string
from collections.abc import Iterator
from types import ModuleType

import numpy as np

from zerodim_backends.adapter import Adapter, Profile, Setup, place_of
from zerodim_backends.spelling import numbered, operand_count
from zerodim_cases.catalogue import find_op
from zerodim_cases.conventions import Dialect
from zerodim_cases.dtypes import DType
from zerodim_cases.errors import UsageError


def started(adapter_class: type[Adapter], setup: Setup) -> Adapter:
    """Raises UsageError with the first mistake and its place."""
    if _is_bundled(adapter_class):
        adapter = adapter_class(setup)
        adapter.check()
        return adapter
    place = place_of(adapter_class)
    if missing := sorted(adapter_class.__abstractmethods__):
        raise UsageError(f"{place} lacks {', '.join(missing)}.")
    adapter = adapter_class(setup)
    if mistake := next(_in_declarations(adapter), None):
        raise UsageError(f"{place}, {mistake}")
    adapter.check()
    if mistake := next(_mistakes(adapter), None):
        raise UsageError(f"{place}, {mistake}")
    return adapter


def _is_bundled(adapter_class: type) -> bool:
    return adapter_class.__module__.startswith(f"{__package__}.")


def _in_declarations(adapter: Adapter) -> Iterator[str]:
    for name in ("refusals", "namespaces", "dtypes"):
        if isinstance(text := getattr(adapter, name), str):
            yield f"{name} must be a tuple: write ({str(text)!r},), with the comma."
    for dtype in adapter.dtypes:
        if dtype not in tuple(DType):
            yield f"dtypes: {dtype!r} is none of {', '.join(DType)}."
    for pattern in adapter.refusals:
        try:
            if re.search(pattern, ""):
                yield f"refusals: {pattern!r} matches every error."
        except re.error as error:
            yield f"refusals: {pattern!r} is no regular expression: {error}"
    for namespace in adapter.namespaces:
        if namespace.partition(".")[0] not in adapter.scope:
            yield f"namespaces: `imports` does not define {namespace!r}."
    for name in ("tensor_source", "view_source", "scratch_source"):
        try:
            _parsed(getattr(adapter, name) or "")
        except (SyntaxError, ValueError) as error:
            yield f"{name} is not valid Python: {error.args[0]}"
    for name, value, wanted in (
        ("dialect", adapter.dialect, Dialect),
        ("profile()", adapter.profile(), Profile),
        ("trace()", adapter.trace(), str),
    ):
        if not isinstance(value, wanted):
            yield f"{name} must be a {wanted.__name__}, not {value!r}."


def _mistakes(adapter: Adapter) -> Iterator[str]:
    # What a bundled adapter spells may be missing from some releases of its framework.
    parents = filter(_is_bundled, type(adapter).__mro__)
    inherited = next(parents).calls  # type: ignore[attr-defined]
    for op, template in adapter.calls.items():
        if isinstance(template, str) and template != inherited.get(op):
            for mistake in _in_template(adapter, op, template):
                yield f"calls[{op!r}] = {template!r}: {mistake}"
    if not adapter.computes_values:
        return
    tensor = adapter.tensor(np.ones((), adapter.usual_dtype.numpy))
    described = adapter.describe(tensor)
    if not described or described[1] != ():
        seen = f"shape {described[1]}" if described else repr(tensor)
        yield f"tensor(): a 0-D array became {seen}, so no case could be given a 0-D operand."
    elif shape := np.shape(adapter.numpy(tensor)):
        yield f"numpy(): a 0-D tensor became an array of shape {shape}, and must keep shape ()."


def _parsed(template: str) -> ast.Module:
    blanks = {None: "", "kw": "**_"}
    parts = string.Formatter().parse(template)
    return ast.parse("".join(text + blanks.get(field, "_") for text, field, _, _ in parts))


def _in_template(adapter: Adapter, name: str, template: str) -> Iterator[str]:
    op = find_op(name)
    counts = {sum(not x.keyword for x in op.inputs_of(layout)) for layout in op.layouts}
    try:
        tree = _parsed(template)
    except (SyntaxError, ValueError) as error:
        yield f"it is not valid Python: {error.args[0]}"
        return
    if (count := numbered(template)) > (most := max(counts)):
        yield f"there is no operand {{{count - 1}}}: they count from 0, and {name} has {most}."
    elif 0 < operand_count(template) < min(counts):
        yield f"it leaves out operand {{{count}}}."
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            root, *path = ast.unparse(node).split(".")
            is_dotted = all(part.isidentifier() for part in path)
            if is_dotted and isinstance(module := adapter.scope.get(root), ModuleType):
                try:
                    functools.reduce(getattr, path, module)
                except AttributeError as error:
                    yield str(error)
