"""The child's side. It imports the framework once, then forks a worker whenever one is needed."""

import contextlib
import dataclasses
import functools
import gc
import importlib
import mmap
import os
import pickle
import resource
import signal
import socket
import sys
import traceback
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import BinaryIO, NamedTuple, NoReturn

import numpy as np

import zerodim_backends
from zerodim_backends import inspection, registry
from zerodim_backends.adapter import Adapter, Setup
from zerodim_backends.observation import Unsupported
from zerodim_backends.runner import observe
from zerodim_backends.script import Outline, script
from zerodim_cases.block import Block
from zerodim_cases.catalogue import find_op, register
from zerodim_cases.errors import UsageError

GC_THRESHOLD = 20_000  # cases make many small objects, and few cycles
ROW, BLOCK, CURSOR_BYTES = 0, 1, 16  # the cursor, in shared memory, tells what is running
PREPARING = -1  # in the cursor, in place of a row
FORK, REAP = b"f", b"r"


class Observe(NamedTuple):
    """Answered by None, once the observations of each block are in the spool.

    That file outlives a worker that dies, and writing to it does not wake the parent.
    """

    op: str
    blocks: list[Block]
    together: bool  # whether the adapter may prepare the blocks as one


class Script(NamedTuple):
    op: str
    outline: Outline
    may_run: bool


class _Shared(NamedTuple):
    """What the parent can read of a worker, alive or dead."""

    cursor: memoryview
    spool: BinaryIO


class Mistake(NamedTuple):
    """Sent in place of any answer when the adapter itself is at fault."""

    message: str


def _mistake(error: BaseException) -> Mistake:
    if isinstance(error, UsageError):
        return Mistake(str(error))
    ours = (Path(__file__).parent, Path(zerodim_backends.__file__).parent)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename[:1] != "<"]
    frames = [frame for frame in frames if frame.filename != importlib.__file__]
    theirs = [frame for frame in frames if Path(frame.filename).parent not in ours]
    shown = [*theirs[:1], *theirs[1:][-1:]]
    return Mistake(
        "".join([*traceback.format_list(shown), *traceback.format_exception_only(error)])
    )


def _start(adapter_class: object, setup: Setup) -> Adapter:
    if not (isinstance(adapter_class, type) and issubclass(adapter_class, Adapter)):
        raise UsageError(f"{adapter_class!r} is not a subclass of zerodim.Adapter.")
    return inspection.started(adapter_class, setup)


def _serve(adapter_class: object, setup: Setup, channel: Connection, shared: _Shared) -> None:
    cursor, spool = shared
    adapter = _start(adapter_class, setup)
    channel.send(
        dataclasses.replace(adapter.profile(), ancestors=registry.ancestors(type(adapter)))
    )
    announce = functools.partial(cursor.__setitem__, ROW)
    while True:
        request = channel.recv()
        op = find_op(request.op)
        if isinstance(request, Script):
            announce(0)
            source = ""
            with contextlib.suppress(Unsupported):
                source = script(adapter, op, request.outline, request.may_run)
            channel.send(source)
            continue
        announce(PREPARING)
        adapter.prepare(op, request.blocks if request.together else [])
        pickler = pickle.Pickler(spool)
        for position, block in enumerate(request.blocks):
            cursor[ROW], cursor[BLOCK] = 0, position
            observations = observe(adapter, op, block, announce)
            try:
                pickler.dump(observations)
                spool.flush()
            except OSError as error:
                raise UsageError(f"A temporary file cannot be written: {error}") from None
        channel.send(None)


def _work(adapter_class: object, setup: Setup, descriptor: int, shared: _Shared) -> NoReturn:
    channel, status = Connection(descriptor), 1
    try:
        _serve(adapter_class, setup, channel, shared)
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 1
    except Exception as error:
        channel.send(_mistake(error))
    finally:
        os._exit(status)


def _die_with_parent(lifeline: int, *others: int) -> None:
    """A process of its own waits for the parent to go, since a hung kernel holds the GIL."""
    if os.fork() == 0:
        for descriptor in others:
            os.close(descriptor)
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)


def main() -> None:
    gc.disable()  # importing a framework makes many objects and no garbage
    control_descriptor, cursor_descriptor, lifeline = map(int, sys.argv[1:])
    _die_with_parent(lifeline, control_descriptor, 1, 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    control = socket.socket(fileno=control_descriptor)
    channel = Connection(os.dup(control_descriptor))
    cursor = memoryview(mmap.mmap(cursor_descriptor, CURSOR_BYTES)).cast("q")
    target, setup = channel.recv()
    try:
        register(setup.ops_from)
        for module in setup.imports:
            importlib.import_module(module)
        adapter_class = registry.load(target)
    except (Exception, SystemExit) as error:
        channel.send(_mistake(error))
        return
    gc.freeze()  # or each collection walks the whole framework, and copies its pages after a fork
    gc.set_threshold(GC_THRESHOLD)
    gc.enable()
    channel.send(None)
    worker = 0
    while True:
        command, descriptors, _, _ = socket.recv_fds(control, 1, 2)
        if command == FORK:
            if (worker := os.fork()) == 0:
                control.close()
                channel.close()
                shared = _Shared(cursor, os.fdopen(descriptors[1], "wb"))
                _work(adapter_class, setup, descriptors[0], shared)
            for descriptor in descriptors:
                os.close(descriptor)
            channel.send(worker)
        elif command == REAP:
            os.kill(worker, signal.SIGKILL)
            channel.send(os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
        else:
            return
