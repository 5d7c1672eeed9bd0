"""The library's shelves in a browser. The test answers for every other host, so none is reached."""

import pytest
from playwright.sync_api import expect

from ibm1620.library.catalogue import find_entry
from ibm1620.library.fetching import address_of
from tests.ibm1620.web.conftest import serving
from tests.static_site import START_PATIENCE, built_site, hosting
from tests.support import corpus_file

pytestmark = pytest.mark.page

BASEBALL = find_entry("baseball").files["program"]


@pytest.fixture
def shelf(transport, browser, monkeypatch, tmp_path):
    """Opens baseball on a shelf with no files. It returns the page, and the addresses asked for."""
    context = browser.new_context(service_workers="block")
    with monkeypatch.context() as patch:
        patch.delenv("IBM1620_CORPUS", raising=False)
        patch.delenv("IBM1620_NO_DOWNLOADS")
        patch.setenv("IBM1620_CACHE_DIR", str(tmp_path))
        server = serving() if transport == "on_server" else hosting(built_site())
        url = server.__enter__()

    def shelf(**answer):
        page, asked = context.new_page(), []

        def respond(route):
            asked.append(route.request.url)
            if answer:
                route.fulfill(headers={"Access-Control-Allow-Origin": "*"}, **answer)
            else:
                route.abort()

        page.route(lambda address: not address.startswith(url), respond)
        page.goto(f"{url}#library")
        page.locator("[data-entry=baseball] summary").click(timeout=START_PATIENCE)
        expect(page.locator("details[open]")).to_contain_text("base.txt from raw.githubusercontent")
        return page, asked

    yield shelf
    context.close()
    server.__exit__(None, None, None)


def run(page):
    page.get_by_role("button", name="Download and run").click()


def test_a_download_waits_for_a_click_and_a_failure_is_explained(shelf):
    for answer, cause in [
        ({}, "could not be reached"),
        ({"status": 404}, "answered 404"),
        ({"body": "another file"}, "wrong SHA-256"),
    ]:
        page, asked = shelf(**answer)
        assert asked == []
        run(page)
        expect(page.locator("#notice")).to_contain_text(cause)
        assert asked == [address_of(BASEBALL)]


def test_a_request_whose_click_named_no_download_asks_first(shelf):
    page, asked = shelf(status=404)
    pick = "import('./link.js').then((link) => link.send('pick', { entry: 'baseball' }))"
    page.evaluate(pick)
    page.get_by_role("button", name="Cancel").click()
    page.evaluate(pick)
    expect(page.get_by_role("dialog")).to_contain_text("base.txt from raw.githubusercontent")
    assert asked == []
    page.get_by_role("dialog").get_by_role("button", name="Download").click()
    expect(page.locator("#notice")).to_contain_text("answered 404")


def test_baseball_is_downloaded_once_and_played(shelf, tmp_path):
    page, _ = shelf(path=corpus_file(BASEBALL.repository, BASEBALL.path))
    page.set_viewport_size({"width": 390, "height": 720})
    run(page)
    expect(page.locator("#guide")).to_contain_text("Then type nine names")
    expect(page.locator("#guide")).to_be_in_viewport(ratio=0.95)
    expect(page.locator("#keys")).to_be_in_viewport()
    expect(page.locator("#keyboard")).not_to_have_class("keyboard locked")
    expect(page.locator("#keys")).to_be_focused()
    page.keyboard.type("OCT 21\n")
    expect(page.locator("#sheet-typewriter")).to_contain_text("OCT 21")

    for kept in tmp_path.rglob(BASEBALL.name):
        kept.unlink()
    page, asked = shelf()
    run(page)
    expect(page.locator("#guide")).to_be_visible()
    assert asked == []
