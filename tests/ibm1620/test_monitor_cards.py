"""Making a job's cards, and reading Monitor's messages. None of this needs Monitor's pack."""

import pytest

from cards.media import DiskPack
from ibm1620.files.input_file import InputFile
from ibm1620.files.source_lines import JobCard, JobError
from ibm1620.launch import Choices, _needs_monitor
from ibm1620.library.fetching import Library
from ibm1620.monitor.job import JobOptions, fortran_job
from ibm1620.monitor.job_deck import read_job_deck
from ibm1620.monitor.program_output import ProgramOutput
from ibm1620.monitor.sps_source import read_sps
from tests.commandline import ibm1620, in_a_process

COLD_START = "3400032007013600032007024902402511963611300102"


def test_subprograms_are_compiled_first_and_data_comes_last():
    source = InputFile.of_text("my.f", "*fandk1206\ncall s\nend\nsubroutine s\nreturn\nend")
    job = fortran_job([source], [JobCard("12")], JobOptions(Library(print)))
    assert [card.text.strip() for card in job.cards[job.start :]] == [
        *("||JOB 5", "||FOR 5", "*LDISK", "*FANDK1206", "SUBROUTINE S", "RETURN", "END"),
        *("||FORX5", "*FANDK1206", "CALL S", "END", "12"),
    ]


def test_a_job_deck_may_overrun_only_in_a_remark():
    long = "x" * 90
    deck = f"{COLD_START}\n||job 5      {long}\n||forx5\nc {long}?\n      end\n"
    assert [card.text[:5] for card in read_job_deck([InputFile.of_text("j", deck)])] == [
        *("||JOB", "||FOR", "C XXX", "     ")
    ]
    with pytest.raises(JobError, match=r"j:6:81: .* only 80 columns"):
        read_job_deck([InputFile.of_text("j", f"{deck}c{long}")])


def test_free_form_sps_is_put_in_columns():
    _, cards = read_sps(InputFile.of_text("my.sps", "* why?\ngo tf a,b\n\n dend go"))
    assert [card.text for card in cards] == [
        "     * WHY ",
        "     GO    TF  A,B",
        "           DENDGO",
    ]


def test_typing_and_printing_share_one_page():
    page = ProgramOutput()
    pieces = ["t\n", "tA", "p\n", "pB", "p\n\n", "pC", "t\n", "tD", "p" + "\n" * 60, "pE", "p\r  F"]
    for piece in pieces:
        page.add(piece[0], piece[1:])
    page.end_line()
    assert "".join(page.page.since()) == "A\nB\n\nC\nD\n\nE F\n"


@pytest.mark.parametrize(
    ("name", "text", "has_own_pack", "expected"),
    [
        ("a.FOR", "end", True, True),
        ("a.txt", "||job 5", True, True),
        ("a.txt", COLD_START, False, True),
        ("a.txt", COLD_START, True, False),
        ("a.sps", COLD_START, False, True),
        ("a.sps", f"{COLD_START}\n||JOB\n||SPS\n     GO    H\n           DENDGO\n", False, False),
        ("a.txt", "      PRINT 1\n    1 FORMAT(2HHI)\n      END\n", False, True),
        ("a.txt", "360008000500", False, False),
    ],
)
def test_which_files_go_to_monitor(name, text, has_own_pack, expected):
    choices = Choices(media=[DiskPack()] if has_own_pack else [])
    assert _needs_monitor([InputFile(name, text.encode())], choices) is expected


def test_a_pack_without_monitor_is_refused(tmp_path):
    (tmp_path / "a.f").write_text("end")
    result = ibm1620("run", tmp_path / "a.f", "--disk", "blank")
    assert (result.exit_code, "Monitor I is not on this pack" in result.stderr) == (2, True)


def test_other_runs_import_nothing_of_monitor(tmp_path):
    (tmp_path / "a.sps").write_text("GO H\n DEND GO")
    result = in_a_process("run", tmp_path / "a.sps", env={"PYTHONVERBOSE": "1"})
    assert b"ibm1620.console.runner" in result.stderr
    assert b"ibm1620.monitor" not in result.stderr
