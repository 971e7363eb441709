"""The command that turns the findings of a run into known failures."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zerodim.cli.options import Backends, OpModules
from zerodim_cases.errors import UsageError, unknown


def accept(
    folder: Annotated[Path, Argument(metavar="DIR", help="The report folder of a run.")],
    known: Annotated[
        Path | None,
        Option(metavar="PATH", help="The file, or a folder of them. Default: zerodim-known."),
    ] = None,
    backend: Backends = None,
    ops_from: OpModules = None,
) -> None:
    """Write known failures for a run's new findings, and drop the stale ones."""
    from zerodim import known as files
    from zerodim import settings
    from zerodim.accepting import Acceptance
    from zerodim_reports import store
    from zerodim_reports.records import Footer, OpResult

    places = list(map(Path, settings.load(ops_from=ops_from, known=known and [known]).known))
    header = store.header_of(folder)
    names = {files.backend_key(name): name for name in header.backends}
    for name in backend or ():
        if files.backend_key(name) not in names:
            raise unknown("backend in this run", name, header.backends)
    chosen = [names[files.backend_key(name)] for name in backend or header.backends]
    present = files.listed([place for place in places if place.exists()])
    owners = [(files.owner(path), path) for path in present]
    updates: dict[str, Acceptance] = {}
    for name in chosen:
        paths = [path for key, path in owners if key == files.backend_key(name)]
        if len(paths) > 1:
            raise UsageError(f"{paths[0]} and {paths[1]} are both for {name}. Join them.")
        taken = [each.path for each in updates.values()]
        path = paths[0] if paths else _new_file(name, places, taken)
        updates[name] = Acceptance(path, name, header)
    for line in store.read(folder):
        if isinstance(line, OpResult) and line.backend.name in updates:
            if any(group.skipped for group in line.groups):
                raise UsageError(f"Nothing was accepted, as not all cases of {line.op} were run.")
            updates[line.backend.name].add(line)
        elif isinstance(line, Footer) and line.problems:
            raise UsageError(f"Nothing was accepted, as the run is incomplete: {line.problems[0]}")
    for update in updates.values():
        try:
            added, dropped, lost = update.save()
        except OSError as error:
            raise UsageError(f"Cannot write {update.path}: {error}") from None
        print(f"{update.path}: {added} added, {dropped} dropped")
        for op, dtype in lost:
            print(f"  {op} no longer counts as running in {dtype}")


def _new_file(backend: str, places: list[Path], taken: list[Path]) -> Path:
    from zerodim import known as files

    for place in places:
        slug = re.sub(r"[^\w.]+", "-", files.backend_key(backend)).strip("-.")
        path = place if place.suffix.lower() == ".toml" else place / f"{slug}.toml"
        if not path.exists() and path not in taken:
            return path
    raise UsageError(
        f"A file holds one backend's failures, and none is free for {backend}."
        " Give --known a folder, or choose one backend with --backend."
    )
