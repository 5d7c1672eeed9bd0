"""The disk and the plotter, worked by programs of our own from the command line and from Python."""

import re
from base64 import b64decode, b64encode
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ibm1620 as api
from ibm1620.web.tab import Tab
from tests.commandline import ibm1620
from tests.support import DATA

# Adds 1 to a count that it keeps in sector 04321, and types the count.
VISITS = """
GO     SK   FIELD
       RDN  FIELD
       SF   COUNT-2
       AM   COUNT,1,10
       WDN  FIELD
       CDN  FIELD
       BI   BAD,3900
       TF   SHOWN,COUNT
       CF   SHOWN-2
       WNTY SHOWN-2
       H
BAD    WATY OOPS
       H
FIELD  DDA  ,0,4321,1,1000
COUNT  DS   3,1002
SHOWN  DS   3
       DC   1,@
OOPS   DAC  5,OOPS@
       DEND GO
"""

# Draws a square of 2 by 2 steps, halts, and then leaves a dot to the right of it.
SQUARE = """
GO     WNPT BOX
       H
       WNPT DOT
       H
BOX    DSC  11,0113355779@
DOT    DSC  8,3333309@
       DEND GO
"""


@pytest.fixture(autouse=True)
def sources(in_an_empty_folder):
    Path("visits.sps").write_text(VISITS)
    Path("square.sps").write_text(SQUARE)


def loaded(source, *packs):
    machine = api.Machine()
    machine.load(api.assemble(source))
    for pack in packs:
        machine.disk.mount(pack)
    return machine


@pytest.mark.parametrize("name", ["my.pack", "my.zip", "my.dp"])
def test_a_pack_keeps_what_was_written_only_when_asked(name):
    first = ibm1620("run", "visits.sps", "--disk", "blank", "--save-disk", name)
    assert first.stdout == "001" and "changed" not in first.stderr
    stored = Path(name).read_bytes()
    for _ in range(2):
        again = ibm1620("run", "visits.sps", "--disk", name)
        assert again.stdout == "002" and "drive 0. To keep that, use --save-disk" in again.stderr
    assert Path(name).read_bytes() == stored
    ibm1620("run", "visits.sps", "--disk", name, "--save-disk", name)
    assert ibm1620("run", "visits.sps", name).stdout == "003"


def test_a_pack_saved_over_itself_keeps_its_format_whatever_its_name():
    api.write_pack("disk0", api.DiskPack(), "simh-pack")
    ibm1620("run", "visits.sps", "--disk", "disk0", "--save-disk", "disk0")
    assert Path("disk0").stat().st_size == 2_100_000


def test_a_run_that_fails_saves_no_pack():
    api.write_pack("my.pack", api.DiskPack())
    result = ibm1620(
        "run", "visits.sps", "--disk", "my.pack", "--save-disk", "my.pack", input="x\n"
    )
    assert result.exit_code == 2 and api.read_pack("my.pack") == api.DiskPack()
    assert sorted(path.name for path in Path().iterdir()) == ["my.pack", "square.sps", "visits.sps"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--disk", "blank"] * 5, "all 4 disk drives"),
        (["--disk", "square.sps"], "square.sps"),
        (["--save-disk", "my.pack"], "my.pack: disk unit 0 holds nothing"),
        (["--disk", "blank", "--save-disk", "nowhere/my.pack"], "cannot be written"),
        (["--disk", "blank", "--save-disk", "visits.sps"], "also an input"),
        (["--plot", "nowhere/my.svg"], "cannot be written"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_runs(arguments, complaint):
    result = ibm1620("run", "visits.sps", *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and complaint in result.stderr


def test_a_pack_can_be_mounted_and_saved_at_the_prompt():
    assert "Use --disk FILE" in ibm1620("run", "visits.sps").stderr
    result = ibm1620("run", "visits.sps", input="disk blank\nstatus\nsave-disk my.pack\n")
    assert result.stdout == "001" and "drive 0 at cylinder 21, changed" in result.stderr
    assert "To keep" not in result.stderr
    assert api.read_pack("my.pack").sector(4321)[:8] == bytes([0, 4, 3, 2, 1, 0x10, 0, 1])


def test_a_write_waits_for_the_write_address_switch_and_says_so():
    keys = "switch write-address on\ncontinue\n"
    waiting = ibm1620("debug", "visits.sps", "--disk", "blank", input=keys)
    assert "needs the WRITE ADDRESS switch off" in waiting.stderr and not waiting.stdout
    keys += "switch write-address off\n"
    assert ibm1620("debug", "visits.sps", "--disk", "blank", input=keys).stdout == "001"


def test_disk_check_at_stop_stops_and_start_goes_on():
    Path("lost.sps").write_text(VISITS.replace("SK   FIELD", "NOP"))
    assert ibm1620("run", "lost.sps", "--disk", "blank").stdout == "OOPS"
    stopped = ibm1620("run", "lost.sps", "--disk", "blank", "--disk-check", "stop")
    assert stopped.exit_code == 3 and "disk check 36: no sector there" in stopped.stderr
    keys = "disk-check program\nstart\n"
    result = ibm1620("run", "lost.sps", "--disk", "blank", "--disk-check", "stop", input=keys)
    assert result.stdout == "OOPS"


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ("DDA  ,8,4321,1,1000", "drive code"),
        ("DDA  ,0,4321,1,30000", "core address 30000 is beyond"),
        ("DSC  14,@", "a mark or a blank"),
    ],
)
def test_a_bad_control_field_is_a_check_stop(field, words):
    machine = loaded(VISITS.replace("DDA  ,0,4321,1,1000", field), api.DiskPack())
    assert words in machine.run(10).message and machine.needs_reset


def test_the_processor_goes_on_during_a_seek_and_a_read_waits_for_it():
    machine = loaded(VISITS, api.DiskPack())
    machine.run(1)
    assert machine.microseconds == 160 + 360
    machine.run(1)
    seek_to_21 = 75_000 + 70_000
    assert machine.microseconds == 160 + 360 + seek_to_21 + 22_000 + 2000


def test_stepping_back_takes_back_a_write_and_a_watch_sees_a_read():
    machine = loaded(VISITS, api.DiskPack())
    debugger = api.Debugger(machine, api.assemble(VISITS))
    debugger.add_watch("COUNT")
    assert debugger.resume().watched and machine.instructions == 2
    debugger.remove_watch("COUNT")
    debugger.resume()
    assert machine.disk.packs != [api.DiskPack()]
    debugger.step_back(7)
    assert machine.disk.packs == [api.DiskPack()] and not machine.disk.drives[0].is_changed


def test_a_saved_machine_keeps_packs_arms_switches_and_the_pen():
    machine, _ = api.open_machine(DATA / "stored" / "machine-2-disk-and-plotter.json")
    assert machine.disk.packs[0].sector(4321)[5:8] == bytes([0x10, 0, 1])
    assert [drive.cylinder for drive in machine.disk.drives] == [21, 0]
    assert machine.disk.compare_disable and machine.plotter.pen == (2, 2, True)
    api.save_machine("again", machine)
    assert api.open_machine("again").machine.snapshot() == machine.snapshot()
    assert Path("again").stat().st_size < 200_000


def test_a_plot_is_true_to_scale_with_y_upward():
    assert ibm1620("run", "square.sps", "--plot", "my.svg", input="\n").exit_code == 0
    svg = ElementTree.parse("my.svg").getroot()
    assert (svg.get("width"), svg.get("viewBox").split()[2]) == ("0.55in", "55")
    paths = [path.get("d") for path in svg.iter("{http://www.w3.org/2000/svg}path")]
    assert paths == ["M0,1099 0,1097 2,1097 2,1099 0,1099", "M5,1099h0"]


def test_the_plot_follows_the_debugger_back():
    ibm1620("run", "square.sps", "--plot", "my.txt", input="\nback 2\n")
    assert Path("my.txt").read_text() == "0113355779"


def test_without_a_plot_file_the_machine_offers_one():
    assert "--plot FILE.svg" in ibm1620("run", "square.sps").stderr
    ibm1620("run", "square.sps", input="plot late.txt\n")
    assert Path("late.txt").read_text() == "0113355779"


def test_an_unused_plotter_leaves_an_old_drawing_alone():
    Path("old.svg").write_text("precious")
    result = ibm1620("run", "visits.sps", "--disk", "blank", "--plot", "old.svg")
    assert "old.svg was not written" in result.stderr and Path("old.svg").read_text() == "precious"


@pytest.mark.parametrize(
    ("operation", "constant", "commands", "microseconds"),
    [
        ("WNPT", "DSC 6,]J019@", "1019", 2 * 3333 + 2 * 100_000),
        ("WAPT", "DAC 11,+AIZ/.R 7-@", "011397", 4 * 3333 + 2 * 100_000),
    ],
)
def test_the_plotters_commands_and_their_times(operation, constant, commands, microseconds):
    machine = loaded(f"GO {operation} DATA\nDATA {constant}\n DEND GO")
    machine.plotter.connect()
    machine.run(1)
    assert (machine.plotter.commands, machine.microseconds) == (commands, 160 + microseconds)
    assert machine.tape_punch.tape == b""


def test_the_page_mounts_a_pack_and_gives_it_back():
    api.write_pack("new.zip", api.DiskPack())
    tab = Tab()
    for name in "visits.sps", "new.zip":
        data = b64encode(Path(name).read_bytes()).decode()
        tab.receive({"type": "upload", "name": name, "data": data})
        while tab.delay is not None:
            tab.tick()
    [file] = tab.receive({"type": "download", "what": "pack"})
    Path(file["name"]).write_bytes(b64decode(file["data"]))
    assert re.match("04321: 04321 ]010+\n$", ibm1620("cards", "show", file["name"]).stdout)
