"""What is promised to programs that use us: the Python names, and the commands and their flags."""

import inspect
import re
import shlex
import subprocess
import sys
from functools import reduce

import click
import pytest

import ibm1620
from ibm1620.cli import commands
from tests.commandline import environment
from tests.support import DATA, ROOT

#: A line may be added to this file, but never changed or taken out.
PROMISED = (DATA / "stored" / "interface.txt").read_text().splitlines()


def every_command(command=commands, words=("ibm1620",)):
    yield " ".join(words), command
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from every_command(command.get_command(None, name), (*words, name))


COMMANDS = dict(every_command())


def samples():
    """An object of each public kind, under the name that interface.txt gives it."""
    program = ibm1620.assemble("GO H\n DEND GO")
    machine, game = ibm1620.Machine(), ibm1620.TicTacToe()
    with pytest.raises(ibm1620.AssemblyError) as raised:
        ibm1620.assemble("")
    return {
        "ibm1620": ibm1620,
        "program": program,
        "pack": ibm1620.DiskPack(),
        "analysis": ibm1620.analyze(""),
        "statement": program.statements[0],
        "error": raised.value,
        "diagnostic": raised.value.diagnostics[0],
        "machine": machine,
        "stop": machine.stop,
        "operator": ibm1620.Operator(machine),
        "debugger": ibm1620.Debugger(machine),
        "game": game,
        "turn": game.play("5"),
    }


def test_every_promised_name_is_there_and_takes_its_arguments():
    objects = samples()
    for line in (line for line in PROMISED if not line.startswith("$")):
        path, called, arguments = line.removesuffix(")").partition("(")
        first, *rest = path.split(".")
        found = reduce(getattr, rest, objects[first])
        if called:
            before, _, after = (re.findall(r"\w+", part) for part in arguments.partition("*"))
            signature = inspect.signature(found)
            assert list(signature.parameters)[: len(before)] == before, line
            signature.bind(*before, **dict.fromkeys(after))


def test_every_promised_flag_is_there():
    for line in (line for line in PROMISED if line.startswith("$")):
        name, *flags = re.split(" (?=-)", line.removeprefix("$ "))
        assert set(flags) <= {flag for option in COMMANDS[name].params for flag in option.opts}


def test_all_that_is_offered_is_promised_and_documented():
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name in ibm1620.__all__:
        assert any(line.partition("(")[0] == f"ibm1620.{name}" for line in PROMISED), name
        assert f"`{name}" in manual, name


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_examples_that_parse(name):
    examples = re.findall("^  (ibm1620.*)", COMMANDS[name].epilog, re.MULTILINE)
    assert any(example.startswith(name) for example in examples)
    for example in (example for example in examples if "--help" not in example):
        words = shlex.split(example)
        length = max(n for n in (1, 2, 3) if " ".join(words[:n]) in COMMANDS and n <= len(words))
        COMMANDS[" ".join(words[:length])].make_context(name, words[length:])


WITHOUT_POSIX = """
import os, pathlib, signal, subprocess, sys
for name in "termios", "tty", "fcntl", "select", "resource", "readline", "pwd", "grp", "pty":
    sys.modules[name] = None
for name in "fork", "geteuid", "fchmod", "chown", "O_DIRECTORY", "O_NONBLOCK", "sync", "uname":
    vars(os).pop(name, None)
for name in "SIGPIPE", "SIGALRM", "SIGHUP", "alarm", "setitimer":
    vars(signal).pop(name, None)
from ibm1620.__main__ import main
main()
"""


@pytest.mark.parametrize(
    ("arguments", "keys", "shown"),
    [
        (["asm", ROOT / "programs/ttt.sps", "-o", "ttt.txt", "--listing", "-"], "", "RATY"),
        (["run", ROOT / "programs/ttt.sps", "--punch", "out.txt"], "\n5\n", "MY PLAY IS 1"),
        (["play"], "9\n1\n7\n4\nbrainwash\n", "4901302"),
    ],
    ids=["asm", "run", "play"],
)
def test_nothing_that_only_posix_has_is_needed(arguments, keys, shown):
    command = [sys.executable, "-c", WITHOUT_POSIX, *arguments]
    paper = subprocess.check_output(command, input=keys, text=True, env=environment(), timeout=60)
    assert shown in paper


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: ibm1620.write_deck("deck.txt", "HELLO"), "list of cards"),
        (lambda: ibm1620.TicTacToe("trained"), "list of cards"),
        (lambda: ibm1620.TicTacToe().play(5), "keys are text"),
        (lambda: ibm1620.assemble(ROOT / "programs/ttt.sps"), "assemble_file"),
        (lambda: ibm1620.Machine(model="1"), "no Model '1'"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_explained(call, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        call()
