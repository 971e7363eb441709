"""What a backend really did with a case."""

from msgspec import Struct

from zerodim_cases.dtypes import Shape
from zerodim_cases.verdicts import Kind

# The messages of the two aliasing faults, by which a standalone script picks its check.
CHANGED, UNLINKED = "the call changed operand", "the result is not the tensor written to"


class Unsupported(Exception):
    """Raised by an adapter, with the reason: it lacks this op, attribute, dtype or mode."""


class Defect(Exception):
    """Raised by a backend that has caught itself at a fault, such as an unwritten result."""

    def __init__(self, kind: Kind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Seen(Struct, frozen=True, gc=False):
    """One result or gradient, as the native object describes itself."""

    container: str
    shape: Shape
    dtype: str
    data: bytes = b""  # the elements of all rows


class Problem(Struct, frozen=True, gc=False):
    """Why there is no result. No kind means that the case is unsupported."""

    kind: Kind | None
    message: str
    refusal: bool = False  # the framework says that it has no kernel, or refuses the dtype
    own_call: bool = False  # it was the translated program that raised, not a conversion
    skipped: bool = False  # the case was not run, after too much time lost on crashes and hangs


class Observation(Struct, frozen=True, gc=False):
    """The rows of a block that had the same outcome, values aside."""

    rows: list[int]
    problem: Problem | None = None
    sequence: bool = False
    results: tuple[Seen, ...] = ()
    gradients: tuple[Seen, ...] = ()  # of the operands, or in forward mode the results' tangents
    trace: str = ""  # what ran, where the backend can tell
