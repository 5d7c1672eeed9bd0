"""ibm1620 run, with scripts and piped input."""

import subprocess
from pathlib import Path

import pytest

import ibm1620 as api
from ibm1620.cli import live_display
from ibm1620.console import pacing, runner
from tests.commandline import COMMAND, environment, ibm1620, in_a_process
from tests.sources import COPY, ECHO, HELLO, SPIN, saved, statements
from tests.support import ROOT, Clock, corpus_file


def test_standard_output_is_the_paper_and_nothing_else():
    result = ibm1620("run", saved("hello.sps", HELLO), "--stats")
    assert (result.exit_code, result.stdout) == (0, "HELLO")
    assert "halted (at 00414, hello.sps:2)" in result.stderr
    assert "2 instructions; 500.32 ms on a 1620" in result.stderr


@pytest.mark.parametrize("name", ["a.txt", "a.crd", "a.cb", "a.pt", "a.pt.txt", "a.cmem"])
def test_every_object_format_loads_halts_and_starts_whatever_its_name(name):
    ibm1620("asm", saved("hello.sps", HELLO), "-o", name)
    Path(name).rename("object")
    waiting = ibm1620("run", "object")
    assert waiting.stdout == "" and "loader" in waiting.stderr
    assert ibm1620("run", "object", input="\n").stdout == "HELLO"


def test_lines_of_input_are_typed_at_reads():
    result = ibm1620("run", saved("echo.sps", ECHO), input="12\n3~0\n")
    assert (result.exit_code, result.stdout) == (0, "120̅12\n30̅0̅18̅\n")


def test_a_script_has_comments_blank_lines_and_files_beside_it():
    Path("jobs").mkdir()
    saved("jobs/my cards.txt", "ONE\nTWO")
    saved("jobs/script", "# Copy.\n\ncards my cards.txt\nrefeed\n")
    result = ibm1620("run", saved("copy.sps", COPY), "--script", "jobs/script", "--punch", "out")
    assert (result.exit_code, Path("out").read_text()) == (0, "ONE\nTWO\nONE\nTWO\n")


@pytest.mark.parametrize(
    ("source", "script", "complaint"),
    [
        (
            HELLO,
            "\ntype 5",
            "script, line 2: the typewriter is not reading: the program has halted",
        ),
        (HELLO, "release", "no read or write to release"),
        (ECHO, "start", "line 1: type something, or release"),
        (ECHO, "type 1X", "'X' (key 2) cannot be typed at a numeric read"),
        (COPY, "start", "hopper is empty"),
        (COPY, "cards nowhere.txt", "nowhere.txt: cannot be read: no such file"),
        (HELLO, "strat", "'strat' is not a command; did you mean start?"),
        (HELLO, "switch 5 on", "1 to 4, not 5"),
        (HELLO, "switch 1 up", "expected on or off"),
        (HELLO, "insert", "insert DIGITS"),
    ],
)
def test_an_action_that_does_not_fit(source, script, complaint):
    result = ibm1620("run", saved("p.sps", source), "--script", saved("script", script))
    assert result.exit_code == 2 and complaint in result.stderr


def test_with_no_file_the_machine_is_halted_and_insert_works():
    result = ibm1620("run", input="insert 38000140010048~12|\n")
    assert (result.exit_code, result.stdout) == (0, "380001400100481̅2‡1̅2")


def test_a_check_stop_is_explained():
    result = ibm1620("run", statements(" A X,Y", "X DC 2,@", "Y DC 2,23"))
    assert result.exit_code == 3
    assert result.stderr.splitlines() == [
        "Check stop at 00402: arithmetic met a record mark at 00415.",
        "  00402  21 00415 00417     A X,Y",
        "  p.sps:1 | A X,Y",
        "  P: X = ~0|   (00414-00415)",
        "  Q: Y = 23   (~23 at 00416-00417)",
    ]


def test_only_reset_or_insert_clears_a_check_stop():
    source = statements(" BB")
    assert ibm1620("run", source, input="start\n").exit_code == 2
    assert ibm1620("run", source, input="reset\nstart\n").exit_code == 0
    assert ibm1620("run", source, input="insert 4900414\n").exit_code == 0


@pytest.mark.parametrize(
    ("lines", "options", "said"),
    [
        ([" AM *+11,99,10"], ["--overflow", "stop"], "O'FLOW at STOP"),
        ([" MF 500,600"], ["--without", "additional"], "needs the additional feature"),
        ([" TDM 414,6", " 40 426"], [], "needs a Model 2"),
        ([" TFM 420,25000", " TD *-*,0"], [], "beyond the 20,000 digits"),
        ([" TDM 1000,9", " TD 1003,400", " WATY 1001"], ["--io-check", "stop"], "I/O CHECK"),
    ],
)
def test_options_that_decide_a_check_stop(lines, options, said):
    result = ibm1620("run", statements(*lines), *options)
    assert result.exit_code == 3 and said in result.stderr
    cure = ["--model", "2", "--memory", "40000"]
    assert ibm1620("run", "p.sps", *cure).exit_code == 0


@pytest.mark.parametrize("endless", [" B *", " TR 3,2", " B -420", " WNTY 500"])
def test_the_limit_ends_anything(endless):
    result = ibm1620("run", statements(" TDM 400,0", endless), "--limit", 500)
    assert result.exit_code == 4 and "limit" in result.stderr


def test_switches_dump_and_trace():
    options = ["--switches", "1000", "--dump", "core.cmem", "--trace", "trace"]
    assert ibm1620("run", saved("spin.sps", SPIN), *options).stdout == "DONE"
    trace = [line.split()[5] for line in Path("trace").read_text().splitlines()]
    assert trace == ["AM", "BTM", "TF", "BB", "BC1", "WATY", "H"]
    address = api.assemble(SPIN).symbols["LAST"]
    assert "= 1 " in ibm1620("debug", "core.cmem", input=f"show {address}").stderr


def test_punching_adds_to_a_deck_in_its_own_format():
    api.write_deck("out", ["OLD"], "binary-cards")
    ibm1620("run", saved("copy.sps", COPY), saved("in", "NEW\n"), "--punch", "out")
    assert Path("out").stat().st_size == 320
    assert [card.rstrip() for card in api.read_deck("out")] == ["OLD", "NEW"]


def test_cards_that_have_no_file_are_mentioned_and_can_still_be_kept():
    files = saved("copy.sps", COPY), saved("in", "A\nB\n")
    assert "punched 2 cards" in ibm1620("run", *files).stderr
    assert "punched" not in ibm1620("run", *files, input="punch late\n").stderr
    assert Path("late").read_text() == "A\nB\n"


def test_the_printer_waits_by_name_until_it_has_a_file():
    source = statements(" PRA T", " H", "T DAC 3,HI@")
    assert "printer has no paper" in ibm1620("run", source).stderr
    ibm1620("run", source, input="printer sheet\n")
    ibm1620("run", source, "--printer", "sheet")
    assert Path("sheet").read_text() == "HI\nHI\n"


def test_tape_in_and_out():
    source = statements(" RAPT 1001", " WAPT 1001", " B 402")
    result = ibm1620("run", source, "--tape", saved("in", "AB\nC\n"), "--tape-punch", "o.pt.txt")
    assert "out of tape" in result.stderr and Path("o.pt.txt").read_text() == "AB\nC\n"
    assert "plotter" in ibm1620("run", source, "--tape", "in").stderr


def test_the_disk_is_named():
    assert "1311 disk" in ibm1620("run", statements(" SK 1000")).stderr


def test_margin_and_tabs():
    source = statements(" TBTY", " WATY T", " H", "T DAC 6,HELLO@")
    assert ibm1620("run", source, "--tabs", "4", "--width", 6).stdout == "   HEL\nLO"


@pytest.mark.parametrize("speed", ["real", "10", "0.5"])
def test_one_speed_governs_processor_and_devices(speed, monkeypatch):
    monkeypatch.setattr(live_display, "time", clock := Clock())
    monkeypatch.setattr(runner, "time", clock)
    monkeypatch.setattr(pacing, "time", clock)
    lines = " DNTY 19800", " WNCD 0", " WNCD 0", " M 399,399"
    ibm1620("run", statements(*lines), "--speed", speed)
    machine = api.Machine()
    machine.load(api.assemble_file("p.sps"))
    machine.run(10)
    assert machine.microseconds > 20_000_000
    assert clock.now == pytest.approx(machine.microseconds / 1e6 / pacing.parse_speed(speed))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["missing.txt"], "missing.txt: cannot be read: no such file"),
        (["."], "it is a folder"),
        (["paper.pdf"], "a PDF document"),
        (["empty"], "the file is empty"),
        (["curly"], "curly, card 2, column 3: '“' (U+201C) is not a 1620 character"),
        (["hello.sps", "--switches", "12"], "four digits"),
        (["hello.sps", "--speed", "0"], "full, real or a number"),
        (["hello.sps", "--tabs", "9,x"], "'x'"),
        (["hello.sps", "--dump", "hello.sps"], "also an input"),
        (["hello.sps", "--punch", "./hello.sps"], "also an input"),
        (["hello.sps", "--dump", "x", "--trace", "x"], "also another output"),
        (["hello.sps", "--dump", "no/such/folder"], "cannot be written"),
        (["hello.sps", "--without", "index"], "not a special feature of the Model 1"),
    ],
)
def test_wrong_calls(arguments, complaint):
    files = {"hello.sps": HELLO, "paper.pdf": "%PDF-1.4", "empty": ""}
    for name, text in (files | {"curly": "41\n41“"}).items():
        saved(name, text)
    result = ibm1620("run", *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and complaint in result.stderr
    assert Path("hello.sps").read_text() == HELLO


def test_a_source_with_errors_exits_with_1():
    result = ibm1620("run", statements(" B NOWHER"))
    assert result.exit_code == 1 and "p.sps:1:4: error[undefined-symbol]" in result.stderr


def test_a_run_that_cannot_begin_leaves_the_old_dump_whole():
    saved("core", "old")
    files = saved("h.sps", HELLO), "--script", saved("job", "strat"), "--dump", "core"
    assert ibm1620("run", *files).exit_code == 2
    assert sorted(path.name for path in Path().iterdir()) == ["core", "h.sps", "job"]
    assert Path("core").read_text() == "old"


def test_a_terminal_that_is_not_utf_8():
    source = statements(" DNTY 19998", " H", " DC 2,@,19999")
    assert in_a_process("run", source, env={"PYTHONIOENCODING": "ascii"}).stdout == b"~0|"


def test_a_closed_pipe_ends_it_quietly():
    command = [*COMMAND, "run", statements(" DNTY 0", " B 402")]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), **pipes) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.wait(timeout=30), process.stderr.read()) == (141, b"")


def test_a_title_card_is_skipped_and_that_is_said():
    deck = corpus_file("mdoege/IBM1620-Baseball", "1620_11.0.013_tic_tac_toe.crd")
    result = ibm1620("run", deck, "--punch", "lessons", input="\n\n9\n1\n7\n4\n")
    assert "title card" in result.stderr and "YOU WIN" in result.stdout
    assert Path("lessons").read_text().startswith("Q5246J|   ")


def test_a_dend_with_no_entry_is_blamed():
    Path("p.sps").write_text("START H\n DEND\n")
    assert "DEND names no entry" in ibm1620("run", "p.sps").stderr


def test_jotto_gets_the_core_that_it_needs():
    files = ROOT / "programs/jotto.sps", ROOT / "cards/decks/jotto-words.txt"
    assert "WORDS KNOWN 3426" in ibm1620("run", *files).stdout
