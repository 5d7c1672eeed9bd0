"""Times the checking and the running of FORTRAN: python benchmarks/fortran.py

Each check is of a text that has not been seen before, in a new process that has already read one
short program; that is what an editor pays on opening a file. `run` is the whole command, and needs
Monitor's pack in the cache or under $IBM1620_CORPUS. The best of five counts.
"""

import gc
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import COMMAND, environment_in

from ibm1620.files.input_file import InputFile
from ibm1620.fortran.source import Source

ROUNDS = 5
HELLO = "      TYPE 1\n    1 FORMAT (5HHELLO)\n      END\n"
# Ten lines. No two blocks have a statement in common.
BLOCK = """\
C     STEP {n}
      A{n} = X({k}) * {n}. + SQRTF(ABSF(S - {n}.5))
      DO {n}1 I = 1, {k}
      X(I) = X(I) + A{n} / (S*S + 1.)
{n:4}1 CONTINUE
      IF (A{n} - S) {n}2, {n}3, {n}3
{n:4}2 CALL ADD (S, A{n}, {k})
{n:4}3 S = S + X({k})**2 - {n}.
      PRINT {n}4, A{n}, (X(I), I = 1, {k})
{n:4}4 FORMAT (1X, F12.{d}, {n}I5, 4HDONE)
"""
START = "      DIMENSION X(50)\n      READ 1, S, X\n    1 FORMAT (8F10.2)\n"
END = "      END\n      SUBROUTINE ADD (S, A, K)\n      S = S + A**K\n      RETURN\n      END\n"


def time_check(lines):
    """Return the seconds that this process takes to check one main program of so many lines."""
    blocks = (BLOCK.format(n=n, k=n % 50 + 1, d=n % 9) for n in range(1, lines // 10))
    file = InputFile.of_text("long.f", START + "".join(blocks) + END)
    Source([InputFile.of_text("hello.f", HELLO)])
    gc.set_threshold(200_000)  # As the command does.
    began = time.perf_counter()
    found = Source([file]).for_editor()
    seconds = time.perf_counter() - began
    assert not found, found[0]
    return seconds


def time_run(path):
    """Return the seconds that `ibm1620 run` takes, with cached bytecode."""
    cached = environment_in(path.parent)
    began = time.perf_counter()
    output = subprocess.check_output([*COMMAND, "run", path], env=cached)
    assert output.strip() == b"HELLO"
    return time.perf_counter() - began


if __name__ == "__main__":
    if len(sys.argv) == 2:
        sys.exit(print(time_check(int(sys.argv[1]))))
    for size in (1_000, 10_000):
        command = [sys.executable, __file__, str(size)]
        best = min(float(subprocess.check_output(command)) for _ in range(ROUNDS))
        print(f"check {size:6,} lines {best:6.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        (hello := Path(folder, "hello.f")).write_text(HELLO)
        print(f"run hello.f        {min(time_run(hello) for _ in range(ROUNDS)):6.2f} s")
