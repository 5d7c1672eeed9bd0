"""Kills, full disks, read-only folders and rivals cost the user nothing that was announced."""

import os
import random
import re
import shutil
import subprocess
import time
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

import ibm1620 as api
from programs.ttt.lab import training
from tests.commandline import COMMAND, environment, ibm1620, in_a_process
from tests.sources import HELLO
from tests.support import needs_posix

TRAP = b"9\n1\n7\n4\n"
KILLS = min(settings().max_examples // 10, 200)


@cache
def winning_keys():
    """Lines that beat a new machine some 70 times running."""
    games = list(training.Trainer().hunt())[:75]
    return "".join(f"{key}\n" for game in games for key in game.moves[::2]).encode()


def start_playing(lessons, keys):
    Path(name := f"keys-{len(keys)}").write_bytes(keys)
    with Path(name).open("rb") as typed:
        return subprocess.Popen(
            [*COMMAND, "play", "--lessons", lessons],
            stdin=typed,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=environment(),
        )


def announced(notices):
    return re.findall(r"punched lesson (\w+)", notices.decode())


def kept(*paths):
    return [card[:6] for path in paths for card in api.read_lessons(path)]


@pytest.mark.parametrize("seed", range(KILLS))
@pytest.mark.slow
def test_a_kill_loses_no_lesson_that_was_announced(seed):
    """Every other run is also brainwashed now and then, which moves lessons to other files."""
    chance, keys = random.Random(seed), winning_keys()
    if seed % 2:
        keys = (keys[:80] + b"brainwash\n") * 20
    with start_playing("lessons.txt", keys * 20) as game:
        notices = b"".join(game.stderr.readline() for _ in range(chance.randint(2, 40)))
        time.sleep(chance.uniform(0, 0.004))
        game.kill()
        notices += game.stderr.read()
    assert announced(notices)
    on_disk = kept("lessons.txt", *Path().glob("lessons.old*.txt"))
    assert Counter(announced(notices)) <= Counter(on_disk)


def test_two_games_on_one_file_keep_all_their_lessons():
    games = [start_playing("lessons.txt", keys) for keys in (winning_keys(), TRAP + winning_keys())]
    told = [lesson for game in games for lesson in announced(game.communicate(timeout=60)[1])]
    assert told
    assert sorted(kept("lessons.txt")) == sorted(told)


def test_a_game_goes_on_keeping_lessons_after_a_rival_is_brainwashed():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    Path("lessons.txt").write_text("K56983|\n")
    arguments = [*COMMAND, "play", "--lessons", "lessons.txt"]
    with subprocess.Popen(arguments, env=environment(), **pipes) as game:
        assert b"It knows 1 lesson" in game.stderr.readline()
        ibm1620("play", "--lessons", "lessons.txt", input="brainwash\n")
        game.communicate(TRAP, timeout=60)
    assert (kept("lessons.txt"), kept("lessons.old1.txt")) == (["Q5246J"], ["K56983"])


def with_room_for(size, *arguments, input=b""):
    """As on a full disk, a write that goes past `size` is cut short, and the next one fails."""
    resource = pytest.importorskip("resource", reason="needs a POSIX system")
    return in_a_process(
        *arguments,
        input=input,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )


@pytest.mark.parametrize("room", [8, 30])
def test_a_lesson_that_does_not_fit_is_shown_and_the_file_stays_whole(room):
    Path("lessons.txt").write_text("K56983|\n")
    result = with_room_for(room, "play", "--lessons", "lessons.txt", input=TRAP)
    assert result.returncode == 2
    assert re.search(rb"lessons.txt: cannot be written.*\nQ5246J\|", result.stderr)
    assert b"will remember" not in result.stderr
    assert Path("lessons.txt").read_text() == "K56983|\n"


REPLACING = [
    ("asm", "p.sps", "-o", "old.txt"),
    ("asm", "p.sps", "--listing", "old.txt"),
    ("run", "p.sps", "--dump", "old.txt"),
    ("run", "p.sps", "--script", "save.txt"),
    ("cards", "convert", "deck.txt", "old.txt"),
    ("cards", "show", "deck.txt", "-o", "old.txt"),
    ("disasm", "deck.txt", "-o", "old.txt"),
    ("ttt", "train", "--games", "9", "-o", "old.txt"),
    ("play", "--lessons", "old.txt"),
]


@pytest.fixture
def folder():
    Path("p.sps").write_text(HELLO)
    Path("save.txt").write_text("save old.txt\n")
    Path("old.txt").write_text("K56983|\n")
    api.write_deck("deck.txt", api.assemble(HELLO).deck())
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def assert_refused_and_unchanged(result, folder):
    assert re.search(rb"old.txt: cannot be written: \w", result.stderr), result.stderr
    assert b"Traceback" not in result.stderr
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == folder


@pytest.mark.parametrize("arguments", REPLACING, ids=" ".join)
@pytest.mark.slow
def test_a_full_disk_leaves_the_old_output(arguments, folder):
    keys = b"brainwash trained\n" if "play" in arguments else b""
    assert_refused_and_unchanged(with_room_for(60, *arguments, input=keys), folder)


@needs_posix
@pytest.mark.parametrize("arguments", [REPLACING[0], REPLACING[-1]], ids=" ".join)
def test_a_read_only_folder_is_named(arguments, folder):
    powerless = []
    if os.geteuid() == 0:  # Root heeds no permissions, so the command must give that up.
        if not shutil.which("setpriv"):
            pytest.skip("root needs setpriv to be held by permissions")
        powerless = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    Path().chmod(0o555)
    try:
        result = subprocess.run(
            [*powerless, *COMMAND, *arguments],
            input=b"brainwash\n",
            capture_output=True,
            env=environment(),
            check=False,
        )
    finally:
        Path().chmod(0o755)
    assert_refused_and_unchanged(result, folder)


def test_a_data_folder_that_cannot_be_made_suggests_the_option():
    Path("data").write_text("a file, where the folder should be")
    result = ibm1620("play")
    assert (result.exit_code, "use --lessons FILE" in result.stderr) == (2, True)


@pytest.mark.parametrize("option", ["-o", "--listing"])
def test_a_slip_of_the_arguments_spoils_no_other_source(option, folder):
    Path("other.sps").write_text(HELLO)
    assert "p.sps: this is a source" in ibm1620("asm", option, "p.sps", "other.sps").stderr
    assert Path("p.sps").read_bytes() == folder["p.sps"]
    assert ibm1620("disasm", "deck.txt", "-o", "other.sps").exit_code == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ("asm", "p.sps", "-o", "link"),
        ("asm", "p.sps", "--listing", "./p.sps"),
        ("run", "p.sps", "--punch", "link"),
        ("run", "p.sps", "--trace", "p.sps"),
        ("run", "deck.txt", "--script", "save.txt", "--dump", "save.txt"),
        ("cards", "convert", "deck.txt", "deck.txt"),
        ("cards", "show", "deck.txt", "-o", "deck.txt"),
        ("disasm", "deck.txt", "-o", "deck.txt"),
        ("ttt", "train", "--lessons", "old.txt", "-o", "old.txt"),
    ],
    ids=" ".join,
)
def test_an_output_never_replaces_an_input(arguments, folder):
    if os.name == "posix":
        Path("link").symlink_to("p.sps")
    else:  # On Windows, not every user may make a symbolic link.
        Path("link").hardlink_to("p.sps")
    result = ibm1620(*arguments)
    assert (result.exit_code, "this is also an input" in result.stderr) == (2, True)
    assert all(Path(name).read_bytes() == content for name, content in folder.items())
