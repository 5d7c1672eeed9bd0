"""Serves the static site as GitHub Pages would: plain files, from a subfolder."""

from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

SITE = Path(__file__).parents[1] / "site"
SUBFOLDER = "/museum/1620"
START_PATIENCE = 120_000  # Milliseconds. On a busy computer, Python is slow to start in a browser.


def built_site():
    """Return the folder of the site, or skip the test if there is none."""
    if not (SITE / "index.html").exists():
        pytest.skip("needs the static site, which `make site` builds")
    return SITE


class SubfolderHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith(f"{SUBFOLDER}/"):
            self.send_error(404)
            return
        self.path = self.path.removeprefix(SUBFOLDER)
        with suppress(ConnectionError):  # A tab may close in the middle of a download.
            super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """Serve a folder on this computer, and give its address."""
    handler = partial(SubfolderHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUBFOLDER}/"
        finally:
            server.shutdown()
