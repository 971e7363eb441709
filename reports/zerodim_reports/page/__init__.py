"""index.html: one file that holds its data, styles and scripts, and asks for nothing else."""

import base64
import hashlib
import importlib.resources

import jinja2

from zerodim_cases.verdicts import Status
from zerodim_reports import text
from zerodim_reports.diff import Results
from zerodim_reports.page import digest
from zerodim_reports.records import MARK
from zerodim_reports.summary import Summary

# They are joined into one module, in this order.
_SCRIPTS = (
    *("data", "widgets", "filters", "overview", "matrix", "findings"),
    *("cases", "accuracy", "portability", "changes", "about", "router"),
)


def _asset(name: str) -> str:
    return (importlib.resources.files(__name__) / "assets" / name).read_text(encoding="utf-8")


def render(summary: Summary, results: Results) -> str:
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    template = jinja2.Environment(autoescape=True).from_string(_asset("index.html"))
    return template.render(
        mark=MARK,
        summary=summary,
        statuses=list(Status),
        text=text,
        parts=digest.parts(summary, results),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
