"""Plain text for findings and cases. Whatever a backend said stays text."""

from zerodim_cases.verdicts import Status
from zerodim_reports.records import Group
from zerodim_reports.summary import Finding

CONTROL = {True: "only at rank 0", False: "at any rank", None: "other ranks unknown"}


def printable(text: str) -> str:
    """The text on one line, with control characters escaped."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)


def headline(finding: Finding) -> str:
    cases = f"{finding.count} case{'s' * (finding.count != 1)}"
    control = CONTROL[finding.example.rank0_only]
    return printable(f"{finding.backend} {finding.op}: {finding.kind}, {control} ({cases})")


def details(finding: Finding, replay: str) -> list[str]:
    example = finding.example
    lines = {"expected": example.expected[0], "observed": example.observed(), "replay": replay}
    return [f"  {label:9}{printable(text)}" for label, text in lines.items()]


def verdict(group: Group) -> str:
    if group.kind is None:
        return "passed (unspecified)" if group.unspecified else group.status.value
    status = "known" if group.status is Status.KNOWN else "FAILED"
    return f"{status}: {group.kind}, {CONTROL[group.rank0_only]}"
