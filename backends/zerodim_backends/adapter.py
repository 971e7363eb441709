"""The base class of every backend."""

import functools
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from zerodim_backends.observation import Unsupported
from zerodim_backends.program import Program
from zerodim_backends.spelling import Call, Spelling
from zerodim_cases.block import Block
from zerodim_cases.case_sets import CaseSet
from zerodim_cases.catalogue import find_op
from zerodim_cases.conventions import DEFAULT_DIALECT, Dialect
from zerodim_cases.dtypes import Array, DType, Shape
from zerodim_cases.errors import UsageError
from zerodim_cases.op import Op, Trait
from zerodim_cases.verdicts import Container, Kind

TRANSLATED = "<translated>"  # the file name of a program in a traceback
_ARRAY = Container.ARRAY  # an enum's members are slow to look up


class Derivatives(Enum):
    REVERSE = auto()  # gradient cases check the gradients of the operands
    FORWARD = auto()  # they check the tangents of the results


@dataclass(frozen=True)
class Setup:
    """What the user asked of a backend."""

    argument: str = ""  # the MODULE of `array-api:MODULE`
    device: str = ""
    faults: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()  # vendor modules, imported before the adapter is made
    ops_from: tuple[str, ...] = ()  # where the user's own ops are defined
    replay: bool = False  # one case is run again, so no cache on disk may be used


@dataclass(frozen=True)
class Profile:
    """What the judge and the reports need to know about a backend."""

    version: str
    dialect: Dialect = DEFAULT_DIALECT
    device: str = "cpu"
    cases: CaseSet = CaseSet.EAGER
    compiles_together: bool = False  # so a failure must be confirmed alone
    derivatives: Derivatives = Derivatives.REVERSE
    computes_values: bool = True
    # Templates for a standalone script: a result as Python numbers, and the name of its dtype.
    reader: str = "{0}.tolist()"
    dtype_reader: str = "str({0}.dtype).split('.')[-1]"
    slowness: float = 1  # multiplies the time-out, for a backend that compiles
    restarts_per_op: bool = False  # for a framework whose faults corrupt its process
    ancestors: tuple[str, ...] = ()  # bundled backends that it derives from; zerodim sets this
    caveat: str = ""  # shown beside the backend in every report
    details: Mapping[str, str] = field(default_factory=dict)


@functools.lru_cache(maxsize=1024)
def _matches(patterns: tuple[str, ...], message: str) -> bool:
    return any(re.search(pattern, message) for pattern in patterns)


def place_of(adapter_class: type) -> str:
    return f"{adapter_class.__name__} in {inspect.getfile(adapter_class)}"


class Adapter(ABC):
    """Translates cases into a framework's calls. It renames, and never repairs a result.

    Calls are translated into Python source, which is both run and printed in standalone scripts.
    """

    imports: str = ""  # source that imports the names which the templates use
    namespaces: Sequence[str] = ()  # where an op is looked up by its name, then by its aliases
    calls: Mapping[str, Spelling] = {}  # the ops that are spelled in another way
    keywords: Mapping[str, str] = {}  # attributes that have another name
    definitions: Mapping[str, str] = {}  # source of functions that templates use, by name
    dtypes: Collection[DType] = tuple(DType)
    dialect: Dialect = DEFAULT_DIALECT
    # Regular expressions for the errors by which the framework says that it has no kernel or
    # refuses a dtype. They are searched in "ErrorType: message".
    refusals: Sequence[str] = (r"^NotImplementedError",)

    array_type: type[Any] | tuple[type[Any], ...] = ()
    dtype_source = "{name!r}"
    tensor_source = "asarray({values}, dtype={dtype})"  # for standalone scripts
    # Element 7 of the vector {0}, as a 0-D view. Element 2 serves too, but is better aligned.
    view_source: str | None = None
    # A new tensor like {0}, full of 113. None if the framework cannot write into tensors.
    scratch_source: str | None = None
    # A statement that resets the random generator; empty if each spelling brings its own seed.
    seed_source: str | None = None
    computes_values = True
    bakes_numbers = False  # whether Python numbers are literals in `call`, as in a graph
    takes_device = False  # whether it honours `setup.device`

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.on_device = bool(setup.device)  # whether `host_tensor` differs from `tensor`
        self.scope: dict[str, Any] = {}
        try:
            exec("\n".join([self.imports, *self.definitions.values()]), self.scope)
        except Exception as error:
            raise UsageError(f"{place_of(type(self))}, imports or definitions: {error!r}") from None
        self._loaded: dict[str, Callable[..., Any]] = {}
        self._found: dict[object, str | None] = {}

    @property
    @abstractmethod
    def version(self) -> str:
        """The framework's version."""

    @abstractmethod
    def tensor(self, data: Array) -> Any:
        """A native tensor with this shape, dtype and values. It may keep the memory of `data`."""

    @abstractmethod
    def numpy(self, tensor: Any) -> Array:
        """The values of a native tensor."""

    def host_tensor(self, data: Array) -> Any:
        """A tensor that stays on the host, for a backend on a device."""
        return self.tensor(data)

    def source_of_tensor(self, values: str, dtype: str, host: bool = False) -> str:
        return self.tensor_source.format(values=values, dtype=dtype)

    def source_of_constant(self, values: str, dtype: str) -> str:
        """A tensor that is made inside a graph."""
        return self.source_of_tensor(values, dtype)

    def describe(self, result: Any) -> tuple[str, Shape, Any] | None:
        """Container, shape and dtype, read off the native object. None if it is no tensor."""
        if isinstance(result, self.array_type):
            return _ARRAY, tuple(result.shape), result.dtype
        return None

    def is_same(self, result: Any, target: Any) -> bool:
        """Whether an in-place or `out=` call returned the tensor that it wrote to."""
        return result is target

    def dtype_name(self, dtype: Any) -> str:
        return str(dtype).rpartition(".")[2]

    def profile(self) -> Profile:
        return Profile(self.version, self.dialect, computes_values=self.computes_values)

    @functools.cached_property
    def batches(self) -> bool:
        return self.profile().cases is CaseSet.BATCHED

    @property
    def usual_dtype(self) -> DType:
        return DType.FLOAT32 if DType.FLOAT32 in self.dtypes else DType(next(iter(self.dtypes)))

    def check(self) -> None:
        """Tries the adapter at rank 1, where a fault is a mistake in it and not a finding."""
        name = place_of(type(self))
        if not isinstance(self.version, str):
            raise UsageError(f"{name}: version must be a str, not {self.version!r}")
        for key in self.calls:
            try:
                meant = find_op(key).name
            except UsageError as error:
                raise UsageError(f"{name}, calls: {error}") from None
            if meant != key:
                raise UsageError(f"{name}, calls: write {meant!r} for {key!r}.")
        if self.setup.device and not self.takes_device:
            raise UsageError(f"{name} takes no device.")
        dtype = self.usual_dtype
        data = np.array([1, 0]).astype(dtype.numpy)
        tensor = self.tensor(data.copy())
        described = self.describe(tensor)
        if not described or (described[1], self.dtype_name(described[2])) != ((2,), dtype):
            raise UsageError(
                f"{name}: tensor() of a {dtype} vector gave {tensor!r}, which array_type,"
                " describe() and dtype_name() do not recognise as one."
            )
        back = self.numpy(tensor) if self.computes_values else data
        if not isinstance(back, np.ndarray) or back.tobytes() != data.tobytes():
            raise UsageError(f"{name}: numpy() must return the array {data!r}, not {back!r}")

    def spelling(self, call: Call) -> str | None:
        """The function name or template for a call. None if the framework lacks the op."""
        if call.op.name not in self.calls:
            by_name = Trait.BY_SHAPE not in call.op.traits
            return self.lookup((call.op.name, *call.op.aliases)) if by_name else None
        spelling = self.calls[call.op.name]
        try:
            found = spelling(call) if callable(spelling) else spelling
            if not isinstance(found, str | None):
                raise TypeError(f"it gave {found!r}")
        except (TypeError, AttributeError) as error:
            raise UsageError(
                f"{place_of(type(self))}, calls[{call.op.name!r}] must be source text, None, or a"
                f" function that gets the Call and returns one of those: {error}"
            ) from None
        return found

    def reseeds(self, op: Op) -> bool:
        """Whether a draw can be repeated. A subclass's own spelling may bring no seed."""
        if self.seed_source == "":
            owner = next(each for each in type(self).__mro__ if "seed_source" in vars(each))
            seeded = getattr(owner, "calls", {}).get(op.name)
            return not self.bakes_numbers and self.calls.get(op.name) is seeded
        return self.seed_source is not None and not self.bakes_numbers

    def takes_extra(self, op: Op, attribute: str) -> bool:
        """Whether the framework has one of the op's `extras`."""
        return False

    def in_place(self, call: Call) -> str | None:
        """The template for the form that overwrites the first operand and returns it."""
        return None

    def lookup(self, names: Sequence[str], namespaces: Sequence[str] = ()) -> str | None:
        """The dotted name of the first function with one of these names."""
        key = tuple(names), tuple(namespaces or self.namespaces)
        if key not in self._found:
            self._found[key] = self._search(*key)
        return self._found[key]

    def _search(self, names: Sequence[str], namespaces: Sequence[str]) -> str | None:
        for name in names:
            for namespace in namespaces:
                root, *path = namespace.split(".")
                module = functools.reduce(getattr, path, self.scope[root])
                if callable(getattr(module, name, None)):
                    return f"{namespace}.{name}"
        return None

    def forward(self, program: Program) -> list[str]:
        """Statements that set `result` from `call` and the program's parameters."""
        return [f"result = {program.invocation}"]

    def backward(self, program: Program) -> list[str]:
        """Statements that set `result`, and `gradients` for the parameters `program.wrt`.

        `outputs(result)` lists the results to differentiate, and `seeds(tensors)` gives the
        upstream gradient (or the tangent) for each tensor of a list.
        """
        raise Unsupported("no automatic differentiation")

    def statements(self, program: Program) -> list[str]:
        """The statements that run for each case."""
        method = self.backward if program.wrt else self.forward
        if not isinstance(found := method(program), list | tuple):
            raise UsageError(
                f"{place_of(type(self))}, {method.__name__}() must return a list of statements,"
                f" not {found!r}."
            )
        return found

    def guarded(self, program: Program, statements: list[str]) -> list[str]:
        """The statements of a case, with any checks that a device needs around them."""
        return statements

    def transform(self, program: Program) -> list[str]:
        """Statements that run once for a signature and may rebind `call`, as a compiler does."""
        return []

    def load(self, source: str) -> Callable[..., Any]:
        """The function `run` that `source` defines."""
        if source not in self._loaded:
            self._loaded[source] = self.defined(source)["run"]
        return self._loaded[source]

    def defined(self, source: str) -> dict[str, Any]:
        """The globals of a translated program."""
        scope = dict(self.scope)
        try:
            code = compile(source, TRANSLATED, "exec")
        except SyntaxError as error:
            raise UsageError(
                f"{place_of(type(self))} made a line that is not valid Python: {error.text!r}"
            ) from None
        exec(code, scope)
        return scope

    def prepare(self, op: Op, blocks: Sequence[Block]) -> None:  # noqa: B027
        """Sees the blocks of an op before they run, and may compile them together."""

    def trace(self) -> str:
        """What ran since this was last asked, such as the name of a kernel."""
        return ""

    def explain(self, error: Exception) -> str:
        """The part of an error that is worth showing."""
        return str(error).strip()

    def kind_of(self, error: Exception) -> Kind:
        """What an error of the translated program means."""
        return Kind.RAISED

    def is_refusal(self, message: str) -> bool:
        return _matches(tuple(self.refusals), message)
