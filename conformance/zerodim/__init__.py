"""A conformance harness for zero-dimensional tensor ops.

The names below are the public API for writing a backend. They load on first use, because pytest
imports this package for its plugin in every project that has zerodim installed.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from zerodim.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name[:1].isupper() or name in ("conventions", "promotion"):
        return getattr(importlib.import_module("zerodim.api"), name)
    raise AttributeError(f"module 'zerodim' has no attribute {name!r}")
