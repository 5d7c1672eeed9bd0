"""The Console, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.ibm1620.web.test_console_room import PUNCHER, SUM
from tests.ibm1620.web.test_page import button, choose_file

pytestmark = pytest.mark.page


def test_undo_and_bring_back_restore_the_punched_cards(visit):
    page = visit("console")
    choose_file(page, "Start a file…", "p.sps", PUNCHER.encode())
    for way_back in "Undo", "Bring back":
        expect(page.locator("#stacker-count")).to_have_text("1 card")
        button(page, "New machine").click()
        expect(page.locator("#stacker-count")).to_have_text("0 cards")
        button(page, way_back).click()
    expect(page.locator("#stacker-count")).to_have_text("1 card")


def test_a_reload_asks_only_when_there_is_work_to_lose(visit):
    page, questions = visit("console"), []
    page.on("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    button(page, "Reset").click()
    page.reload()
    expect(page.locator("#report")).to_contain_text("Core is empty")
    assert not questions
    choose_file(page, "Start a file…", "p.sps", PUNCHER.encode())
    expect(page.locator("#stacker-count")).to_have_text("1 card")
    page.reload()
    assert questions == ["beforeunload"]


def test_a_typo_keeps_the_line_and_the_tables_can_be_loaded(visit):
    page = visit("console")
    button(page, "Insert").click()
    page.fill("#keys", f"{SUM}x")
    button(page, "Release").click()
    expect(page.locator("#alerted")).to_contain_text("cannot be typed")
    expect(page.locator("#keys")).to_have_value(f"{SUM}x")
    page.locator("#keys").press("End")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    button(page, "Load the tables").click()
    button(page, "Insert").click()
    page.fill("#keys", SUM)
    page.keyboard.press("Enter")
    expect(page.locator("#sheet-typewriter")).to_contain_text("4\N{COMBINING OVERLINE}6")


def test_a_second_source_goes_to_the_editor(visit):
    page = visit("console")
    with page.expect_file_chooser() as chooser:
        button(page, "Start a file…").click()
    source = {"mimeType": "text/plain", "buffer": PUNCHER.encode()}
    chooser.value.set_files([source | {"name": name} for name in ("a.sps", "b.sps")])
    expect(page.locator("#sources")).to_have_value("b.sps")
    expect(page.locator("#hopper-count")).to_have_text("0 cards")


def test_a_phone_shows_the_keys_and_the_report_after_an_action(visit):
    page = visit("console")
    page.set_viewport_size({"width": 390, "height": 844})
    button(page, "To the hopper").click()
    expect(page.locator("#report")).to_contain_text("Press LOAD")
    expect(button(page, "Load")).to_be_in_viewport()
    expect(page.locator("#report")).to_be_in_viewport()
