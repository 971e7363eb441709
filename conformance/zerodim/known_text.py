"""Edits the text of a known-failure file, table by table."""

import itertools
import re
from typing import Any

import msgspec
import tomlkit

from zerodim.known import Entry, KnownFile

# A table starts at the comments that stand directly above its header. TOML editors count those to
# the table before, and would drop the wrong comment with an entry.
_TABLE = re.compile(r"(?:^[ \t]*#.*\n)*^[ \t]*\[\[? *(failure|ran) *\]", re.MULTILINE)
# Comments that follow a table after a blank line are not about it.
_AFTERWORD = re.compile(r"^[ \t]*\n(?:[ \t]*(?:#.*)?\n)*(?:[ \t]*#.*)?\Z", re.MULTILINE)


def _new_table(entry: Entry) -> str:
    table = tomlkit.item(msgspec.json.decode(msgspec.json.encode(entry)))
    table["signatures"].multiline(len(entry.signatures) > 1)
    return f"[[failure]]\n{table.as_string()}"


def _with_ops(text: str, old: Entry, new: Entry) -> str:
    if not new.ops:
        return "".join(_AFTERWORD.findall(text))
    if new.ops == old.ops:
        return text
    document: Any = tomlkit.parse(text)
    for position in reversed([k for k, op in enumerate(old.ops) if op not in new.ops]):
        del document["failure"][0]["ops"][position]
    return tomlkit.dumps(document)


def _with_ran(text: str, ran: dict[str, str]) -> str:
    document: Any = tomlkit.parse(text or "[ran]\n")
    for op in document["ran"].keys() - ran.keys():
        del document["ran"][op]
    document["ran"].update(
        {op: names for op, names in ran.items() if document["ran"].get(op) != names}
    )
    return tomlkit.dumps(document)


def edit(text: str, old: KnownFile, new: KnownFile) -> str:
    """`new` has the entries of `old` in their places, with no ops where dropped, then new ones."""
    tables = list(_TABLE.finditer(text))
    bounds = [0, *(table.start() for table in tables), len(text)]
    head, *bodies = (text[start:stop] for start, stop in itertools.pairwise(bounds))
    named = {"failure": list[str](), "ran": list[str]()}
    for table, body in zip(tables, bodies, strict=True):
        named[table[1]].append(body)
    top: Any = tomlkit.parse(head)
    top.setdefault("format", new.format)
    top.setdefault("backend", new.backend)
    if new.ran_versions != old.ran_versions:
        top["ran_versions"] = new.ran_versions
    parts = [
        tomlkit.dumps(top),
        *map(_with_ops, named["failure"], old.failure, new.failure),
        *map(_new_table, new.failure[len(old.failure) :]),
        _with_ran("".join(named["ran"]), new.ran) if new.ran or old.ran else "",
    ]
    return "\n".join(part.strip("\n") + "\n" for part in parts if part.strip())
