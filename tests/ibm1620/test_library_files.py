"""The catalogue, and getting its files. Every download here is from a server of the test's own."""

import hashlib
import re
import socket
import threading
import time
from contextlib import nullcontext, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

import ibm1620 as api
from ibm1620.library import catalogue, fetching
from ibm1620.library.catalogue import LibraryFile
from ibm1620.library.fetching import Library, address_of, cache_path
from tests.commandline import ibm1620, in_a_process

DECK = "".join(
    f"{card}\n" for card in api.assemble(" WATY M\n H\nM DAC 6,HELLO@\n DEND 402\n").deck()
).encode()
FILE = LibraryFile("someone/decks", "c0ffee", "demos/hello.txt", hashlib.sha256(DECK).hexdigest())
CATALOGUE = f"""
commits."someone/decks" = "c0ffee"
[hello]
shelf = "Demonstrations"
summary = "Says hello"
credit = "This test"
how = "It needs no input."
repository = "someone/decks"
files.program = {{ path = "demos/hello.txt", sha256 = "{FILE.sha256}" }}
machine = {{ model = 2, memory = 40000, switches = "0110" }}
steps = ["start"]
[quits]
like = "hello"
ends_at_halt = true
[fails]
like = "hello"
failures.HELLO = "it should not have"
[explains]
like = "hello"
explanations.HELLO = "a greeting"
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, body, length = self.server.answer
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        if self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)
        time.sleep(self.server.stall)

    def log_message(self, *_):
        pass


def fetch(file, notify):
    return Library(notify).fetch(file)[0]


@pytest.fixture(autouse=True)
def nothing_here(tmp_path, monkeypatch):
    monkeypatch.setenv("IBM1620_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("IBM1620_CORPUS", raising=False)
    monkeypatch.delenv("IBM1620_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server(nothing_here, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answer = [], (200, DECK, len(DECK))
        server.retry_after, server.stall = "", 0
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("IBM1620_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.delenv("IBM1620_NO_DOWNLOADS")
        yield server
        server.shutdown()


@pytest.fixture
def small_catalogue(server, monkeypatch):
    monkeypatch.setattr(catalogue, "_entries", lambda: catalogue.read_catalogue(CATALOGUE))


def cached_files(tmp_path):
    return [path for path in (tmp_path / "cache/ibm1620/library").rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once_with_a_notice(server):
    notices = []
    assert fetch(FILE, notices.append).read_bytes() == DECK
    assert fetch(FILE, notices.append) == cache_path(FILE)
    assert server.asked == ["/someone/decks/c0ffee/demos/hello.txt"]
    assert len(notices) == 1 and address_of(FILE) in notices[0]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, DECK[:100], len(DECK)), "cut short"),
        ((200, DECK[::-1], len(DECK)), "wrong SHA-256"),
        ((404, b"", 0), "answered 404"),
    ],
)
def test_a_bad_download_leaves_nothing_and_says_what_to_do(server, answer, cause, tmp_path):
    server.answer = answer
    with pytest.raises(api.UserError, match=cause) as raised:
        fetch(FILE, print)
    assert address_of(FILE) in str(raised.value) and str(cache_path(FILE)) in str(raised.value)
    assert cached_files(tmp_path) == []


def test_a_refused_connection_says_what_to_do(server, monkeypatch, tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("IBM1620_MIRROR", f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        with pytest.raises(api.UserError, match=r"(?s)could not be reached.*Put it at"):
            fetch(FILE, print)
    assert cached_files(tmp_path) == []


def test_downloads_can_be_forbidden_and_the_file_put_there_instead(server, monkeypatch):
    monkeypatch.setenv("IBM1620_NO_DOWNLOADS", "1")
    with pytest.raises(api.UserError, match="forbids downloads") as raised:
        fetch(FILE, print)
    assert re.search(r"Put it at +(.*)", str(raised.value))[1] == str(cache_path(FILE))
    cache_path(FILE).parent.mkdir(parents=True)
    cache_path(FILE).write_bytes(DECK)
    assert fetch(FILE, print) == cache_path(FILE)
    assert server.asked == []


def test_the_corpus_comes_first_but_a_changed_copy_is_passed_over(server, monkeypatch, tmp_path):
    monkeypatch.setenv("IBM1620_CORPUS", str(tmp_path))
    copy, notices = tmp_path / FILE.repository / FILE.path, []
    copy.parent.mkdir(parents=True)
    copy.write_bytes(DECK)
    assert (fetch(FILE, notices.append), server.asked, notices) == (copy, [], [])
    copy.write_bytes(b"changed")
    assert fetch(FILE, notices.append).read_bytes() == DECK
    assert f"{copy} is not used" in notices[0] and copy.read_bytes() == b"changed"


def test_a_damaged_cache_is_mended(server):
    fetch(FILE, print).write_bytes(b"damaged")
    assert fetch(FILE, print).read_bytes() == DECK


def test_a_cache_that_cannot_be_written_is_named(server, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    with pytest.raises(api.MediaError, match=r"hello\.txt: cannot be written"):
        fetch(FILE, print)


def test_get_fetches_and_show_then_finds_the_file(small_catalogue):
    assert "Not here" in ibm1620("library", "show", "hello").stdout
    assert ibm1620("library", "get", "hello", "quits").stdout == f"{cache_path(FILE)}\n"
    shown = ibm1620("library", "show", "hello").stdout
    for fact in f"Here at  {cache_path(FILE)}", FILE.sha256, "This test", "Model 2", "; start":
        assert fact in shown


def test_an_entry_runs_on_its_machine_unless_the_user_chooses(small_catalogue):
    result = ibm1620("library", "run", "hello", input="status\n")
    assert (result.exit_code, result.stdout) == (0, "HELLO")
    assert re.search(r"(?s)Model 2.*40,000.*1:off 2:on 3:on 4:off", result.stderr)
    chosen = ["--model", 1, "--memory", 20000, "--switches", "0000"]
    result = ibm1620("library", "run", "hello", *chosen, input="status\n")
    assert re.search(r"(?s)Model 1.*20,000.*2:off 3:off", result.stderr)


def test_the_catalogue_says_how_a_run_ends(small_catalogue):
    result = ibm1620("library", "run", "quits", input="never read\n")
    assert (result.exit_code, result.stdout) == (0, "HELLO")
    result = ibm1620("library", "run", "fails")
    assert (result.exit_code, result.stderr) == (1, "error: HELLO: it should not have\n")
    assert api.run_library("explains").notices == ["HELLO: a greeting."]
    assert api.run_library("hello", limit=3).stop.reason == "limit"


def test_every_entry_is_whole():
    entries = api.library_entries()
    assert len(entries) >= 25 and entries[0].name == "tic-tac-toe"
    listed = ibm1620("library").stdout
    assert listed == ibm1620("library", "list").stdout
    for entry in entries:
        assert re.search(rf"^  {entry.name} +{re.escape(entry.summary)}$", listed, re.MULTILINE)
        shown = " ".join(ibm1620("library", "show", entry.name).stdout.split())
        assert entry.credit in shown
        for file in entry.files.values():
            assert re.fullmatch("[0-9a-f]{40} [0-9a-f]{64}", f"{file.commit} {file.sha256}")
            assert f"/{file.repository}/{file.commit}/{file.path}" in shown


def test_a_wrong_name_gets_a_hint():
    result = ibm1620("library", "run", "basebal")
    assert (result.exit_code, "did you mean baseball?" in result.stderr) == (2, True)


def test_a_process_that_a_test_starts_may_not_download(server, monkeypatch):
    monkeypatch.setenv("IBM1620_NO_DOWNLOADS", "1")
    result = in_a_process("library", "run", "baseball")
    assert (result.returncode, server.asked) == (2, [])
    assert b"/mdoege/Py1620/27eca4e86761d6a9635ad3daa2a13168af32798e/base.txt" in result.stderr


def test_a_checkout_with_windows_line_ends_is_used(monkeypatch, tmp_path):
    monkeypatch.setenv("IBM1620_CORPUS", str(tmp_path))
    (path := tmp_path / FILE.repository / FILE.path).parent.mkdir(parents=True)
    path.write_bytes(DECK.replace(b"\n", b"\r\n"))
    assert fetch(FILE, pytest.fail) == path


@pytest.mark.parametrize(("delay", "waits"), [("7", [7]), ("3600", [])])
def test_a_busy_server_is_tried_again_if_its_wait_is_short(server, monkeypatch, delay, waits):
    def sleep(seconds):
        slept.append(seconds)
        server.answer = 200, DECK, len(DECK)

    slept, notices = [], []
    server.answer, server.retry_after = (429, b"", 0), delay
    monkeypatch.setattr(fetching, "time", SimpleNamespace(sleep=sleep))
    with nullcontext() if waits else pytest.raises(api.UserError, match="try again in 3600 s"):
        assert fetch(FILE, notices.append).read_bytes() == DECK
    assert slept == waits


def test_a_vast_reply_is_not_taken(server):
    server.answer = 200, bytes(5_000_000), 100_000_000
    with pytest.raises(api.UserError, match="far more than any file"):
        fetch(FILE, print)


def test_a_stall_is_called_a_stall(server, monkeypatch):
    server.answer, server.stall = (200, DECK[:80], len(DECK)), 1
    monkeypatch.setattr(fetching, "_PATIENCE", 0.2)
    with pytest.raises(api.UserError, match="did not answer in time"):
        fetch(FILE, print)


def test_a_socks_proxy_and_a_missing_certificate_file_are_named(server, monkeypatch):
    monkeypatch.setenv("IBM1620_MIRROR", f"https://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "missing.pem")
    with pytest.raises(api.UserError, match=r"certificate bundle.*missing\.pem"):
        fetch(FILE, print)
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("NO_PROXY", "")
    monkeypatch.setenv("https_proxy", f"socks5://127.0.0.1:{server.server_port}")
    with pytest.raises(api.UserError, match="a SOCKS proxy is set"):
        fetch(FILE, print)
    assert server.asked == []
