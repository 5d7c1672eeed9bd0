"""FORTRAN, the plotter and the disk drives, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.ibm1620.web.conftest import START_PATIENCE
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
    page.select_option("#sources", "flower.f")
    expect(page.locator("#run")).to_have_text("Compile and run")
    expect(page.locator("#core")).to_be_hidden()


def test_fortran_is_known_by_its_content_under_any_name(visit):
    page = visit("workshop")
    page.fill("#source", "      TYPE 1\n    1 FORMAT (2HHI)\n      END\n")
    expect(page.locator("#run")).to_have_text("Compile and run")
    expect(page.locator("#verdict")).to_have_text("No errors.")


def test_a_pack_is_still_mounted_after_a_reload_until_it_is_removed(visit):
    page = visit("console")
    page.click("#more-units summary")
    page.click("#mount-blank")
    expect(page.locator("#pack-count")).to_contain_text("1 pack")
    page.reload()
    expect(page.locator("#pack-count")).to_contain_text("1 pack", timeout=START_PATIENCE)
    page.click("#more-units summary")
    page.click("#unmount")
    expect(page.locator("#pack-count")).to_be_empty()
    assert page.evaluate("localStorage.getItem('ibm1620/1/pack/0')") is None
