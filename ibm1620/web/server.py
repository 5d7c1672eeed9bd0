"""The web server: it serves the page's files, and pipes each tab's WebSocket to a worker process.

It listens only on loopback. Another site's page can still reach loopback, by a link or by pointing
its own host name there, so each request must have this server's own Host and Origin.
"""

import asyncio
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler

from ibm1620.library.fetching import base_address
from ibm1620.web.protocol import LARGEST_REQUEST, message

LOOPBACK: Final = "127.0.0.1"
MOST_TABS: Final = 16

_STATIC = Path(__file__).with_name("static")
_MANUAL = Path(__file__).parents[2] / "site" / "manual"  # Where a checkout's `make web` builds it.
_NO_MANUAL = "The manual is not installed. In a checkout it is docs/, and `make web` shows it here."
_CONTENT_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'; "
    f"connect-src 'self' {base_address()}/",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_LARGEST_REPLY = 200_000_000  # Bytes. A saved machine may hold a full hopper, stacker and paper.


class Server:
    """Serves the page to browsers on this computer, at the address in `url`."""

    def __init__(self, port: int) -> None:
        """Start listening on a port. Port 0 means any free port."""
        self._socket = socket.create_server((LOOPBACK, port))
        port = self._socket.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{port}/"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self._files = {
            path.name: path for path in _STATIC.iterdir() if path.suffix in _CONTENT_TYPES
        }
        self._tabs: set[web.WebSocketResponse] = set()

    def serve(self, when_ready: Callable[[], None]) -> None:
        """Answer requests until Ctrl-C. `when_ready` is called when the server has started."""
        app = web.Application(middlewares=[self._refuse_other_sites])
        app.router.add_get("/machine", self._serve_tab)
        if _MANUAL.is_dir():
            app.router.add_static("/manual", _MANUAL)
        else:
            app.router.add_get("/manual/{page:.*}", _explain_missing_manual)
        app.router.add_get("/{name:[^/]*}", self._serve_file)
        app.on_shutdown.append(self._close_tabs)
        web.run_app(app, sock=self._socket, print=lambda _: when_ready(), shutdown_timeout=1)

    @web.middleware
    async def _refuse_other_sites(
        self, request: web.Request, handler: Handler
    ) -> web.StreamResponse:
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        if host not in self._hosts or origin not in (None, f"http://{host}"):
            raise web.HTTPForbidden(text=f"This 1620 answers only its own page, at {self.url}\n")
        return await handler(request)

    async def _serve_file(self, request: web.Request) -> web.Response:
        if not (path := self._files.get(request.match_info["name"] or "index.html")):
            raise web.HTTPNotFound
        return web.Response(
            body=path.read_bytes(),
            content_type=_CONTENT_TYPES[path.suffix],
            charset="utf-8",
            headers=_HEADERS,
        )

    async def _serve_tab(self, request: web.Request) -> web.WebSocketResponse:
        tab = web.WebSocketResponse(max_msg_size=LARGEST_REQUEST, compress=False, timeout=1)
        await tab.prepare(request)
        if len(self._tabs) >= MOST_TABS:
            text = f"All {MOST_TABS} machines are in use. Close another tab of this page."
            await tab.send_json(message("closed", text=text))
            await tab.close(code=WSCloseCode.TRY_AGAIN_LATER)
            return tab
        self._tabs.add(tab)
        try:
            await _connect(tab)
        finally:
            self._tabs.remove(tab)
        return tab

    async def _close_tabs(self, _: web.Application) -> None:
        await asyncio.gather(*(tab.close(code=WSCloseCode.GOING_AWAY) for tab in self._tabs))


async def _explain_missing_manual(_: web.Request) -> web.Response:
    return web.Response(text=_NO_MANUAL, status=404)


async def _connect(tab: web.WebSocketResponse) -> None:
    """Pipe a tab to a new worker, until either ends."""
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "ibm1620.web.worker"),
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=_LARGEST_REPLY,
    )
    assert worker.stdin and worker.stdout
    pumps = [
        asyncio.create_task(_forward_requests(tab, worker.stdin)),
        asyncio.create_task(_forward_replies(worker.stdout, tab)),
    ]
    try:
        await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
    finally:
        with suppress(ProcessLookupError):
            worker.kill()
        for pump in pumps:
            pump.cancel()
        await asyncio.gather(*pumps, return_exceptions=True)
        await worker.communicate()
        await tab.close()


async def _forward_requests(tab: web.WebSocketResponse, worker: asyncio.StreamWriter) -> None:
    async for frame in tab:
        if frame.type in (WSMsgType.TEXT, WSMsgType.BINARY):
            data = frame.data.encode() if frame.type is WSMsgType.TEXT else frame.data
            worker.write(data.replace(b"\n", b" ") + b"\n")
            await worker.drain()


async def _forward_replies(worker: asyncio.StreamReader, tab: web.WebSocketResponse) -> None:
    async for line in worker:
        await tab.send_str(line.decode().rstrip())
