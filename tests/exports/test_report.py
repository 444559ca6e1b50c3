"""The report, in a real browser."""

import shutil

import pytest
from conftest import require
from playwright.sync_api import sync_playwright

import vrviz


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    require(program, "chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a cover's report. It must ask for no other file and raise no error."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    address = (tmp_path / "report.html").as_uri()
    page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))

    def open_report(cover):
        cover.export(tmp_path / "report.html")
        page.goto(address)
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 100)")
        return page

    yield open_report
    page.close()
    assert not faults


def column(page, section, title):
    titles = page.locator(f"#{section} th").all_text_contents()
    return page.locator(f"#{section} td:nth-child({titles.index(title) + 1})").all_text_contents()


def test_tables_sort_search_and_turn_pages(visit):
    zoo = vrviz.cover("zoo", min_objects=2)
    page = visit(zoo)
    assert page.locator("img").count() == 4
    assert "min objects" in page.inner_text("#settings")
    sizes = sorted((str(concept.objects) for concept in zoo), key=int)
    page.click("#concepts th button:text-is('objects')")
    assert column(page, "concepts", "objects") == sizes[::-1][:20]
    page.click("#concepts th button:text-is('objects')")
    page.click("#concepts .next")
    assert column(page, "concepts", "objects") == sizes[20:]
    assert page.is_disabled("#concepts .next")

    page.fill("#concepts input", "WOLF tail")
    matching = {str(c.number) for c in zoo if "wolf" in c.extent and "tail" in c.intent}
    assert set(column(page, "concepts", "#")) == matching
    assert all("wolf" in cell for cell in column(page, "concepts", "extent"))
    extent = page.locator("#concepts td.extent").first
    extent.locator("button").click()
    assert extent.locator("bdi").count() == int(column(page, "concepts", "objects")[0])
    page.fill("#concepts input", "unicorn")
    assert page.inner_text("#concepts output") == "Nothing matches"

    page.click("#rules th button:text-is('conviction')")
    assert set(column(page, "rules", "conviction")) == {"∞"}
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_names_stay_text(visit, awkward):
    page, name = visit(awkward), awkward.data.dataset.name
    assert (page.title(), page.text_content("h1")) == (f"{name} · vrviz report", name)
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 4)
    assert column(page, "concepts", "note")[0] == name
    shown = page.locator("#concepts td.intent bdi").all_text_contents()
    assert sorted(shown) == sorted(name for c in awkward.concepts[:20] for name in c.intent)


def test_triples_add_their_clusters_and_map(visit):
    page = visit(vrviz.explore("sample"))
    assert len(column(page, "triclusters", "modus")) == len(vrviz.triclusters("sample"))
    assert page.locator("#triclusters img").count() == 1
    assert "There are no concepts" in page.inner_text("#concepts")
