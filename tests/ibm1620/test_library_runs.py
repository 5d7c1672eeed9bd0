"""Running the library's entries. All but the tests of sources need the corpus."""

import re
from pathlib import Path

import pytest

import ibm1620 as api
from ibm1620.compilers.ipl_v import IplV
from ibm1620.files.input_file import InputFile
from ibm1620.library.catalogue import files_needed, find_entry
from tests.commandline import ibm1620
from tests.support import corpus_file

NINE = "RUTH\nCOBB\nWAGNER\nGEHRIG\nBERRA\nGORDON\nMUSIAL\nKELL\nYOUNG\n"
PASSED = "PERFORMED TESTS? PROPERLY"
DRAWINGS = [
    "plotter-subroutines",
    "plot-demo",
    "string-art",
    "plot-letters",
    "plot-symbols",
    "plot-circles",
    "plot-parabolas",
]

#: For each entry, what the user types and what must then be shown. Blanks count for nothing.
SESSIONS = {
    "tic-tac-toe": ("5\n", "MY PLAY IS 1"),
    "baseball": ("111\n343\n" + NINE, "GAME COMPLETED"),
    "baseball-1961": ("111\n343\n" + NINE, "TOTALS"),
    "tic-tac-toe-3d": ("ANN\n", "111 IS MY MOVE"),
    "blackjack": ("NO\n" * 5, "SCORE ="),
    "bandit": ("1234512345\n\n\n\n", r"YOU WIN \$6.00"),
    "power-of-2": ("100\n", "1267650600228229401496703205376"),
    "pi": ("", "3141 5926 5358.*FINITO"),
    "calendar": ("10 21 1959\n", "IS A WEDNESDAY"),
    "block-letters": ("0\n1\nHELLO\n1\n" + "\n" * 5, "PUNCHING COMPLETE"),
    "99-bottles": ("", "NO MORE BEER"),
    "mandelbrot": ("", r"^\*{793}$"),
    "cellular-automaton": ("", "00110000000000000000$"),
    "fibonacci": ("", "1597 2584 4181"),
    "fizzbuzz": ("", "013 014 FIZZBUZZ"),
    "monitor-i": ("", r"DELTA P \(ORIFICE\) = 1.27"),
    "free-jet": ("", r"DELTA P \(ORIFICE\) = 1.27"),
    "eqtcd": ("27 AUG 1968\n1810\n\n", "SSW 4 IF ERRORS"),
    "floating-point-tables": ("", "END MATH OPERATOR TEST"),
    "overstrike": ("", "SKIP 1 BEFORE PRINT"),
    "plot-timing": ("\n\n", "START YOUR TIMER"),
    **dict.fromkeys(DRAWINGS, ("", "^$")),
    "pdq-fortran": ("", ".300000 .295520 .955336"),
    "pdq-fortran-free": ("", ".300000 .295520 .955336"),
    "gotran": ("", "HELLO FROM GOTRAN"),
    "gotran-typed": ("A=SQR(2.)\nPRINT,A\nEND\n\n", "1.4142135"),
    "ibm-sps": ("", "^HELLO WORLD$"),
    "ipl-v": ("", "THE END.*N 01 61"),
    "ackermann": ("", "THE END.*N 01 61"),
    "leibniz-pi": ("", "3.141403"),
    "cu00": ("", "^380000000100"),
    "cu01": ("", PASSED),
    "cu01-model-2": ("", PASSED),
    "cu03": ("", PASSED),
    "cu03-1311": ("", PASSED),
    "cu04": ("", PASSED),
    "cu05": ("", "TEST COMPLETED"),
    "dx03": ("", "TYPEWRITER TEST COMPLETE"),
    "dx05l": ("", "^DTX05L PASS COMPLETE$"),
    "dx05h": ("", "^DTX05H PASS COMPLETE$"),
    "io02": ("", "ALPHA OK.*IO02 SUCCESSFUL"),
    "io03": ("", "4900652 READER CARD COUNTER"),
    "fp01": ("", "FLOATING POINT DIAGNOSTICS - END"),
    "cs01": ("".join(f"insert 4900{at}\n" for at in range(510, 570, 12)), "4900558 - DIGIT"),
    "fptest": ("", r"EZ\) COUNT OF TEST COMBINATIONS = 4096"),
    "xr01": ("", PASSED),
    "dt0020": ("", "00000 TEST COMPLETED"),
    "dt0021": ("", "TEST COMPLETED"),
    "dt0022": ("", "OFF AGAIN TEST COMPLETED"),
    "dt0043": ("", "TEST COMPLETED"),
}


def run(name, *arguments, input=""):
    for file in files_needed(find_entry(name)):
        corpus_file(file.repository, file.path, file.sha256)
    return ibm1620("library", "run", name, *arguments, "--limit", 100_000_000, input=input)


def run_source(name, text, *arguments, input=""):
    Path("mine").write_text(text)
    return run(name, "mine", *arguments, input=input)


def ackermann():
    sample = find_entry("ipl-v").files["sample"]
    return corpus_file(sample.repository, sample.path).read_text()


def test_every_entry_has_a_session():
    assert SESSIONS.keys() == {entry.name for entry in api.library_entries()}


@pytest.mark.parametrize("name", SESSIONS)
@pytest.mark.slow
def test_an_entry_runs(name):
    typed, expected = SESSIONS[name]
    result, entry = run(name, input=typed), find_entry(name)
    shown = "".join(result.stdout.split())
    assert result.exit_code == (3 if name == "cs01" else 0), result.stderr
    assert re.search(expected.replace(" ", ""), shown), result.stdout[-2000:]
    if entry.shelf == "Diagnostics":
        assert not re.search(r"\bH ?[0-9]{2,3}\b|CYL ?[0-9]", result.stdout)
    if entry.machine.plot:
        assert Path(f"{name}.svg").stat().st_size > (4000 if name in DRAWINGS else 300)


def test_blackjack_is_not_dealt_the_same_way_each_time():
    assert len({run("blackjack").stdout for _ in range(6)}) > 1


ADDER = "c hi\n\tread 1,i\n\n1\tformat(i4)\n\taccept 1,j\n\tk=i+j\n\tprint 1,k\n\tpunch 1,i\n"


def test_pdq_takes_a_source_as_it_is_typed_today_with_data_and_the_keyboard():
    Path("data").write_text("  12\n")
    result = run_source("pdq-fortran", ADDER, "data", input="   5\n")
    assert re.search(r"\n  17\nEND\n  12 +001\n$", result.stdout) and result.stderr == ""
    result = run("pdq-fortran", "mine", "data", "--punch", "out", "--verbose", input="   5\n")
    assert result.stdout.endswith("END") and Path("out").read_text().startswith("  12")
    assert "PROCESSING COMPLETE" in result.stderr
    run("pdq-fortran", "mine", "data", "--listing", "listing")
    assert "K=I+J" in Path("listing").read_text(encoding="utf-8")


def test_monitor_runs_stores_and_calls_a_users_program():
    Path("mine.f").write_text("\tprint 1\n1\tformat(6h hello)\n\tend\n")
    assert run("monitor-i", "mine.f").stdout.strip() == "HELLO"
    assert api.run_library("monitor-i", ["mine.f"]).paper.strip() == "HELLO"
    assert run("monitor-i", "mine.f", "--store", "HI", "--save-disk", "my.pack").exit_code == 0
    assert run("monitor-i", "--call", "HI", "--disk", "my.pack").stdout.strip() == "HELLO"


def test_a_drawing_goes_only_where_the_user_says():
    assert run("plot-circles", "--plot", "mine.txt").exit_code == 0
    commands = api.run_library("plot-circles").machine.plotter.commands
    assert len(commands) == 3190 and "".join(Path("mine.txt").read_text().split()) == commands
    assert not Path("plot-circles.svg").exists()


@pytest.mark.parametrize("option", ["--punch", "--listing"])
def test_a_source_is_not_written_over(option):
    result = run_source("pdq-fortran", ADDER, option, "mine")
    assert (result.exit_code, Path("mine").read_text()) == (2, ADDER)


@pytest.mark.parametrize(
    ("name", "source", "errors"),
    [
        (
            "pdq-fortran",
            "\tx=1\n\n\tk=i+x\n\tb(1)=2.\n5\tformat(11herror no. 4)\n\tj=123456\n\ty=(x+\n",
            [("3", "5"), ("4", "2"), ("6", "3"), ("7", "1")],
        ),
        ("gotran", "a=2.\nb=foo(a)\nprint,b\n", [("2", "c2")]),
        ("gotran", "a=2.\nfoo\nprint,a\n", [("2", "stopped")]),
        (
            "ibm-sps",
            "     A     B   C\n           HX\n           DENDA\n",
            [("1", "5"), ("2", "3")],
        ),
        ("ibm-sps", "     A     FA  A,A\n           DENDA\n", [("2", "macros")]),
        ("ibm-sps", "A H\n DEND A\n", [("2", "no-dend")]),
        ("ipl-v", "HELLO\n", [("1", "no-type-9")]),
    ],
)
def test_errors_are_shown_at_their_lines(name, source, errors):
    result = run_source(name, source)
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.findall(r"mine:(\d+):\d+: error\[(.*?)\]", result.stderr) == errors


def test_gotran_reads_cards_or_the_keyboard_and_explains_its_codes():
    Path("data").write_text("3.5\n")
    result = run_source("gotran", "read,a\nb=a/0.\nc=a+a+a\nprint,a\n", "data")
    assert "3.5000000" in result.stdout and "ERROR E7: a number was divided" in result.stderr
    assert "mine:3:1: warning[one-operation]" in result.stderr
    assert "2.5000000" in run("gotran", "mine", input="2.5\n").stdout


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("10K1", "10Z1", "mine:29:7: error[undefined-regional-symbol]"),
        ("01      3\n", "01          9\n", "error: TRAPPED ON H2: the program has used up"),
        ("J152", "J199", "error: the program called a J routine"),
    ],
)
def test_an_ipl_v_program_that_fails_says_why(old, new, complaint):
    result = run_source("ipl-v", ackermann().replace(old, new))
    assert result.exit_code == 1 and complaint in result.stderr
    assert result.stdout.count("TRAPPED") <= 1


def test_a_right_ipl_v_source_gets_no_warning():
    source = ackermann().replace("01      ", "01          ")
    source = re.sub("(M0 +01 +)3", r"\g<1>2", re.sub("(N0 +01 +)3", r"\g<1>1", source))
    result = run_source("ipl-v", source)
    assert (result.stdout.split()[-3:], result.stderr) == (["N", "01", "5"], "")


@pytest.mark.parametrize(
    ("header", "term", "aligned"),
    [
        ("01", "01      3", "01          3"),
        ("01", " 142", " 1         42"),
        ("01", "01 1234567", "01   12 34567"),
        ("01", "01         30", "01         30"),
        ("01", "01   12 34567", "01   12 34567"),
        ("01", "21123", "21123"),
        ("00", "01      3", "01      3"),
    ],
)
def test_only_a_misplaced_integer_is_moved(header, term, aligned):
    Path("mine").write_text(f"{'5':>41}{header:>9}\n\n{'K1':>44}    {term}\n")
    source, warnings = IplV.cards_of(InputFile.read("mine"))
    assert source[1].text[48:].rstrip() == aligned and len(source[1].text) == 80
    assert [str(warning)[:7] for warning in warnings] == ([] if term == aligned else ["mine:3:"])


def test_python_runs_an_entry_with_no_terminal():
    run("ackermann"), run("power-of-2")
    result = api.run_library("ackermann")
    assert (result.punched[0].split(), result.failure) == (["N", "01", "61"], "")
    assert "2**8 = 256" in api.run_library("power-of-2", script=["type 8"]).paper


def ipl_v(*instructions):
    """A program whose list L1 holds L2 and L3. Each instruction is its P and Q, and its symbol."""
    rows = [("9",), ("2", "A0", "", "", "    2"), ("2", "L0", "", "", "   10")]
    rows += [("2", "N0", "", "", "    2"), ("5", "", "00"), ("", "A0", "", "J0")]
    rows += [("", "", *one.rpartition(" ")[::2]) for one in instructions]
    rows += [("", "", "", "J0", "0"), ("5", "", "01"), ("", "L1", "", "0"), ("", "", "", "L2")]
    rows += [("", "", "", "L3", "0"), ("", "N1", "01", "", "    3"), ("5", "", "", "A0")]
    return "".join(" " * 40 + "{:2}{:6}{:2}{:6}{}\n".format(*row, *[""] * 4) for row in rows)


def test_ipl_v_subroutines_run_without_the_slips_of_their_transcription():
    source = ipl_v("10 L1", "10 N1", "10 L7", "J11", "10 L1", "J16", "J152")
    assert run_source("ipl-v", source).stdout.split()[-1] == "L7"


@pytest.mark.parametrize(
    ("routine", "words"),
    [("J81", "J81 calls J80"), ("J104", "this system has no J104"), ("J66", "J66 adds")],
)
def test_an_ipl_v_routine_that_cannot_work_is_named_at_its_line(routine, words):
    result = run_source("ipl-v", ipl_v("10 L1", "10 L1", routine))
    assert f"mine:9:51: warning[routine]: {words}" in result.stderr


def test_an_ipl_v_routine_works_once_what_it_calls_is_named():
    result = run_source("ipl-v", ipl_v("10 J80", "10 L1", "J81", "J152"))
    assert (result.stdout.split()[-1], result.stderr) == ("L2", "")


def test_core_grows_for_a_large_ipl_v_program_unless_its_size_is_given():
    assert run_source("ipl-v", ipl_v(*["J0"] * 600)).exit_code == 0
    assert "20,000 digits are full" in run("ipl-v", "mine", "--memory", 20_000).stderr


def test_a_full_symbol_table_is_the_only_error():
    lines = [f"     L{n:<5}B   L{(n + 30) % 200}\n" for n in range(200)]
    result = run_source("ibm-sps", "".join(lines) + "           DENDL0\n")
    assert re.findall(r"error\[.*", result.stderr) == ["error[9]: the symbol table is full"]


def test_the_librarys_own_source_gets_no_warning():
    assert run("ackermann").stderr == ""
