"""Every speed figure of docs/benchmarks.md, each measured beside its peer in one run.

python benchmarks/speed.py [peers] [backends[=NAME,...]] [interfaces] [scale]
"""

import contextlib
import functools
import gc
import importlib
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import msgspec
import numpy as np
import psutil

from zerodim.engine import Engine, cases_of
from zerodim.plan import make_plan
from zerodim_backends import registry
from zerodim_backends.adapter import Setup
from zerodim_backends.runner import Runner
from zerodim_backends.translation import runnable, translate
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.catalogue import catalogue, find_op
from zerodim_cases.generation import generate
from zerodim_cases.verdicts import DEATHS, Level
from zerodim_reports import store

OPS = list(catalogue())
ROUNDS, OPS_PER_TURN = 3, 15  # a peer takes a turn after so many ops, so both meet the same noise


def _childrens_seconds():
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total + sum(os.times()[2:4])


_clock_overhead = 0


def cpu_seconds():
    """Of this process and all below it, so that other work on the machine does not count."""
    global _clock_overhead
    own = time.process_time()
    total = own - _clock_overhead + _childrens_seconds()
    _clock_overhead += time.process_time() - own  # listing processes takes milliseconds
    return total


def fresh(function):
    """Runs it in a new process on one thread, with no compilation cache."""

    def run(*arguments):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["ZERODIM_CACHE"] = cache
            with ProcessPoolExecutor(1, get_context("spawn"), _on_one_thread) as pool:
                try:
                    return pool.submit(function, *arguments).result()
                finally:
                    del os.environ["ZERODIM_CACHE"]

    return run


def _on_one_thread():
    os.environ["OMP_NUM_THREADS"] = "1"
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    logging.disable()


def lazy_imports(name):
    """torch imports this on the first use of some ops, and imports are counted apart."""
    return ["torch._dynamo"] if name.startswith("torch") and name != "torch:compile" else []


def pipeline(name, ops, gradient=None, between=lambda: None):
    """Generate, reference, run, judge and record. Returns the executed cases, the seconds, the
    seconds to start, and the signatures that ran. An op that hangs or crashes is left out, since
    its time is the time-out's."""
    plan = make_plan(backends=[name], ops=ops, imports=lazy_imports(name))
    engine, (backend,) = Engine(plan), plan.backends
    only = None if gradient is None else lambda block: bool(block.signature.wrt) == gradient
    start = cpu_seconds()
    engine.run(backend, "abs", lambda block: block.signature.id == "abs(float32[])")
    startup, cases, seconds, ran = cpu_seconds() - start, 0, 0, {}
    with tempfile.TemporaryFile() as file, contextlib.closing(engine):
        writer = store.Writer(file, plan.header())
        for position, op in enumerate(ops):
            if position % OPS_PER_TURN == 0:
                between()
            # Forward and gradient cases are generated together, so each part bears its share.
            blocks, start = [], time.process_time()
            if only:
                blocks = cases_of(find_op(op), Level.STANDARD, 0, CaseSet.EAGER)
            share = sum(map(len, filter(only, blocks))) / max(sum(map(len, blocks)), 1)
            start = -(time.process_time() - start) * share + cpu_seconds()
            result = engine.run(backend, op, only)
            writer.add(store.DECODER.decode(msgspec.json.encode(result)))
            took = cpu_seconds() - start
            if not any(group.kind in DEATHS for group in result.groups):
                executed = [group for group in result.groups if group.status != "unsupported"]
                cases, seconds = cases + sum(len(group.rows) for group in executed), seconds + took
                ran[op] = {group.signature for group in executed}
    return cases, seconds, startup, ran


def bare_loop(name, ran):
    """The seconds for the same calls with their conversions, and nothing else."""
    backend = registry.resolve(name)
    for module in lazy_imports(name):
        importlib.import_module(module)
    adapter = registry.load(backend.target)(Setup())
    adapter.check()
    cases = adapter.profile().cases
    seconds = 0
    for op_name, signatures in [("abs", {"abs(float32[])"}), *ran.items()]:
        op = find_op(op_name)
        blocks = [b for b in generate(op, Level.STANDARD, 0, cases) if b.signature.id in signatures]
        sources = [runnable(adapter, translate(adapter, op, block)) for block in blocks]
        runners = [Runner(adapter, block) for block in blocks]
        start = cpu_seconds()
        adapter.prepare(op, blocks)
        for source, runner in zip(sources, runners, strict=True):
            run = adapter.load(source)
            for row in range(len(runner.block)):
                try:
                    result, gradients = run(runner.outputs, runner.seeds, *runner.feed(row))
                    for item in (
                        *(result if isinstance(result, tuple | list) else [result]),
                        *gradients,
                    ):
                        if adapter.computes_values:
                            adapter.numpy(item)
                except Exception:
                    pass
        seconds += (cpu_seconds() - start) * (signatures is ran.get(op_name))
    return seconds


def _passes(check):
    with contextlib.suppress(Exception):
        check()
        return True


@functools.cache
def peer_checks(gradient):
    """OpInfo's comparisons with NumPy, or gradchecks, on 0-D samples that were made beforehand.
    Also the seconds to import them."""
    start = cpu_seconds()
    import torch
    from torch.testing._internal.common_utils import TestCase

    import opinfo

    startup, case, comparisons, gradchecks = cpu_seconds() - start, TestCase(), [], []
    for info in opinfo.op_db:
        for dtype in (torch.float32, torch.float64, torch.int64) if info.ref else ():
            for sample in filter(opinfo.takes_0d, opinfo.samples(info, dtype)):
                comparisons.append(
                    functools.partial(case.compare_with_reference, info, info.ref, sample)
                )
        for sample in opinfo.samples(info, torch.float64) if info.supports_autograd else ():
            if isinstance(sample.input, torch.Tensor) and sample.input.ndim == 0:

                def call(x, info=info, sample=sample):
                    return info(x, *sample.args, **sample.kwargs)

                x = sample.input.detach().requires_grad_(sample.input.is_floating_point())
                gradchecks.append(functools.partial(torch.autograd.gradcheck, call, (x,)))
    checks = list(filter(_passes, gradchecks if gradient else comparisons))
    gc.freeze()
    return checks, startup


def peer_turn(gradient):
    checks, startup = peer_checks(gradient)
    start = time.process_time()
    for check in checks:
        check()
    return len(checks), time.process_time() - start, startup


def side_by_side(gradient):
    """The figures of the pipeline, and of each turn that the peer took between its ops."""
    turns = []
    with ProcessPoolExecutor(1, get_context("spawn"), _on_one_thread) as peer:
        ours = pipeline(
            "torch", OPS, gradient, lambda: turns.append(peer.submit(peer_turn, gradient).result())
        )
    return ours, turns


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def peers():
    table("torch, CPU time", "zerodim", "peer", "ratio", "the same calls in a bare loop")
    names = ("forward, against OpInfo's comparison", "gradients, against gradcheck")
    for gradient, name in zip((False, True), names, strict=True):
        rounds = [fresh(side_by_side)(gradient) for _ in range(ROUNDS)]
        (cases, _, our_start, ran), [(count, _, their_start), *_] = rounds[0]
        ours = [cases / figures[1] for figures, _ in rounds]
        theirs = [count / statistics.mean(turn[1] for turn in turns) for _, turns in rounds]
        bare = cases / fresh(bare_loop)("torch", ran)
        row(
            name,
            f"{statistics.mean(ours):,.0f}/s over {cases:,}",
            f"{statistics.mean(theirs):,.0f}/s over {count:,}",
            ", ".join(f"{a / b:.2f}x" for a, b in zip(ours, theirs, strict=True)),
            f"{bare:,.0f}/s, {bare / statistics.mean(theirs):.1f}x",
        )
    row("imports, counted apart", f"{our_start:.1f} s", f"{their_start:.1f} s", "", "")


def backends(names=registry.BUNDLED):
    table("backend", "ops", "cases", "zerodim", "bare loop", "ratio")
    for name in filter(registry.is_installed, names):
        compiles = name.startswith("jax") or name == "torch:compile"
        step = 40 if compiles else 10 if name.startswith("paddle") else 2
        cases, seconds, _, ran = fresh(pipeline)(name, OPS[::step])
        bare = fresh(bare_loop)(name, ran)
        figures = f"{seconds:.2f} s", f"{bare:.2f} s", f"{seconds / bare:.2f}x"
        row(f"`{name}`", sum(map(bool, ran.values())), f"{cases:,}", *figures)


def command(*words):
    """The seconds that it takes, and the most memory that its main process held, in MB."""
    with tempfile.TemporaryDirectory() as folder:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *words],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        if process.returncode:
            raise SystemExit(f"{' '.join(words)} exited with {process.returncode}")
        return time.perf_counter() - start, peak >> 20


RUN = ("-m", "zerodim", "run", "--backend", "torch")


def interfaces():
    table("torch", "time", "against", "ratio")

    def compare(title, ours, against, theirs, ratio):
        row(title, f"{ours:.1f} s", f"{against}: {theirs:.1f} s", ratio)

    for level in ("full", "standard"):
        one, two = (command(*RUN, "--level", level, "-n", workers)[0] for workers in "02")
        compare(f"two workers, {level} level", two, "one", one, f"{one / two:.2f}x faster")
    plugin = ("-m", "pytest", "-q", "--pyargs", "zerodim", "--zd-backend", "torch", "--zd-out", "r")
    in_pytest = command(*plugin, "-n", "2")[0]
    compare("pytest", in_pytest, "command line", two, f"{in_pytest / two:.2f}x")
    replay = min(command(*RUN, "--case", "exp(float32[])@1.7")[0] for _ in range(3))
    importing = min(command("-c", "import torch, os; os._exit(0)")[0] for _ in range(3))
    compare("replay of one case", replay, "import torch", importing, f"{replay - importing:+.1f} s")


def scale():
    table("numpy, two workers", "cases", "time", "controller's memory")
    for ops in (OPS[::10], OPS):
        cases = sum(len(block) for op in ops for block in generate(find_op(op), Level.FULL))
        arguments = ("--backend", "numpy", "--level", "full", "-n", "2", "--op", ",".join(ops))
        seconds, peak = command("-m", "zerodim", "run", *arguments)
        row(f"{len(ops)} ops, full level", f"{cases:,}", f"{seconds:.1f} s", f"{peak} MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peers, backends, interfaces, scale)}
    for request in sys.argv[1:] or parts:
        name, _, chosen = request.partition("=")
        parts[name](*[chosen.split(",")] * bool(chosen))
