"""Files that a released version wrote. They are never regenerated: a new format adds a folder."""

import json
import tomllib
from pathlib import Path

import msgspec
import pytest

from stored import command
from zerodim import known

RELEASED = sorted((Path(__file__).parent / "released").iterdir())


def contains(found, stored):
    """Fields may have been added since."""
    if isinstance(stored, dict):
        return all(key in found and contains(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(contains, found, stored))
    return found == stored


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_results_open_whole(folder, tmp_path):
    run = command("report", folder, out=tmp_path / "out")
    assert run.status == 1
    assert contains(run.summary, json.loads((folder / "summary.json").read_text()))


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_known_failures_open_whole(folder):
    stored = tomllib.loads((folder / "known.toml").read_text())
    read = json.loads(msgspec.json.encode(known.read(folder / "known.toml")))
    assert stored["failure"]
    assert contains(read, stored)
