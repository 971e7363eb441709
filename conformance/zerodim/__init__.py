"""A conformance harness for zero-dimensional tensor ops.

The names below are the public API for writing a backend. They load on first use, because pytest
imports this package for its plugin in every project that has zerodim installed.
"""

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from zerodim.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # `from zerodim import plan` asks here before it imports the submodule.
    if name.startswith("_") or importlib.util.find_spec(f"zerodim.{name}"):
        raise AttributeError(f"module 'zerodim' has no attribute {name!r}")
    return getattr(importlib.import_module("zerodim.api"), name)
