"""Programs of our own, run by IBM's compilers under Monitor I. These need Monitor's pack."""

import json
import re
from pathlib import Path

import pytest

from ibm1620 import JobError, run_fortran
from tests.commandline import ibm1620
from tests.support import corpus_file

COLD_START = "3400032007013600032007024902402511963611300102"
DOUBLER = "1 format(i4)\n2 read 1, n\nn = itwice(n)\ntype 1, n\ngo to 2\nend\n"
TWICE = "function itwice(i)\nitwice = 2*i\nreturn\nend\n"
ASKER = "accept 1, n, x, y\n1 format(i4, 2x, 2f8.2)\ntype 1, n, x, y\nend"


@pytest.fixture(autouse=True)
def pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return corpus_file("pkimpel/retro-1620", "software/monitor/1620-Monitor-I-Image.zip")


def run(text, *arguments, name="my.f", input="", command="run"):
    Path(name).write_text(text)
    Path("data.txt").write_text("  21\n  -4\n")
    return ibm1620(command, name, *arguments, input=input)


def results(result):
    return result.exit_code, result.stdout, result.stderr


def test_output_is_what_the_program_types_and_prints_in_order():
    source = "print 1\ntype 2\nprint 1\nstop\n1 format(4h one)\n2 format(3htwo)\nend"
    assert results(run(source)) == (0, "ONE\nTWO\nONE\n", "")


def test_json_has_the_programs_own_output():
    run("print 1\ntype 2\n1 format(4h one)\n2 format(3htwo)\nend", "--json", "run.json")
    outcome = json.loads(Path("run.json").read_text())
    assert (outcome["paper"].strip(), outcome["printed"].strip()) == ("TWO", "ONE")


def test_a_program_cannot_pass_for_monitor():
    words = ["END OF JOB", "JOB ABANDONED", "ER F6", "ER F8 1", "STOP", "TRP ERR", "EXECUTION"]
    lines = [
        f"type {n}\nprint {n + 50}\n{n} format({len(word)}h{word})\n"
        f"{n + 50} format(1x,{len(word)}h{word})\n"
        for n, word in enumerate(words, 1)
    ]
    expected = "".join(f"{word}\n{word}\n" for word in words)
    assert results(run("".join(lines) + "end")) == (0, expected, "")


@pytest.mark.parametrize(
    "machine",
    [
        *("", "--model 1", "--memory 20000", "--memory 40000", "--without floating"),
        "--without floating --memory 20000",
    ],
)
def test_data_is_read_to_its_end_on_any_machine(machine):
    Path("twice.for").write_text(
        TWICE.replace("2*i", "sqrt(4.)*x\nx = 0.").replace("\n", "\nx=i\n", 1)
    )
    result = run(DOUBLER, "twice.for", "data.txt", *machine.split())
    assert results(result) == (
        *(0, "  42\n  -8\n"),
        "The program read past the end of its data, and so ended.\n"
        "  at my.f:2, in the main program | 2 read 1, n\n",
    )


def test_a_number_short_of_its_last_column_is_pointed_out():
    assert "is read by I4 as 2100" in run_fortran(DOUBLER + TWICE, "21").notices[0]


@pytest.mark.parametrize("machine", ["", "--memory 20000", "--without floating"])
def test_accept_takes_numbers_as_a_person_types_them(machine):
    result = run(ASKER, *machine.split(), input="21 4, -.5\n")
    assert results(result) == (0, "  21      4.00    -.50\n", "")


def test_a_pause_waits_and_the_switches_are_the_programs():
    source = "pause\nif (sense switch 2) 1, 2\n1 n = 7\ntype 3, n\n3 format(i1)\n2 stop\nend"
    assert run(source, "--switches", "0100").stdout == ""
    assert run(source, input="\n").stdout == ""
    assert run(source, "--switches", "1111", input="\n").stdout == "7\n"
    Path("script.txt").write_text("switch 2 on\nstart")
    assert run(source, "--script", "script.txt").stdout == "7\n"


def test_run_time_errors_are_explained_once_and_counted():
    result = run("do 1 i = 1, 3\n1 x = sqrt(-4.)\nn = 123\ntype 2, i, n\n2 format(i1, i2)\nend")
    assert (result.exit_code, result.stdout.count("ER")) == (0, 0)
    assert re.findall("ER F.(?:: the square|: a value| came 3)", result.stderr) == [
        *("ER F6: the square", "ER F8: a value", "ER F6 came 3")
    ]


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("x = (y", "fortran-39"),
        ("7 x = 1.", "fortran-6"),
        ("x = y + i", "mixed-mode"),
        ("print 88, x", "fortran-59"),
        ("12345 x = 1.", "fortran-56"),
        ("call nosuch", "no-subprogram"),
        ("i = mod(i, 2)", "no-subprogram"),
    ],
)
def test_an_error_in_another_file_has_its_line(statement, code):
    before = "subroutine s\nc note\n7 format(i4,&\n i4)\n\ny = 1." + " + 1." * 20
    Path("more.f").write_text(f"{TWICE}{before}\n{statement}\nreturn\nend")
    result = run("call s\nend", "more.f")
    assert result.exit_code == 1
    assert re.findall(r"^(\S+:\d+):\d+: error\[(.*?)\]", result.stderr, re.M) == [
        ("more.f:11", code)
    ]


def test_a_program_too_large_for_core_fails():
    with pytest.raises(JobError, match="does not fit in core"):
        run_fortran("dimension a(5000)\na(1) = 1.\nend")


def test_using_the_disk_without_defining_it_is_explained():
    with pytest.raises(JobError, match="ER D1: the disk was used without"):
        run_fortran("i = 1\nfetch (i) y\nend")


def test_a_stored_program_is_replaced_but_never_lost():
    keep = ("--store", "dbl", "--save-disk", "my.dp")
    call = ("run", "--disk", "my.dp", "--call", "dbl", "data.txt")
    assert "use --save-disk" in run(DOUBLER + TWICE, "--store", "dbl").stderr
    assert results(run(DOUBLER + TWICE, *keep)) == (0, "", "Stored DBL in my.dp.\n")
    assert ibm1620(*call).stdout == "  42\n  -8\n"
    changed = DOUBLER.replace("type", "n = n + 1\ntype") + TWICE.replace("2*", "3*")
    assert run(changed, "--disk", "my.dp", *keep).exit_code == 0
    assert run(DOUBLER + TWICE.replace("2*", "("), "--disk", "my.dp", *keep).exit_code == 1
    assert ibm1620(*call).stdout == "  64\n -11\n"
    assert run(DOUBLER, "data.txt", "--disk", "my.dp").stdout == "  63\n -12\n"


def test_a_deck_that_stores_under_a_taken_name_fails():
    store = "||for 5\n*ldiskone\n      end\n"
    result = run(f"||job 5\n{store}{store}||||", name="job.txt")
    assert (result.exit_code, "job.txt:5:1: error[dup-51]" in result.stderr) == (1, True)


def test_a_failed_job_does_not_stop_the_next():
    deck = "||job\n||xeqsnosuch\n||||\n||job\n||forx\n      type 1\n    1 format(2hok)\n      end"
    result = run(deck, name="job.txt")
    assert (result.exit_code, result.stdout) == (1, "OK\n")
    assert "no program NOSUCH" in result.stderr


def test_a_cold_start_on_the_users_pack_runs_on_the_bare_machine(pack):
    deck = f"{COLD_START}\n||JOB 5\n||||"
    assert "‡‡JOB 5" in run(deck, "--disk", pack, name="job.txt").stdout
    assert run(deck, "--disk", pack, "--monitor", name="job.txt").stdout == ""


def test_monitors_words_come_on_request():
    result = run(DOUBLER + TWICE, "data.txt", "--verbose", "--listing", "list.txt")
    assert (result.stdout, "END OF COMPILATION" in result.stderr) == ("  42\n  -8\n", True)
    assert re.search(r"ITWICE = 2\*I\n(.*\n)*\d{5} CORES USED", Path("list.txt").read_text())
    for option in ("--listing", "--printer", "--save-disk"):
        assert "also an input" in run("end", option, "my.f").stderr


def test_the_plotters_subroutines_are_supplied():
    source = "call plot(101, 0., 10., 5., 1., 0., 10., 5., 1.)\ncall plot(0, 5., 5.)\nend"
    assert "use --plot" in run(source).stderr
    assert results(run(source, "--plot", "plot.txt")) == (0, "", "")
    assert len(Path("plot.txt").read_text()) > 250


def test_sps_goes_through_ibms_assembler():
    source = "go bs *+12,0\n waty hi\n call exit\nhi dac 3,hi@\n dend go"
    assert results(run(source, "--monitor", name="my.sps")) == (0, "HI\n", "")
    result = run(f"* note\n\n{source}".replace("y hi", "y ho"), "--monitor", name="my.sps")
    assert result.exit_code == 1
    assert result.stderr.startswith("my.sps:4:7: error[sps-5]: HO is not defined")


def test_the_debugger_starts_at_the_compiled_program_and_can_go_back():
    source = "type 1\n1 format(2hhi)\npause\nend"
    result = run(source, command="debug", input="continue\nback 200\ncontinue\nstart\n")
    assert "14300" in result.stderr.splitlines()[0]
    assert (result.exit_code, result.stdout.split()[0]) == (0, "HI")
    assert "END OF JOB" not in result.stdout


def test_from_python():
    result = run_fortran(ASKER.replace("type", "pause\npunch"), typed=["1 2 3"])
    assert (result.finished, result.machine.punch.stacker[0].split()) == (
        True,
        ["1", "2.00", "3.00"],
    )
    assert not run_fortran("1 go to 2\n2 go to 1\nend", limit=100_000).finished
    with pytest.raises(JobError) as raised:
        run_fortran("x = 1.\ny = x + i\nend")
    assert raised.value.diagnostics[0].line == 2
