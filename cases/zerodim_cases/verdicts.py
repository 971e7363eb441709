"""The words in which a case is judged."""

from enum import StrEnum, auto


class Status(StrEnum):
    PASSED = auto()
    FAILED = auto()
    KNOWN = auto()
    UNSUPPORTED = auto()


class Kind(StrEnum):
    """How a case failed. Worst first: crashes and silently wrong results ahead of refusals."""

    CRASH = auto()
    TIMEOUT = auto()
    MEMORY = auto()
    ALIASING = auto()
    VALUE = auto()
    GRAD_VALUE = auto()
    SHAPE = auto()
    GRAD_SHAPE = auto()
    DTYPE = auto()
    GRAD_DTYPE = auto()
    CONTAINER = auto()
    FALLBACK = auto()
    NOT_RAISED = auto()
    RAISED = auto()


DEATHS = (Kind.CRASH, Kind.TIMEOUT)  # they cost the backend its process


class Container(StrEnum):
    """What holds a result."""

    ARRAY = "array"
    SCALAR = "library scalar"
    PYTHON = "Python number"


class Level(StrEnum):
    """How many cases are run. Each level contains the one before."""

    SMOKE = auto()
    STANDARD = auto()
    FULL = auto()

    def includes(self, other: "Level") -> bool:
        return _DEPTH[self] >= _DEPTH[other]


_DEPTH = {level: depth for depth, level in enumerate(Level)}
