import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from zerodim_reports import store
from zerodim_reports.records import OpResult

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    folder: Path

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def new(self):
        return [finding for finding in self.summary["findings"] if not finding["known"]]

    @property
    def kinds(self):
        """The op, kind and control of each new finding."""
        return {(each["op"], each["kind"], each["rank0_only"]) for each in self.new}

    def groups(self, signature=""):
        results = [line for line in store.read(self.folder) if isinstance(line, OpResult)]
        return [each for result in results for each in result.groups if signature in each.signature]

    def script_of(self, signature, kind):
        return next(x.script for x in self.groups(signature) if x.script and x.kind == kind)


@pytest.fixture
def zerodim(tmp_path):
    """Runs the command line in an empty folder."""

    def command(*arguments, env=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "zerodim", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            **options,
        )
        return Run(done.returncode, done.stdout, done.stderr, tmp_path / "zerodim-report")

    return command


@pytest.fixture
def broken():
    """The --backend name of an adapter in tests/backends."""
    return lambda name, file="faulty": f"{Path(__file__).parent / 'backends' / file}.py:{name}"


@pytest.fixture
def script(tmp_path):
    """Runs a standalone script in a process that cannot import zerodim."""

    def run(source):
        assert "import zerodim" not in source
        assert "from zerodim" not in source
        (tmp_path / "standalone.py").write_text(source)
        command = [sys.executable, "standalone.py"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run
