import re
import runpy
from pathlib import Path

import pytest

from zerodim_cases.generation import find_case

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_list_of_defects_is_up_to_date():
    generator = runpy.run_path(ROOT / "docs" / "generate_defects.py")
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["render"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"(?<!\\)\]\((?!http)([^)#]+)#?([^)]*)\)", prose):
        path = page.parent / target
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_manuals_adapter_gives_a_report(zerodim, tmp_path):
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs/backends.md").read_text(), re.DOTALL)
    (tmp_path / "mine.py").write_text(source[1])
    run = zerodim("run", "--backend", "mine.py:Mine", "--level", "smoke", "-n", "0")
    assert run.summary["backends"]["mine.py:Mine"]["ops_run"] == ["add", "exp", "sum"]
    assert "container" in {kind for _, kind, _ in run.kinds}


def test_the_manuals_case_ids_exist():
    text = "\n".join(page.read_text() for page in PAGES if page.name != "defects.md")
    ids = re.findall(r"\b\w+\([^\s'`]*\)[:\w]*@[^\s'`]+", text)
    assert len(ids) > 3
    assert [find_case(each).first_id for each in ids] == ids
