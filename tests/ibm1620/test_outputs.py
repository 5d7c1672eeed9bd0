"""Outputs that are streams or are shared, and what is kept when a run is cut short."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import ibm1620 as api
from cards import deck_files
from cards.media import Deck
from ibm1620.files import writing
from programs.ttt.driver import ttt_program
from tests.commandline import COMMAND, environment, ibm1620
from tests.sources import HELLO

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX's names or signals")

DOUBLE = """\
START RCTY
 RNTY N-1
 SF N-1
 A N,N
 WNTY N-1
 B START
N DS 2
 DC 1,@
 DEND START
"""
TYPES_AND_PUNCHES = """\
START WATY TEXT
 WACD CARD
 WATY TEXT
 H
TEXT DAC 3,HI@
CARD DAC 4,CARD
 DAS 76
 DEND START
"""
DRAWS_FOR_EVER = """\
START WNPT LINE
LOOP WATY TEXT
 B LOOP
TEXT DAC 3,HI@
LINE DSC 5,0111@
 DEND START
"""
TRAP = "\n\n9\n1\n7\n4\n"


@pytest.fixture(autouse=True)
def programs(in_an_empty_folder):
    sources = {"h": HELLO, "double": DOUBLE, "both": TYPES_AND_PUNCHES, "draw": DRAWS_FOR_EVER}
    for name, text in sources.items():
        Path(f"{name}.sps").write_text(text)
    api.write_deck("deck.txt", api.assemble(HELLO).deck())


def added_to_log(*arguments, input=b"", **more):
    """What a command adds to a file that its standard output is redirected to."""
    Path("log").write_text("precious\n")
    with Path("log").open("ab") as log:
        command = [*COMMAND, *(argument.format(log.fileno()) for argument in arguments)]
        if "{}" in "".join(arguments):
            more["pass_fds"] = [log.fileno()]
        subprocess.run(command, input=input, stdout=log, env=environment(), check=True, **more)
    first, _, rest = Path("log").read_text(encoding="utf-8").partition("\n")
    assert first == "precious"
    return rest


@posix_only
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/{}", "log"])
def test_a_stream_is_added_to(name):
    assert added_to_log("asm", "h.sps", "-o", name) == Path("deck.txt").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "asm h.sps -o",
        "disasm deck.txt -o",
        "cards convert deck.txt",
        "cards show deck.txt --only 1 -o",
        "ttt train --games 2 -o",
    ],
)
def test_a_dash_is_standard_output(command):
    ibm1620(*command.split(), "out")
    assert ibm1620(*command.split(), "-").stdout == Path("out").read_text()
    assert not Path("-").exists()


def test_cards_trace_and_dump_come_in_order_with_the_paper():
    punched = ibm1620("run", "both.sps", "--punch", "-").stdout.split("\n")
    assert [line[:4] for line in punched] == ["HI", "CARD", "HI"]
    lines = ibm1620("run", "both.sps", "--trace", "-", "--dump", "-").stdout.splitlines()
    assert [line.split()[0] for line in lines[:6]] == ["1", "HI", "2", "3", "HI", "4"]
    ibm1620("run", "both.sps", "--dump", "core")
    assert lines[6:] == Path("core").read_text().splitlines()


@posix_only
def test_notices_start_a_line_where_both_streams_are_one():
    keys, lessons = b"9\n1\n7\n4\n", ("--lessons", "l.txt")
    assert "YOU WIN\nIt punched" in added_to_log(
        "play", *lessons, input=keys, stderr=subprocess.STDOUT
    )
    assert added_to_log("run", "h.sps", stderr=subprocess.STDOUT).startswith("HELLO\nThe program")
    assert ibm1620("run", "h.sps").stdout == "HELLO"


def test_writers_of_column_binary_lose_nothing_and_do_not_read_it_again(monkeypatch):
    writing.GrowingFile("x.cb", Deck).add(Deck(deck_files.as_deck(["FIRST"])))
    monkeypatch.setattr(writing, "read_deck", None)

    def punch(letter):
        file = writing.GrowingFile("x.cb", Deck)
        for number in range(100):
            file.add(Deck(deck_files.as_deck([f"{letter}{number}"])))

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(punch, "AB"))
    cards = api.read_deck("x.cb")
    assert len(set(cards)) == 201
    assert Path("x.cb").read_text() == deck_files.write_column_binary(cards)


def test_column_binary_with_no_trailer_gets_one():
    text = deck_files.write_column_binary(deck_files.as_deck(["OLD"]))
    Path("x.cb").write_text(text.partition("\n$NUMBER")[0])
    ibm1620("run", "both.sps", "--punch", "x.cb")
    cards = api.read_deck("x.cb")
    assert [card[:3] for card in cards] == ["OLD", "CAR"]
    assert Path("x.cb").read_text() == deck_files.write_column_binary(cards)


KEEPING = ["--trace", "t", "--dump", "d", "--plot", "p.svg", "--disk", "blank", "--save-disk", "s"]


def assert_only_the_pack_is_missing():
    assert "WNPT LINE" in Path("t").read_text()
    assert "00400" in Path("d").read_text()
    assert "<svg" in Path("p.svg").read_text()
    assert [name for name in os.listdir() if name == "s" or name.startswith(".")] == []  # noqa: PTH208


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGPIPE"])
@pytest.mark.slow
def test_a_run_that_is_cut_short_keeps_its_trace_dump_and_plot(ending):
    number = getattr(signal, ending)
    with subprocess.Popen(
        [*COMMAND, "run", "draw.sps", *KEEPING],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=environment(),
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as run:
        assert run.stdout.read(2) == b"HI"
        if ending == "SIGPIPE":
            run.stdout.close()
        else:
            run.send_signal(number)
        assert run.wait(30) == 128 + number
    assert_only_the_pack_is_missing()


def test_a_mistyped_action_keeps_the_trace_dump_and_plot():
    Path("draw.sps").write_text(DRAWS_FOR_EVER.replace(" B LOOP", " H"))
    assert ibm1620("run", "draw.sps", *KEEPING, input="strat\n").exit_code == 2
    assert_only_the_pack_is_missing()


@pytest.mark.parametrize(
    ("line", "paper"),
    [("21 ", "214̅2"), ("21\t \r", "214̅2"), (" 4", " 40̅8"), ('"4 "', "4 8̅0")],
)
def test_blanks_after_a_typed_line_are_dropped_unless_quoted(line, paper):
    assert ibm1620("run", "double.sps", input=f"{line}\n").stdout == f"\n{paper}\n"


def test_save_heeds_the_name_of_the_file():
    ibm1620("run", "h.sps", "--dump", "dump", input="save x.cmem\n")
    assert Path("x.cmem").read_text() == Path("dump").read_text()
    for name in "x.pt", "x.crd", "x.pack", "x.sps", "x.f":
        assert "end it in .json" in ibm1620("run", "h.sps", input=f"save {name}\n").stderr
        assert not Path(name).exists()


def test_lessons_are_fed_by_name_or_fed_and_added_to():
    api.write_deck("ttt.txt", ttt_program().deck())
    run = ("run", "--switches", "1000", "ttt.txt")  # With switch 1 on, it reads its lessons.
    paper = ibm1620(*run, "unbeatable", input=TRAP).stdout
    assert "MY PLAY IS" in paper and "YOU WIN" not in paper
    Path("l.txt").write_text("K56983|\n")
    assert "YOU WIN" in ibm1620(*run, "l.txt", "--punch", "l.txt", input=TRAP).stdout
    assert [card[:6] for card in api.read_lessons("l.txt")] == ["K56983", "Q5246J"]


@pytest.mark.parametrize(
    "arguments",
    [
        "deck.txt --punch deck.txt",
        "deck.txt deck.txt --punch deck.txt",
        "h.sps deck.txt --printer deck.txt",
        "h.sps deck.txt --tape-punch deck.txt",
        "h.sps deck.txt --trace deck.txt",
    ],
)
def test_only_data_is_added_to_and_only_by_its_own_punch(arguments):
    assert "this is also an input" in ibm1620("run", *arguments.split()).stderr


def test_the_limit_names_the_line_or_the_address():
    assert "double.sps:2 |" in ibm1620("run", "double.sps", "--limit", 1).stderr
    assert "limit.\n00012 " in ibm1620("run", "deck.txt", "--limit", 1).stderr


FORTRAN = "      DO 10 I = 1, 3\n   10 TYPE 1, I\n    1 FORMAT (I4)\n      END\n"


@pytest.mark.parametrize("source", [HELLO, FORTRAN], ids=["SPS", "FORTRAN"])
@pytest.mark.parametrize(
    "command",
    [
        "asm h.sps -o mine.txt",
        "asm h.sps --listing mine.txt",
        "run h.sps --punch mine.txt",
        "run h.sps mine.txt --punch mine.txt",
        "run h.sps --printer mine.txt",
        "run h.sps --dump mine.txt",
        "run h.sps --script saves",
        "cards convert deck.txt mine.txt",
        "ttt train -o mine.txt",
        "play --lessons mine.txt",
    ],
)
def test_a_source_is_known_by_its_content_and_left_alone(command, source):
    Path("mine.txt").write_text(source)
    Path("saves").write_text("save mine.txt\n")
    assert "mine.txt: this is a source" in ibm1620(*command.split()).stderr
    assert Path("mine.txt").read_text() == source


@pytest.mark.parametrize(("source", "status"), [(HELLO, 0), (FORTRAN, 2)], ids=["SPS", "FORTRAN"])
def test_disasm_replaces_only_sps(source, status):
    Path("mine.txt").write_text(source)
    assert ibm1620("disasm", "deck.txt", "-o", "mine.txt").exit_code == status
