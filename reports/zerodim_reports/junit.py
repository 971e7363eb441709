"""junit.xml: a test suite for each backend, and a test case for each op."""

from xml.etree import ElementTree

from zerodim_cases.verdicts import Status
from zerodim_reports import text
from zerodim_reports.records import FORMAT, MARK
from zerodim_reports.summary import Summary
from zerodim_reports.text import printable


def render(summary: Summary) -> str:
    root = ElementTree.Element("testsuites", name="zerodim")
    failures: dict[tuple[str, str], list[str]] = {}
    for finding in summary.new:
        lines = [text.headline(finding), *text.details(finding, summary.replay(finding))]
        failures.setdefault((finding.column.title, finding.op), []).extend(lines)
    for change in summary.diff.regressions if summary.diff else ():
        failures.setdefault((change.column.title, change.op), []).extend(text.change_lines(change))
    for name, backend in summary.backends.items():
        suite = ElementTree.SubElement(root, "testsuite", name=printable(name))
        for op, tally in sorted(backend.ops.items()):
            case = _case(suite, op, tally.seconds)
            if lines := failures.get((name, op), []):
                ElementTree.SubElement(case, "failure", message=lines[0]).text = "\n".join(lines)
            elif tally.statuses[Status.UNSUPPORTED] == tally.cases:
                ElementTree.SubElement(case, "skipped", message="unsupported")
    problems = summary.shortfalls
    if problems or summary.stale:
        suite = ElementTree.SubElement(root, "testsuite", name="zerodim")
        for problem in problems:
            ElementTree.SubElement(_case(suite, "run"), "error", message=printable(problem))
        for entry in sorted(summary.stale):
            ElementTree.SubElement(_case(suite, "stale"), "failure", message=printable(entry))
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        for attribute, tag in counted.items():
            element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {MARK}, format {FORMAT} -->\n{body}\n'


def _case(suite: ElementTree.Element, name: str, seconds: float = 0) -> ElementTree.Element:
    attributes = {"classname": suite.get("name", ""), "name": printable(name)}
    return ElementTree.SubElement(suite, "testcase", attributes, time=f"{seconds:.3f}")
