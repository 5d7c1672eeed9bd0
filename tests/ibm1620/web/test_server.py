"""The transport, and its guards. Every request here goes to a server that the test has started."""

import asyncio
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import aiohttp
import pytest

from ibm1620.cli import web
from ibm1620.web.protocol import LARGEST_REQUEST
from ibm1620.web.server import MOST_TABS
from tests.commandline import ibm1620

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MTYyMDE2MjAxNjIwMTYyMA==",
}


def get(url, path="/", **headers):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def talk(url, conversation):
    async def main():
        async with aiohttp.ClientSession() as session, asyncio.timeout(60):
            await conversation(lambda: session.ws_connect(f"{url}machine"))

    asyncio.run(main())


async def next_of(tab, kind):
    while (message := await tab.receive_json())["type"] != kind:
        pass
    return message


def test_it_serves_its_own_page_on_loopback(url):
    assert urlsplit(url).hostname == "127.0.0.1"
    assert "default-src 'self'" in get(url).headers["Content-Security-Policy"]
    assert get(url, Host=f"localhost:{urlsplit(url).port}").status == 200
    assert get(url, "/machine", Origin=url.rstrip("/"), **UPGRADE).status == 101


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "127.0.0.1:1"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused(url, headers):
    assert get(url, **headers).status == get(url, "/machine", **headers, **UPGRADE).status == 403


@pytest.mark.parametrize("path", ["/../server.py", "/..%2Fserver.py", "/static/main.js", "/%00"])
def test_only_the_pages_files_are_served(url, path):
    assert get(url, path).status == 404


def test_nonsense_is_refused_and_the_tab_goes_on(url):
    async def conversation(connect):
        tab = await connect()
        for nonsense in "", "{", "[1,\n2]", "[" * 100_000, '{"type": "rm"}':
            await tab.send_str(nonsense)
            assert "not a request" in (await next_of(tab, "refused"))["text"]
        await tab.send_json({"type": "square", "keys": "5"})
        assert (await next_of(tab, "board"))["marks"] == {"5": "X"}

    talk(url, conversation)


def test_a_request_past_the_limit_ends_only_that_tab(url):
    async def conversation(connect):
        greedy, other = await connect(), await connect()
        await next_of(greedy, "core")
        with pytest.raises((aiohttp.WSMessageTypeError, ConnectionError)):
            await greedy.send_str(" " * (LARGEST_REQUEST + 1))
            await greedy.receive_json()
        assert (await next_of(other, "hello"))["protocol"] == 1

    talk(url, conversation)


@pytest.mark.slow
def test_machines_are_capped_and_a_closed_tab_frees_one(own_url):
    async def conversation(connect):
        tabs = [await connect() for _ in range(MOST_TABS)]
        refusal = await (await connect()).receive_json()
        assert refusal["type"] == "closed"
        assert f"All {MOST_TABS} machines are in use" in refusal["text"]
        await tabs[0].close()
        while (await (await connect()).receive_json())["type"] != "hello":
            await asyncio.sleep(0.05)

    talk(own_url, conversation)


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = ibm1620("web", "--port", port, "--no-browser")
    assert (result.exit_code, f"port {port} is in use" in result.stderr) == (2, True)


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(web, "find_spec", lambda _: None)
    result = ibm1620("web")
    assert (result.exit_code, '".[web]"' in result.stderr) == (2, True)
