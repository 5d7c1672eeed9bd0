"""Processor speed beside SIMH's: python benchmarks/against_simh.py [WORKLOAD...]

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


def loaded(program):
    machine = ibm1620.Machine()
    machine.load(program)
    return machine


def ours(program):
    machine = loaded(program)
    began = time.process_time()
    stop = machine.run()
    seconds = time.process_time() - began
    assert stop.reason == "halt", stop
    return seconds, bytes(machine.core), machine.instructions


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def simh(program, go):
    deposits = [f"d {at} {digit:x}" for at, digit in enumerate(loaded(program).core) if digit]
    start = [f"go {program.entry}"] if go else []
    script = ["set cpu mod1", "set cpu 20k", "d arstop 0", *deposits, *start, "e 0-19999", "quit"]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*script, sep="\n", file=file, flush=True)
        began = children_seconds()
        output = subprocess.check_output(["i1620", file.name], stdin=subprocess.DEVNULL, text=True)
    seconds = children_seconds() - began
    return seconds, bytes(int(digit, 16) for digit in re.findall(r"^\d+:\t(\w+)$", output, re.M))


def compare(name):
    program = ibm1620.assemble_file(HERE / f"{name}.sps")
    rounds = [(ours(program), simh(program, True), simh(program, False)) for _ in range(ROUNDS)]
    best = map(min, zip(*rounds, strict=True))
    (we, our_core, instructions), (they, their_core), (idle, _) = best
    assert our_core == their_core, f"{name}: the final cores differ"
    they -= idle
    print(f"{name:8} {instructions:12,} {we:8.3f} s {they:8.3f} s {they / we:8.1f}")


if __name__ == "__main__":
    print(f"{'workload':8} {'instructions':>12} {'ibm1620':>10} {'SIMH':>10} {'ratio':>8}")
    for workload in sys.argv[1:] or ("short", "long", "muldiv"):
        compare(workload)
