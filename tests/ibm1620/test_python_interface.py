"""The Python interface, used in the ways that people try."""

import copy
import math
import os
import pickle
import py_compile
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ibm1620
from ibm1620.console.plan import Plan
from ibm1620.console.runner import Runner
from ibm1620.games.lesson_file import LessonFile
from tests.commandline import environment
from tests.support import ROOT

COUNTER = ibm1620.assemble("GO AM N,1,10\n WNTY N-1\n B GO\nN DC 2,0\n DC 1,@\n DEND GO")


@pytest.fixture
def machine():
    machine = ibm1620.Machine()
    machine.load(COUNTER)
    return machine


def python(*arguments, env=None):
    line = [sys.executable, *arguments]
    return subprocess.run(line, capture_output=True, text=True, env=env or environment())


@pytest.mark.parametrize(
    ("stray", "use"),
    [
        ("cards.py", "Machine()"),
        ("cards.py", "assemble(' DEND')"),
        ("simulator.py", "Machine()"),
        ("assembler.py", "assemble_file"),
        ("programs/__init__.py", "TicTacToe()"),
    ],
)
def test_a_file_that_hides_one_of_our_packages_is_named_and_is_not_run(stray, use):
    Path(stray).parent.mkdir(exist_ok=True)
    Path(stray).write_text("print('mine')")
    result = python("-c", f"import ibm1620; ibm1620.{use}")
    last_line = result.stderr.splitlines()[-1]
    assert str(Path(stray.removesuffix("/__init__.py")).resolve()) in last_line
    assert last_line.endswith("Rename it.") and not result.stdout


def test_a_mixture_of_source_and_bytecode_as_on_the_static_site_hides_nothing():
    for package in "cards", "simulator":
        shutil.copytree(ROOT / package, package)
    for source in ROOT / "simulator/__init__.py", *ROOT.glob("ibm1620/*.py"):
        py_compile.compile(source, f"{source.relative_to(ROOT)}c")
        source.relative_to(ROOT).unlink(missing_ok=True)
    result = python("-c", "import ibm1620; ibm1620.Machine; print(ibm1620.__file__)")
    assert result.stdout == f"{Path('ibm1620/__init__.pyc').resolve()}\n", result.stderr


def test_the_command_names_such_a_file_too():
    Path("cards.py").touch()
    result = python("-m", "ibm1620", "play")
    assert "cards.py hides" in result.stderr and "Traceback" not in result.stderr


def test_a_file_that_hides_a_package_that_is_not_needed_does_no_harm():
    Path("programs.py").touch()
    Path("assembler.py").touch()
    assert python("-c", "import ibm1620; print(ibm1620.Machine().model)").stdout == "1\n"


def test_plain_folders_with_the_names_of_our_packages_do_no_harm():
    """This uses the installed package, which after `make test` is an editable one."""
    for name in "cards", "simulator", "assembler", "programs":
        Path(name).mkdir()
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    script = (
        "import ibm1620; print(ibm1620.assemble('A H\\n DEND A').entry, ibm1620.TicTacToe().tape)"
    )
    assert python("-c", script, env=env).stdout == "402 False\n"


def test_assigning_to_core_copies_the_digits_in(machine):
    digits = bytearray(machine.core)
    digits[COUNTER.symbols["N"]] = 6
    machine.core = digits
    machine.run(2)
    assert machine.paper == "0̅7"
    with pytest.raises(ibm1620.UserError, match="40000 digits do not fit 20000"):
        machine.core = bytes(40_000)


@pytest.mark.parametrize("name", ["model", "memory", "features", "indicators"])
def test_what_is_fixed_when_a_machine_is_built_cannot_be_set(machine, name):
    with pytest.raises(AttributeError):
        setattr(machine, name, getattr(machine, name))


@pytest.mark.parametrize("limit", [2.5, math.nan, "10"])
def test_a_limit_must_be_a_whole_number(machine, limit):
    for run in machine.run, ibm1620.Operator(machine).run:
        with pytest.raises(ibm1620.UserError, match="must be a whole number"):
            run(limit)
    assert machine.instructions == 0


def test_whole_floats_and_fractions_of_a_microsecond_work(machine):
    machine.run(1e3)
    assert machine.instructions == 1000
    machine.run(microseconds=0.5)
    machine.run(2, microseconds=math.inf)
    assert machine.instructions == 1003
    machine.ic = 402.0
    assert ibm1620.Machine(2.0, 4e4).snapshot() == ibm1620.Machine(2, 40_000).snapshot()


@pytest.mark.parametrize(
    ("device", "setting", "value"),
    [
        ("typewriter", "width", 0),
        ("typewriter", "width", 7.5),
        ("typewriter", "tabs", [9, "17"]),
        ("printer", "width", -1),
        ("printer", "carriage_tape", []),
        ("printer", "carriage_tape", [1, 5000]),
    ],
)
def test_a_wrong_setting_is_refused_at_once(machine, device, setting, value):
    with pytest.raises(ibm1620.UserError):
        setattr(getattr(machine, device), setting, value)


def test_whatever_can_be_set_can_be_saved_and_opened(machine):
    machine.stop_on_io_check, machine.stop_on_overflow = 1, "yes"
    machine.typewriter.width, machine.typewriter.tabs = 72.0, [5, 2000]
    machine.printer.row, machine.printer.carriage_tape = 60, [1, 0]
    ibm1620.save_machine("m", machine)
    opened, _ = ibm1620.open_machine("m")
    assert opened.snapshot() == machine.snapshot()
    assert opened.stop_on_io_check is True


def test_restore_sets_the_check_switches(machine):
    at_program = machine.snapshot()
    machine.stop_on_io_check = machine.stop_on_overflow = True
    at_stop = machine.snapshot()
    for snapshot, expected in (at_program, False), (at_stop, True):
        machine.restore(snapshot)
        assert (machine.stop_on_io_check, machine.stop_on_overflow) == (expected, expected)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_is_an_independent_machine(machine, duplicate):
    machine.run(3)
    twin = duplicate(machine)
    twin.run(6)
    machine.core[COUNTER.symbols["N"]] = 7
    machine.run(3)
    assert (machine.paper, twin.paper) == ("0̅10̅8", "0̅10̅20̅3")


def test_a_deep_copy_of_a_game_is_an_independent_game():
    game = ibm1620.TicTacToe()
    twin = copy.deepcopy(game)
    assert (twin.play("5").moves, game.play("1").moves) == ("51", "15")


def test_a_lesson_is_forced_to_the_disk_before_it_counts_as_kept(monkeypatch):
    lessons, synced = LessonFile("lessons.txt"), []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append(Path("lessons.txt").read_text()))
    lessons.add(["Q5246J|".ljust(80)])
    assert synced == ["Q5246J|\n"]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: ibm1620.assemble(" B NOWHER\n DEND"),
        lambda: ibm1620.read_deck("missing.txt"),
        lambda: ibm1620.Machine().type("1"),
        lambda: ibm1620.Machine(3),
        lambda: ibm1620.FortyFour("2"),
    ],
)
def test_every_mistake_is_a_user_error_and_a_value_error(mistake):
    with pytest.raises(ibm1620.UserError) as raised:
        mistake()
    assert isinstance(raised.value, ValueError)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_bug_is_not_shown_as_the_users_mistake(monkeypatch):
    from tests.commandline import ibm1620 as command

    monkeypatch.setattr(ibm1620.Machine, "load", lambda *_: int("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        command("run", ROOT / "programs" / "ttt.sps")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (" H", "halt-instruction"),
        (" B 402", "paused"),
        (" RNTY 500", "typing-needed"),
        (" RNCD 500", "device-not-ready"),
        (" RN 500,9900", "no-such-device"),
        (" 04", "bad-op-code"),
        (" B 403", "odd-instruction-address"),
        (" WATY 500", "even-alphameric-address"),
        (" TD 70000,0", "address-beyond-core"),
        (" A 400,401", "non-digit-in-arithmetic"),
        (" BB", "no-return-address"),
    ],
)
def test_a_stop_has_a_cause(source, cause):
    machine = ibm1620.Machine()
    machine.load(ibm1620.assemble(f"{source}\n DEND 402"))
    assert machine.run(100).cause is ibm1620.Cause(cause)


def test_a_runner_follows_a_script_with_no_terminal():
    runner = Runner(Plan(ibm1620.assemble("GO RATY 601\n H\n B GO\n DEND GO")))
    result = runner.run_to_end(["type ONE", "start", "type TWO"])
    assert (result.ending, result.paper) == ("finished", "ONETWO")
    assert (runner.new_output(), runner.new_output()) == (["ONETWO"], [])
