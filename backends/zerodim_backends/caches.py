"""Where compilers may keep their caches on disk."""

import os
from pathlib import Path

import platformdirs
from packaging.version import Version

from zerodim_backends.adapter import Setup

CACHE_SETTING = "ZERODIM_CACHE"


def cache_folder(name: str, setup: Setup, *versions: str) -> Path | None:
    """A cache's key knows the compiler only by its version, so a build under development, a
    device's compiler and a replay get none."""
    released = all(
        not version.is_prerelease and version.local in (None, "cpu")
        for version in map(Version, versions)
    )
    if not released or setup.replay or setup.imports or setup.device not in ("", "cpu"):
        return None
    return Path(os.environ.get(CACHE_SETTING) or platformdirs.user_cache_dir("zerodim")) / name
