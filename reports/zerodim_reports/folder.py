"""The report folder: who may write to it, and what is rendered into it."""

import contextlib
import fcntl
import gzip
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from zerodim_cases.errors import UsageError
from zerodim_reports import diff, junit, markdown
from zerodim_reports.merge import Merged
from zerodim_reports.records import MARK, Header
from zerodim_reports.store import RESULTS, Writer
from zerodim_reports.summary import Summary

PAGE = "index.html"
_DIGESTS = {
    "summary.json": Summary.to_json,
    "summary.md": markdown.render,
    "junit.xml": junit.render,
}
_FILES = (*_DIGESTS, PAGE, RESULTS)


def _is_ours(path: Path) -> bool:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = file.read1(512)
    except (OSError, EOFError, zlib.error):
        return False
    return not start or MARK.encode() in start


class Folder:
    """A report folder that is ours alone for as long as `stack` is open.

    The last report is cleared as the new one begins, so that none of it looks current. But a
    folder that is one of the `inputs` stays as it is until a complete report is ready to take
    its place.
    """

    def __init__(
        self, path: Path, stack: contextlib.ExitStack, inputs: Sequence[Path] = ()
    ) -> None:
        self.path = self._draft = path
        self._stack = stack
        self.written = False
        with self.writing():
            path.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context((path / ".zerodim.lock").open("a"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UsageError(
                    f"Another run is writing to {path}. Choose another --out."
                ) from None
            present = [path / name for name in _FILES if (path / name).exists()]
            if foreign := [file for file in present if not _is_ours(file)]:
                raise UsageError(f"{foreign[0]} was not written by zerodim. Choose another --out.")
            if any(each.exists() and each.samefile(path) for each in inputs):
                draft = tempfile.TemporaryDirectory(prefix=".zerodim-", dir=path)
                self._draft = Path(stack.enter_context(draft))
        self.holds_report = bool(present)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UsageError(f"Cannot write to {self.path}: {error}") from None

    def begin(self, header: Header) -> None:
        self.holds_report = False
        with self.writing():
            for name in _FILES:
                (self._draft / name).unlink(missing_ok=True)
            file = self._stack.enter_context((self._draft / RESULTS).open("w+b"))
            self.writer = Writer(file, header)

    def finish(self, summary: Summary, baseline: Merged | None = None) -> None:
        """Closes the results, compares them with the baseline, and renders them."""
        from zerodim_reports import page  # a replay writes no report, and need not load Jinja2

        with self.writing():
            self.writer.close(tuple(summary.problems))
            if baseline:
                ops = set(summary.families)
                summary.set_diff(diff.compare(baseline, summary.columns, ops, self.writer.results))
            if self._draft != self.path and summary.exit_status == 2:
                summary.problems.append(f"{self.path} is an input too, and was left as it was.")
                return
            rendered = {name: render(summary) for name, render in _DIGESTS.items()}
            rendered[PAGE] = page.render(summary, self.writer.results)
            for name, text in rendered.items():
                (self._draft / name).write_text(text, encoding="utf-8")
            for name in _FILES if self._draft != self.path else ():
                (self._draft / name).replace(self.path / name)
            self.written = True

    def fill(self, merged: Merged, baseline: Merged | None = None) -> Summary:
        """Writes the report on stored results."""
        summary = Summary(merged.header)
        summary.problems += [*merged.problems, *merged.gaps]
        self.begin(merged.header)
        with self.writing():
            for op in merged.header.ops:
                for result in merged.results(op).values():
                    summary.add(result)
                    self.writer.add(result)
        self.finish(summary, baseline)
        return summary
