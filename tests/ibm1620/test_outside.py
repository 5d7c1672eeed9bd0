"""What we rely on in other programs and formats, and what must not grow with a run."""

import json
import subprocess
from pathlib import Path

import ibm1620 as api
from assembler.keeping import kept
from cards import markup
from cards.carriage import read_carriage_tape
from ibm1620.files.user_files import UserFiles
from ibm1620.web.tab import Tab
from tests.commandline import COMMAND, environment, ibm1620, in_a_process


def test_the_language_server_shuts_down_without_a_fault():
    def framed(**members):
        body = json.dumps({"jsonrpc": "2.0"} | members).encode()
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    requests = framed(id=1, method="initialize", params={"capabilities": {}})
    requests += framed(id=2, method="shutdown") + framed(method="exit")
    done = subprocess.run([*COMMAND, "lsp"], input=requests, capture_output=True, env=environment())
    assert (done.returncode, done.stderr) == (0, b"")


def test_with_a_form_of_length_0_every_skip_goes_to_the_top():
    machine = api.Machine()
    machine.printer.carriage_tape = read_carriage_tape('{"formLength": 0}', "tape")
    machine.load(api.assemble("GO SKIP ,9\n SKIP ,12\n H\n DEND GO\n"))
    assert machine.run(100).reason == "halt"
    assert machine.printer.paper == "\n" * 132


def test_dollar_signs_are_kept_from_jupyters_mathematics():
    for html in markup.table(["Operands"], [["A$X,B$Y"]]), markup.note("A$X,B$Y"):
        assert ">A$X,B$Y</code>" in html


def test_a_plot_is_not_written_again_at_each_of_many_stops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    writes, write = [], UserFiles.write
    monkeypatch.setattr(UserFiles, "write", lambda *given: writes.append(write(*given)))
    Path("p.sps").write_text("GO WNPT A\n H\n B GO\nA DSC 4,013@\n DEND GO\n")
    ibm1620("run", "p.sps", "--plot", "p.txt", input="start\n" * 199)
    assert Path("p.txt").read_text() == "013" * 200
    assert len(writes) < 12


def test_one_version_is_shown_everywhere(tmp_path):
    api.save_machine(tmp_path / "m.json", api.Machine())
    written_by = json.loads((tmp_path / "m.json").read_text())["written_by"]
    assert ibm1620("--version").stdout.startswith(f"{written_by} (")
    assert written_by == f"ibm1620 {Tab().greeting()[0]['version']}" != "ibm1620 1.0.0"


def test_what_is_kept_is_made_again_if_its_source_changes_or_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("IBM1620_CACHE_DIR", str(tmp_path))
    assert [kept("game", text, lambda n=n: n) for n, text in enumerate("aab")] == [0, 0, 2]
    [file] = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-2])
    assert kept("game", "b", lambda: 3) == 3


def test_a_second_game_starts_without_assembling():
    for _ in range(2):
        played = in_a_process("play", input=b"5\n", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert b"MY PLAY IS" in played.stdout
    assert b"lark" not in played.stderr
    assert b"assembler.output.deck" not in played.stderr


def test_changing_a_programs_deck_does_not_change_the_next_one():
    program = api.assemble("GO H\n DEND GO")
    cards = program.deck()
    program.deck().clear()
    assert program.deck() == cards != []
