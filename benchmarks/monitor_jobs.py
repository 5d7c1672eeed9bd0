"""Compares jobs under Monitor I with SIMH: python benchmarks/monitor_jobs.py SIMH

SIMH is the path of an `i1620` from open-simh 4.1 or later. $IBM1620_CORPUS must hold a checkout of
pkimpel/retro-1620, for the pack and for Winter-Pi.

Each job runs five times on each simulator, in turn, and the best CPU time counts. Neither time
includes starting up or reading the pack's file: SIMH's is that of its process, less that of one
that attaches the same files and runs nothing. A short job is repeated within each run, because SIMH
takes far longer to start than to do it. What each program types must be the same on both.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ibm1620

ROUNDS = 5
JOBS = Path(__file__).parent.parent / "tests" / "data" / "corpus" / "jobs"
SOFTWARE = Path(os.environ.get("IBM1620_CORPUS", ""), "pkimpel", "retro-1620", "software")
WINTER_PI = SOFTWARE / "demos" / "Winter-Pi"

# Each job's files, and the number of times that it is repeated within one run.
WORKLOADS = {
    "FORTRAN": ([JOBS / "arithmetic.txt"], 200),
    "Winter-Pi": (
        [
            WINTER_PI / "Winter-Pi-Monitor-Job.card",
            WINTER_PI / "Winter-Pi.sps",
            JOBS / "end-of-job.txt",
        ],
        1,
    ),
}


def programs_output(paper):
    """Return the letters and digits that were typed once the program had been loaded."""
    output = re.sub("[^A-Z0-9]", "", paper.partition("EXECUTION")[2])
    assert len(output) > 20, paper
    return output


def time_ibm1620(deck, pack, repeats):
    """Run a job here, and return the CPU seconds, the output and the instruction count."""
    seconds = 0
    for _ in range(repeats):
        machine = ibm1620.Machine(2, 60_000)
        machine.disk.mount(pack)
        began = time.process_time()
        machine.add_cards(deck)
        machine.press_load()
        machine.run()
        seconds += time.process_time() - began
    return seconds, programs_output(machine.paper), machine.instructions


def time_simh(simh, deck, pack, repeats):
    """Give a job to SIMH, run it so many times, and return the CPU seconds and the first paper."""
    script = ["set cpu mod2", "set cpu 60k", "set cpu fp", "set cpu cps=0"]
    script += ["d arstop 0", "d iostop 0", "d dp dpstop 0"]
    script += [f"set dp{drive} disabled" for drive in (1, 2, 3)]
    script += ["attach -q dp0 pack.dp", "attach -q cdp punched", "attach -q lpt printout"]
    script += [*["attach -q cdr deck", "boot cdr"] * repeats, "quit"]
    with tempfile.TemporaryDirectory() as folder:
        ibm1620.write_pack(Path(folder, "pack.dp"), pack)
        ibm1620.write_deck(Path(folder, "deck"), deck)
        Path(folder, "script").write_text("\n".join(script) + "\n")
        began = resource.getrusage(resource.RUSAGE_CHILDREN)
        options = {"cwd": folder, "stdin": subprocess.DEVNULL, "text": True}
        output = subprocess.check_output([simh, "script"], **options)
        ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = ended.ru_utime + ended.ru_stime - began.ru_utime - began.ru_stime
    return seconds, re.split(r"(?m)^.*, PC: ", output)[0]


def compare(name, simh, pack):
    """Time one job on both simulators, and print its row of the table."""
    files, repeats = WORKLOADS[name]
    deck = [card for file in files for card in ibm1620.read_deck(file)]
    rounds = [
        (
            time_ibm1620(deck, pack, repeats),
            time_simh(simh, deck, pack, repeats),
            time_simh(simh, deck, pack, 0),
        )
        for _ in range(ROUNDS)
    ]
    best = map(min, zip(*rounds, strict=True))
    (our_seconds, our_output, instructions), (simh_seconds, simh_paper), (idle_seconds, _) = best
    assert our_output == programs_output(simh_paper), f"{name}: the outputs differ"
    our_seconds, simh_seconds = our_seconds / repeats, (simh_seconds - idle_seconds) / repeats
    ratio = simh_seconds / our_seconds
    print(f"{name:9} {instructions:12,} {our_seconds:8.4f} s {simh_seconds:8.4f} s {ratio:8.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not shutil.which(sys.argv[1]) or not WINTER_PI.is_dir():
        sys.exit(__doc__)
    monitor = ibm1620.read_pack(SOFTWARE / "monitor" / "1620-Monitor-I-Image.zip")
    print(f"{'job':9} {'instructions':>12} {'ibm1620':>10} {'SIMH':>10} {'ratio':>8}")
    for workload in WORKLOADS:
        compare(workload, Path(shutil.which(sys.argv[1])).absolute(), monitor)
