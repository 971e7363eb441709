"""The parent's handle on a backend's process: it sends requests, and watches for death."""

import contextlib
import io
import mmap
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, BinaryIO, NamedTuple

import psutil

from zerodim.isolation import server
from zerodim_backends.adapter import Profile, Setup
from zerodim_backends.observation import Observation
from zerodim_backends.registry import Backend
from zerodim_cases.verdicts import Kind

_TICK = 0.05
_TAIL_BYTES = 2048
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
MEMORY_SETTING = "ZERODIM_MEMORY_MB"


class Place(NamedTuple):
    """What a worker is running."""

    block: int  # its position in the request
    row: int  # or `server.PREPARING`


Limit = Callable[[Place], float]  # the seconds that it may take


def _startup_seconds(place: Place) -> float:
    return 120


class BackendError(Exception):
    """The backend cannot be used: it is missing, fails to start, or its adapter is at fault."""


class Death(Exception):
    """The worker crashed, or was stopped."""

    def __init__(self, kind: Kind, message: str, place: Place) -> None:
        super().__init__(message)
        self.kind, self.place = kind, place


class Child:
    def __init__(self, backend: Backend, setup: Setup) -> None:
        self.name = backend.name
        if not (megabytes := os.environ.get(MEMORY_SETTING, "4096").strip()).isdecimal():
            raise BackendError(
                f"{MEMORY_SETTING} must be a number of megabytes, not {megabytes!r}."
            )
        self._memory_limit = int(megabytes) << 20
        self._worker: tuple[Connection, psutil.Process] | None = None
        self._started_with = 0  # bytes
        self._tail = b""
        self._control, theirs = socket.socketpair()
        lifeline, self._lifeline = os.pipe()
        self._spool: BinaryIO = io.BytesIO()
        with theirs, tempfile.TemporaryFile() as shared:
            shared.truncate(server.CURSOR_BYTES)
            self._cursor = memoryview(mmap.mmap(shared.fileno(), server.CURSOR_BYTES)).cast("q")
            descriptors = (theirs.fileno(), shared.fileno(), lifeline)
            code = f"from {server.__name__} import main; main()"
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", code, *map(str, descriptors)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=descriptors,
                start_new_session=True,
                env=os.environ | _ONE_THREAD,
            )
        os.close(lifeline)
        assert self._process.stdout is not None
        self._output = self._process.stdout
        self._channel = Connection(os.dup(self._control.fileno()))
        self._channel.send((backend.target, setup))
        self._imported = False

    @property
    def running(self) -> bool:
        return self._worker is not None

    @property
    def bloated(self) -> bool:
        """Whether the worker has grown by a quarter of its limit, as compilers' caches make it."""
        with contextlib.suppress(psutil.NoSuchProcess):
            if self._worker:
                return (
                    self._worker[1].memory_info().rss > self._started_with + self._memory_limit / 4
                )
        return False

    def start_worker(self) -> Profile:
        """Forks a fresh worker from the process that has imported the framework."""
        self.stop_worker()
        try:
            if not self._imported:
                self._wait(self._channel, psutil.Process(self._process.pid), _startup_seconds)
                self._imported = True
            ours, theirs = socket.socketpair()
            self._spool.close()  # what the last worker forked may still write to it
            self._spool = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            with theirs:
                descriptors = [theirs.fileno(), self._spool.fileno()]
                socket.send_fds(self._control, [server.FORK], descriptors)
            self._worker = Connection(ours.detach()), psutil.Process(self._channel.recv())
            profile: Profile = self.receive(_startup_seconds)
            self._started_with = self._worker[1].memory_info().rss
        except (Death, OSError, EOFError, psutil.Error) as error:
            raise BackendError(f"Backend {self.name} did not start: {error}") from None
        return profile

    def stop_worker(self) -> int:
        """Returns the worker's exit code, or that of the process that forks it."""
        if self._worker is None:
            return self._process.poll() or 0
        self._worker[0].close()
        self._worker = None
        try:
            self._control.send(server.REAP)
            return int(self._channel.recv())
        except (OSError, EOFError):
            raise BackendError(f"Backend {self.name}: its process was killed.") from None

    def send(self, request: server.Observe | server.Script) -> None:
        assert self._worker is not None
        self._tail, self._cursor[server.BLOCK], self._cursor[server.ROW] = b"", 0, 0
        self._spool.seek(0)
        with contextlib.suppress(OSError):  # a dead worker shows when its answer is awaited
            self._worker[0].send(request)

    def receive(self, seconds: Limit) -> Any:
        """The worker's next answer. Raises Death if a row takes longer than its limit."""
        assert self._worker is not None
        return self._wait(*self._worker, seconds)

    def observe(
        self, request: server.Observe, seconds: Limit
    ) -> tuple[list[list[Observation]], Death | None]:
        """The observations of each block, up to the one at which the worker died."""
        self.send(request)
        count, death = len(request.blocks), None
        try:
            self.receive(seconds)
        except Death as error:
            count, death = min(error.place.block, count - 1), error
        written = os.pread(self._spool.fileno(), self._spool.tell(), 0)
        unpickler, found = pickle.Unpickler(io.BytesIO(written)), []
        try:
            for _ in range(count):
                found.append(unpickler.load())
        except Exception:  # stray bytes can cause any
            self.stop_worker()
            death = Death(Kind.CRASH, "it garbled its own answer", Place(len(found), 0))
        return found, death

    def _place(self) -> Place:
        return Place(self._cursor[server.BLOCK], self._cursor[server.ROW])

    def _wait(self, channel: Connection, process: psutil.Process, seconds: Limit) -> Any:
        clock: _Clock | None = None
        checked = time.monotonic()
        while True:
            watched: list[Any] = [channel] if self._output.closed else [channel, self._output]
            ready, _, _ = select.select(watched, [], [], _TICK)
            if self._output in ready:
                self._drain()
            if channel in ready:
                return self._read(channel)
            if time.monotonic() - checked < _TICK:
                continue
            checked, place = time.monotonic(), self._place()
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.status() == psutil.STATUS_ZOMBIE and not channel.poll():
                    raise self._crashed()
                if clock is None or clock.place != place:
                    clock = _Clock(process, place)
                if clock.read() > (limit := seconds(place)):
                    raise self._died(Kind.TIMEOUT, f"no answer within {limit:g} s")
                if process.memory_info().rss > self._memory_limit:
                    used = f"over {self._memory_limit >> 20} MB of memory ({MEMORY_SETTING})"
                    raise self._died(Kind.CRASH, f"stopped for taking {used}")

    def _drain(self) -> None:
        chunk = os.read(self._output.fileno(), 1 << 16)
        self._tail = (self._tail + chunk)[-_TAIL_BYTES:]
        if not chunk:
            self._output.close()

    def _read(self, channel: Connection) -> Any:
        try:
            answer = channel.recv()
        except (EOFError, OSError):
            raise self._crashed() from None
        if isinstance(answer, server.Mistake):
            raise BackendError(f"Backend {self.name} cannot be used:\n{answer.message.rstrip()}")
        return answer

    def _died(self, kind: Kind, message: str) -> Death:
        place = self._place()
        self.stop_worker()
        return Death(kind, message, place)

    def _crashed(self) -> Death:
        place = self._place()
        code = self.stop_worker() if self._worker else self._process.wait()
        how = f"killed by {signal.Signals(-code).name}" if code < 0 else f"exit with status {code}"
        lines = self._tail.decode(errors="replace").strip().splitlines()
        return Death(Kind.CRASH, how + "".join(f": {line[:200]}" for line in lines[-1:]), place)

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        os.close(self._lifeline)
        self._control.close()
        self._channel.close()
        self._output.close()
        self._spool.close()
        if self._worker:
            self._worker[0].close()


class _Clock:
    """The time that a process spends on one row, less any wait for a core on a busy machine."""

    def __init__(self, process: psutil.Process, place: Place) -> None:
        self.place, self._process, self._spent = place, process, 0.0
        self._wall, self._cpu = self._now()

    def _now(self) -> tuple[float, float]:
        times = self._process.cpu_times()
        return time.monotonic(), times.user + times.system

    def read(self) -> float:
        wall, cpu = self._now()
        busy = cpu > self._cpu or self._process.status() == psutil.STATUS_RUNNING
        self._spent += cpu - self._cpu if busy else wall - self._wall
        self._wall, self._cpu = wall, cpu
        return self._spent
