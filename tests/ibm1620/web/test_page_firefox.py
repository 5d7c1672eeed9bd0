"""The main paths in Firefox. Playwright cannot drive Debian's build, so Marionette does."""

import shutil
import socket

import pytest

from tests.support import DATA

pytestmark = pytest.mark.page

STORED_LINK = DATA / "stored" / "link-2.txt"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def firefox(tmp_path):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox-esr or firefox on PATH")
    from marionette_driver.marionette import Marionette

    log = str(tmp_path / "firefox.log")
    browser = Marionette(bin=path, port=free_port(), headless=True, gecko_log=log)
    try:
        browser.start_session()
        browser.timeout.implicit = 90
        yield browser
    finally:
        browser.cleanup()


def test_the_main_paths_in_firefox(page_url, firefox):
    def wait_for(xpath):
        return firefox.find_element("xpath", xpath)

    def having(id, text):
        return wait_for(f"//*[@id='{id}'][contains(., '{text}')]")

    def win():
        having("sheet-ttt", "YOUR PLAY")
        for square in "9174":
            wait_for(f"//*[@data-square='{square}']").click()
            wait_for(f"//*[@data-square='{square}'][@data-mark='X']")
        having("sheet-ttt", "YOU WIN")
        assert having("lesson-count", "1 ").text == "1 lesson"

    firefox.navigate(page_url)
    win()
    assert "interpreted" not in wait_for("//body").text

    firefox.execute_script("location.hash = arguments[0]", [STORED_LINK.read_text().strip()])
    having("instructions", "type its double")
    having("check", "Check").click()
    having("check-result", "2 of 2 points")
    wait_for("//*[@id='run']").click()
    having("sheet-typewriter", "4̅2")
    wait_for("//*[@id='share-source']").click()
    having("share-status", "It holds double.sps")
    assert "#share/2/work/" in wait_for("//*[@id='share-link']").get_property("value")

    firefox.navigate(f"{page_url}?kiosk")
    win()
    having("beaten", "Beaten once today")
    wait_for("//a[@href='#fortyfour']").click()
    having("sheet-fortyfour", "GUESS")
    for key in "1234":
        wait_for(f"//*[@id='room-fortyfour']//button[.='{key}']").click()
    wait_for("//*[@id='room-fortyfour']//button[.='Enter']").click()
    having("sheet-fortyfour", "1234   COUNT")
