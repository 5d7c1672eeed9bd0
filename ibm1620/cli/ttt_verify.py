"""The work of `ibm1620 ttt verify`: checking in several processes, and reporting the result."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path

from assembler.program import Program
from cards.text import count
from ibm1620.cli.terminal import Terminal, write
from ibm1620.storage import writing
from programs.game import SOURCES
from programs.ttt.driver import ttt_program
from programs.ttt.lab import verifying
from programs.ttt.lab.oracle import Oracle
from programs.ttt.lab.replay import debugger_script


def verify_decks(program: Program | list[str], oracle: Oracle, decks: dict[str, list[str]]) -> bool:
    """Check a program or object deck with each deck of lessons. Return whether all agreed."""
    work = {name: verifying.starts(program, oracle, cards) for name, cards in decks.items()}
    terminal, every = Terminal(), [start for starts in work.values() for start in starts]
    with closing(_check_in_parallel(every, terminal)) as findings:
        for name, starts in work.items():
            finding = verifying.combined(list(islice(findings, len(starts))))
            terminal.status("")
            if finding.difference:
                write("\n".join(_difference_lines(name, finding.difference)) + "\n")
                if isinstance(program, Program):
                    command = _debug_command(program, oracle, decks[name], finding.difference)
                    write(f"To open the debugger there:\n  {command}\n")
                return False
            write(
                f"{name}: the same moves and cards in {finding.games:,} games, "
                f"from {count(len(starts), 'state')} of the generator.\n"
                f"  {_describe_best_win(len(oracle.ways_to_win(decks[name])), finding.win)}\n"
            )
    return True


def _debug_command(
    program: Program, oracle: Oracle, lessons: list[str], difference: verifying.Difference
) -> str:
    """Write a script and the lessons in a temporary folder. Return the command that uses them."""
    script = debugger_script(program, oracle, lessons, difference)
    folder = Path(tempfile.mkdtemp(prefix="ttt-"))
    writing.write_bytes(folder / "script.txt", "".join(f"{line}\n" for line in script).encode())
    files = [SOURCES / program.name if program is ttt_program() else program.name]
    if lessons:
        files.append(folder / "lessons.txt")
        writing.write_deck(files[-1], lessons)
    words = ["ibm1620", "debug", *map(str, files), "--script", str(folder / "script.txt")]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _check_in_parallel(
    starts: list[verifying.Start], terminal: Terminal
) -> Generator[verifying.Finding, None, None]:
    workers = min(os.cpu_count() or 1, 8)
    pool = ProcessPoolExecutor(
        workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        for done, finding in enumerate(pool.map(verifying.check, starts), 1):
            terminal.status(f"Checked {done} of {len(starts)} states ({done / len(starts):.0%})")
            yield finding
    finally:
        pool.shutdown(cancel_futures=True)


def _keys_to_play(games: tuple[str, ...]) -> str:
    return "; then ".join(" ".join(keys) for keys in games)


def _difference_lines(name: str, difference: verifying.Difference) -> list[str]:
    games = _keys_to_play((*difference.before, difference.keys))
    return [
        f"{name}: they DIFFER "
        + (f"in this game. After loading, play {games}" if games else "before the first move"),
        f"  the port:    {difference.expected}",
        f"  the program: {difference.found}",
    ]


def _describe_best_win(ways: int, win: tuple[str, ...] | None) -> str:
    if win:
        keys = _keys_to_play(win)
        return f"It can be beaten ({count(ways, 'way')} left). After loading, play {keys}"
    if ways:
        return (
            f"It cannot be beaten, but only because its random number hides {count(ways, 'way')}."
        )
    return "It cannot be beaten, whatever it draws."
