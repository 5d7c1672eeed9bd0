"""The files that hold disk packs, and the path of the plotter's pen."""

import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards import formats
from cards.errors import MediaError
from cards.media import Deck, DiskPack
from cards.plots import Pen, pen_path
from simulator.machine import Machine
from tests.support import DATA, corpus_file

LINE = '    7,00007]JR|!=$@-}"12'.ljust(111, "0")
SECTOR = bytes([0, 0, 0, 0, 7, 0x10, 0x11, 0x19, 10, 0x1A, 11, 0x1B, 12, 0x1C, 15, 0x1F, 1, 2])


def read(text, name="unnamed"):
    return formats.read(text.encode() if isinstance(text, str) else text, name)


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_new_pack_has_its_positions_for_addresses():
    for position in 0, 199, 200, 12_345, 19_999:
        assert DiskPack().sector(position) == bytes(map(int, f"{position:05}")) + bytes(100)


@pytest.mark.parametrize(
    "text", [LINE, LINE.lower() + "\r\n\r\n", "\ufeff" + LINE.rstrip("0"), LINE.strip() + " \n"]
)
def test_a_text_pack_as_editors_leave_it(text):
    pack = read(text)
    assert pack.sector(7) == SECTOR.ljust(105, b"\0") and pack.sector(8) == DiskPack().sector(8)


@pytest.mark.parametrize("form", formats.formats_of(DiskPack))
def test_each_format_is_detected_and_keeps_every_digit(form):
    data = formats.encode(read(LINE), "out", form)
    assert formats.detect_format(data, "unnamed") == form and read(data) == read(LINE)


@pytest.mark.parametrize("name", ["pack-1.pack", "pack-1.zip", "pack-1.dp"])
def test_stored_samples_open(name):
    assert read((DATA / "stored" / name).read_bytes()) == read(LINE)


def test_simh_may_leave_out_addresses_and_the_end():
    pack = read(bytes(110) + b"\5" + bytes(99))
    assert pack.sector(1)[:6] == bytes([0, 0, 0, 0, 1, 5])
    assert pack.sector(19_999) == DiskPack().sector(19_999)
    assert formats.read(b"", "empty", text_is=DiskPack) == read(bytes(2_100_000)) == DiskPack()


@pytest.mark.parametrize("pack", [DiskPack(), read(bytes(110) + b"\5" + bytes(99))])
def test_a_pack_with_no_addresses_suits_any_drive_even_after_a_conversion(pack):
    machine = Machine()
    for _ in range(3):
        machine.disk.mount(read(formats.encode(pack, "out", "simh-pack")))
    addresses = [one.sector(19_999)[:5].hex()[1::2] for one in machine.disk.packs]
    assert addresses == ["19999", "39999", "59999"]
    assert machine.disk.packs[2].sector(1)[5:] == pack.sector(1)[5:]


def test_a_question_mark_is_a_flagged_e_as_in_retro_1620():
    assert read(LINE.replace("]", "?")).sector(int(LINE[:5]))[5] == 0x1E


def test_data_cards_with_commas_are_not_a_pack():
    assert isinstance(read("    1,25\n    2,50\n"), Deck)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (f"{LINE}\n{LINE}", "line 2: positions must rise"),
        (f"{LINE}\n20000,0", "line 2: positions must rise from 0 to 19999"),
        (f"{LINE}\nhello", "line 2: expected a sector's position"),
        (f"{LINE}0", "line 1: a sector has 105 digits, and this has 106"),
        (LINE.replace("]", "é"), r"line 1, column 12: 'é' \(U\+00E9\) is not a digit"),
        (zipped(a=LINE, b=LINE), "zip archive"),
        (zipped(a=LINE)[:-30], "zip archive"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_damage_is_named(data, complaint):
    with pytest.raises(MediaError, match=complaint):
        read(data)


def test_a_digit_that_text_cannot_spell_is_not_lost():
    pack = read(bytes(110) + b"\x0e" + bytes(99))
    with pytest.raises(MediaError, match=r"sector 00001: the digit 0E .* only a .dp file"):
        formats.encode(pack, "out", "pack")


@settings(max_examples=60)
@given(
    st.sampled_from([LINE.encode(), zipped(a=LINE), bytes(210)]),
    st.integers(0, 250),
    st.binary(max_size=3),
)
def test_any_damage_gives_a_pack_or_a_media_error(data, at, patch):
    with suppress(MediaError):
        found = formats.read(data[:at] + patch + data[at + len(patch) :], "x", text_is=DiskPack)
        assert not isinstance(found, DiskPack) or len(found.digits) == 2_100_000


def test_monitors_pack_is_written_back_as_it_was():
    file = corpus_file("pkimpel/retro-1620", "software/monitor/1620-Monitor-I-Image.zip")
    with zipfile.ZipFile(file) as archive:
        original = archive.read(archive.namelist()[0])
    is_same = formats.encode(read(file.read_bytes()), "x", "pack").split() == original.split()
    assert is_same


@given(st.lists(st.tuples(st.sampled_from("0123456789"), st.sampled_from([1, 2, 700])), min_size=1))
def test_the_pen_ends_where_single_steps_would_take_it(repeats):
    commands, x, y = "".join(command * count for command, count in repeats), 0, 0
    for command in commands:
        x += (command in "234") - (command in "678")
        y = min(max(y + (command in "812") - (command in "456"), 0), 1099)
    *_, pen = pen_path(commands, Pen())
    assert pen == (x, y, commands.rfind("0") > commands.rfind("9"))


def test_a_slanting_line_bends_at_the_carriages_stop():
    assert [pen[:2] for pen in pen_path("11" + "4" * 5, Pen())] == [(0, 2), (2, 0), (5, 0)]
