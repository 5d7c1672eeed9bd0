"""The workshop, in a browser."""

import pytest
from playwright.sync_api import expect

from ibm1620.web.workshop_room import shipped_sources

pytestmark = pytest.mark.page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def workshop(visit, width=1280, height=800):
    page = visit("workshop")
    page.set_viewport_size({"width": width, "height": height})
    return page


def test_everything_is_in_view_at_a_halt_and_step_prints(visit):
    page = workshop(visit)
    press(page, "Assemble and run")
    expect(page.locator(".line.current")).to_have_text("H")
    for part in "#editor", "#report", "#field-form", "#sheet-typewriter", "#command":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.querySelector('#page').scrollHeight") <= 800
    press(page, "Step")
    expect(page.locator("#replies")).to_contain_text("first.sps:4 | START")


def test_a_phone_shows_the_result_of_a_run(visit):
    page = workshop(visit, 390, 844)
    press(page, "Assemble and run")
    expect(page.locator("#report")).to_contain_text("Press START")
    for part in "#sheet-typewriter", "#report", "#remedies":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_slow_click_sets_a_breakpoint_during_a_run_and_it_outlasts_another_source(visit):
    page = workshop(visit)
    page.fill("#source", "GO NOP\n B GO\n DEND GO\n")
    press(page, "Assemble and run")
    expect(page.locator("#report")).to_have_text("Running.")
    page.locator('.gutter [data-line="2"]').click(delay=200)
    expect(page.locator("#report")).to_contain_text("Breakpoint at")
    page.select_option("#sources", "ttt.sps")
    press(page, "Assemble")
    expect(page.locator("#stale")).to_be_hidden()
    page.select_option("#sources", "first.sps")
    expect(page.locator(".gutter .breakpoint")).to_have_attribute("data-line", "2")


def test_the_advice_of_a_stop_can_be_followed(visit):
    page = workshop(visit)
    page.fill("#source", "GO TDM A+7,3\nA TD 500,0\n H\n H\n DEND GO\n")
    press(page, "Assemble and run")
    press(page, "Run with more memory")
    expect(page.locator(".gutter .current")).to_have_attribute("data-line", "3")
    press(page, "START")
    expect(page.locator(".gutter .current")).to_have_attribute("data-line", "4")


def test_look_inside_shows_the_waiting_line_and_step_says_why_it_waits(visit):
    page = visit()
    page.set_viewport_size({"width": 1024, "height": 768})
    press(page, "Look inside")
    expect(page.locator(".line.current")).to_be_in_viewport()
    press(page, "Step")
    expect(page.locator("#replies")).to_contain_text("Nothing moved")


def test_a_symbol_is_explained_at_the_pointer_and_at_the_caret(visit):
    page = workshop(visit)
    press(page, "Assemble and run")
    expect(page.locator("#report")).to_contain_text("Press START")
    box = page.locator(".line", has_text="AM  N,1").locator(".operands").bounding_box()
    page.mouse.click(box["x"] + 2, box["y"] + 8)
    expect(page.locator("#meaning")).to_contain_text("Now N = 13")
    page.mouse.move(box["x"] + 4, box["y"] + 8)
    expect(page.locator("#tooltip")).to_contain_text("Now N = 13")


def test_a_changed_tic_tac_toe_can_be_played(visit):
    page = workshop(visit)
    expect(page.locator("#play-version")).to_be_hidden()
    text = shipped_sources()["ttt.sps"].replace("YOUR PLAY", "YOUR MOVE").encode()
    with page.expect_file_chooser() as chooser:
        press(page, "Open…")
    chooser.value.set_files({"name": "mine.sps", "mimeType": "text/plain", "buffer": text})
    press(page, "Play my version")
    expect(page.locator("#sheet-ttt")).to_be_visible()
    expect(page.locator("#sheet-ttt")).to_contain_text("YOUR MOVE")
