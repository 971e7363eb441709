"""What the page is given, as JSON. Columns and ops are referred to by their position."""

import msgspec

from zerodim_cases.verdicts import Kind, Status


class Part(msgspec.Struct, frozen=True, gc=False, rename="camel"):
    pass


class Row(Part, frozen=True, array_like=True):
    """A part of which there are many, and which is therefore sent without its field names."""


class Slice(Row, frozen=True):
    """How many cases of an op on a backend are alike in all that the filters ask about."""

    dtype: str
    gradient: bool
    status: Status
    kind: Kind | None
    rank0_only: bool | None
    count: int


class Tensor(Row, frozen=True):
    container: str
    shape: tuple[int, ...]
    dtype: str
    elements: str


class Error(Row, frozen=True):
    ulps: float
    used: float  # the share of the tolerance


class Seen(Part, frozen=True, omit_defaults=True):
    """One case on one backend."""

    status: Status
    kind: Kind | None = None
    rank0_only: bool | None = None
    unspecified: bool = False
    message: str = ""
    results: tuple[Tensor, ...] = ()
    gradients: tuple[Tensor, ...] = ()
    error: Error | None = None
    gradient_error: Error | None = None
    expected: str = ""
    trace: str = ""


class Peak(Row, frozen=True):
    """The case of one dtype that used most of its tolerance."""

    dtype: str
    gradient: bool
    ulps: float
    used: float
    largest: float  # the largest error of any case in ULP, which conditioning may excuse
    case: str


class Reason(Part, frozen=True):
    text: str
    count: int
    link: str = ""


class Evidence(Part, frozen=True):
    """What a finding shows when it is opened."""

    control: str
    script: str
    reasons: list[Reason]


class OpDetail(Part, frozen=True):
    """What is unpacked only when the op is looked at."""

    seen: list[Seen]
    cases: list[tuple[str, list[int]]]  # for each column a position in `seen`, or -1
    evidence: dict[int, Evidence]  # by the finding's position
    unsupported: list[list[Reason]]  # for each column


class OpEntry(Part, frozen=True):
    name: str
    family: str
    cells: list[list[Slice] | None]  # for each column


class FindingEntry(Part, frozen=True):
    column: int
    op: str
    kind: Kind
    rank0_only: bool | None
    state: str  # new, baseline or known
    count: int
    example: str
    expected: str
    observed: str
    reason: str


class ColumnEntry(Part, frozen=True):
    title: str
    name: str
    version: str
    device: str
    level: str
    score: str
    counts: dict[Status, int]
    gradient_cases: int
    unspecified: int
    waived: int
    notes: list[str]
    details: dict[str, str]
    flushes: tuple[str, ...]
    allowances: tuple[str, ...]
    replay: str
    baseline: str  # the column that it was compared with


class Stand(Part, frozen=True):
    """A backend takes a side, for these ops."""

    column: int
    source: str
    ops: list[str]


class SideEntry(Part, frozen=True):
    name: str
    outcome: str
    stands: list[Stand]


class Example(Part, frozen=True):
    op: str
    case: str
    sides: list[str | None]  # for each column


class ConventionEntry(Part, frozen=True):
    name: str
    question: str
    sides: list[SideEntry]
    examples: list[Example]


class ChangeEntry(Part, frozen=True):
    column: int
    op: str
    move: str
    regression: bool
    kind: Kind | None
    count: int
    example: str
    before: str
    after: str


class Comparison(Part, frozen=True):
    counts: str
    notes: list[str]
    changes: list[ChangeEntry]


class Index(Part, frozen=True):
    """What is unpacked when the page opens."""

    conclusion: str
    extent: str
    green: bool
    shortfalls: list[str]
    stale: list[str]
    left_out: tuple[str, ...]
    zerodim: list[str]
    seeds: list[str]  # as text, since a JavaScript number holds only 53 bits
    embedded: int  # how many cases the page holds
    kinds: list[Kind]
    dtypes: list[str]
    columns: list[ColumnEntry]
    ops: list[OpEntry]
    findings: list[FindingEntry]
    conventions: list[ConventionEntry]
    comparison: Comparison | None
