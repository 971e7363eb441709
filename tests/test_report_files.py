from xml.etree import ElementTree

from stored import command, group, result, write
from zerodim_reports import markdown
from zerodim_reports.records import Column

HOSTILE = "a|b `c` <img src=x> @someone\n# title \x1b[2J\x00]]>"


def test_what_a_backend_said_stays_text(tmp_path):
    failure = result("exp", group("exp", "raised", message=HOSTILE), backend=Column("a|b", "<b>"))
    run = command("report", write(tmp_path / "run", failure), out=tmp_path / "out")
    said = "a|b `c` <img src=x> @someone # title \\x1b[2J\\x00]]>"
    assert said in run.stdout
    assert said in ElementTree.parse(run.folder / "junit.xml").find(".//failure").text
    summary = (run.folder / "summary.md").read_text()
    assert "| `` " + said.replace("|", "\\|") + " `` |" in summary
    assert "| `a\\|b` | `<b>` | `cpu` | 0.0% |" in summary


def test_the_job_summary_stays_short(tmp_path):
    ops = [f"op{k}" for k in range(markdown.MOST_ROWS + 7)]
    failures = [result(op, group(op, "raised", message="x" * 50_000)) for op in ops]
    run = command("report", write(tmp_path / "run", *failures), out=tmp_path / "out")
    summary = (run.folder / "summary.md").read_text()
    assert f"❌ zerodim: {len(ops)} new findings" in summary
    assert "7 more are in the report" in summary
    assert len(summary) < 100_000


def test_only_all_cases_make_a_full_score(tmp_path):
    groups = group("exp", rows=list(map(str, range(9999)))), group("exp", "unsupported", ["x"])
    run = command("report", write(tmp_path / "run", result("exp", *groups)), out=tmp_path / "out")
    assert "| 99.9% |" in (run.folder / "summary.md").read_text()
