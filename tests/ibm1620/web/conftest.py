"""Each test that uses `visit` runs twice: choose with `-k on_server` or `-k on_site`."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.commandline import COMMAND, environment
from tests.static_site import START_PATIENCE, built_site, hosting

QUIET = [
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def serving():
    arguments = [*COMMAND, "web", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, env=environment(), text=True, **pipes) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
        assert "Traceback" not in server.communicate(timeout=30)[1]


@pytest.fixture(scope="module")
def url():
    with serving() as address:
        yield address


@pytest.fixture
def own_url():
    """A server that no other test has a tab on."""
    with serving() as address:
        yield address


@pytest.fixture(scope="module")
def site_url():
    with hosting(built_site()) as address:
        yield address


@pytest.fixture(params=["on_server", "on_site"])
def transport(request):
    return request.param


@pytest.fixture
def page_url(request, transport):
    """The page's address, on each transport in turn."""
    return request.getfixturevalue("url" if transport == "on_server" else "site_url")


@pytest.fixture(scope="module")
def browser():
    names = os.environ.get("IBM1620_CHROMIUM", ""), "chromium-headless-shell", "chromium"
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs chromium on PATH, or its path in $IBM1620_CHROMIUM")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, page_url):
    """Opens a tab. Afterwards, no script may have failed or asked another host for anything."""
    context, faults = browser.new_context(reduced_motion="reduce"), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("request", lambda asked: page_url in asked.url or faults.append(asked.url))

    def visit(room="ttt"):
        page = context.new_page()
        page.goto(f"{page_url}#{room}")
        expect(page.locator("#sheet-ttt")).to_contain_text("YOUR PLAY", timeout=START_PATIENCE)
        return page

    yield visit
    context.close()
    assert not faults
