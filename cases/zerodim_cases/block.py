"""A block: the cases of one signature, held as a column of values for each operand."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from zerodim_cases.dtypes import BFLOAT16, Array, DType, Number, Shape, cast
from zerodim_cases.signature import Operand, Signature

Row = tuple[tuple[Number, ...], ...]  # for each operand, its elements in row-major order


class Rows(NamedTuple):
    columns: tuple[Array, ...]  # for each operand, shape (rows, *operand.shape); read-only
    ids: tuple[str, ...]

    def take(self, positions: Sequence[int]) -> "Rows":
        chosen = list(positions)
        return Rows(
            tuple([c.take(chosen, 0) for c in self.columns]), tuple([self.ids[k] for k in chosen])
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickling each small array and id by itself would take a twentieth of a run."""
        columns = [(column.shape, column.dtype, column.tobytes()) for column in self.columns]
        return _unpickled, (columns, " ".join(self.ids), len(self.ids))


def _unpickled(columns: list[tuple[Any, ...]], ids: str, count: int) -> Rows:
    return Rows(tuple(itertools.starmap(np.ndarray, columns)), tuple(ids.split(" ")[:count]))


@dataclass(frozen=True)  # with slots, pickling takes several times as long
class Block:
    signature: Signature
    rows: Rows
    family: str = ""  # the case family that made it
    companions: tuple[Array, ...] = ()  # for each operand, two ordinary values to fill a batch

    def __len__(self) -> int:
        return len(self.rows.ids)

    def take(self, positions: Sequence[int]) -> "Block":
        return Block(self.signature, self.rows.take(positions), self.family, self.companions)

    @property
    def first_id(self) -> str:
        return case_id(self.signature.id, self.rows.ids[0])

    def case_ids(self) -> list[str]:
        return [case_id(self.signature.id, row) for row in self.rows.ids]


def case_id(signature: str, row: str) -> str:
    return f"{signature}@{row}" if row else signature


def pack(operands: Sequence[Operand], rows: Sequence[Row]) -> Rows:
    """Rounds the rows to the operands' dtypes and names them. Equal rows count once."""
    columns, texts = [], []
    for position, operand in enumerate(operands):
        column = _to_array([row[position] for row in rows], operand.dtype)
        texts.append(spell_rows(column, operand.dtype))
        columns.append(column.reshape(len(rows), *operand.shape))
    ids = list(map(";".join, zip(*texts, strict=True))) if texts else [""]
    # Rows with one id are equal, so it does not matter that the position is that of the last.
    positions = dict(zip(ids, range(len(ids)), strict=True))
    packed = Rows(tuple(columns), tuple(ids))
    if len(positions) < len(ids):
        packed = packed.take(list(positions.values()))
    for column in packed.columns:
        column.flags.writeable = False
    return packed


def _to_array(elements: Sequence[tuple[Number, ...]], dtype: DType) -> Array:
    wide = {"c": np.complex128, "f": np.float64}.get(dtype.kind, dtype.numpy)
    flat = np.array(list(itertools.chain.from_iterable(elements)), wide)
    return cast(flat, dtype).reshape(len(elements), len(elements[0]))


def parse_rows(operands: Sequence[Operand], texts: Sequence[str]) -> Rows:
    """The rows that `texts` name. Raises ValueError if they do not fit the operands."""
    rows = [
        tuple(
            tuple(_READERS[operand.dtype.kind](word) for word in part.split(",") if word)
            for operand, part in zip(
                operands, text.split(";") if operands or text else [], strict=True
            )
        )
        for text in texts
    ]
    try:
        return pack(operands, rows)
    except OverflowError as error:
        raise ValueError(str(error)) from error


_READERS: dict[str, Callable[[str], Number]] = {
    "b": lambda word: bool(["False", "True"].index(word)),
    "i": int,
    "u": int,
    "f": float,
    "c": complex,
}


def spell_rows(values: Array, dtype: DType) -> list[str]:
    """For each row, the shortest text that reads back as exactly its elements."""
    size = math.prod(values.shape[1:])
    flat = np.ascontiguousarray(values).reshape(-1)
    if dtype.inexact:
        bits = flat.view(f"u{dtype.real.bits // 8}").tolist()
        texts = list(map(_speller(dtype.real), bits))
    else:
        texts = list(map(str, flat.tolist()))
    if dtype.kind == "c":
        parts = zip(texts[::2], texts[1::2], strict=True)
        texts = [f"{real}{'' if imag[0] == '-' else '+'}{imag}j" for real, imag in parts]
    if size == 1:
        return texts
    return [",".join(texts[row * size : (row + 1) * size]) for row in range(len(values))]


@functools.cache
def _speller(dtype: DType) -> Callable[[int], str]:
    """Spells a float from its bits, by which -0 differs from 0 and NaN equals itself."""

    @functools.lru_cache(maxsize=1 << 16)
    def spell(bits: int) -> str:
        number = np.array(bits, f"u{dtype.bits // 8}").view(dtype.numpy)
        x = float(number)
        if dtype is BFLOAT16 and math.isfinite(x):
            rounded = np.array([f"{x:.{digits}g}" for digits in range(1, 6)], float)
            x = float(rounded[(cast(rounded, dtype) == number).argmax()])
        elif dtype is not BFLOAT16:
            x = float(np.format_float_scientific(number.flat[0], unique=True))
        return repr(x).removesuffix(".0").replace("e+", "e")

    return spell


# Never 1, and such that no run of them sums to 0 or to a seed. The factor is rounded away in every
# dtype but float64, where it shows a gradient that was passed on in float32.
_SEEDS = np.array([-1.5, 2.25, 0.625, 3.5, -0.375, 1.75, 2.5]) * (1 + 2**-30)


@functools.cache
def seed(shape: Shape, dtype: DType, position: int) -> Array:
    """The upstream gradient of result number `position`, or the tangent of that operand."""
    order = np.arange(math.prod(shape)) + position
    values = _SEEDS.take(order, mode="wrap")
    if dtype.kind == "c":
        values = values + 1j * _SEEDS.take(order + 2, mode="wrap")
    values = cast(values, dtype).reshape(shape)
    values.flags.writeable = False
    return values
