"""The editor, the stored sources and shared links, in headless Chromium."""

import gzip
import re
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.ibm1620.web.test_page import button, choose_file, new_work
from tests.support import DATA

pytestmark = pytest.mark.page

TUTORIAL = Path(__file__).parents[3] / "docs" / "tutorial.md"
FILL_STORAGE = """() => {
    for (let size = 1 << 22, key = 0; size >= 1; ) {
        try { localStorage.setItem(key++, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""
# How far the first drawn line and its number are from where the textarea has that line.
SLIDE = """async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const area = document.querySelector("#source"), box = area.getBoundingClientRect();
    const number = document.querySelector(".gutter [data-line]");
    const line = document.querySelector(".backdrop .line").getBoundingClientRect();
    const top = box.top + (number.dataset.line - 1) * line.height - area.scrollTop;
    const left = box.left - area.scrollLeft;
    return [line.top - top, number.getBoundingClientRect().top - top, line.left - left];
}"""


def source(page):
    return page.locator("#source")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def start_empty(page):
    new_work(page)
    press(page, "Control+a", "Delete")


def rename(page, name):
    page.click("#rename-source")
    page.fill("#source-name", name)
    press(page, "Enter")


def discard(page, label):
    button(page, label).click()
    page.get_by_role("dialog").get_by_role("button", name=label).click()


def link_to(name, text):
    data = urlsafe_b64encode(gzip.compress(text.encode())).decode().rstrip("=")
    return f"#share/1/source/{name}/{data}"


def follow(page, fragment):
    page.goto(page.url.split("#")[0] + fragment)


def test_each_source_has_its_own_history(visit):
    page = visit("workshop")
    first = source(page).input_value()
    source(page).click()
    press(page, "Control+a", "Delete")
    new_work(page)
    new = source(page).input_value()
    page.keyboard.type("NOP")
    press(page, "Control+z", "Control+z", "Control+z")
    expect(source(page)).to_have_value(new)
    press(page, "Control+Shift+z")
    expect(source(page)).to_have_value(new.replace(" H", " NOPH"))
    page.select_option("#sources", "first.sps")
    expect(source(page)).to_have_value("")
    source(page).press("Control+z")
    page.reload()
    expect(source(page)).to_have_value(first)


def test_undo_in_another_box_leaves_the_source_alone(visit):
    page = visit("workshop")
    start_empty(page)
    page.keyboard.type("* MINE")
    page.click("#command")
    page.keyboard.type("where")
    press(page, *["Control+z"] * 8)
    expect(page.locator("#command")).to_have_value("")
    expect(page.locator("#command")).to_be_focused()
    expect(source(page)).to_have_value("* MINE")


def test_paging_keeps_a_long_source_beside_its_line_numbers(visit):
    page = visit("workshop")
    text = "".join(f"* {number} {'WIDE ' * 40}\n" for number in range(1, 2601))
    choose_file(page, "Open…", "long.sps", text.encode())
    expect(page.locator("#sources")).to_have_value("long.sps")
    source(page).click()
    paging = ["PageDown", "PageDown", "End", "PageDown", "Home"]
    for key in [*paging, "Control+End", "PageUp", *paging]:
        press(page, key)
        assert page.evaluate(SLIDE) == pytest.approx([0, 0, 0], abs=1), key
    assert int(page.locator(".gutter b").first.inner_text()) > 2500


def test_the_first_program_of_the_tutorial_typed_as_printed(visit):
    program = re.search(r"```sps.*\n([^`]*)", TUTORIAL.read_text(encoding="utf-8"))[1]
    page = visit("workshop")
    start_empty(page)
    page.keyboard.type(program)
    expect(source(page)).to_have_value(program)
    press(page, "Control+Enter")
    expect(page.locator("#sheet-typewriter")).to_contain_text("HELLO, WORLD")


def test_tab_after_a_full_field_skips_none(visit):
    page = visit("workshop")
    start_empty(page)
    for field in "01010", "LONGER", "WATY", "TEXT":
        page.keyboard.type(field)
        press(page, "Tab")
    expect(source(page)).to_have_value("01010LONGERWATYTEXT".ljust(30))
    press(page, "Shift+Tab", "Shift+Tab")
    expect(page.locator("#caret")).to_have_text("Line 1, column 12")
    press(page, "Tab")
    expect(page.locator("#caret")).to_have_text("Line 1, column 16")


def test_tab_after_a_first_label_that_is_also_an_operation(visit):
    page = visit("workshop")
    page.fill("#source", "     A")
    expect(page.locator("#editor")).not_to_have_class(re.compile("in-columns"))
    press(page, "Tab")
    expect(page.locator("#caret")).to_have_text("Line 1, column 12")


def test_renaming_keeps_the_history_and_can_make_fortran(visit):
    page = visit("workshop")
    start_empty(page)
    page.keyboard.type("10")
    rename(page, "ttt")
    expect(page.locator("#naming-objection")).to_contain_text("already a source called ttt.sps")
    press(page, "Escape")
    page.click('.gutter [data-line="1"]')
    rename(page, "mine.f")
    expect(page.locator(".gutter .breakpoint")).to_have_count(1)
    expect(page.locator("#sources")).not_to_contain_text("new.sps")
    expect(page.locator(".ruler")).to_contain_text("Statement")
    source(page).press("Tab")
    page.keyboard.type("STOP")
    expect(page.locator(".line .operands")).to_have_text("STOP")
    expect(source(page)).to_have_value("10    STOP")
    press(page, *["Control+z"] * 3)
    expect(source(page)).to_have_value("")


@pytest.mark.parametrize(("name", "label"), [("new", "Delete"), ("first", "Revert")])
def test_discarding_keeps_what_another_tab_wrote(visit, name, label):
    first = visit("workshop")
    if name == "new":
        new_work(first)
    second = visit("workshop")
    second.fill("#source", "* SECOND")
    first.wait_for_function(f"() => localStorage['ibm1620/1/source/{name}.sps'] == '* SECOND'")
    second.close()
    discard(first, label)
    first.select_option("#sources", f"{name}-2.sps")
    expect(source(first)).to_have_value("* SECOND")


def test_full_storage_is_not_blamed_on_another_tab(visit):
    page = visit("workshop")
    new_work(page)
    page.evaluate(FILL_STORAGE)
    page.keyboard.type("NOP" * 10)
    expect(page.locator("#notice")).to_contain_text("storage is full")
    page.reload()
    expect(source(page)).to_have_value(re.compile("(NOP){10}"))
    page.evaluate("localStorage.removeItem(0)")
    source(page).press("x")
    assert "Another tab" not in page.inner_text("#notice")
    expect(page.locator("#sources")).not_to_contain_text("new-2.sps")


def test_a_link_or_a_file_of_the_same_name_replaces_nothing(visit):
    page = visit("workshop")
    page.fill("#source", "* SHARED ≠")
    button(page, "Share").click()
    expect(page.locator("#share-local")).to_be_visible()
    link = page.input_value("#share-link")
    press(page, "Escape")
    page.fill("#source", "* MINE")
    page.goto(link)
    expect(source(page)).to_have_value("* SHARED ≠")
    expect(page).to_have_url(re.compile("#workshop$"))
    choose_file(page, "Open…", "first.sps", b"* FILE")
    expect(page.locator("#sources")).to_have_value("first-3.sps")
    page.select_option("#sources", "first.sps")
    expect(source(page)).to_have_value("* MINE")


def test_share_copies_the_link(visit):
    page = visit("workshop")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(page, "Share").click()
    expect(page.locator("#share-status")).to_contain_text("The link is copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.input_value("#share-link")


def test_a_stored_link_opens_in_a_new_tab(visit):
    first = visit()
    page = first.context.new_page()
    fragment = (DATA / "stored" / "link-1.txt").read_text(encoding="ascii").strip()
    page.goto(first.url.split("#")[0] + fragment)
    expect(source(page)).to_be_visible()
    expect(page.locator("#sources")).to_have_value("kept link.sps")
    expect(source(page)).to_have_value("     START H\n           DENDSTART\n")


def test_a_bad_link_is_explained(visit):
    page = visit("workshop")
    good = link_to("bad.sps", "* A REMARK\n" * 9)
    for fragment, words in [
        (good[:-6], "damaged or cut short"),
        (good.replace("/1/", "/3/", 1), "newer version"),
        (good[:-9] + "!" + good[-8:], "damaged or cut short"),
        (link_to("bad.sps", " " * 2_000_000), "more than the page can open"),
        ("#share/1/sou", "damaged or cut short"),
    ]:
        press(page, "Escape")
        follow(page, fragment)
        expect(page.locator("#notice")).to_contain_text(words)
        expect(page).to_have_url(re.compile("#workshop$"))
    expect(page.locator("#sources")).not_to_contain_text("bad.sps")
