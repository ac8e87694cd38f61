import os
import shutil
from pathlib import Path

import pytest

import sumgate
from sumgate.harness.records.documents import Document
from sumgate.reports.outputs import write_reports
from support.report_runs import clustered, hostile, regressed, row, run_of, scored
from support.samples import ExactJudge, lead

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def browser():
    unavailable = pytest.fail if os.environ.get("CI") else pytest.skip
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        unavailable("The browser tests need Chromium on PATH: apt-get install chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("The browser tests need Playwright: pip install playwright")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser):
    """Opens the report of some runs. Any console message, or request beyond it, fails the test."""
    pages, complaints = [], []

    def opened(*runs, **options):
        address = write_reports(runs, Path("out")).resolve().as_uri()
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda sent: sent.url == address or complaints.append(sent.url))
        page.goto(address)
        return page

    yield opened
    for page in pages:
        page.close()
    assert complaints == []


def shown(page):
    return page.locator(".card:visible .name > b").all_inner_texts()


def test_filters_and_search_narrow_the_list_together(show):
    page = show(regressed())
    assert len(shown(page)) == 24

    page.select_option("[name=flag]", "better")
    assert shown(page) == ["d0"]
    page.select_option("[name=flag]", "lost")
    page.select_option("[name=tag]", "even")
    assert len(shown(page)) == 10  # twelve, without d0 and d2
    page.select_option("[name=tag]", "")
    page.fill("[name=words]", "MALAGA sank")
    assert shown(page) == ["d9"]
    assert page.inner_text("output") == "1 of 24 shown"
    page.fill("[name=words]", "baseline")  # a label on every card, and in no summary
    assert shown(page) == []


def test_one_summarizer_can_be_chosen(show):
    page = show(scored({"x": [0.1, 0.2], "y": [0.4, 0.3]}))

    page.select_option("[name=summarizer]", "y")

    assert shown(page) == ["d1", "d0"]


def test_documents_expand_by_keyboard_and_all_at_once(show):
    page = show(regressed())
    bodies = page.locator(".body:visible")
    assert bodies.count() == 1

    page.focus("#expand")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert bodies.count() == 0
    page.press("#expand", "Enter")
    assert bodies.count() == 24
    assert page.locator(".side mark").all_inner_texts() == ["It sank off Málaga."]


def test_it_reads_without_javascript(show):
    page = show(regressed(), java_script_enabled=False)

    page.click("#document-2 > summary")

    assert page.locator("#document-2 .side:visible").count() == 2
    assert not page.is_visible("#filters")


def test_markup_stays_text(show):
    page = show(*hostile())

    assert page.evaluate("[window.hit, document.scripts.length, document.images.length]") == [
        None,
        1,
        0,
    ]
    for part in (".notice", ".reason", ".diff", ".board", ".runs", ".name", ".text", ".facts"):
        text = page.locator(part).first.text_content()
        assert "<script>window.hit=1</script>" in text
        assert "{{ 7*7 }}" in text
    assert not {"\x1b", "\u202e"} & set(page.content())


def test_right_to_left_text_runs_right_to_left(show):
    page = show(run_of([row("x", "a", 1, summary="غادرت العبارة صباحا.")]))

    assert (
        page.evaluate("getComputedStyle(document.querySelector('.side .text')).direction") == "rtl"
    )


def test_the_theme_follows_the_reader(show):
    page, grounds = show(regressed()), []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        grounds.append(page.evaluate("getComputedStyle(verdict).backgroundColor"))

    assert grounds == ["rgb(255, 255, 255)", "rgb(24, 28, 35)"]


def study():
    suite = {"documents": {"generate": {"texts": 3}}, "summarizers": lead(3)}
    return [sumgate.run(suite | {"judge": ExactJudge(), "metrics": ["fact_recall"]})]


def nightly():
    columns = {f"a-long-model-name[{n}]": [n / 40, n % 7 / 10, n / 30] for n in range(12)}
    return [scored(columns, day=day) for day in range(3)]


def stepped():
    return [run_of([row("x", "a", 1, steps=clustered())], [Document(id="a", text="x" * 100)])]


@pytest.mark.parametrize("runs", [lambda: [regressed()], hostile, nightly, stepped, study])
def test_nothing_scrolls_sideways_on_a_phone(show, runs):
    page = show(*runs(), viewport={"width": 400, "height": 800})

    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")

    assert page.evaluate("document.documentElement.scrollWidth") <= 400
