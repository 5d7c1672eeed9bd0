"""A job goes on the same after saving or stepping back, and succeeds only on evidence."""

import json
from pathlib import Path

import pytest

import ibm1620 as api
from ibm1620.console.runner import Runner
from ibm1620.files.input_file import InputFile
from ibm1620.files.machine_file import encode_machine
from ibm1620.launch import Choices, plan
from ibm1620.library.fetching import Library
from ibm1620.monitor import release
from tests.commandline import ibm1620
from tests.ibm1620.test_monitor_runs import pack, run  # noqa: F401 (a fixture)
from tests.ibm1620.web.test_tab import Page
from tests.support import DATA

PRODUCT = (
    "type 2\npause\nx = sqrt(-1.)\naccept 1, i, j\nk = i*j\ntype 1, k\n"
    "1 format(2i4)\n2 format(2hhi)\nend"
)
ACTIONS = {"halt": "start", "typewriter": "type 21 4"}


def runner_of(name, data):
    return Runner(plan([InputFile(name, data.encode())], Choices(), Library(print)))


def finish(runner):
    result = runner.run_to_end(iter(lambda: ACTIONS[runner.machine.stop.reason], None))
    return result._replace(
        machine=result.machine.instructions, notices={n.text for n in result.notices}
    )


@pytest.mark.parametrize("share", [0.01, 0.2, 0.5, 0.7, 0.85, 0.9, 0.93, 0.96, 0.999])
def test_a_job_that_is_saved_or_taken_back_at_any_step_ends_the_same(share):
    expected = finish(whole := runner_of("a.f", PRODUCT))
    assert (expected.ending, expected.output) == ("finished", "HI\n  84\n")
    step = int(whole.machine.steps * share)
    whole.execute(f"back {whole.machine.steps - step}")
    saved = encode_machine(whole.machine, None)
    assert finish(runner_of("saved", saved)) == expected
    if not whole.machine.stop.needs_operator:
        whole.execute("continue")
    assert finish(whole) == expected


def test_a_script_and_standard_input_go_back_alike():
    Path("script.txt").write_text(actions := "back 12000\ncontinue\nstart\n")
    by_script, by_input = run(PRODUCT, "--script", "script.txt"), run(PRODUCT, input=actions)
    assert by_script.stdout == by_input.stdout == "HI\n"


def test_a_stored_job_opens_and_python_saves_it_whole():
    api.save_machine("again.json", *api.open_machine(DATA / "stored" / "machine-3-job.json"))
    for name in DATA / "stored" / "machine-3-job.json", "again.json":
        result = ibm1620("run", name, input="21 4\n")
        assert (result.exit_code, result.stdout) == (0, "HI\n  84\n")


@pytest.mark.parametrize(
    ("key", "value"), [("phase", "lost"), ("kind", "x"), ("outcome", {}), ("held", [7])]
)
def test_a_damaged_job_is_refused(key, value):
    saved = json.loads((DATA / "stored" / "machine-3-job.json").read_text())
    saved["supervisor"][key] = value
    Path("m.json").write_text(json.dumps(saved))
    result = ibm1620("run", "m.json")
    assert (result.exit_code, "this saved machine is damaged" in result.stderr) == (2, True)


def test_the_page_saves_a_job_at_an_accept():
    page = Page()
    page.run(PRODUCT, name="a.f", ticks=999)
    page.ask("key", name="start")
    saved, page = page.download("machine"), Page()
    page.upload("m.json", saved)
    page.ask("type", keys="21 4")
    assert (page.paper.split()[-1], page.latest["job"]["state"]) == ("84", "ended")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "dimension a(4000)\ncall s\nend\nsubroutine s\ndimension b(4000)\nb(1)=1.\nreturn\nend",
            "S takes 40,096",
        ),
        ("call link (next)\nend", "my.f:1:12: error[no-subprogram]: the program NEXT is not on"),
    ],
)
@pytest.mark.parametrize("machine", ["", "--without floating"])
def test_a_program_that_cannot_be_loaded_fails(source, cause, machine):
    result = run(source, *machine.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause[:10] in result.stderr if machine else cause in result.stderr


def test_a_refusal_in_words_that_are_not_known_is_still_a_failure(monkeypatch):
    monkeypatch.setattr(release, "REFUSALS", ())
    result = run("||job\n||xeqsnosuch\n||||", name="job.txt")
    assert result.exit_code == 1
    assert "did not run the program. The last that it typed was: OBJECT NAME ERROR" in result.stderr


def test_the_profile_starts_with_the_program():
    result = run(PRODUCT, command="debug", input="profile\n")
    assert "Nothing has run yet." in result.stderr


def test_relocatable_sps_has_its_names_and_its_fields_can_be_graded():
    source = "* ASSEMBLE RELOCATABLE\nGO AM N,2,10\n CALL EXIT\nN DC 2,40\n DEND GO"
    assert "N = 40" in run(source, name="my.sps", command="debug", input="show n\n").stderr
    Path("cases.toml").write_text("[[case]]\nfields = { N = 42 }")
    assert api.grade("cases.toml", "my.sps").passed


def test_fortran_is_graded_by_its_own_work_alone():
    Path("good.f").write_text("read 1, n\nk = 2*n\nprint 1, k\n1 format(i4)\nend")
    Path("wrong.f").write_text("read 1, n\nprint 1, n\n1 format(i4)\nend")
    Path("endless.f").write_text("1 go to 2\n2 go to 1\nend")
    Path("cases.toml").write_text('[[case]]\ncards = "  21"\nprinted = "42"\nlimit = 9000')
    results = api.grade("cases.toml", ["good.f", "wrong.f", "endless.f"]).results
    assert [result.outcome for result in results] == ["pass", "fail", "limit"]


def test_data_that_looks_like_fortran_is_still_data():
    Path("values.dat").write_text("   2\nA=1.5\nB=2.5\nEND\n")
    assert run("read 1, n\ntype 1, n\n1 format(i4)\nend", "values.dat").stdout == "   2\n"
