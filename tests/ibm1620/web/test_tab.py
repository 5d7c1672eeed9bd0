"""The protocol, with no transport."""

import inspect
import json
import re
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ibm1620
from ibm1620.console import pacing, runner
from ibm1620.web import console_room, protocol, ttt_room
from ibm1620.web.tab import Tab
from ibm1620.web.views import PAPER_SHOWN
from ibm1620.web.workshop_room import shipped_sources
from tests.support import DATA, ROOT, Clock

FIRST = shipped_sources()["first.sps"]
PROTOCOL_PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")


class Page:
    """Keeps what a page would: the latest message of each type, and the paper."""

    def __init__(self):
        self.tab, self.latest, self.paper = Tab(), {}, ""
        self.take(self.tab.greeting())

    def take(self, messages):
        for message in json.loads(json.dumps(messages)):
            self.latest[message["type"]] = message
            row = re.search(
                f"^\\| `{message['type']}` \\|.*", PROTOCOL_PAGE.split("## Replies")[1], re.M
            )
            assert row, f"{message['type']} is not documented"
            assert not [name for name in message if name != "type" and f"`{name}`" not in row[0]]
            if message["type"] == "typed" and message["sheet"] == "typewriter":
                self.paper = ("" if message["fresh"] else self.paper) + message["text"]

    def ask(self, kind, /, ticks=20, **members):
        """Returns the refusal, if there is one."""
        self.latest.pop("refused", None)
        self.take(self.tab.receive({"type": kind, **members}))
        for _ in range(ticks):
            if self.tab.delay is not None:
                self.take(self.tab.tick())
        return self.latest.get("refused", {}).get("text")

    def run(self, text, **members):
        members = {"name": "p.sps", "run": True, "breakpoints": []} | members
        return self.ask("assemble", text=text, **members)

    def upload(self, name, content, **members):
        return self.ask("upload", name=name, data=b64encode(content).decode(), **members)

    def download(self, what):
        assert not self.ask("download", what=what)
        return b64decode(self.latest["file"]["data"])


@pytest.fixture
def page():
    return Page()


def test_every_request_is_documented():
    for kind, handler in Tab().handlers.items():
        row = re.search(f"^\\| `{kind}` \\|.*", PROTOCOL_PAGE, re.MULTILINE)
        assert row, kind
        assert all(f"`{name}`" in row[0] for name in inspect.signature(handler).parameters), kind


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"type": "square"}, "needs the member keys"),
        ({"type": "square", "keys": 5}, "cannot be 5"),
        ({"type": "square", "keys": "5", "path": "x"}, "no member 'path'"),
        ({"type": "key", "name": "power"}, "cannot be 'power'"),
        ({"type": "command", "line": "x" * 1001}, "the most is 1,000"),
        ({"type": "check", "name": "", "text": " " * 1_000_001}, "the most is 1,000,000"),
        ({"type": "upload", "name": "d", "data": "é"}, "base 64"),
        ({"type": "build", "model": 3, "memory": 20000}, "no Model 3"),
        ({"type": "answer", "game": "jotto", "keys": "Y"}, "has not been loaded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_request_is_refused_with_its_cause(request_, cause):
    [refusal] = [reply for reply in Tab().receive(request_) if reply["type"] == "refused"]
    assert cause in refusal["text"]


def test_the_page_cannot_name_a_file(page):
    Path("deck.txt").write_text("Q5246J|\n")
    for line in "cards deck.txt", "tape deck.txt", "save out.json", "punch out.txt":
        assert "cannot name a file" in page.ask("command", line=line)
    assert "shipped decks are" in page.ask("brainwash", deck="deck.txt")
    assert "no deck named" in page.ask("shipped", deck="../programs/ttt")
    assert "empty" in page.upload("deck.txt", b"")
    assert [path.name for path in Path().iterdir()] == ["deck.txt"]


def test_the_hopper_is_capped(page, monkeypatch):
    monkeypatch.setattr(console_room, "CARDS_KEPT", 15)
    assert not page.ask("shipped", deck="novice")
    assert "at most 15 cards" in page.ask("shipped", deck="novice")
    assert page.latest["media"]["hopper"] == 10
    page.ask("command", line="runout")
    assert page.latest["media"]["hopper"] == 0


def test_a_hint_leaves_no_trace_on_the_game(page):
    game = ibm1620.TicTacToe()
    for _ in range(20):
        page.ask("hint")
        square = page.latest["hint"]["square"]
        page.ask("square", keys=square)
        turn = game.play(square)
        assert "".join(page.latest["board"]["marks"]) == turn.moves
        assert turn.result in ("", "YOU WIN")
    assert len(game.punched) >= 4
    page.ask("brainwash", deck="unbeatable")
    page.ask("hint")
    assert page.latest["hint"]["square"] is None


def test_training_punches_the_trained_deck(page, monkeypatch):
    monkeypatch.setattr(ttt_room, "SECONDS_PER_TRAINING_GAME", 0)
    page.ask("train", on=True, ticks=3)
    assert "stop the training" in page.ask("square", keys="5", ticks=200)
    page.ask("download-lessons")
    cards = b64decode(page.latest["file"]["data"]).decode().splitlines()
    assert cards == ibm1620.read_lessons("trained")


def test_the_paper_follows_the_machine_back_and_forth(page):
    page.run(FIRST)
    for line in "back 30", "set N 3", "step 9", "back 200", "continue":
        page.ask("command", line=line)
        if page.paper:
            assert page.paper == page.download("paper").decode()
        else:
            assert "nothing to download" in page.ask("download", what="paper")


def test_a_flood_of_typing_is_sent_in_bounded_pieces(page):
    page.run("GO DNTY 0\n B GO\n DEND GO", ticks=2)
    assert len(page.paper) == PAPER_SHOWN < len(page.download("paper"))


def test_a_breakpoint_at_the_entry_is_heeded(page):
    page.run(FIRST, breakpoints=[4, 1, 9999])
    assert [page.latest["console"][key] for key in ("line", "breakpoints")] == [4, [4]]
    assert page.paper == ""


def test_watches_outlast_an_assembly(page):
    page.run(FIRST, run=False)
    for field in "SQUARE", "TITLE":
        page.ask("command", line=f"watch {field}")
    page.run(FIRST.replace("TITLE", "WORDS"))
    assert "SQUARE = 1 " in page.latest["console"]["report"]


@pytest.mark.parametrize(
    ("game", "prompt"), [("ttt", "PUSH START"), ("fortyfour", "SEED "), ("jotto", "SEED ")]
)
def test_each_shipped_game_loads_by_the_keys(page, game, prompt):
    page.ask("shipped", deck=game)
    page.ask("key", name="load", ticks=500)
    page.ask("key", name="start", ticks=500)
    assert page.paper.endswith(prompt)


def test_an_empty_file_is_no_brainwash(page):
    assert "it has no lessons" in page.ask("feed", name="empty.txt", data="")


def test_a_source_with_errors_leaves_the_machine(page):
    page.run(FIRST)
    assert "has errors" in page.run(" B NOWHERE\n DEND")
    assert page.latest["program"]["text"] == FIRST


def test_real_time_takes_as_long_as_a_1620(page, monkeypatch):
    monkeypatch.setattr(runner, "time", clock := Clock())
    monkeypatch.setattr(pacing, "time", clock)
    page.ask("speed", times="real")
    page.run(FIRST, ticks=0)
    while page.tab.delay is not None:
        clock.now += page.tab.delay
        page.take(page.tab.tick())
    seconds = float(re.search(r"([\d.]+) s", page.latest["console"]["progress"])[1])
    assert clock.now == pytest.approx(seconds, abs=0.15)
    assert seconds > 10


def test_a_downloaded_machine_can_be_dropped_again(page):
    page.upload("old.json", (DATA / "stored" / "machine-1.json").read_bytes())
    other = Page()
    assert not other.upload("machine.json", page.download("machine"))
    assert other.latest["console"] == page.latest["console"]
    assert other.paper == page.paper


def test_text_is_tape_when_the_tape_reader_is_waiting(page):
    page.run("GO RAPT T\n WATY T\n H\nT DAS 9\n DEND GO")
    page.upload("words.txt", b"HELLO\n")
    assert page.paper == "HELLO"


WORDS = st.sampled_from(
    [
        *(
            "",
            "5",
            "9",
            "Y",
            "apple",
            "ttt",
            "jotto",
            "novice",
            "real",
            "p.sps",
            "4900402",
            "\ud800",
        ),
        *(
            "step",
            "back 3",
            "continue",
            "watch N",
            "where",
            "jump 19999",
            "refeed",
            "profile",
            FIRST,
        ),
        *(
            b64encode(data).decode()
            for data in (FIRST.encode(), b"Q5246J|", b"0: 3 1", b"\x01\x80")
        ),
    ]
) | st.text(max_size=8)


def values_of(kind):
    if get_origin(kind) is Literal:
        return st.sampled_from(get_args(kind))
    if get_origin(kind) is list:
        return st.lists(values_of(*get_args(kind)), max_size=3)
    numbers = st.sampled_from([1, 2, 7, 60_000]) | st.integers()
    return {str: WORDS, int: numbers, bool: st.booleans()}[kind]


def requests(kind, handler):
    members = {
        p.name: values_of(p.annotation) for p in inspect.signature(handler).parameters.values()
    }
    return st.tuples(st.just(kind), st.fixed_dictionaries(members))


@settings(max_examples=settings().max_examples * 3 // 5)
@given(
    st.lists(
        st.one_of([requests(*item) for item in Tab().handlers.items()]), min_size=8, max_size=25
    )
)
@pytest.mark.slow
def test_any_requests_get_documented_replies(asked):
    page = Page()
    page.run(FIRST, run=False)
    for kind, members in asked:
        page.ask(kind, ticks=1, **members)
    assert page.latest["hello"]["protocol"] == protocol.VERSION
    assert not page.ask("key", name="stop", ticks=0)
    assert not page.latest["console"]["running"]
