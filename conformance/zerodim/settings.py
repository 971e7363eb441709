"""Settings from `[tool.zerodim]` in the user's pyproject.toml. Options override them."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from zerodim.plan import DEFAULT_TIMEOUT, Plan, make_plan
from zerodim_cases.errors import UsageError
from zerodim_cases.verdicts import Level


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    backends: tuple[str, ...] = ()
    ops: tuple[str, ...] = ()
    level: str = Level.STANDARD
    seed: int = 0
    timeout: float = DEFAULT_TIMEOUT
    known: tuple[str, ...] = ()


def load() -> tuple[Settings, Path]:
    """The settings of the nearest pyproject.toml, and the folder that its paths start from."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (path := folder / "pyproject.toml").is_file():
            try:
                tools = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("tool", {})
                return msgspec.convert(tools.get("zerodim", {}), Settings), folder
            except (OSError, ValueError, msgspec.ValidationError) as error:
                raise UsageError(f"{path}, [tool.zerodim]: {error}") from None
    return Settings(), Path.cwd()


def plan(
    *,
    backends: Sequence[str] = (),
    ops: Sequence[str] = (),
    level: str | None = None,
    seed: int | None = None,
    timeout: float | None = None,
    shard: str | None = None,
    case: str | None = None,
    faults: Sequence[str] = (),
    known: Sequence[Path] = (),
) -> Plan:
    settings, folder = load()
    return make_plan(
        backends=backends or settings.backends,
        ops=ops or (settings.ops if case is None else ()),
        level=settings.level if level is None else level,
        seed=settings.seed if seed is None else seed,
        timeout=settings.timeout if timeout is None else timeout,
        shard="1/1" if shard is None else shard,
        case=case,
        faults=faults,
        known_files=known or [folder / path for path in settings.known],
    )
