"""A file that would lose something by being replaced is set aside, and no other is."""

import zipfile
from pathlib import Path

import pytest

import ibm1620 as api
from cards.media import DiskPack
from ibm1620.files.stored_programs import stored_programs
from ibm1620.files.user_files import UserFiles
from programs.ttt.lessons import shipped_deck
from tests.commandline import ibm1620
from tests.support import corpus_file

NOTES = "Remember to ask for the second box of cards.\n"
REPLACE = "||JOB 5\n||DUP 5\n*DELETA\n||||\n||JOB 5\n||FOR 5\n*LDISKA\n      END\n||||\n"
COMMANDS = [
    "asm p.sps -o OUT",
    "asm p.sps -o OUT --format core",
    "asm p.sps --listing OUT",
    "run p.sps --json OUT",
    "run p.sps --dump OUT",
    "run p.sps --trace OUT",
    "run p.sps --plot OUT",
    "run p.sps --disk blank --save-disk OUT",
    "run p.sps --script save.txt",
    "test cases.toml p.sps --csv OUT",
    "test cases.toml p.sps --junit OUT",
    "cards convert deck.txt OUT",
    "cards show deck.txt -o OUT",
    "disasm deck.txt -o OUT",
    "patch deck.txt fix.sps -o OUT",
]


def prepare(message):
    Path("p.sps").write_text(
        source := f"GO WATY T\n BC1 *+24\n H\n H\nT DAC {len(message) + 1},{message}@\n DEND GO"
    )
    Path("deck.txt").write_text("\n".join(api.assemble(source).deck()))
    Path("fix.sps").write_text(" DORG 1000\n DC 2,12")
    Path("save.txt").write_text("save OUT")
    Path("cases.toml").write_text('[[case]]\ntyped = "HELLO"')


def set_aside():
    return sorted(path.name for path in Path().glob("*.old*"))


@pytest.mark.parametrize("command", COMMANDS)
def test_notes_are_set_aside_once_and_repeats_leave_no_litter(command):
    Path("OUT").write_text(NOTES)
    for message in "HELLO", "GOODBYE ALL", "HI":
        prepare(message)
        if "--plot" in command:
            Path("p.sps").write_text(
                f"GO WNPT T\n H\nT DSC {len(message) + 2},0{'3' * len(message)}@\n DEND GO"
            )
        result = ibm1620(*command.split())
        assert result.exit_code in (0, 1), result.stderr
        said = "set aside as OUT.old1" in result.stderr
        assert said == (message == "HELLO") or "patch" in command
    assert (set_aside(), Path("OUT.old1").read_text()) == (["OUT.old1"], NOTES)


def test_lessons_are_set_aside_only_if_some_would_be_lost(caplog):
    deck = shipped_deck("trained")
    api.write_deck("l.txt", deck[:5])
    api.write_deck("l.txt", deck[9::-1])
    assert not set_aside()
    api.write_deck("l.txt", deck[1:])
    assert len(api.read_lessons("l.old1.txt")) == 10
    assert "l.txt held lessons that the new file lacks" in caplog.text


def test_an_input_is_safe_from_a_command_that_claims_nothing():
    Path("in.txt").write_text("12")
    (files := UserFiles()).read("in.txt")
    with pytest.raises(api.MediaError, match="also an input"):
        files.write("in.txt", b"34")


def test_the_pack_of_another_drive_is_set_aside():
    data = DiskPack().with_cylinder(5, b"\x01" * DiskPack.CYLINDER_DIGITS)
    api.write_pack("data.zip", data)
    result = ibm1620("run", "--disk", "blank", "--disk", "data.zip", "--save-disk", "data.zip")
    assert "data.zip held another pack" in result.stderr
    assert api.read_pack("data.old1.zip") == data


def test_a_zip_with_more_than_the_pack_is_set_aside():
    api.write_pack("my.zip", DiskPack())
    with zipfile.ZipFile("my.zip", "a") as archive:
        archive.writestr("README", NOTES)
    assert ibm1620("run", "--disk", "my.zip", "--save-disk", "my.zip").exit_code == 0
    assert "README" in zipfile.ZipFile("my.old1.zip").namelist()


@pytest.fixture
def stored_a():
    corpus_file("pkimpel/retro-1620", "software/monitor/1620-Monitor-I-Image.zip")
    Path("a.f").write_text("end")
    for _ in range(2):
        ibm1620("run", "a.f", "--store", "a", "--save-disk", "my.zip")
    assert not set_aside()
    return Path("my.zip").read_bytes()


def test_forgetting_to_mount_the_pack_loses_no_program(stored_a):
    result = ibm1620("run", "a.f", "--store", "b", "--save-disk", "my.zip")
    assert "held programs that the new pack lacks (A)" in result.stderr
    assert Path("my.old1.zip").read_bytes() == stored_a
    assert list(stored_programs(api.read_pack("my.zip"))) == ["B"]


@pytest.mark.parametrize(
    ("deck", "more", "actions"),
    [
        (REPLACE.replace("      END", "      X = (\n      END"), [], ""),
        (REPLACE, ["--limit", 10_000], ""),
        (REPLACE.replace("||JOB 5\n||FOR", "||PAUS\n||JOB 5\n||FOR"), [], ""),
        (REPLACE + "||PAUS\n", [], "back 8000\n"),
    ],
)
def test_a_failed_or_unfinished_job_leaves_the_pack_alone(stored_a, deck, more, actions):
    Path("job.txt").write_text(deck)
    result = ibm1620(
        "run", "job.txt", "--disk", "my.zip", "--save-disk", "my.zip", *more, input=actions
    )
    assert "my.zip was not written" in result.stderr
    assert (Path("my.zip").read_bytes(), set_aside()) == (stored_a, [])


def test_a_pack_is_written_while_monitor_waits_for_a_typed_card(stored_a):
    Path("job.txt").write_text(REPLACE + "||JOB 5\n||TYPE\n")
    assert (
        "Stored A" in ibm1620("run", "job.txt", "--disk", "my.zip", "--save-disk", "my.zip").stderr
    )
