"""The ops by name. Each module of `ops` lists its own in `OPS`."""

import functools
import importlib
import pkgutil
import traceback
from collections.abc import Iterable
from pathlib import Path

from zerodim_cases import ops
from zerodim_cases.errors import UsageError, unknown
from zerodim_cases.loading import import_user_module
from zerodim_cases.op import Op, Trait


@functools.cache
def catalogue() -> dict[str, Op]:
    """Every op, in the order of their names."""
    found: dict[str, Op] = {}
    for module in pkgutil.iter_modules(ops.__path__):
        for op in getattr(importlib.import_module(f"{ops.__name__}.{module.name}"), "OPS", ()):
            if found.setdefault(op.name, op) is not op:
                raise ValueError(f"two ops are named {op.name}")
    return dict(sorted(found.items()))


def register(locations: Iterable[str]) -> None:
    """Adds the `OPS` of the user's modules or files."""
    for location in locations:
        try:
            added = list(import_user_module(location).OPS)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            line = f", line {place.lineno}" if place.filename.endswith(Path(location).name) else ""
            raise UsageError(f"Cannot read the OPS of {location}{line}: {error!r}") from None
        for op in added:
            if not isinstance(op, Op):
                raise UsageError(f"{location}: OPS must hold Op records, not {op!r}.")
            if not (op.reference or Trait.RANDOM in op.traits):
                raise UsageError(f"{location}: the op {op.name} has no reference function.")
            if not op.name.isidentifier() or catalogue().setdefault(op.name, op) is not op:
                raise UsageError(f"{location}: the name {op.name!r} is taken, or no identifier.")


def find_op(name: str) -> Op:
    """The op with this name or alias, in any letter case."""
    if name in catalogue():
        return catalogue()[name]
    by_name = {alias.lower(): op for op in catalogue().values() for alias in op.aliases}
    by_name |= {op.name.lower(): op for op in catalogue().values()}
    if (key := name.strip().lower()) not in by_name:
        raise UsageError(f"{unknown('op', key, by_name)}. An op of your own needs --ops-from.")
    return by_name[key]
