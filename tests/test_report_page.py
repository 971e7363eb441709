"""The page, in a real Chromium."""

import os
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from stored import command, group, result, write
from zerodim_reports.records import Column, Known, Side

HOSTILE = "</script><img src=x onerror=alert(1)>"
SIM = Column(HOSTILE, "1", "simulated", "A simulation.", {}, ("float32",), ("exp: 9 ULP.",))
SCRIPT = "import lib\nlib.exp(3)\n"
VIEWS = [
    *("", "matrix", "findings", "changes", "accuracy", "portability", "about", "op?name=exp"),
    f"case?id={quote('exp(float32[])@3')}",
    "finding?backend=lib&op=exp&kind=value&rank0=true&status=failed",
]
expect.set_options(timeout=30_000)


def side(name):
    return (Side("axis", "May an axis be named?", name, f"It is {name}.", "The manual.", (0, 1)),)


RESULTS = [
    result(
        "exp",
        group("exp"),
        group("exp", "value", ["3"], ulps=40, rank0_only=True, script=SCRIPT, control="passed: 7"),
        group("exp", "raised", dtype="float64", rank0_only=True, message=HOSTILE),
    ),
    result("exp", group("exp", rows=["1", "2", "3"], waived=2), backend=SIM),
    result(
        "log",
        group("log", "grad_value", gradient=True, known=Known("A slip.", "https://example.org/1")),
    ),
    result("log", group("log", "crash", known=Known(HOSTILE, "javascript:alert(1)")), backend=SIM),
    result(
        "sum",
        group("sum"),
        group("sum", dtype="float64"),
        family="reduction",
        sides=side("accepted"),
    ),
    result(
        "sum",
        group("sum"),
        group("sum", dtype="float64", results=(), errors=None, message="AxisError"),
        backend=SIM,
        family="reduction",
        sides=side("refused"),
    ),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("page")
    before = [
        result("exp", group("exp", rows=["1", "2", "3"])),
        result("sum", group("sum", "shape")),
    ]
    old, new = write(root / "old", *before), write(root / "new", *RESULTS)
    return command("report", new, "--baseline", old, out=root / "out").folder / "index.html"


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        path = os.environ.get("ZERODIM_CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        browser.close()


@pytest.fixture
def visit(tab, report):
    """Opens a view by its link. No test may see an error, a dialog or a request."""
    mishaps = []
    listeners = {
        "pageerror": lambda error: mishaps.append(error),
        "console": lambda message: mishaps.append(message.text),
        "dialog": lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.is_navigation_request() or mishaps.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_view(view, width=1280):
        tab.set_viewport_size({"width": width, "height": 720})
        # A new query makes it a fresh load, as for someone who was sent the link.
        tab.goto(f"{report.as_uri()}?{os.urandom(4).hex()}#/{view}")
        tab.wait_for_selector("main[aria-busy=false]")
        return tab

    yield open_view
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert [each for each in mishaps if not str(each).startswith("blob:")] == []


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_has_a_link_fits_a_phone_and_keeps_text_as_text(visit, view):
    page = visit(view, width=375)
    expect(page.locator("h1")).not_to_have_text("Not in this report")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("img, a[href^=javascript]").count() == 0


def test_the_first_screen_says_what_broke_and_where(visit):
    page = visit("")
    expect(page.locator("h1")).to_have_text("2 new findings, 2 regressions")
    expect(page.locator(".where")).to_have_text(["lib: exp"])
    row = page.locator(".scores tbody tr").first
    expect(row).to_be_in_viewport()
    expect(row.locator("th")).to_have_text("lib1.0 · cpu")
    expect(row.locator(".number")).to_have_text(["54.5%", "6", "2", "3", "0"])
    expect(page.locator(".notes")).to_contain_text("A simulation.")


@pytest.mark.parametrize(
    ("query", "ops"),
    [
        ("q=SU", ["sum"]),
        ("status=failed", ["exp"]),
        ("status=failing", ["exp", "log"]),
        ("kind=crash", ["log"]),
        ("kind=crash&backend=lib", []),
        ("dtype=float64", ["exp", "sum"]),
        ("gradient=1", ["log"]),
        ("rank0=1", ["exp"]),
    ],
)
def test_the_matrix_is_filtered(visit, query, ops):
    expect(visit(f"matrix?{query}").locator("tbody th a")).to_have_text(ops)


def test_the_matrix_works_by_keyboard_and_keeps_its_filters_in_the_link(visit):
    page = visit("matrix")
    page.keyboard.type("/elem")
    expect(page.locator("tbody th a")).to_have_text(["exp", "log"])
    assert page.url.endswith("#/matrix?q=elem")
    page.get_by_label("Only at rank 0", exact=True).focus()
    for key in ("Tab", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_accessible_name("log on lib: 2 known")
    expect(page.locator(":focus")).to_have_text("▲2")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("log on lib")
    expect(page.locator(".facts a[href='https://example.org/1']")).to_be_visible()


def test_findings_come_worst_first_with_all_that_reproduces_them(visit):
    page = visit("findings")
    heads = ["wrong value", "refuses a valid call", "crashes the process", "wrong gradient"]
    expect(page.locator(".what")).to_contain_text(heads)
    shown = ["exp(float32[] 3)", "float32[] 7", "float32[] 2.5", "passed: 7"]
    expect(page.locator("details[open] dd")).to_contain_text(shown)
    replay = "zerodim run --backend lib --case 'exp(float32[])@3'"
    for what, text in (("replay command", replay), ("standalone script", SCRIPT)):
        page.get_by_label(f"Copy the {what}").click()
        expect(page.locator("#said")).to_have_text(f"Copied the {what}")
        assert page.evaluate("navigator.clipboard.readText()") == text
    page.locator("summary").nth(2).click()
    expect(page.locator("details").nth(2).locator("dd p")).to_have_text(
        HOSTILE + " javascript:alert(1)"
    )
    assert page.locator("img, a[href^=javascript]").count() == 0


def test_the_worst_error_leads_to_its_case_on_all_backends(visit):
    page = visit("accuracy?dtype=float32")
    expect(page.locator(".meter").first).to_contain_text("40 of 4")
    page.locator(".meter").first.click()
    rows = page.locator(".sides tbody tr:first-child")
    expect(rows).to_have_text(
        ["lib✕failed()float322.5✕40of 4", f"{HOSTILE}✓passed()float322.51of 4"]
    )


def test_a_case_that_is_not_embedded_gets_its_command(visit):
    page = visit(f"case?id={quote('log(float32[])@99')}")
    expect(page.locator(".empty")).to_contain_text("only a selection")
    expect(page.locator("pre")).to_contain_text("--case 'log(float32[])@99'")


def test_a_convention_shows_a_call_on_which_the_sides_differ(visit):
    page = visit("portability?q=sum")
    expect(page.locator(".stances tbody td")).to_have_text(["●", "·", "·", "●"])
    expect(page.locator("details[open] summary")).to_have_text("sum(float64[] 1)")
    expect(page.locator(".sides")).to_contain_text("AxisError")


def test_changes_and_declarations_are_shown(visit):
    expect(visit("changes").locator("h2")).to_have_text(
        ["Broke (1)", "New failure (1)", "Fixed (1)"]
    )
    page = visit("about")
    expect(page.locator("dd")).to_contain_text(["subnormals of float32", "exp: 9 ULP."])
    expect(page.locator("tbody tr").last.locator("td")).to_have_text(["9", "7", "0", "2", "0"])


def test_the_theme_follows_the_system_and_can_be_switched(visit):
    page = visit("")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(15, 18, 22)")
    page.get_by_label("Switch between dark and light").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 249)")


def test_the_page_does_not_depend_on_the_order_of_the_results(report, tmp_path):
    new = write(tmp_path / "new", *reversed(RESULTS), backends=("lib", HOSTILE))
    again = command("report", new, "--baseline", report.parent.parent / "old", out=tmp_path / "out")
    assert (again.folder / "index.html").read_bytes() == report.read_bytes()
