"""The Model 1's console and "Watch it add", in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.ibm1620.web.test_cycles import ADDER

pytestmark = pytest.mark.page


def test_single_cycles_light_the_lamps_and_display_mar_shows_a_register(visit):
    page = visit("workshop")
    page.fill("#source", ADDER)
    page.click("#assemble")
    page.click("nav >> text=Console")
    for _ in range(11):
        page.click("[data-key=sce]")
    expect(page.locator("#address-lamps")).to_have_attribute("aria-label", "MAR 00358")
    expect(page.locator("#cycle-lamps .lit")).to_have_text("14")
    page.hover("#gate-lamps")
    expect(page.locator("#lamp-help")).to_contain_text("such as a carry")
    page.click("#stop-key")
    expect(page.locator("#cycle-lamps .lit")).to_have_text(["I-1"])
    page.click("#display-mar")
    expect(page.locator("#address-lamps")).to_have_attribute("aria-label", "MAR 00414")
    page.select_option("#model", "2")
    page.click("#build")
    expect(page.locator("#registers")).to_be_visible()
    expect(page.locator("[data-key=sce]")).to_be_hidden()


def test_a_visitor_spoils_the_table_and_mends_it(visit):
    page = visit("add")
    expect(page.locator("#cycle-sentence")).to_contain_text("has been read")
    page.set_viewport_size({"width": 390, "height": 720})
    page.click("#sum-form button")
    expect(page.locator("#cycle-sentence")).to_contain_text("Look up 5 + 8 at 00358")
    for part in ("#operands .p", "#operands .q", "#carry", "#sum-table .near", "#cycle-sentence"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.click("#sum-table .near")
    page.locator("#entry-choices button", has_text=re.compile("^12$")).click()
    expect(page.locator("#sum-table .altered")).to_have_text("2")
    page.click("#cycle-end")
    expect(page.locator("#sum-verdict")).to_contain_text("is 232. The right answer is 233")
    page.click("#mend-tables")
    expect(page.locator("#sum-table .altered")).to_have_count(0)
    page.click("#cycle-end")
    expect(page.locator("#sum-verdict")).to_have_text("The 1620 says that 185 + 48 is 233.")
    page.click("#cycle-back")
    expect(page.locator("#sum-verdict")).to_be_empty()


def test_the_workshop_opens_the_view_on_its_instruction(visit):
    page = visit("workshop")
    page.fill("#source", ADDER)
    page.click("#assemble")
    page.click(".watch-instruction")
    expect(page.locator("#watched-instruction")).to_have_text("GO A X,Y")
    page.click("#cycle-end")
    expect(page.locator("#operands .p div")).to_have_text("233")
