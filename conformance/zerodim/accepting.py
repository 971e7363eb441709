"""Brings a known-failure file up to date with the results of a run."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import tomlkit
from packaging.version import InvalidVersion, Version

from zerodim import known
from zerodim.known import Entry, KnownFile, Outcome
from zerodim.ledger import is_stale, kernel_name
from zerodim_cases.block import Block, parse_rows
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.catalogue import find_op
from zerodim_cases.generation import generate
from zerodim_cases.signature import Signature
from zerodim_cases.verdicts import Level, Status
from zerodim_reports.records import Column, Group, Header, OpResult
from zerodim_reports.text import printable


class Changes(NamedTuple):
    added: int
    dropped: int


def _versions(column: Column) -> str:
    try:
        return f">={Version(column.version).base_version}"
    except InvalidVersion:
        return "*"


def _outcomes(result: OpResult, header: Header) -> Iterator[tuple[Group, Outcome]]:
    """The stored groups as the ledger sees them."""
    op = find_op(result.op)
    signatures: dict[str, Signature] = {}
    for level, cases in itertools.product((header.level, Level.FULL), CaseSet):
        if all(group.signature in signatures for group in result.groups):
            break
        signatures |= {b.signature.id: b.signature for b in generate(op, level, header.seed, cases)}
    for group in result.groups:
        if signature := signatures.get(group.signature):
            block = Block(signature, parse_rows(signature.operands, group.rows))
            verdict = (group.status, group.kind, group.message, group.rank0_only, group.skipped)
            yield group, Outcome(block, *verdict)


class Acceptance:
    """The update of one backend's file. Nothing is written until `save`."""

    def __init__(self, path: Path, backend: str, header: Header) -> None:
        self.path, self.header = path, header
        self.existed = path.exists()
        self.content = known.read(path) if self.existed else KnownFile(known.FORMAT, backend)
        self._stale: dict[int, set[str]] = defaultdict(set)  # the ops, by the entry's position
        self._new: list[Entry] = []
        self._ran: dict[str, str] = {}
        self._versions = "*"

    def add(self, result: OpResult) -> None:
        self._versions = _versions(result.backend)
        entries = {
            position: entry
            for position, entry in enumerate(self.content.failure)
            if result.op in entry.ops and entry.applies_to(result.backend)
        }
        if entries or any(group.status is Status.FAILED for group in result.groups):
            pairs = list(_outcomes(result, self.header))
            for position, entry in entries.items():
                if not self.header.case and is_stale(
                    entry, [o for _, o in pairs], self.header.level
                ):
                    self._stale[position].add(result.op)
            self._new += self._entries(result, pairs, list(entries.values()))
        if not self.header.case and self.header.level is not Level.SMOKE:
            ran = (kernel_name(g.family, g.dtype, g.gradient) for g in result.groups if g.judged)
            self._ran[result.op] = " ".join(filter(None, dict.fromkeys(ran)))

    def _entries(
        self, result: OpResult, pairs: list[tuple[Group, Outcome]], old: list[Entry]
    ) -> Iterator[Entry]:
        """For each finding, its signatures; and its rows, unless all of a signature's failed."""
        cases: dict[str, int] = defaultdict(int)
        for group in result.groups:
            cases[group.signature] += len(group.rows)
        found: dict[tuple[Any, ...], list[Group]] = defaultdict(list)
        for group, outcome in pairs:
            lost_kernel = "it used to run" in group.message  # `ran` is brought up to date instead
            if group.status is not Status.FAILED or group.skipped or lost_kernel:
                continue
            masks = [mask for entry in old if (mask := entry.explains(outcome)) is not None]
            rows = tuple(r for k, r in enumerate(group.rows) if not any(m[k] for m in masks))
            if rows:
                whole = len(rows) == cases[group.signature] and not self.header.case
                found[group.kind, group.rank0_only, () if whole else rows].append(group)
        for (kind, rank0_only, rows), groups in found.items():
            first = groups[0]
            seen = f"expected {first.expected[0]}, observed {first.observed()}"
            yield Entry(
                ops=(result.op,),
                kinds=(kind,),
                reason=f"Not explained yet: {printable(seen)[:200]}",
                versions=self._versions,
                signatures=tuple(dict.fromkeys(group.signature for group in groups)),
                rows=rows,
                rank0_only=rank0_only,
                level=Level.FULL if self.header.level is Level.FULL else Level.STANDARD,
            )

    def save(self) -> Changes:
        """Edits the file in place, so that its comments and the reasons in it stay."""
        text = self.path.read_text(encoding="utf-8-sig") if self.existed else ""
        document: Any = tomlkit.parse(text)
        document.setdefault("format", known.FORMAT)
        document.setdefault("backend", self.content.backend)
        ran = {op: names for op, names in (self.content.ran | self._ran).items() if names}
        if self._ran and ran != self.content.ran:
            document["ran_versions"] = self._versions
            document["ran"] = dict(sorted(ran.items()))
        for position in sorted(self._stale, reverse=True):
            left = [
                op for op in self.content.failure[position].ops if op not in self._stale[position]
            ]
            if left:
                document["failure"][position]["ops"] = left
            else:
                del document["failure"][position]
        for entry in sorted(self._new, key=lambda entry: entry.ops):
            table = tomlkit.item(msgspec.json.decode(msgspec.json.encode(entry)))
            table["signatures"].multiline(len(entry.signatures) > 1)
            document.setdefault("failure", tomlkit.aot()).append(table)
        updated = tomlkit.dumps(document)
        known.parse(updated, str(self.path))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{self.path.name}.new")
        draft.write_text(updated, encoding="utf-8")
        draft.replace(self.path.resolve())
        return Changes(len(self._new), sum(map(len, self._stale.values())))
