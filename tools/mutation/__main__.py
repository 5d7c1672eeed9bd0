"""Changes an SPS program one step at a time, and sees whether its check catches each mutant.

It fails if a survivor is not listed as harmless, or if a listed name is caught or is no mutant.
"""

import argparse
import json
import os
import random
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Final

from assembler import assemble
from cards.errors import UserError
from programs.game import SOURCES
from programs.workers import Job, run_jobs
from tools.mutation.mutants import KINDS, Mutant, mutants_of
from tools.mutation.trial import CHECKS, HARMLESS, read_harmless, try_mutants

_COLUMNS: Final = ("mutants", "caught", "listed", "unlisted")


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    options = _parse(arguments)
    program = assemble(options.source.read_text(encoding="utf-8"), name=options.source.name)
    listed = read_harmless(options.harmless) if options.harmless else []
    every = mutants_of(program)
    chosen = _choose(every, listed, options)
    faults = [("listed, but no mutant", name) for name in {*listed} - {m.name for m in every}]
    size = -(-len(chosen) // options.jobs)
    jobs = [
        Job(partial(try_mutants, options.source, options.check, chosen[start : start + size]))
        for start in range(0, len(chosen), size)
    ]
    counts = Counter[tuple[str, str]]()
    for done, (mutant, is_caught) in enumerate(run_jobs(jobs), 1):
        if sys.stderr.isatty() or done % 200 == 0:
            end = "\r" if sys.stderr.isatty() else "\n"
            print(f"{done} of {len(chosen)} tried", end=end, file=sys.stderr)
        is_listed = mutant.name in listed
        if is_listed and is_caught is not False:
            faults.append((f"listed, but {'caught' if is_caught else 'no mutant'}", mutant.name))
        elif not is_listed and is_caught is False:
            faults.append(("survives, and is not listed", mutant.name))
        if is_caught is not None:
            column = "caught" if is_caught else "listed" if is_listed else "unlisted"
            counts.update((row, c) for row in (mutant.kind, "all") for c in ("mutants", column))
    print(" " * 10 + "".join(f"{column:>10}" for column in _COLUMNS))
    for row in *KINDS, "all":
        print(f"{row:10}" + "".join(f"{counts[row, column]:10}" for column in _COLUMNS))
    for fault, name in sorted(faults):
        print(f"{fault}: {json.dumps(name)}")
    return 1 if faults else 0


def _choose(every: list[Mutant], listed: list[str], options: argparse.Namespace) -> list[Mutant]:
    chosen = [m for m in every if any(text in m.name for text in options.only or [""])]
    if options.unlisted:
        chosen = [mutant for mutant in chosen if mutant.name not in listed]
    if not chosen:
        raise UserError("there is no mutant to try")
    if options.sample:
        return random.Random(options.seed).sample(chosen, min(options.sample, len(chosen)))
    return chosen


def _parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m tools.mutation", description=__doc__)
    add = parser.add_argument
    add("program", help=f"a game ({', '.join(CHECKS)}), or an SPS file")
    add("--check", metavar="MODULE:FUNCTION", help="takes a Program, and raises if it is wrong")
    add("--harmless", type=Path, metavar="FILE", help="the list of harmless mutants")
    add("--only", action="extend", nargs="+", metavar="TEXT", help="try names that hold a TEXT")
    add("--unlisted", action="store_true", help="skip the mutants that are listed as harmless")
    add("--sample", type=int, default=0, metavar="N", help="try N mutants, drawn at random")
    add("--seed", type=int, default=1620, help="for the sample")
    add("--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="cores to use")
    options = parser.parse_args(arguments)
    options.source = Path(options.program)
    if options.program in CHECKS:
        options.source = SOURCES / f"{options.program}.sps"
        options.check = options.check or CHECKS[options.program]
        options.harmless = options.harmless or HARMLESS / f"{options.program}.toml"
    if not options.check:
        parser.error(f"{options.program} is not one of the games, so it needs --check")
    if options.jobs < 1 or options.sample < 0:
        parser.error("--jobs and --sample take a number from 1 up")
    return options


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (UserError, OSError) as error:
        sys.exit(f"error: {error}")
