"""The unattended exhibit, by touch alone."""

import pytest
from playwright.sync_api import expect

from ibm1620 import read_lessons
from tests.ibm1620.web.test_page import button, downloaded
from tests.kiosk import open_exhibit, tap_keys, walk_away, walk_up, win_by_the_hints
from tests.static_site import START_PATIENCE

pytestmark = pytest.mark.page


@pytest.fixture
def tablet(browser):
    size, faults = {"width": 768, "height": 1024}, []
    with browser.new_context(reduced_motion="reduce", has_touch=True, viewport=size) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        yield context
    assert not faults


def test_the_next_visitor_finds_the_lessons_and_nothing_else(tablet, page_url):
    page = open_exhibit(tablet, page_url)
    expect(page.locator("#sheet-ttt")).to_be_in_viewport(ratio=0.99)
    win_by_the_hints(page)
    for part in "#beaten", "#stack", "#lesson-board":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    page.get_by_role("link", name="JOTTO").tap()
    page.locator("#word").tap()
    tap_keys(page, "#room-jotto", "ZORKS")
    button(page, "Keep").tap()
    button(page, "Add ZORKS to its words").tap()
    expect(page.locator("#advice")).to_contain_text("counted against ZORKS")
    tap_keys(page, "#room-jotto", "RUDE")
    button(page, "Enter").tap()
    expect(page.locator("#sheet-jotto")).to_contain_text("RUDE")
    tap_keys(page, "#room-jotto", "HALF")
    page.get_by_role("link", name="Watch it add").tap()
    tap_keys(page, "#room-add", "⌫77")
    button(page, "Watch it").tap()
    # If the clock ran on before the reply came, the exhibit would take its machine for lost.
    expect(page.locator("#watched-instruction")).to_have_text("185 + 477")

    page.clock.run_for(61_000)
    button(page, "I am still here").tap()
    expect(page.locator("#second")).to_have_value("477")
    walk_away(page)
    for _ in range(12):
        page.clock.run_for(3000)
    expect(page.locator("#say")).to_contain_text("playing by itself")
    walk_up(page)
    expect(page.locator(".mark")).to_have_count(0)
    expect(page.locator("#lesson-count")).to_have_text("1 lesson")
    expect(page.locator("#beaten")).to_have_text("Beaten once today")
    expect(page.locator("#second")).to_have_value("48")
    page.get_by_role("link", name="JOTTO").tap()
    expect(page.locator("#sheet-jotto")).to_contain_text("WORDS KNOWN 3426")
    boxes = "[...document.querySelectorAll('input')].map((box) => box.value)"
    traces = page.evaluate(f"JSON.stringify([document.body.textContent, localStorage, {boxes}])")
    assert not [word for word in ("ZORKS", "RUDE", "HALF") if word in traces]


def test_there_is_no_way_out(tablet, page_url):
    page = open_exhibit(tablet, page_url, "kiosk#workshop")
    expect(page.locator("#room-ttt")).to_be_visible()
    length = page.evaluate("history.length")
    for room in "fortyfour", "jotto", "add", "ttt":
        page.locator(f'nav [href="#{room}"]').tap()
        expect(page.locator(f"#room-{room}")).to_be_visible()
        assert page.locator("a:visible").count() == 4
        labels = " ".join(page.locator("button:visible").all_inner_texts())
        assert not [w for w in ("Download", "file", "Share", "inside", "things") if w in labels]
    assert page.evaluate("history.length") == length


def test_a_docent_sets_the_times_and_takes_the_lessons(tablet, page_url):
    page = open_exhibit(tablet, page_url)
    win_by_the_hints(page)
    page.mouse.move(40, 30)
    page.mouse.down()
    page.clock.run_for(3100)
    page.mouse.up()
    tap_keys(page, "#docent", "1401")
    button(page, "OK").tap()
    expect(page.locator("#docent-objection")).to_have_text("That is not the code.")
    expect(page.locator("#docent-download")).to_be_hidden()
    tap_keys(page, "#docent", "1620")
    button(page, "OK").tap()
    assert downloaded(page, "Download today’s cards").count("|") == 1
    page.select_option("#idle-time", "15")
    page.select_option("#forgets", "visitor")
    button(page, "OK").tap()
    walk_away(page, 15)
    expect(page.locator("#lesson-count")).to_have_text("0 lessons")
    expect(page.locator("#beaten")).to_have_text("Beaten once today")


def test_it_forgets_when_it_cannot_be_beaten_and_on_a_new_day(tablet, page_url):
    page = open_exhibit(tablet, page_url)
    trained = "\n".join(read_lessons("trained"))
    page.evaluate("text => sessionStorage['ibm1620/1/kiosk/lessons'] = text", trained)
    page.reload()
    expect(page.locator("#ways")).to_have_text("0", timeout=START_PATIENCE)
    walk_away(page)
    walk_up(page)
    win_by_the_hints(page)
    walk_away(page)
    expect(page.locator("#lesson-count")).to_have_text("1 lesson")
    page.clock.set_system_time(page.evaluate("Date.now() / 1000 + 86400"))
    walk_up(page)
    expect(page.locator("#lesson-count")).to_have_text("0 lessons")
    expect(page.locator("#beaten")).to_have_text("Not beaten yet today")
    page.goto(page_url)
    expect(page.locator("#deck")).to_contain_text("Exhibit of 20", timeout=START_PATIENCE)


def test_it_starts_again_when_its_machine_is_lost(tablet, page_url, transport):
    keep = (
        "new Proxy({0}, {{ construct: (kind, given) => (globalThis.line = new kind(...given)) }})"
    )
    kind = "WebSocket" if transport == "on_server" else "Worker"
    tablet.add_init_script(f"{kind} = {keep.format(kind)}")
    page = open_exhibit(tablet, page_url)
    win_by_the_hints(page)
    page.evaluate("tries = []; fetch = () => new Promise((answer) => tries.push(answer)); null")
    page.evaluate("line.close ? line.close() : line.terminate()")  # A worker goes without a word.
    button(page, "Play again").tap()
    page.clock.run_for(66_000)
    assert page.evaluate("tries.length") == 1
    with page.expect_navigation(timeout=START_PATIENCE):
        page.evaluate("tries[0]({ ok: true })")
    expect(page.locator("#say")).to_contain_text("Choose a square", timeout=START_PATIENCE)
    expect(page.locator("#lesson-count")).to_have_text("1 lesson")
