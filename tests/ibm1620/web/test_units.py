"""The plotter and the disk drives, by the protocol."""

from base64 import b64decode

from cards import formats
from cards.media import DiskPack
from cards.plots import TOP
from ibm1620.web import plotter
from tests.ibm1620.web.test_tab import Page


def drawing(*records):
    """A program that sends each of these records of commands to device 02."""
    writes = "".join(f"      WNPT R{n}\n" for n in range(len(records)))
    data = "".join(f"R{n}    DSC {len(text) + 1},{text}@\n" for n, text in enumerate(records))
    return f"START NOP\n{writes}      H\n{data}      DEND START\n"


def step(page, line="step"):
    page.latest.pop("plotted", None)
    assert not page.ask("command", line=line)
    return page.latest.get("plotted")


def test_only_new_strokes_are_sent_and_going_back_redraws():
    page = Page()
    page.ask("plotter", on=True)
    assert not page.run(drawing("0333", "119"), run=False)
    assert not step(page)
    first = step(page)
    assert first["strokes"] == [[0, TOP, 0, TOP, 3, TOP]]
    second = step(page)
    assert (second["fresh"], second["strokes"]) == (False, [[3, TOP, 3, TOP - 2]])
    assert step(page, "back") == first | {"fresh": True}
    page.ask("build", model=1, memory=20_000)
    assert page.latest["plotted"] == first | {"fresh": True, "strokes": []}


def test_a_long_drawing_is_cut_short_but_not_its_download(monkeypatch):
    monkeypatch.setattr(plotter, "COMMANDS_SHOWN", 3)
    page = Page()
    page.ask("plotter", on=True)
    page.run(drawing("0333", "119"))
    assert page.latest["plotted"]["strokes"][0][-2:] == [2, TOP]
    assert not page.latest["plotted"]["whole"]
    page.ask("download", what="plot")
    assert f"3,{TOP - 2}".encode() in b64decode(page.latest["file"]["data"])


def test_device_02_is_the_tape_punch_unless_the_plotter_is_connected():
    page = Page()
    page.run(drawing("0333"))
    assert page.latest["media"]["tape_punched"]
    assert "plotted" not in page.latest


def test_a_dropped_pack_of_any_format_is_mounted_and_outlasts_the_machine():
    page, pack = Page(), DiskPack().with_cylinder(5, b"\x11" * DiskPack.CYLINDER_DIGITS)
    names = ["a.pack", "b.zip", "c.dp"]
    for name in names:
        assert not page.upload(name, formats.encode(pack, name, formats.format_for(DiskPack, name)))
    page.ask("mount")
    assert "already have packs" in page.ask("mount")
    page.ask("command", line="switch write-address on")
    page.ask("unmount")
    page.ask("build", model=2, memory=20_000)
    assert [drive["name"] for drive in page.latest["disks"]["drives"]] == names
    assert page.latest["disks"]["switches"]["write-address"]
    page.ask("download-pack", drive=2)
    assert formats.read(b64decode(page.latest["file"]["data"]), "d.zip").digits == pack.digits


def test_what_is_not_there_is_refused():
    page = Page()
    assert page.ask("unmount") == "no pack is mounted"
    assert page.ask("download-pack", drive=-1) == "that drive has no pack"
    assert page.ask("mount", name="a.txt", data="SEVMTE8=") == "a.txt is not a disk pack"
