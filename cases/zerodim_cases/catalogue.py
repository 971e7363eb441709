"""The ops by name. Each module of `ops` lists its own in `OPS`."""

import functools
import importlib
import pkgutil

from zerodim_cases import ops
from zerodim_cases.errors import unknown
from zerodim_cases.op import Op


@functools.cache
def catalogue() -> dict[str, Op]:
    """Every op, in the order of their names."""
    found: dict[str, Op] = {}
    for module in pkgutil.iter_modules(ops.__path__):
        for op in getattr(importlib.import_module(f"{ops.__name__}.{module.name}"), "OPS", ()):
            if found.setdefault(op.name, op) is not op:
                raise ValueError(f"two ops are named {op.name}")
    return dict(sorted(found.items()))


def find_op(name: str) -> Op:
    """The op with this name or alias, in any letter case."""
    if name in catalogue():
        return catalogue()[name]
    by_name = {alias.lower(): op for op in catalogue().values() for alias in op.aliases}
    by_name |= {op.name.lower(): op for op in catalogue().values()}
    if (key := name.strip().lower()) not in by_name:
        raise unknown("op", key, by_name)
    return by_name[key]
