"""A device is one file. With tests/toy_device.py among the devices, every front end works it."""

import json
import shutil
import subprocess
import sys
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

import ibm1620 as api
from ibm1620.web.tab import Tab
from simulator import devices
from tests.commandline import environment
from tests.support import DATA, ROOT

SALES = """
GO   WN   A,800
     WN   B,800
     H
BAD  WN   C,800
A    DSC  3,12@
B    DSC  3,30@
C    DSC  3,J2@
     DEND GO
"""

WITH_TILL = """
import simulator.devices
simulator.devices.__path__.append("more")
from ibm1620.__main__ import main
main()
"""


@pytest.fixture(autouse=True)
def with_till(in_an_empty_folder, monkeypatch, tmp_path):
    """Make the package of devices take in one more folder, which holds the toy's file."""
    Path("more").mkdir()
    shutil.copy(ROOT / "tests" / "toy_device.py", "more/till.py")
    Path("sales.sps").write_text(SALES)
    monkeypatch.setattr(devices, "__path__", [*devices.__path__, str(tmp_path / "more")])
    devices.device_types.cache_clear()
    yield
    devices.device_types.cache_clear()
    sys.modules.pop("simulator.devices.till", None)


def command(*arguments, keys=""):
    """The options of `run` are made when it is imported, so this needs a process of its own."""
    line = [sys.executable, "-c", WITH_TILL, *arguments]
    return subprocess.run(line, input=keys, capture_output=True, text=True, env=environment())


def test_the_command_line_runs_it_steps_it_back_saves_it_and_reports_it():
    keys = "continue\nstatus\nback 2\nstatus\nsave shop.json\n"
    first = command("debug", "sales.sps", "--receipt", "receipt.txt", keys=keys)
    assert "Till: $42 taken." in first.stderr.partition("Till: $12 taken.")[0]
    assert "Till: $12 taken." in first.stderr
    assert Path("receipt.txt").read_text() == "$12\n$30\n"

    second = command("run", "shop.json", keys="receipt again.txt\nstatus\n")
    assert "Till: $42 taken." in second.stderr
    assert Path("again.txt").read_text() == "$30\n"


def test_the_command_line_gives_its_option_and_its_advice():
    assert "Add the till's receipt to this file." in command("run", "--help").stdout
    waiting = command("run", "sales.sps").stderr
    assert waiting == "The till has no paper (at 00402, sales.sps:2). Use --receipt FILE.\n"


def ask(tab, kind, **members):
    """The latest reply of each type, once the machine has stopped."""
    replies = tab.receive({"type": kind, **members})
    while tab.delay is not None:
        replies += tab.tick()
    return {reply["type"]: reply for reply in json.loads(json.dumps(replies))}


def till_in(replies):
    return next(device for device in replies["devices"]["devices"] if device["name"] == "till")


def test_the_protocol_runs_it_steps_it_back_saves_it_and_reports_it():
    tab, other = Tab(), Tab()
    replies = ask(tab, "upload", name="sales.sps", data=b64encode(SALES.encode()).decode())
    assert till_in(replies) == {"name": "till", "status": "$42 taken", "download": "receipt"}
    assert till_in(ask(tab, "command", line="back 2"))["status"] == "$12 taken"

    saved = ask(tab, "download", what="machine")["file"]
    reopened = ask(other, "upload", name=saved["name"], data=saved["data"])
    assert till_in(reopened)["status"] == "$12 taken"
    ask(other, "key", name="start")
    receipt = ask(other, "download", what="receipt")["file"]
    assert (receipt["name"], b64decode(receipt["data"])) == ("receipt.txt", b"$12\n$30\n")


def test_it_can_raise_a_check_stop():
    machine, program = api.Machine(), api.assemble(SALES)
    machine.load(program)
    machine.ic = program.symbols["BAD"]
    stop = machine.run(10)
    assert (stop.reason, stop.message) == ("check", "the till takes no flags")
    assert machine.needs_reset and machine.unfinished is None


@pytest.mark.parametrize("version", [1, 2])
def test_it_starts_blank_in_a_machine_that_was_saved_without_it(version):
    machine, _ = api.open_machine(DATA / "stored" / f"machine-{version}.json")
    assert machine.devices.named("till").total == 0


def test_it_can_take_the_place_of_the_device_that_shares_its_number(monkeypatch):
    till = next(kind for kind in devices.device_types() if kind.name == "till")
    monkeypatch.setattr(till, "number", 2)
    monkeypatch.setattr(till, "is_substitute", True)
    monkeypatch.setattr(till, "connected", property(lambda self: self.total < 12))
    devices.device_types.cache_clear()
    machine = api.Machine()
    machine.load(api.assemble(SALES.replace("800", "200")))
    assert machine.run(10).reason == "halt"
    assert (machine.devices.named("till").total, machine.tape_punch.tape) == (12, b"\x13\x20\x80")
