"""A piece of work as one thing: in the Workshop, in a link, in a file, and in another browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.commandline import ibm1620
from tests.ibm1620.test_works import CASES, DOUBLE
from tests.ibm1620.web.test_page import button, choose_file, downloaded, new_work, play
from tests.static_site import START_PATIENCE
from tests.support import DATA

pytestmark = pytest.mark.page


def shown_link(page):
    expect(page.locator("#share-link")).to_be_visible()
    link = page.input_value("#share-link")
    page.keyboard.press("Escape")
    return link


def empty_the_browser(page):
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    page.reload()
    expect(page.locator("#sheet-ttt")).to_contain_text("YOUR PLAY", timeout=START_PATIENCE)


def test_from_an_idea_to_marks(visit, tmp_path):
    page = visit("workshop")
    new_work(page)
    page.fill("#source", DOUBLE.replace("A    N,N", "NOP"))
    page.fill("#data-cards", "21")
    page.get_by_label("Switch 2 of this work").check()
    page.click('.gutter [data-line="5"]')
    button(page, "Assignment…").click()
    page.fill("#instructions-box", "Double <b id=planted>it</b>.")
    page.fill("#cases-box", CASES.replace("numbers", "number"))
    expect(page.locator("#cases-verdict")).to_contain_text("did you mean numbers?")
    page.fill("#cases-box", CASES)
    button(page, "Done").click()
    button(page, "Share").click()
    assignment = shown_link(page)

    empty_the_browser(page)
    page.goto(assignment)
    expect(page.locator("#instructions")).to_have_text("Double <b id=planted>it</b>.")
    expect(page.locator("#data-cards")).to_have_value("21")
    expect(page.get_by_label("Switch 2 of this work")).to_be_checked()
    expect(page.locator(".gutter .breakpoint")).to_have_attribute("data-line", "5")
    button(page, "Check").click()
    expect(page.locator("#check-result")).to_contain_text("number 1 is 21; expected 42")
    button(page, "Hand in…").click()
    page.fill("#student", "Student A")
    (tmp_path / "a.json").write_text(downloaded(page, "Download a file"))
    page.fill("#source", DOUBLE)
    expect(page.locator("#check-result")).to_be_empty()
    page.get_by_role("link", name="Library").click()
    page.goto(assignment)
    expect(page.locator("#source")).to_be_visible()
    expect(page.locator("#notice")).to_contain_text("You have begun this assignment already")
    button(page, "Check").click()
    expect(page.locator("#check-result")).to_contain_text("2 of 2 points")
    button(page, "Hand in…").click()
    page.fill("#student", "Student B")
    button(page, "Make a link").click()
    marks = ibm1620("test", assignment, tmp_path / "a.json", shown_link(page)).stdout
    assert re.search(r"Student A +F  F +0/2\nStudent B +\.  \. +2/2", marks)


def test_each_work_has_its_own_cards_and_shows_what_it_punches(visit):
    page = visit("workshop")
    copier = "GO RNCD 1000\n WNCD 1000\n WNPT N\n H\nN DSC 3,42@\n DEND GO\n"
    for cards in "111", "222":
        new_work(page)
        expect(page.locator("#data-cards")).to_have_value("")
        page.fill("#source", copier)
        page.fill("#data-cards", cards)
        button(page, "Assemble and run").click()
        expect(page.locator("#punched-cards")).to_contain_text(cards)
        button(page, "Rename…").click()
        page.keyboard.type(f"n{cards}\n")
    expect(page.locator("#punched-cards")).to_be_in_viewport()
    expect(page.locator("#punched-tape")).to_have_text("42")
    page.select_option("#sources", "n111.sps")
    expect(page.locator("#data-cards")).to_have_value("111")
    new_work(page, "FORTRAN")
    expect(page.locator("#run")).to_have_text("Compile and run")


def test_a_breakpoint_outlasts_a_remark_an_undo_and_a_reload(visit):
    page = visit("workshop")
    marks = page.locator(".gutter .breakpoint")
    page.click('.gutter [data-line="2"]')
    button(page, "Assemble").click()
    expect(marks).to_have_attribute("data-line", "4")
    page.locator("#source").press("x")
    page.click('.gutter [data-line="8"]')
    page.locator("#source").press("Control+z")
    for _ in range(2):
        button(page, "Continue").click()
    expect(page.locator("#report")).to_contain_text("first.sps:8")
    page.reload()
    expect(marks).to_have_count(2, timeout=START_PATIENCE)


def test_a_newer_version_in_another_tab_is_offered(visit):
    first = visit("workshop")
    first.fill("#source", "* OLDER")
    second = visit("workshop")
    second.fill("#source", "* NEWER")
    first.wait_for_function("() => localStorage['ibm1620/1/source/first.sps'] == '* NEWER'")
    second.close()
    first.reload()
    button(first, "Open that").click(timeout=START_PATIENCE)
    expect(first.locator("#source")).to_have_value("* NEWER")
    first.select_option("#sources", "first-2.sps")
    expect(first.locator("#source")).to_have_value("* OLDER")


def test_everything_moves_to_another_browser(visit):
    page = visit()
    play(page, "9174")
    page.get_by_role("link", name="Workshop").click()
    page.fill("#data-cards", "123")
    button(page, "My things").click()
    everything = downloaded(page, "Download all").encode()
    empty_the_browser(page)
    button(page, "My things").click()
    choose_file(page, "Load all…", "cut.json", everything[:-20])
    expect(page.locator("#things-status")).to_contain_text("cut.json is damaged")
    for _ in range(2):
        choose_file(page, "Load all…", "all.json", everything)
        expect(page.locator("#things-status")).to_have_text(re.compile("^It held 1 work.*added.$"))
        expect(page.locator("#lesson-count")).to_have_text("1 lesson")
    expect(page.locator("#data-cards")).to_have_value("123")

    stored = (DATA / "stored" / "everything-1.json").read_bytes()
    choose_file(page, "Load all…", "stored.json", stored)
    for words in "double.sps", "Monday: 1 card", "FICHU":
        expect(page.locator("#things")).to_contain_text(words)
    expect(page.locator("#pack-count")).to_contain_text("1 pack")
