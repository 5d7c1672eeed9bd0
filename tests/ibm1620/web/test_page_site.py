"""What only the static site does: loading, working offline, and saying why it cannot start."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.static_site import START_PATIENCE, built_site, hosting
from tools.site.page import write_service_worker

pytestmark = pytest.mark.page

KEPT = "async () => { await navigator.serviceWorker.ready; return caches.keys() }"
UPDATE = """() => new Promise(async (done) => {
    navigator.serviceWorker.oncontrollerchange = () => done();
    (await navigator.serviceWorker.ready).update();
})"""


@pytest.fixture
def page(browser):
    with browser.new_context(reduced_motion="reduce") as context:
        yield context.new_page()


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(built_site(), tmp_path / "copy")


def test_on_site_it_works_offline_and_a_new_build_replaces_the_old(page, copy):
    with hosting(copy) as address:
        page.goto(address)
        expect(page.locator("#loading-progress")).to_have_js_property(
            "position", 1, timeout=START_PATIENCE
        )
        expect(page.locator("#sheet-ttt")).to_contain_text("YOUR PLAY", timeout=START_PATIENCE)
        expect(page.locator("#loading")).to_be_hidden()
        [old_cache] = page.evaluate(KEPT)
        page.evaluate("async () => { await caches.open('another site') }")

        index = copy / "index.html"
        index.write_bytes(index.read_bytes().replace(b"<body>", b"<body id='new-build'>"))
        write_service_worker(copy)
        page.evaluate(UPDATE)
        with hosting(copy) as other_host:
            page.evaluate("url => fetch(url, {mode: 'no-cors'})", f"{other_host}icon.svg")

    page.goto(f"{address}?from=a-link")
    expect(page.locator("#new-build #sheet-ttt")).to_contain_text(
        "YOUR PLAY", timeout=START_PATIENCE
    )
    [new_cache] = set(page.evaluate(KEPT)) - {"another site"}
    assert new_cache != old_cache
    assert page.evaluate("caches.has('another site')")
    assert not page.evaluate("url => caches.match(url)", f"{other_host}icon.svg")


@pytest.mark.parametrize(
    "name", ["python.zip", "pyodide/pyodide.asm.wasm", "pyodide/pyodide.mjs", "python-worker.js"]
)
def test_on_site_a_missing_file_is_named(page, copy, name):
    (copy / name).unlink()
    with hosting(copy) as address:
        page.goto(address)
        expect(page.locator("#closed")).to_contain_text("The 1620 cannot start")
        expect(page.locator("#closed")).to_contain_text(name.removeprefix("pyodide/"))
        expect(page.locator("#loading")).to_be_hidden()


def test_on_site_a_missing_module_is_reported(page, copy):
    (copy / "dom.js").unlink()
    with hosting(copy) as address:
        page.goto(address)
        expect(page.locator("#loading")).to_contain_text("scripts could not be fetched")


def test_on_site_a_browser_without_webassembly_is_told(page, site_url):
    page.add_init_script("delete globalThis.WebAssembly")
    page.goto(site_url)
    expect(page.locator("#closed")).to_contain_text("has no WebAssembly")


def test_on_site_opening_it_from_disk_is_explained(page):
    page.goto((built_site() / "index.html").as_uri())
    expect(page.locator("#loading")).to_contain_text("opened from a disk")


def test_on_site_loading_has_a_time_limit(page, copy):
    (copy / "python-worker.js").write_text("// It never answers.")
    page.clock.install()
    with hosting(copy) as address:
        page.goto(address)
        expect(page.locator("#loading")).to_be_visible()
        page.clock.fast_forward("01:01")
        expect(page.locator("#closed")).to_contain_text("no progress for 60 seconds")
