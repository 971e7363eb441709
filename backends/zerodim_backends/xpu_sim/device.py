"""The simulated device and its vendor library. They know nothing of tensors or of rank 0."""

import functools
from collections import deque
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from zerodim_backends.miniframework.memory import POISON, Memory, Region, positions
from zerodim_backends.observation import Defect
from zerodim_backends.xpu_sim.kernels import KERNELS, Kernel
from zerodim_cases.dtypes import BFLOAT16, BOOL, FLOAT16, FLOAT32, INT32, INT64, Array, DType
from zerodim_cases.verdicts import Kind

FLUSHED = (FLOAT32, BFLOAT16)  # their subnormals count as zero, going in and coming out
NULL = Memory(0, BOOL)  # the memory of a tensor that was never allocated


class XpuError(RuntimeError):
    """The library refuses a call."""


def _flush(values: Array, dtype: DType) -> Array:
    return values * (np.abs(values) >= dtype.tiny) if dtype in FLUSHED else values


def _read(region: Region, reader: str) -> Array:
    values = region.array()
    if positions(values, POISON[region.dtype]):
        raise Defect(Kind.MEMORY, f"{reader} read device memory that nothing has written")
    return values


def _execute(
    name: str, kernel: Kernel, sources: list[Region], targets: list[Region], params: tuple[Any, ...]
) -> None:
    """Floats are computed wide and rounded once, when they are stored."""
    operands = [_read(region, name) for region in sources]
    for k, region in enumerate(sources):
        if kernel.computes and region.dtype.inexact:
            operands[k] = _flush(operands[k].astype(np.float64), region.dtype)
    results = kernel.function(*operands, *params)
    for region, values in zip(targets, results if len(targets) > 1 else [results], strict=True):
        if region.memory is NULL:
            raise Defect(Kind.MEMORY, f"{name} wrote through a null pointer")
        region.array()[...] = _flush(values, region.dtype) if kernel.computes else values
        region.memory.check_guards(name)


class Device:
    """Kernels are checked when they are queued, and run only at synchronisation."""

    dtypes: Collection[DType] = (FLOAT32, FLOAT16, BFLOAT16, INT32, INT64, BOOL)

    def __init__(self) -> None:
        self._queue: deque[Callable[[], None]] = deque()

    def run(
        self, kernel: str, sources: list[Region], targets: list[Region], params: tuple[Any, ...]
    ) -> None:
        found = KERNELS[kernel]
        if sources[0].dtype.kind not in found.kinds:
            raise NotImplementedError(f"{kernel} has no kernel for {sources[0].dtype}")
        if not all(region.dims for region in (*sources, *targets)):
            raise XpuError(f"{kernel}: invalid parameter, a shape vector is empty")
        self._queue.append(functools.partial(_execute, kernel, found, sources, targets, params))

    def synchronize(self) -> None:
        """A fault abandons the rest of the queue."""
        if self._queue:
            pending, self._queue = self._queue, deque()
            with np.errstate(all="ignore"):
                for job in pending:
                    job()

    def download(self, region: Region) -> Array:
        """Copies to the host at once, whatever is still queued."""
        return _read(region, "the copy to the host").copy()
