"""How many planted faults the standard level finds.

python benchmarks/mutation.py [OP...]

A mutant is one fault of the files in FAULT_FILES in one function of torch. Whether it changes
behaviour is decided on OpInfo's samples with values of this file, so zerodim's cases have no say in
it. It is killed if a case of the standard level fails that does not fail on plain torch.
"""

import contextlib
import functools
import importlib
import inspect
import multiprocessing
import re
import resource
import sys
import warnings
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import patch

import numpy as np
import torch

import opinfo
from fault_operators import FAULTS, sound_backward
from opinfo import each, tensors
from zerodim import known
from zerodim.trial import Trial
from zerodim_backends import registry
from zerodim_backends.adapter import Setup
from zerodim_backends.observation import Unsupported
from zerodim_backends.runner import observe
from zerodim_backends.translation import translate
from zerodim_cases.catalogue import catalogue
from zerodim_cases.generation import generate
from zerodim_cases.verdicts import DEATHS, Level, Status

DTYPES = (torch.float32, torch.float64, torch.float16, torch.int64, torch.int32, torch.complex64)
FLOAT_VALUES = (0.0, -0.0, 2.5, -0.5, 0.123456789, float("nan"), float("inf"), -float("inf"))
SAMPLES_PER_DTYPE = 6
CPU_SECONDS = 90  # for one function: far more than any needs, and not shortened by other load
FORK = multiprocessing.get_context("fork")
FAULT_FILES = (
    "fault_operators",
    "subtle_faults",
    "layout_faults",
    "backend_faults",
    "porting_faults",
)
FILE_OF = {}  # by the name of the fault
for file in FAULT_FILES:
    importlib.import_module(file)
    FILE_OF = dict.fromkeys(FAULTS, file) | FILE_OF


def mutated(function, fault):
    """The function with the fault active wherever a 0-D operand or result is involved."""
    inside = False

    def mutant(*args, **kwargs):
        nonlocal inside
        if inside:  # torch's own Python code, or the fault, calls the same function
            return function(*args, **kwargs)
        inside, state = True, torch.default_generator.get_state()

        def replayed(*args, **kwargs):
            """A second call would make another draw, which is no fault."""
            torch.default_generator.set_state(state)
            return function(*args, **kwargs)

        try:
            involved = any(x.ndim == 0 for x in tensors(args, kwargs))
            if not involved:
                result = function(*args, **kwargs)
                if not any(y.ndim == 0 for y in tensors(result)):
                    return result
            return fault(replayed, args, kwargs)
        finally:
            inside = False

    return mutant


# Deciding whether a mutant changes behaviour


def _by_keyword(function, args, kwargs):
    """OpInfo often passes an axis by position, where the faults look for its name."""
    with contextlib.suppress(Exception):
        if len(args) > 1 and type(args[1]) in (int, tuple, list) and len(args) <= 3:
            named = kwargs | dict(zip(("dim", "keepdim"), args[1:], strict=False))
            function(args[0], **named)
            return args[:1], named
    return args, kwargs


def _variants(args, kwargs):
    """The sample; then with edge values, a view, a wider dtype, and calls that may be invalid."""
    yield args, kwargs
    for target in tensors(args):

        def swap(new, target=target):
            return each(lambda x: new if x is target else x, args), kwargs

        if target.ndim == 0:
            yield swap(torch.stack([target * 0 + 1, target, target * 0])[1].detach())
            yield swap(torch.stack([target * 0 + 1, target, target * 0])[1])
            if target.dtype == torch.float32:
                yield swap(target.double())
            if target.dtype == torch.int64 and tensors(args)[0].dtype == torch.int64:
                yield swap(torch.tensor(2**60 + 1))
            for value in FLOAT_VALUES if target.is_floating_point() else ():
                yield swap(torch.tensor(value, dtype=target.dtype))
        elif target.ndim == 1 and target.numel() and target is tensors(args)[0]:
            yield swap(target[0].clone())
    if type(kwargs.get("dim")) is int:
        yield args, kwargs | {"dim": 1}


def _at_rank_0(info, samples):
    """For a function that has no 0-D sample: those that are valid with one element of each."""
    found = []
    for sample in samples:
        with contextlib.suppress(Exception):
            call = each(
                lambda x: x.flatten()[0].clone(), (sample.input, sample.args, sample.kwargs)
            )
            info(call[0], *call[1], **call[2])
            found.append(type(sample)(call[0], args=call[1], kwargs=call[2]))
    return found[:SAMPLES_PER_DTYPE]


def probes(function, infos):
    found = []
    for info, dtype in ((info, dtype) for info in infos for dtype in DTYPES):
        samples = opinfo.samples(info, dtype)
        small = [x for x in samples if all(t.numel() < 200 for t in opinfo.operands(x))]
        relevant = [x for x in small if opinfo.takes_0d(x) or opinfo.returns_0d(info, x)]
        step = max(1, len(relevant) // SAMPLES_PER_DTYPE) if dtype != torch.float32 else 1
        for sample in relevant[::step][:40] or _at_rank_0(info, samples):
            call = _by_keyword(function, (sample.input, *sample.args), sample.kwargs)
            found += _variants(*call)
    return found


def _copy(x):
    if x._base is not None and x.ndim == 0:
        return x._base.clone().flatten()[x.storage_offset() % x._base.numel()]
    return x.clone()


def _seen(tree):
    def describe(x):
        return x.shape, x.dtype, repr(x.tolist())

    return repr(each(describe, list(tree) if isinstance(tree, tuple) else tree))


def behaviour(function, probe, way):
    """Everything that a caller can see of one call."""
    args, kwargs = each(_copy, probe)
    torch.manual_seed(0)
    try:
        if way == "vmap":
            batch = torch.stack([args[0]] * 2)
            mapped = torch.vmap(lambda x: function(x, *args[1:], **kwargs), randomness="same")
            return _seen(mapped(batch))
        if way == "out":
            out = torch.zeros_like(function(*args, **kwargs))
            return function(*args, **kwargs, out=out) is out, _seen(out)
        if way == "forward":
            return _seen(function(*args, **kwargs)), _seen(args)
        inputs = [x.requires_grad_() for x in tensors(args) if x.is_floating_point()]
        result = function(*args, **kwargs)
        if not all(x.isfinite().all() for x in [*inputs, result]):
            return "no derivative is defined"
        upstream = torch.full_like(result, 0.7)
        gradients = torch.autograd.grad(result, inputs, upstream, True, allow_unused=True)
        seen = _seen(each(lambda gradient: gradient + 0.0, gradients))  # a derivative has no -0
        if all(x.shape == () and x.dtype == result.dtype for x in [*tensors(args, kwargs), result]):
            node = result.grad_fn
            raw = tensors(getattr(node, "apply", node)(upstream))
            return seen, all(x.shape == () and x.dtype == result.dtype for x in raw)
        return seen
    except Exception:
        return "an error"


def changes_behaviour(function, name, calls, plain):
    kind, fault, backend = FAULTS[name]
    way = "backward" if kind == "gradient" else "out" if name == "out_ignored" else "forward"
    way = "vmap" if backend == "torch:vmap" else way
    mutant = mutated(function, fault)
    sound = mutated(function, sound_backward)
    return any(
        (seen := behaviour(mutant, probe, way)) != plain(k, way)
        and (kind != "gradient" or seen != behaviour(sound, probe, way))
        for k, probe in enumerate(calls)
    )


# Running the standard level on a mutant


@functools.cache
def adapter_of(backend):
    return registry.load(registry.resolve(backend).target)(Setup())


def survivable(op, block):
    """Without the cases that crash or hang plain torch, since this runs in one process."""
    keep = np.ones(len(block), bool)
    for source in known.bundled(["torch"]):
        for entry in source.content.failure:
            deadly = op.name in entry.ops and set(DEATHS) & set(entry.kinds)
            if deadly and (covered := entry.covers(block)) is not None:
                keep &= ~covered
    return block.take(keep.nonzero()[0].tolist())


class Cases:
    def __init__(self, op, backend):
        adapter = adapter_of(backend)
        blocks = generate(op, Level.STANDARD, 0, adapter.profile().cases)
        self.blocks = [kept for block in blocks if len(kept := survivable(op, block))]
        self.trial = Trial(
            op, adapter.profile(), lambda op, some: [observe(adapter, op, b) for b in some]
        )
        self.failing_anyway = functools.cache(self.failing)

    def failing(self, position):
        verdicts = self.trial.run([self.blocks[position]], lambda: self.blocks)
        return {case for v in verdicts if v.status is Status.FAILED for case in v.block.case_ids()}

    def kill(self, owner, name, mutant, sound):
        """Whether a case fails with the mutant alone, and not with its `sound` counterpart."""
        for position in range(len(self.blocks)):
            anyway = self.failing_anyway(position)
            with patch.object(owner, name, mutant):
                failing = self.failing(position) - anyway
            with patch.object(owner, name, sound):
                if failing and failing - self.failing(position):
                    return True
        return False


@functools.cache
def targets():
    """The functions of torch that have an OpInfo, each with the ops that call it."""
    adapter, infos, found = adapter_of("torch"), defaultdict(list), defaultdict(list)
    for info in opinfo.op_db:
        for name in (info.name, *(alias.name for alias in info.aliases)):
            infos[name].append(info)
    for op in catalogue().values():
        with contextlib.suppress(Unsupported):
            source = translate(adapter, op, generate(op, Level.SMOKE)[0]).statements[-1]
            if call := re.match(r"return (torch|F)\.([\w.]+)\(", source):
                name = call[2] if call[1] == "torch" else f"nn.functional.{call[2]}"
                # Uninitialised memory differs from call to call, whatever the fault.
                if name in infos and not name.startswith("empty"):
                    found[name].append(op)
    return {name: (ops, infos[name]) for name, ops in found.items()}


def try_function(name, results):
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    torch.manual_seed(0)
    ops, infos = targets()[name]
    *path, attribute = name.split(".")
    owner = functools.reduce(getattr, path, torch)
    function = inspect.getattr_static(owner, attribute)
    calls = probes(function, infos)
    plain = functools.cache(lambda k, way: behaviour(function, calls[k], way))
    cases = functools.cache(Cases)
    outcome = {}
    for fault_name, (kind, fault, backend) in FAULTS.items():
        if changes_behaviour(function, fault_name, calls, plain):
            mutant = mutated(function, fault)
            sound = mutated(function, sound_backward) if kind == "gradient" else function
            outcome[fault_name] = any(
                cases(op, backend).kill(owner, attribute, mutant, sound) for op in ops
            )
    results.send(outcome)


def measure(name):
    """For each fault that changes the function, whether it is killed. None after a crash or hang.

    Each function gets a fresh process, so that none depends on those tried before it.
    """
    ours, theirs = multiprocessing.Pipe()
    process = FORK.Process(target=try_function, args=(name, theirs))
    process.start()
    process.join()
    return ours.recv() if ours.poll() else None


def main(only):
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    with contextlib.suppress(Exception):  # done once here, not in each forked process
        torch.vmap(torch.exp)(torch.ones(1))
    tried, survivors, unmeasured = Counter(), defaultdict(list), []
    chosen = [
        name
        for name, (ops, _) in targets().items()
        if not only or {op.name for op in ops} & set(only)
    ]
    with ProcessPoolExecutor(mp_context=FORK) as pool:
        outcomes = list(pool.map(measure, chosen))
    for name, outcome in zip(chosen, outcomes, strict=True):
        if outcome is None:
            unmeasured.append(name)
            continue
        for fault_name, killed in outcome.items():
            tried[fault_name] += 1
            survivors[fault_name] += [] if killed else [name]
    print("| kind | fault | mutants that change behaviour | killed | survivors |")
    print("| --- | --- | --- | --- | --- |")
    for name, (kind, _, _) in FAULTS.items():
        alive = survivors[name]
        print(
            f"| {kind} | {name} | {tried[name]} | {tried[name] - len(alive)} | {' '.join(alive)} |"
        )
    print(f"\n{sum(map(bool, outcomes))} functions have a mutant that changes behaviour.")
    for files in [*zip(FAULT_FILES, strict=True), FAULT_FILES]:
        names = [name for name in FAULTS if FILE_OF[name] in files]
        total = sum(tried[name] for name in names)
        killed = total - sum(len(survivors[name]) for name in names)
        print(f"{', '.join(files)}: {len(names)} faults,", end=" ")
        print(f"{killed:,} of {total:,} mutants killed ({killed / max(total, 1):.2%}).")
    print(f"Not measured, as a probe crashed or hung: {', '.join(unmeasured) or 'none'}.")


if __name__ == "__main__":
    main(sys.argv[1:])
