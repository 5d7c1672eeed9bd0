"""Measures `ibm1620 test` on a class of 30 programs by 10 cases: python benchmarks/grading.py

Some programs never end, each in its own way. The best of the rounds counts.
"""

import subprocess
import tempfile
import time
from pathlib import Path

from measuring import COMMAND, environment_in

ROUNDS, PROGRAMS, CASES = 3, 30, 10
SOURCE = "START RNTY N-1\n SF N-1\nWORK {}\n WNTY N-1\n B START\nN DC 2,0\n DC 1,@\n DEND START\n"
RIGHT = "A N,N"
ENDLESS = (
    "B WORK",
    "AM N,1,10\n B WORK",
    "WNTY N-1\n B WORK",
    "WNCD N-1\n B WORK",
    "TR 1001,1000",
    "B WORK+6,,6",
)


def measure(folder, title, endless):
    """Time the command on a class in which these programs never end, and print the best time."""
    works = [*endless, *[RIGHT] * (PROGRAMS - len(endless))]
    programs = [folder / f"student{n}.sps" for n in range(PROGRAMS)]
    for program, work in zip(programs, works, strict=True):
        program.write_text(SOURCE.format(work))
    cases = folder / "cases.toml"
    case = '[[case]]\nscript = ["type {}"]\ntyped = "{}"\nends = "typewriter"\n'
    cases.write_text("".join(case.format(n, 2 * n) for n in range(20, 20 + CASES)))
    command, environment, times = [*COMMAND, "test", cases, *programs], environment_in(folder), []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        times.append(time.perf_counter() - began)
        assert done.stdout.endswith(f": {works.count(RIGHT)} of {PROGRAMS}.\n"), done.stderr
        marks = done.stdout.replace("L reached a limit", "").split()  # Without the table's key.
        assert marks.count("L") == len(endless) * CASES
    print(f"{title:20} {min(times):6.2f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), "all are right", ())
        measure(Path(scratch), "six never end", ENDLESS)
