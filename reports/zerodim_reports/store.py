"""The results file: gzipped JSON lines, with a header and a footer so that a cut is noticed."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from zerodim_cases.errors import UsageError
from zerodim_reports.records import FORMAT, Footer, Header, OpResult

RESULTS = "results.jsonl.gz"
LINE_LIMIT = 64 << 20
SIZE_LIMIT = 8 << 30  # of the unpacked file

Line = Header | OpResult | Footer
_DECODER = msgspec.json.Decoder(Line)


class Writer:
    def __init__(self, folder: Path, header: Header) -> None:
        self._file = gzip.GzipFile(folder / RESULTS, "wb", compresslevel=1, mtime=0)
        self._count = 0
        self._file.write(msgspec.json.encode(header) + b"\n")
        self._file.flush()

    def add(self, encoded: bytes) -> None:
        """Appends an `OpResult` that is already JSON."""
        self._file.write(encoded + b"\n")
        self._file.flush()
        self._count += 1

    def close(self, problems: tuple[str, ...]) -> None:
        with self._file:
            self._file.write(msgspec.json.encode(Footer(self._count, problems)) + b"\n")


class _Versioned(msgspec.Struct):
    format: int


def read(folder: Path) -> Iterator[Line]:
    """The header, each result, and a footer, which names the damage if the file has any."""
    path = folder / RESULTS
    try:
        with gzip.open(path) as file:
            first = file.readline(LINE_LIMIT)
            if (found := msgspec.json.decode(first, type=_Versioned).format) > FORMAT:
                raise UsageError(f"{path} has format {found}, which needs a newer zerodim.")
            yield msgspec.json.decode(first, type=Header)
            yield from _body(path, file)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{path} holds no results of zerodim: {error}") from None


def _body(path: Path, file: gzip.GzipFile) -> Iterator[OpResult | Footer]:
    count = 0
    try:
        while line := file.readline(LINE_LIMIT):
            if len(line) == LINE_LIMIT or file.tell() > SIZE_LIMIT:
                limits = f"{LINE_LIMIT >> 20} MiB a line, {SIZE_LIMIT >> 30} GiB in all"
                raise UsageError(f"{path} is past the limits for results ({limits}).")
            record = _DECODER.decode(line)
            if isinstance(record, OpResult):
                count += 1
                yield record
            elif isinstance(record, Footer) and record.results == count and not file.read(1):
                yield record
                return
            else:
                raise msgspec.DecodeError("records are missing or out of order")
        damage = "it is cut short"
    except EOFError:
        damage = "it is cut short"
    except (OSError, zlib.error, msgspec.DecodeError, UnicodeError) as error:
        damage = f"it is corrupt ({error})"
    yield Footer(count, (f"{path} was read only as far as result {count}: {damage}.",))
