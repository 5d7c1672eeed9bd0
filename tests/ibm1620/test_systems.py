"""What differs on Windows and macOS. Where a test runs on another system, it imitates them."""

import errno
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click.core
import platformdirs
import pytest

from cards.folders import cache_folder, data_folder
from ibm1620 import __main__
from ibm1620.cli import PIPE_CLOSED, session, terminal, windows
from ibm1620.cli.keyboard import Keyboard
from ibm1620.files import reading
from tests.commandline import COMMAND, environment, ibm1620, in_a_process
from tests.sources import HELLO
from tests.support import ROOT, needs_posix

WINDOWS = SimpleNamespace(platform="win32")


@pytest.fixture(autouse=True)
def hello():
    Path("hello.sps").write_text(HELLO)


def test_a_name_is_never_taken_as_a_pattern(monkeypatch):
    Path("out1.txt").write_text("precious")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(terminal, "prepare_streams", lambda: None)
    monkeypatch.setattr(__main__, "gc", SimpleNamespace(set_threshold=bool, freeze=bool))
    monkeypatch.setattr(sys, "argv", ["ibm1620", "asm", "hello.sps", "-o", "out[1].txt"])
    with pytest.raises(SystemExit, match="0"):
        __main__.main()
    assert Path("out1.txt").read_text() == "precious" and Path("out[1].txt").exists()


def test_a_name_may_have_blanks_and_any_letters():
    Path("Мои карты").mkdir()
    deck = str(Path("Мои карты", "été 卡片.txt"))
    assert in_a_process("asm", "hello.sps", "-o", deck).returncode == 0
    assert "HELLO" in ibm1620("run", deck, input="\n").stdout
    assert f"{deck}x: " in in_a_process("run", f"{deck}x").stderr.decode()


class Console:
    """Stands in for msvcrt, whose kbhit does not see the second half of a special key."""

    def __init__(self, keys):
        self.keys, self.second_half = list(keys), ""

    def kbhit(self):
        return bool(self.keys)

    def getwch(self):
        key = self.second_half or self.keys.pop(0)
        self.second_half = key[1:]
        return key[0]

    def ungetwch(self, key):
        if self.second_half:
            raise OSError
        self.second_half = key


@pytest.mark.parametrize(
    ("keys", "switches", "typed"),
    [
        (["\0;"], [1], ""),
        (["A", "\0<", "\0=", "B", "\r", "\0>"], [2, 3, 4], "AB\n"),
        (["\xe0H"], [], ""),
        (["à", "A", "à"], [], "A"),
    ],
)
def test_special_keys_are_read_whole(keys, switches, typed, monkeypatch):
    console, screen = Console(keys), SimpleNamespace(interactive=True, typed_ahead="")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setitem(sys.modules, "msvcrt", console)
        flipped = Keyboard(screen).flipped_switches()
    assert (flipped, screen.typed_ahead, console.second_half) == (switches, typed, "")


def test_keys_typed_ahead_are_kept_without_readline(monkeypatch):
    monkeypatch.setitem(sys.modules, "readline", None)
    monkeypatch.setattr("builtins.input", lambda _: "34")
    screen = terminal.Terminal()
    screen.interactive, screen.typed_ahead = True, "12"
    assert screen.read_command("") == "1234"


@pytest.mark.parametrize(("setting", "written"), [("", "é".encode()), ("cp1252", b"\xe9")])
def test_redirected_output_is_utf_8_unless_the_user_chose(setting, written, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", setting)
    with Path("out").open("w", encoding="cp1252") as file:
        terminal.write("é", windows.prepare_stream(file, "w"))
    assert Path("out").read_bytes() == written


def test_the_null_device_is_no_terminal():
    with Path(os.devnull).open() as null:
        assert not windows.prepare_stream(null, "r").isatty()
    done = subprocess.run(
        [*COMMAND, "debug"], stdin=subprocess.DEVNULL, capture_output=True, env=environment()
    )
    assert done.returncode == 0 and b"1620>" not in done.stdout + done.stderr


def test_an_invalid_argument_on_writing_is_a_closed_pipe():
    class ClosedPipe(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    class Redirected(windows._RedirectedFile, ClosedPipe):
        pass

    with Redirected("out", "w") as file, pytest.raises(BrokenPipeError):
        file.write(b"A")


def test_a_closed_pipe_ends_the_command_quietly():
    command, pipe = [*COMMAND, "asm", "hello.sps", "--listing", "-"], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, env=environment()) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", PIPE_CLOSED)


def test_help_names_the_key_that_ends_input_on_windows(monkeypatch):
    monkeypatch.setattr(session, "sys", WINDOWS)
    shown = ibm1620("debug", input="help\n").output
    assert "Ctrl-Z" in shown and "Ctrl-D" not in shown


def test_a_file_that_is_open_elsewhere_is_named_and_kept(monkeypatch):
    def refuse(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refuse)
        monkeypatch.setattr(reading, "sys", WINDOWS)
    Path("deck.txt").write_text("OLD")
    with Path("deck.txt").open() as deck:
        result = ibm1620("asm", "hello.sps", "-o", "deck.txt")
        assert (result.exit_code, deck.read()) == (2, "OLD")
    assert "deck.txt: cannot be written: it may be open in another program" in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["deck.txt", "hello.sps"]


@pytest.mark.parametrize(
    ("folder", "variable", "usual"),
    [
        (data_folder, "IBM1620_DATA_DIR", platformdirs.user_data_path),
        (cache_folder, "IBM1620_CACHE_DIR", platformdirs.user_cache_path),
    ],
)
def test_a_variable_moves_each_folder(folder, variable, usual, monkeypatch):
    assert folder() == Path(os.environ[variable])
    monkeypatch.delenv(variable)
    assert folder() == usual("ibm1620", appauthor=False)


def fake_python(path, new_enough):
    """A script that answers the Makefile's question, and makes a .venv by copying itself."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'#!/bin/sh\n[ "$1" = -c ] && exit {0 if new_enough else 1}\n'
        'mkdir -p .venv/bin && cp "$0" .venv/bin/python\n'
    )
    path.chmod(0o755)


@needs_posix
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_refuses_an_old_python_and_finds_a_newer(tmp_path):
    def make():
        command = ["make", "-f", ROOT / "Makefile", ".venv/playable"]
        path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
        return subprocess.run(command, env={"PATH": path}, capture_output=True, text=True)

    for name in "python3", *(f"python3.{minor}" for minor in range(11, 16)):
        fake_python(tmp_path / "bin" / name, new_enough=False)
    for name in "pyproject.toml", "constraints.txt":
        Path(name).touch()
    refused = make()
    assert refused.returncode != 0 and "Python 3.11 or later is needed" in refused.stderr

    fake_python(Path("bin/python3.12"), new_enough=True)
    assert make().returncode == 0
