"""Gathers a framework's spellings and stances from its modules, one for each group of ops."""

import importlib
import pkgutil
from types import ModuleType
from typing import NamedTuple

from zerodim_backends.spelling import Spelling
from zerodim_cases.conventions import Stance


class Tables(NamedTuple):
    calls: dict[str, Spelling]
    stances: list[Stance]
    refusals: list[str]
    definitions: dict[str, str]


def gather(package: ModuleType) -> Tables:
    """Joins the `CALLS`, `STANCES`, `REFUSALS` and `DEFINITIONS` of the package's modules."""
    tables = Tables({}, [], [], {})
    for found in pkgutil.iter_modules(package.__path__):
        names = vars(importlib.import_module(f"{package.__name__}.{found.name}"))
        tables.calls.update(names.get("CALLS", {}))
        tables.stances.extend(names.get("STANCES", ()))
        tables.refusals.extend(names.get("REFUSALS", ()))
        tables.definitions.update(names.get("DEFINITIONS", {}))
    return tables
