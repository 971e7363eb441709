"""Runs the framework's kernels as oneDNN primitives, and checks that they write their results."""

from collections.abc import Collection
from typing import Any

from zerodim_backends.miniframework.memory import POISON, Region, positions
from zerodim_backends.observation import Defect
from zerodim_backends.onednn.binding import DATA_TYPES, Dnnl, DnnlError, Primitive
from zerodim_backends.onednn.primitives import PLANS
from zerodim_cases.dtypes import BOOL, FLOAT32, Array, DType
from zerodim_cases.verdicts import Kind

# As bytes, two truths would add up to 2. These kernels keep to 0 and 1.
_TAKE_BOOL = frozenset(
    [
        "copy",
        "multiply",
        "maximum",
        "minimum",
        "max",
        "min",
        "equal",
        "not_equal",
        "less",
        "less_equal",
        "greater",
        "greater_equal",
    ]
)


class Primitives:
    dtypes: Collection[DType] = tuple(DATA_TYPES)

    def __init__(self, dnnl: Dnnl) -> None:
        self.dnnl = dnnl
        self.ran: dict[str, None] = {}  # kernels with their implementations, in order
        self._made: dict[object, Primitive] = {}

    def _create(self, kernel: str, regions: list[Region], params: tuple[Any, ...]) -> Primitive:
        descriptors = [self.dnnl.describe(region) for region in regions]
        descriptor, roles = PLANS[kernel](self.dnnl, *descriptors, *params)
        return Primitive(self.dnnl, descriptor, dict(zip(roles, descriptors, strict=True)))

    def _primitive(self, kernel: str, regions: list[Region], params: tuple[Any, ...]) -> Primitive:
        # By their text, parameters of -0 and 0 differ and NaN equals itself.
        key = (kernel, repr(params), *(region[2:] for region in regions))
        if key not in self._made:
            if kernel not in PLANS:
                raise NotImplementedError(f"oneDNN has no primitive for {kernel}")
            if regions[0].dtype is BOOL and kernel not in _TAKE_BOOL:
                raise NotImplementedError(f"oneDNN has no {kernel} of booleans")
            try:
                self._made[key] = self._create(kernel, regions, params)
            except DnnlError as error:
                # "Invalid arguments" is about the dtype only if float32 is taken in its place.
                self._create(kernel, [each._replace(dtype=FLOAT32) for each in regions], params)
                raise NotImplementedError(f"{error} for {regions[0].dtype}") from None
        return self._made[key]

    def run(
        self, kernel: str, sources: list[Region], targets: list[Region], params: tuple[Any, ...]
    ) -> None:
        regions = [*sources, *targets]
        primitive = self._primitive(kernel, regions, params)
        name = f"{kernel} ({primitive.implementation})"
        self.ran[name] = None
        watched = [y for y in targets if all(y.memory is not x.memory for x in sources)]
        # One poison can be a true result, of a byte above all. Two in one place cannot both be.
        poisoned: list[set[int]] = []
        for second_try in (False, True):
            poisons = [POISON[y.dtype] for y in watched]
            poisons = [b"\x5a" * len(each) for each in poisons] if second_try else poisons
            for target, poison in zip(watched, poisons, strict=True):
                target.fill(poison)
            primitive.execute(regions)
            for target in targets:
                target.memory.check_guards(name)
            found = [positions(y.array(), each) for y, each in zip(watched, poisons, strict=True)]
            poisoned = list(map(set.intersection, found, poisoned or found))
            if not any(poisoned):
                return
        raise Defect(Kind.MEMORY, f"{name} reported success and left its result unwritten")

    def synchronize(self) -> None:
        """Each primitive has been waited for."""

    def download(self, region: Region) -> Array:
        return region.array().copy()
