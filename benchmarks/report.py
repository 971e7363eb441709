"""Rendering time and page size for a stored run, and for ten times as many cases.

python benchmarks/report.py zerodim-report
"""

import argparse
import contextlib
import resource
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from zerodim_reports import merge
from zerodim_reports.folder import PAGE, Folder
from zerodim_reports.records import OpResult
from zerodim_reports.store import RESULTS
from zerodim_reports.summary import Summary


def multiplied(result: OpResult, factor: int) -> OpResult:
    """Each signature again under other names: more cases of the same ops, as at the full level."""
    copies = [
        replace(group, signature=f"{group.signature}:copy{copy}", script="")
        for copy in range(1, factor)
        for group in result.groups
    ]
    return replace(result, groups=(*result.groups, *copies))


def measure(run: merge.Merged, factor: int) -> str:
    """Does what the controller does: gathers and stores each result, then renders."""
    with contextlib.ExitStack() as stack:
        out = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder, summary, gathering = Folder(out, stack), Summary(run.header), 0.0
        folder.begin(run.header)
        for op in run.header.ops:
            for result in [multiplied(each, factor) for each in run.results(op).values()]:
                started = time.process_time()
                summary.add(result)
                folder.writer.add(result)
                gathering += time.process_time() - started
        started = time.process_time()
        folder.finish(summary)
        rendering = time.process_time() - started
        cases = sum(backend.total.cases for backend in summary.backends.values())
        page, results = ((out / name).stat().st_size / 1e6 for name in (PAGE, RESULTS))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KiB
    return (
        f"| {cases:,} | {gathering:.1f} s | {rendering:.1f} s | {page:.2f} MB | {results:.1f} MB"
        f" | {memory:.0f} MiB |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the report folder of a run")
    with contextlib.ExitStack() as stack:
        run = merge.load([parser.parse_args().folder], stack)
        print(f"{len(run.header.ops)} ops on {len(run.columns)} backends; times are CPU times\n")
        print("| Cases | Gathering | Rendering | Page | Results file | Peak memory |")
        print("|---:|---:|---:|---:|---:|---:|")
        for factor in (1, 10):
            print(measure(run, factor), flush=True)


if __name__ == "__main__":
    main()
