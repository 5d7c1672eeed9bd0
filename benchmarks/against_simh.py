"""Compares the processor's speed with SIMH's: python benchmarks/against_simh.py [WORKLOAD...]

Each workload runs seven times on each simulator, in turn, and the best CPU time counts. SIMH's is
that of its whole process, less that of a process that loads and dumps core but runs nothing. The
two final cores must be equal.
"""

import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ibm1620

ROUNDS = 7
HERE = Path(__file__).parent


def loaded_machine(program):
    """Return a new machine with the program in core."""
    machine = ibm1620.Machine()
    machine.load(program)
    return machine


def time_ibm1620(program):
    """Run a program here, and return the CPU seconds, the final core and the instruction count."""
    machine = loaded_machine(program)
    began = time.process_time()
    stop = machine.run()
    seconds = time.process_time() - began
    assert stop.reason == "halt", stop
    return seconds, bytes(machine.core), machine.instructions


def children_seconds():
    """Return the CPU seconds that finished child processes have used."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_simh(program, go):
    """Load a program into SIMH, run it if `go`, and return the CPU seconds and the final core."""
    deposits = [
        f"d {at} {digit:x}" for at, digit in enumerate(loaded_machine(program).core) if digit
    ]
    start = [f"go {program.entry}"] if go else []
    script = ["set cpu mod1", "set cpu 20k", "d arstop 0", *deposits, *start, "e 0-19999", "quit"]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*script, sep="\n", file=file, flush=True)
        began = children_seconds()
        output = subprocess.check_output(["i1620", file.name], stdin=subprocess.DEVNULL, text=True)
    seconds = children_seconds() - began
    return seconds, bytes(int(digit, 16) for digit in re.findall(r"^\d+:\t(\w+)$", output, re.M))


def compare(name):
    """Time one workload on both simulators, and print its row of the table."""
    program = ibm1620.assemble_file(HERE / f"{name}.sps")
    rounds = [
        (time_ibm1620(program), time_simh(program, go=True), time_simh(program, go=False))
        for _ in range(ROUNDS)
    ]
    best = map(min, zip(*rounds, strict=True))
    (our_seconds, our_core, instructions), (simh_seconds, simh_core), (idle_seconds, _) = best
    assert our_core == simh_core, f"{name}: the final cores differ"
    simh_seconds -= idle_seconds
    ratio = simh_seconds / our_seconds
    print(f"{name:8} {instructions:12,} {our_seconds:8.3f} s {simh_seconds:8.3f} s {ratio:8.1f}")


if __name__ == "__main__":
    print(f"{'workload':8} {'instructions':>12} {'ibm1620':>10} {'SIMH':>10} {'ratio':>8}")
    for workload in sys.argv[1:] or ("short", "long", "muldiv"):
        compare(workload)
