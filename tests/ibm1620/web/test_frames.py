"""The pace of a tab's frames, with no browser."""

import pytest

from ibm1620.console import pacing, runner
from ibm1620.web.tab import Tab
from tests.support import Clock

LOOP = "490000000000"
TYPE_ALL_CORE = "350000000100480000000000"


def tab_running(digits, speed="full"):
    tab = Tab()
    tab.receive({"type": "speed", "times": speed})
    tab.receive({"type": "key", "name": "insert"})
    tab.receive({"type": "type", "keys": digits})
    return tab


def test_a_page_that_acknowledges_gets_one_frame_at_a_time():
    tab = tab_running(LOOP)
    for _ in range(2):
        assert tab.receive({"type": "ack"}) == []
        assert tab.delay == 0
        assert tab.tick()[-1] == {"type": "frame"}
        assert tab.delay is None
        assert tab.tick() == []
    replies = tab.receive({"type": "key", "name": "stop"})
    assert [reply["running"] for reply in replies if reply["type"] == "console"] == [False]


def test_a_page_that_never_acknowledges_gets_every_frame():
    tab = tab_running(LOOP)
    for _ in range(2):
        kinds = [reply["type"] for reply in tab.tick()]
        assert "console" in kinds
        assert "frame" not in kinds
        assert tab.delay == 0


def test_the_rest_of_a_record_takes_its_time_at_the_new_speed(monkeypatch):
    monkeypatch.setattr(runner, "time", clock := Clock())
    monkeypatch.setattr(pacing, "time", clock)
    tab = tab_running(TYPE_ALL_CORE, "real")
    tab.tick()
    assert tab.delay == pytest.approx(2000, abs=1)
    clock.now += 1000
    (typed,) = tab.receive({"type": "speed", "times": "10"})
    assert (typed["text"], typed["keystroke"]) == ("", pytest.approx(0.01))
    assert tab.delay == pytest.approx(100, abs=1)
    tab.receive({"type": "speed", "times": "full"})
    assert tab.delay == 0
