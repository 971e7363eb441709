"""Combines the values of single elements into the rows of a signature."""

import functools
import itertools
import math
import random
from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from zerodim_cases import values
from zerodim_cases.block import Row, Rows, pack
from zerodim_cases.dtypes import DType, Number
from zerodim_cases.op import Input
from zerodim_cases.signature import Operand


class Depth(IntEnum):
    """How many rows a signature gets. Each depth contains the one before."""

    ONE = -1  # one ordinary row
    FEW = 0  # three ordinary rows
    CORE = 1  # the op's own edges, zero, NaN and the infinities in each operand, and ties
    EDGES = 2  # every edge of the dtype in each operand
    CROSS = 3  # every pair of edges of two operands


_CORE_EDGES = 4
_ORDINARY_ROWS = 11
_RANDOM_ROWS = 12


@functools.cache
def _elements(
    source: Input, dtype: DType, size: int, position: int, turn: int
) -> tuple[Number, ...]:
    listed = [x for x in source.values if dtype.inexact or np.isfinite(x).all()]
    pool = listed or values.ordinary(source, dtype)
    # Operands step through the pool at different rates, so that their values differ.
    start = turn if source.values else turn * (1 + position % 3) + 2 * position
    picks = [pool[(start + k) % len(pool)] for k in range(size or 1)]
    if isinstance(picks[0], tuple):
        return picks[0]
    return tuple(pick for pick in picks[:size] if not isinstance(pick, tuple))


class _Builder:
    def __init__(self, inputs: tuple[Input, ...], operands: tuple[Operand, ...]) -> None:
        self.inputs, self.operands = inputs, operands
        self.sizes = [math.prod(operand.shape) for operand in operands]
        self.free = [k for k, source in enumerate(inputs) if not source.values and self.sizes[k]]
        self._ordinary: dict[int, Row] = {}

    def ordinary(self, turn: int) -> Row:
        if turn not in self._ordinary:
            given = enumerate(zip(self.inputs, self.operands, self.sizes, strict=True))
            self._ordinary[turn] = tuple(
                [_elements(source, x.dtype, size, k, turn) for k, (source, x, size) in given]
            )
        return self._ordinary[turn]

    def placed(self, turn: int, position: int, value: Number) -> Row:
        """An ordinary row in which one element of that operand is replaced."""
        row = list(self.ordinary(turn))
        old, at = row[position], turn % self.sizes[position]
        row[position] = (*old[:at], value, *old[at + 1 :])
        return tuple(row)

    def edges(self, position: int, count: int | None) -> tuple[Number, ...]:
        return values.edges(self.inputs[position], self.operands[position].dtype, count)

    def each_edge(self, count: int | None) -> Iterator[Row]:
        for position in self.free:
            for turn, edge in enumerate(self.edges(position, count)):
                yield self.placed(turn, position, edge)

    def ties(self) -> Iterator[Row]:
        """Rows in which all elements of the operands of one dtype and domain are equal."""
        if not self.free:
            return
        first = self.free[0]
        alike = [k for k in self.free if self._sort(k) == self._sort(first)]
        for value in (self.ordinary(0)[first][0], *self.edges(first, _CORE_EDGES)):
            row = list(self.ordinary(0))
            for position in alike:
                row[position] = (value,) * self.sizes[position]
            yield tuple(row)

    def zeroed(self) -> Iterator[Row]:
        """Rows in which an operand of higher rank is all zeros, beside an ordinary 0-D one."""
        if any(not self.operands[k].shape for k in self.free):
            for position in self.free:
                if self.sizes[position] > 1 and self.inputs[position].special:
                    row = list(self.ordinary(1))
                    row[position] = (0,) * self.sizes[position]
                    yield tuple(row)

    def _sort(self, position: int) -> tuple[DType, object, bool]:
        source = self.inputs[position]
        return self.operands[position].dtype, source.domain, source.special

    def past_the_other(self) -> Iterator[Row]:
        """Rows in which an operand holds what the dtype of another cannot."""
        for position, other in itertools.permutations(self.free, 2):
            own, narrow = self.operands[position], self.operands[other]
            if self.inputs[position].special and own.data and narrow.data and not narrow.is_number:
                past = values.beyond(own.dtype, narrow.dtype) if own.dtype != narrow.dtype else ()
                for value, turn in itertools.product(past, range(3)):
                    yield self.placed(turn, position, value)

    def crossed(self) -> Iterator[Row]:
        for a, b in itertools.combinations(self.free, 2):
            count = None if len(self.free) == 2 else _CORE_EDGES
            choices = [[elements] for elements in self.ordinary(0)]
            for k in (a, b):
                choices[k] = [(edge, *choices[k][0][1:]) for edge in self.edges(k, count)]
            yield from itertools.product(*choices)

    def shifted(self) -> Iterator[Row]:
        """The ordinary rows, each with the listed values, such as labels, of the next."""
        for turn in range(_ORDINARY_ROWS if 0 < len(self.free) < len(self.inputs) else 0):
            pairs = enumerate(zip(self.ordinary(turn), self.ordinary(turn + 1), strict=True))
            yield tuple(own if k in self.free else listed for k, (own, listed) in pairs)

    def listed_with_edges(self, listed: int) -> Iterator[Row]:
        """Each listed value of an operand, such as a degree, beside the edges of the others."""
        for position, turn in itertools.product(self.free, range(listed)):
            for edge in self.edges(position, _CORE_EDGES):
                yield self.placed(turn, position, edge)

    def drawn(self, seed: int) -> Iterator[Row]:
        generator = random.Random(f"{seed}/{self.sizes}")
        for turn in range(_RANDOM_ROWS):
            row = list(self.ordinary(turn))
            for k in self.free:
                source, dtype = self.inputs[k], self.operands[k].dtype
                row[k] = tuple(values.draw(source, dtype, generator) for _ in row[k])
            yield tuple(row)


def build_rows(
    inputs: tuple[Input, ...], operands: tuple[Operand, ...], depth: Depth, seed: int | None
) -> Rows:
    """The rows for these operands, simplest first. A seed adds random ones."""
    return _build(inputs, _plain(operands), depth, seed)


@functools.cache
def _plain(operands: tuple[Operand, ...]) -> tuple[Operand, ...]:
    """Rows do not depend on how a tensor is made or whether it has a gradient."""
    return tuple(x if x.is_number else Operand(x.shape, x.dtype, data=x.data) for x in operands)


@functools.lru_cache(maxsize=8192)
def _build(
    inputs: tuple[Input, ...], operands: tuple[Operand, ...], depth: Depth, seed: int | None
) -> Rows:
    builder = _Builder(inputs, operands)
    listed = max((len(source.values) for source in inputs), default=0)
    counts = {Depth.ONE: 1, Depth.FEW: 3, Depth.CORE: max(listed, 4)}
    count = counts.get(depth, max(listed, _ORDINARY_ROWS))
    rows = [builder.ordinary(turn) for turn in range(count)]
    if depth >= Depth.CORE:
        rows += [*builder.each_edge(_CORE_EDGES), *builder.ties(), *builder.past_the_other()]
        rows += builder.zeroed()
    if depth >= Depth.EDGES:
        rows += [*builder.each_edge(None), *builder.shifted()]
    if depth >= Depth.CROSS:
        rows += [*builder.crossed(), *builder.listed_with_edges(listed)]
    if seed is not None:
        rows += builder.drawn(seed)
    return pack(operands, rows)
