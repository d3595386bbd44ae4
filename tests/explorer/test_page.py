import re

import pytest
from playwright.sync_api import expect
from two_months import HOSTILE_TEXT, HOSTILE_TITLE

pytestmark = pytest.mark.slow

VIEWS = ["", "word=fruita", *(f"view={v}" for v in ("trends", "map", "compare", "versions", "api"))]


@pytest.fixture
def visit(page, explorer):
    """Opens an address. Afterwards nothing has failed, popped up or come from elsewhere."""
    faults, requests = [], []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: faults.append(dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))

    def visit(query=""):
        page.goto(f"{explorer}/?{query}")
        expect(page.locator("main > *").first).to_be_visible()
        expect(page.locator("[aria-busy]")).to_have_count(0)

    yield visit
    assert faults == []
    assert [url for url in requests if not url.startswith((explorer, "data:"))] == []


def panel(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def test_words_are_searched_by_keyboard_at_addresses_that_can_be_shared(page, visit):
    visit()
    page.keyboard.type("/Gadget")
    page.keyboard.press("Enter")
    neighbour = panel(page, "Neighbours").get_by_role("link").first
    expect(neighbour).to_contain_text("metal")
    expect(panel(page, "Examples").locator("mark").first).to_have_text("gadget")
    expect(page.get_by_role("row", name="v0001")).to_contain_text("not in its vocabulary")
    word = neighbour.inner_text()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text(word)
    page.get_by_role("combobox", name="Version").select_option("v0001")
    page.reload()
    expect(page.get_by_text("In v0001")).to_be_visible()
    page.go_back()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Gadget")


def test_trends_comparisons_and_cards_are_browsed(page, visit):
    visit("view=trends")
    page.get_by_label("After").fill("2023")
    page.get_by_label("After").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No document is dated 2023")
    page.get_by_label("After").fill("2024-07")
    page.get_by_label("After").press("Enter")
    moved = panel(page, "Meaning moved")
    moved.locator("summary", has_text="musica").press("Enter")
    link = moved.get_by_role("link", name="Story").first
    expect(link).to_have_attribute("href", re.compile("^https://news.example/6/"))

    page.get_by_role("navigation").get_by_role("link", name="Compare").click()
    expect(panel(page, "Words").get_by_role("link", name="gadget").first).to_be_visible()
    page.get_by_label("A word").fill("fruita")
    page.get_by_role("button", name="Compare").click()
    expect(panel(page, "fruita in v0001").get_by_role("link").first).to_contain_text("fruit")

    page.get_by_role("link", name="Versions").click()
    page.get_by_role("link", name="v0001").click()
    expect(page.get_by_text("v0001 passed the gate.")).to_be_visible()
    expect(page.get_by_role("img", name="A map of words")).to_have_js_property("naturalWidth", 640)


def test_the_map_pans_and_shows_details(page, visit, explorer):
    visit("view=map&kind=documents")
    canvas, tip = page.locator("canvas"), page.get_by_role("status")
    spot = page.request.get(f"{explorer}/api/map/documents").json()["spots"][10]
    box = canvas.bounding_box()
    x, y = (36 + spot[axis] * (box[side] - 72) for axis, side in (("x", "width"), ("y", "height")))
    page.mouse.move(box["x"] + 100, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + 125, box["y"] + 5)
    page.mouse.up()
    canvas.dispatch_event("pointermove", {"clientX": box["x"] + x + 25, "clientY": box["y"] + y})
    expect(tip.get_by_role("link")).to_have_attribute("href", spot["url"])

    visit("view=map&word=gadget")
    canvas.press("n")
    expect(tip).to_contain_text("40 uses")
    canvas.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("gadget")


def test_crawled_and_typed_text_stays_text(page, visit):
    visit("word=hostile")
    expect(panel(page, "Examples")).to_contain_text(HOSTILE_TITLE)
    expect(panel(page, "Examples")).to_contain_text(HOSTILE_TEXT)
    expect(panel(page, "Examples").locator("img, script, a")).to_have_count(0)
    visit("view=trends")
    expect(page.locator("main")).to_contain_text(HOSTILE_TITLE)
    expect(page.locator("main img, main script, a[href^=javascript]")).to_have_count(0)
    visit(f"word={HOSTILE_TITLE}")
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE_TITLE)
    expect(page.locator("main img")).to_have_count(0)


def test_every_view_fits_a_narrow_screen(page, visit):
    page.set_viewport_size({"width": 340, "height": 700})
    for view in VIEWS:
        visit(view)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 340, view
