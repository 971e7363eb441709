"""index.html."""

import jinja2

from zerodim_cases.verdicts import Status
from zerodim_reports import text
from zerodim_reports.records import MARK
from zerodim_reports.summary import Summary


def render(summary: Summary) -> str:
    loader = jinja2.PackageLoader("zerodim_reports")
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("index.html")
    return template.render(summary=summary, statuses=list(Status), text=text, mark=MARK)
