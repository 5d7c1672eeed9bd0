"""Every example in every command's help works as it is written, given files of the right kinds."""

import re
import shlex
from itertools import pairwise
from pathlib import Path

import click
import pytest

import ibm1620 as api
from ibm1620.cli import commands
from ibm1620.library.catalogue import files_needed, find_entry
from tests.commandline import ibm1620
from tests.support import corpus_file

SOURCE = "01010START WATYTEXT\n01020      H\n01030TEXT  DAC 6,HELLO@\n01040      DENDSTART\n"
FORTRAN = "      READ 1, N\n      TYPE 1, N\n    1 FORMAT (I4)\n      STOP\n      END\n"
TEXTS = {
    "cases.toml": '[[case]]\nends = "halt"\n',
    "changes.sps": "01030TEXT  DAC 4,BYE@\n",
    "fix.sps": " DORG 402\n H\n DEND\n",
    "data.txt": "   3\n",
    "old.txt": "12_34\n",
    "setup.txt": "start\n",
    "my-lessons.txt": "K56983|\n",
}
#: These serve until they are stopped, or take seconds by design. Only their arguments are checked.
TOO_LONG = re.compile(
    "^web|^lsp|--speed real|^ttt (train|verify|compare)|--oracle|^jotto compare|^play jotto"
)


def examples_of(command):
    yield from re.findall(r"^  ibm1620 (.*)", command.epilog or "", re.MULTILINE)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from examples_of(command.get_command(context, name))


EXAMPLES = sorted(set(examples_of(commands)))


def make_input(name, example):
    """Make a file that an example reads, with what its name suggests."""
    if example.startswith("ttt"):
        Path(name).write_text(TEXTS["my-lessons.txt"])
    elif name in TEXTS or name.endswith((".sps", ".f")):
        Path(name).write_text(TEXTS.get(name, FORTRAN if name.endswith(".f") else SOURCE))
    elif name.endswith(".ipl"):
        sample = find_entry("ipl-v").files["sample"]
        Path(name).write_text(corpus_file(sample.repository, sample.path).read_text())
    elif name.endswith(".zip"):
        api.write_pack(name, api.DiskPack())
    else:
        Path("source.sps").write_text(SOURCE)
        option = "--listing" if name.endswith(".lst") else "-o"
        assert ibm1620("asm", "source.sps", option, name).exit_code == 0


def inputs_of(words):
    if words[:2] == ["cards", "convert"]:
        return words[2:3]
    outputs = ("-o", "--listing", "--punch", "--lessons", "--csv", "--sheet")
    pairs = pairwise(words)
    return [name for flag, name in pairs if re.search(r"\.[a-z]+$", name) and flag not in outputs]


def need_library_files(words):
    """Skip the test if the example needs files of the library that are not here."""
    names = ["monitor-i"] if words[0] == "run" and words[1].endswith(".f") else []
    if words[:2] in (["library", "run"], ["library", "get"]):
        names = words[2:] if words[1] == "get" else words[2:3]
    for name in names:
        for file in files_needed(find_entry(name)):
            corpus_file(file.repository, file.path)


@pytest.mark.parametrize("example", [one for one in EXAMPLES if not TOO_LONG.search(one)])
def test_an_example_works(example):
    words = shlex.split(example)
    need_library_files(words)
    for name in inputs_of(words):
        make_input(name, example)
    result = ibm1620(*words)
    assert result.exit_code == 0, result.stderr
    assert "NO FEED" not in result.stderr


@pytest.mark.parametrize("example", list(filter(TOO_LONG.search, EXAMPLES)))
def test_a_long_example_has_arguments_that_its_command_takes(example):
    command, words = commands, shlex.split(example)
    while isinstance(command, click.Group):
        command = command.get_command(click.Context(command), words.pop(0))
    assert command.make_context(command.name, words).args == []
