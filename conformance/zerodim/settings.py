"""Settings from `[tool.zerodim]` in the user's pyproject.toml. Options override them."""

import os
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from zerodim_cases.catalogue import register
from zerodim_cases.errors import UsageError
from zerodim_cases.verdicts import Level

DEFAULT_KNOWN = "zerodim-known"


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    backends: tuple[str, ...] = ()
    ops: tuple[str, ...] = ()
    level: str = Level.STANDARD.value
    seed: int = 0
    timeout: float = 5
    known: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    ops_from: tuple[str, ...] = ()


def _in_project() -> tuple[Settings, Path]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (path := folder / "pyproject.toml").is_file():
            try:
                tools = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool", {})
                return msgspec.convert(tools.get("zerodim", {}), Settings), folder
            except (OSError, ValueError, msgspec.ValidationError) as error:
                raise UsageError(f"{path}, [tool.zerodim]: {error}") from None
    return Settings(), Path.cwd()


def load(**options: Any) -> Settings:
    """The settings of the nearest pyproject.toml under the options that were given, with paths
    that hold from here. It also registers the user's own ops."""
    found, folder = _in_project()

    def from_here(name: str) -> str:
        return os.path.relpath(folder / name)

    def if_file(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(from_here(name) if ".py:" in f"{name}:" else name for name in names)

    given = {
        name: tuple(map(str, value)) if isinstance(value, list | tuple) else value
        for name, value in options.items()
        if value not in (None, [], ())
    }
    located = {
        "backends": if_file(found.backends),
        "ops_from": if_file(found.ops_from),
        "known": tuple(map(from_here, found.known or [DEFAULT_KNOWN])),
    }
    settings = msgspec.structs.replace(found, **(located | given))
    register(settings.ops_from)
    return settings
