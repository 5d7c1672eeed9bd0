"""A person at a real terminal: Ctrl-C, the switch keys, completion, and pictures."""

import signal
import sys
from contextlib import contextmanager

import pytest

from tests.commandline import COMMAND, environment
from tests.sources import ECHO, SPIN, saved, statements

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal"),
]


def heed_ctrl_c():
    """Tests that a shell starts in the background inherit an order to ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def terminal(*arguments):
    import pexpect

    env = environment(TERM="xterm", PYTHONIOENCODING="utf-8")
    child = pexpect.spawn(
        COMMAND[0], [*COMMAND[1:], *arguments], env=env, encoding="utf-8", preexec_fn=heed_ctrl_c
    )
    try:
        yield child
        child.sendline("quit")
        child.expect(pexpect.EOF)
        assert "Traceback" not in child.before
    finally:
        child.close(force=True)
    assert child.exitstatus == 0


def test_ctrl_c_in_a_read_gives_the_prompt_and_the_read_can_go_on():
    with terminal("debug", saved("echo.sps", ECHO)) as child:
        for expected, line in ("1620> ", "continue"), ("waiting for digits", "12"):
            child.expect_exact(expected)
            child.sendline(line)
        child.expect_exact("waiting for digits")
        child.sendintr()
        child.expect_exact("1620> ")
        child.sendline("show SU\t")
        child.expect_exact("SUM = 12")
        child.sendline("continue")
        child.expect_exact("waiting for digits")
        child.sendline("30")
        child.expect_exact("42")
        child.expect_exact("waiting for digits")
        child.sendintr()
        child.expect_exact("1620> ")


def test_ctrl_c_stops_an_endless_move():
    with terminal("run", statements(" WNTY 398", " TR 3,2")) as child:
        child.expect_exact("Ctrl-C stops")  # The progress line.
        child.sendintr()
        child.expect_exact("has not finished")
        child.expect_exact("1620> ")


@pytest.mark.parametrize("key", ["\x1b1", "\x1bOP"], ids=["Alt-1", "F1"])
def test_a_switch_can_be_flipped_while_it_runs(key):
    with terminal(
        "run",
        saved(
            "spin.sps", SPIN.replace("START AM", "START WNTY 398\nA AM").replace("B START", "B A")
        ),
    ) as child:
        child.expect_exact("8")
        child.send(key)
        child.expect_exact("DONE")
        child.expect_exact("1620> ")


def test_play_draws_the_board_and_the_card():
    with terminal("play") as child:
        for square in "9174":
            child.expect_exact("───┼───┼───")
            child.expect("YOUR PLAY $")
            child.sendline(square)
        child.expect_exact("Q5246J‡")
        child.expect_exact("█")
        child.expect("YOUR PLAY $")


def test_an_empty_answer_at_the_margin_does_not_erase_the_line_above():
    with terminal("run", saved("ask.sps", "START RATY 1001\n H\n DEND START\n")) as child:
        child.expect_exact("\x1b7")
        child.sendline("")
        child.expect_exact("halted")
        assert "\x1b[A" not in child.before
