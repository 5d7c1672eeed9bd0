"""Notices that keep out of the way, type that can be read, and no barrier that axe-core finds."""

import pytest
from playwright.sync_api import expect

from tests.ibm1620.web.test_page import button, choose_file, overlap, play
from tests.support import ROOT

pytestmark = pytest.mark.page

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async () => (await axe.run()).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""


def barriers(page):
    if not AXE.exists():
        pytest.skip("needs axe-core, which `npm install` brings")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    return page.evaluate(SERIOUS)


def test_no_room_has_a_serious_barrier(visit):
    page = visit()
    play(page, "9174")
    found = barriers(page)
    for room in "fortyfour", "jotto", "add", "library", "console", "workshop":
        page.click(f'nav [href="#{room}"]')
        expect(page.locator(f"#room-{room}")).to_be_visible()
        found += barriers(page)
    button(page, "Assignment…").click()
    page.fill("#cases-box", "[[case]]\nnumbers = 1")
    found += barriers(page)
    button(page, "Done").click()
    button(page, "Check").click()
    button(page, "Assemble and run").click()
    expect(page.locator("#report")).to_contain_text("halted")
    found += barriers(page)
    button(page, "My things").click()
    found += barriers(page)
    page.goto(page.url.replace("#workshop", "?kiosk&docent#jotto"))
    found += barriers(page)
    button(page, "Cancel").click()
    assert found + barriers(page) == []


def test_notices_cover_nothing_and_go_with_their_cause(visit):
    page = visit()
    page.set_viewport_size({"width": 390, "height": 720})
    play(page, "9174")
    button(page, "Brainwash").click()
    choose_file(page, "Feed a file…", "bad.txt", b"Q52X6J|\n")
    expect(page.locator(".notice")).to_have_count(2)
    assert not overlap(page.locator("#page").bounding_box(), page.locator("#notice").bounding_box())
    page.locator('[data-square="9"]').press("Enter")
    expect(page.locator('[data-square="9"]')).to_have_attribute("data-mark", "X")
    expect(page.locator(".notice")).to_have_count(2)

    page.get_by_role("link", name="Workshop").click()
    expect(page.locator(".refusal")).to_have_count(0)
    button(page, "Dismiss").click()
    page.fill("#source", "GO B NOWHERE\n DEND GO\n")
    button(page, "Assemble").click()
    expect(page.locator("#notice")).to_contain_text("has errors")
    page.fill("#source", "GO B GO\n DEND GO\n")
    expect(page.locator(".notice")).to_have_count(0)


@pytest.mark.parametrize("size", [(768, 1024), (1024, 768), (1280, 800)])
def test_the_workshop_shows_whole_lines_beside_the_fields_in_type_that_can_be_read(visit, size):
    page = visit("workshop")
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    button(page, "Assemble and run").click()
    expect(page.locator("#report")).to_contain_text("halted")
    for part in ".line.current .operation", "#fields", "#sheet-typewriter":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    assert page.locator("#source").evaluate("box => box.scrollWidth <= box.clientWidth")
    size = "paper => parseFloat(getComputedStyle(paper).fontSize)"
    assert page.locator("#sheet-typewriter").evaluate(size) >= 11


def test_paper_that_is_cut_says_so(visit):
    page = visit("workshop")
    page.fill("#source", "GO DNTY 0\n DNTY 0\n H\n DEND GO\n")
    expect(page.locator("#download-paper")).to_be_hidden()
    button(page, "Assemble and run").click()
    expect(page.locator("#download-paper")).to_be_visible()
    words = "paper => getComputedStyle(paper, '::before').content"
    assert "Earlier lines are left out" in page.locator("#sheet-typewriter").evaluate(words)
