"""What only the static site does: loading, working offline, and saying why it cannot start."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ibm1620.library.catalogue import find_entry
from ibm1620.library.fetching import path_on_mirror
from tests.static_site import START_PATIENCE, built_site, hosting
from tests.support import corpus_file
from tools.site import library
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


def test_on_site_a_cut_archive_is_named(page, copy):
    (copy / "python.zip").write_bytes((copy / "python.zip").read_bytes()[:100_000])
    with hosting(copy) as address:
        page.goto(address)
        expect(page.locator("#closed")).to_contain_text("python.zip is cut", timeout=START_PATIENCE)


def test_on_site_the_manual_is_fetched_on_demand_and_can_be_searched(page, site_url):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site_url}#workshop")
    expect(page.locator("#verdict")).to_have_text("No errors.", timeout=START_PATIENCE)
    assert "manual" not in (built_site() / "service-worker.js").read_text(encoding="utf-8")
    page.locator("#source").click(position={"x": 95, "y": 110})
    expect(page.locator("#meaning")).to_contain_text("TFM")
    with page.expect_popup() as popup:
        page.click("#manual-link")
    manual = popup.value
    expect(manual.locator(":target h2")).to_contain_text("Instructions")
    manual.get_by_placeholder("Search").fill("brainwash")
    manual.keyboard.press("Enter")
    expect(manual.locator("#search-results")).to_contain_text("Tic-tac-toe")
    assert all(address.startswith(site_url) for address in asked)


def test_on_site_a_museums_own_library_is_used_and_checked(page, copy):
    baseball = find_entry("baseball").files["program"]
    corpus_file(baseball.repository, baseball.path)
    assert not (copy / "library").exists()
    library.write(copy, Path(os.environ["IBM1620_CORPUS"]))
    worker = copy / "python-worker.js"
    worker.write_bytes(worker.read_bytes().replace(b'MIRROR = ""', b'MIRROR = "library"'))
    write_service_worker(copy)
    (copy / "library" / path_on_mirror(baseball)).write_text("another file")
    with hosting(copy) as address:
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}#library")
        page.locator("[data-entry=baseball] summary").click(timeout=START_PATIENCE)
        page.get_by_role("button", name="Download and run").click()
        expect(page.locator("#notice")).to_contain_text("wrong SHA-256")
        page.get_by_role("link", name="Workshop").click()
        page.select_option("#sources", "flower.f")
        page.click("#run")
        expect(page.locator("#sheet-typewriter")).to_contain_text("PETALS", timeout=START_PATIENCE)
