"""FORTRAN, the plotter and the disk drives, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.ibm1620.web.test_units import drawing

pytestmark = pytest.mark.page

HAS_INK = """canvas => canvas.width && canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


def test_a_drawing_appears_and_a_pack_stays_mounted(visit):
    page = visit("console")
    expect(page.locator("#mount-blank")).to_be_hidden()
    page.click("#more-units summary")
    page.click("#mount-blank")
    page.check("#plotter-connected")
    expect(page.locator("#plotter")).to_be_hidden()
    page.click("nav >> text=Workshop")
    page.fill("#source", drawing("0333", "119"))
    page.click("#run")
    expect(page.locator("#plot")).to_be_in_viewport()
    page.wait_for_function(HAS_INK, arg=page.query_selector("#plot"))
    with page.expect_download() as download:
        page.click("#download-plot")
    assert download.value.suggested_filename == "plot.svg"
    page.click("nav >> text=Console")
    expect(page.locator("#plot")).to_be_visible()
    expect(page.locator("#drives")).to_contain_text("Drive 0: a blank pack")


def test_fortran_has_its_own_controls(visit):
    page = visit("workshop")
    expect(page.locator("#data")).to_be_hidden()
    page.select_option("#sources", "flower.f")
    expect(page.locator("#run")).to_have_text("Compile and run")
    expect(page.locator("#toggle-breakpoint")).to_be_hidden()
    expect(page.locator("#data")).to_be_visible()
