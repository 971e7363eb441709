"""Brings a known-failure file up to date with the results of a run."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace
from packaging.version import InvalidVersion, Version

from zerodim import known, known_text
from zerodim.known import Entry, KnownFile, Outcome
from zerodim.ledger import LOST_KERNEL, is_stale, kernel_name
from zerodim.tolerance import PLAIN_ERROR
from zerodim_cases.block import Block, parse_rows
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.catalogue import find_op
from zerodim_cases.dtypes import DType
from zerodim_cases.errors import UsageError
from zerodim_cases.generation import generate
from zerodim_cases.signature import Signature
from zerodim_cases.verdicts import Kind, Level, Status
from zerodim_reports.records import Column, Group, Header, OpResult
from zerodim_reports.text import printable


class Changes(NamedTuple):
    added: int
    dropped: int
    lost: list[tuple[str, str]]  # the ops and dtypes that no longer run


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
            yield group, Outcome(block, *verdict, group.ulps, group.results)


def _limit(groups: list[Group]) -> float | None:
    """Twice the largest error, if all are small. Plain ones may come from stray memory."""
    largest = 1.0
    for group in groups:
        if group.kind not in (Kind.VALUE, Kind.GRAD_VALUE) or group.ulps is None:
            return None
        eps = max(
            DType(each.dtype).eps for each in (*group.results, *group.gradients) if each.dtype
        )
        if not (group.ulps * eps <= PLAIN_ERROR).all():
            return None
        largest = max(largest, float(group.ulps.max()))
    return math.ceil(2 * largest)


class Acceptance:
    """The update of one backend's file. Nothing is written until `save`."""

    def __init__(self, path: Path, backend: str, header: Header) -> None:
        self.path, self.header = path, header
        self.existed = path.exists()
        self.content = known.read(path) if self.existed else KnownFile(known.FORMAT, backend)
        self._stale: dict[int, set[str]] = defaultdict(set)  # the ops, by the entry's position
        self._needed: dict[int, set[str]] = defaultdict(set)  # by another column of the run
        self._new: list[Entry] = []
        self._ran: dict[str, list[str]] = defaultdict(list)
        self._lost: set[tuple[str, str]] = set()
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
                whole = not self.header.case
                stale = whole and is_stale(entry, [each for _, each in pairs], self.header.level)
                (self._stale if stale else self._needed)[position].add(result.op)
            self._new += self._entries(result, pairs, list(entries.values()))
        named = [(kernel_name(g.family, g.dtype, g.gradient), g) for g in result.groups]
        refused = {name for name, group in named if group.status is Status.UNSUPPORTED}
        for name, group in named:
            if name and LOST_KERNEL in group.message:
                self._lost.add((result.op, name))
            elif name and group.judged and name not in refused and not self.header.case:
                self._ran[result.op].append(name)

    def _entries(
        self, result: OpResult, pairs: list[tuple[Group, Outcome]], old: list[Entry]
    ) -> Iterator[Entry]:
        """For each finding, its signatures; and its rows, unless all of a signature's failed."""
        cases: dict[str, int] = defaultdict(int)
        for group in result.groups:
            cases[group.signature] += len(group.rows)
        found: dict[tuple[Any, ...], list[Group]] = defaultdict(list)
        for group, outcome in pairs:
            lost_kernel = LOST_KERNEL in group.message  # `ran` is brought up to date instead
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
                ulps=_limit(groups),
                level=self.header.level,
            )

    def _updated(self) -> KnownFile:
        kept = []
        for position, entry in enumerate(self.content.failure):
            gone = self._stale[position] - self._needed[position]
            kept.append(replace(entry, ops=tuple(op for op in entry.ops if op not in gone)))
        ran = {}
        for op in sorted({*self.content.ran, *self._ran}):
            names = dict.fromkeys([*self.content.ran.get(op, "").split(), *self._ran.get(op, ())])
            ran[op] = " ".join(name for name in names if (op, name) not in self._lost)
        new = sorted(dict.fromkeys(self._new), key=lambda entry: entry.ops)
        versions = self.content.ran_versions if self.content.ran else self._versions
        ran = {op: names for op, names in ran.items() if names}
        return replace(self.content, failure=(*kept, *new), ran=ran, ran_versions=versions)

    def save(self) -> Changes:
        """Edits the file's text, so that its comments, layout and line ends stay."""
        before = self.path.read_bytes().decode("utf-8-sig") if self.existed else ""
        updated = self._updated()
        text = known_text.edit(before.replace("\r\n", "\n"), self.content, updated)
        meant = replace(updated, failure=tuple(entry for entry in updated.failure if entry.ops))
        if known.parse(text, str(self.path)) != meant:
            raise UsageError(f"{self.path} was left as it is: write its entries as [[failure]].")
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.new")
        draft.write_text(text, encoding="utf-8", newline="\r\n" if "\r\n" in before else "\n")
        draft.replace(target)
        dropped = sum(len(ops - self._needed[position]) for position, ops in self._stale.items())
        return Changes(len(set(self._new)), dropped, sorted(self._lost))
