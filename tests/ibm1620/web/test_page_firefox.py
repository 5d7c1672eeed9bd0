"""One game in Firefox. Playwright cannot drive Debian's build, so Mozilla's Marionette does."""

import shutil
import socket

import pytest

pytestmark = pytest.mark.page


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


def test_a_game_is_won_in_firefox(page_url, firefox):
    def wait_for(xpath):
        return firefox.find_element("xpath", xpath)

    firefox.navigate(page_url)
    wait_for("//*[@id='sheet-ttt'][contains(., 'YOUR PLAY')]")
    for square in "9174":
        wait_for(f"//*[@data-square='{square}']").click()
        wait_for(f"//*[@data-square='{square}'][@data-mark='X']")
    wait_for("//*[@id='sheet-ttt'][contains(., 'YOU WIN')]")
    assert wait_for("//*[@id='lesson-count'][starts-with(., '1 ')]").text == "1 lesson"
    assert "interpreted" not in wait_for("//body").text
