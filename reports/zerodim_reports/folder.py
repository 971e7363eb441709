"""The report folder: who may write to it, and what is rendered into it."""

import contextlib
import gzip
from collections.abc import Iterator
from pathlib import Path

import filelock

from zerodim_cases.errors import UsageError
from zerodim_reports import junit, page
from zerodim_reports.records import MARK
from zerodim_reports.store import RESULTS
from zerodim_reports.summary import Summary

PAGE = "index.html"
_RENDERERS = {"summary.json": Summary.to_json, "junit.xml": junit.render, PAGE: page.render}


def _is_ours(path: Path) -> bool:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = file.read1(512)
    except (OSError, EOFError):
        return False
    return not start or MARK.encode() in start


@contextlib.contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Makes the folder ours alone, and clears the last report so that none of it looks current."""
    paths = [folder / name for name in (RESULTS, *_RENDERERS)]
    with contextlib.ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(folder / ".zerodim.lock", timeout=0))
            if foreign := [path for path in paths if path.exists() and not _is_ours(path)]:
                raise UsageError(f"{foreign[0]} was not written by zerodim. Choose another --out.")
            for path in paths:
                path.unlink(missing_ok=True)
        except filelock.Timeout:
            raise UsageError(f"Another run is writing to {folder}. Choose another --out.") from None
        except OSError as error:
            raise UsageError(f"Cannot write to {folder}: {error}") from None
        yield


def render(folder: Path, summary: Summary) -> None:
    for name, renderer in _RENDERERS.items():
        (folder / name).write_text(renderer(summary), encoding="utf-8")
