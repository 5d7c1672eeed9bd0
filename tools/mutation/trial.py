"""Runs mutants against a check, and compares the survivors with the list of harmless ones.

A check is a function that takes a Program, and raises AssertionError or UserError if it is wrong.
"""

import pkgutil
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from assembler import assemble
from cards.errors import UserError
from tools.mutation.mutants import Mutant, assemble_mutants

#: The check of each game. Its source is programs/GAME.sps, and its list is HARMLESS/GAME.toml.
CHECKS: Final = {
    "ttt": "tests.programs.differential.ttt:check",
    "fortyfour": "tests.programs.differential.fortyfour:check",
    "jotto": "tests.programs.differential.jotto:check",
}
HARMLESS: Final = Path(__file__).with_name("harmless")


def read_harmless(path: Path) -> list[str]:
    """The names in a list of harmless mutants. Each [[harmless]] has a `reason` and `mutants`."""
    groups = tomllib.loads(path.read_text(encoding="utf-8")).get("harmless", [])
    if not all(group.get("reason") and group.get("mutants") for group in groups):
        raise UserError(f"{path}: each [[harmless]] needs a reason and its mutants")
    return [name for group in groups for name in group["mutants"]]


def try_mutants(
    source: Path, check_name: str, mutants: Sequence[Mutant]
) -> Iterator[tuple[Mutant, bool | None]]:
    """Yield each mutant with whether `module:function` catches it, or None if it does not count."""
    check = pkgutil.resolve_name(check_name)
    original = assemble(source.read_text(encoding="utf-8"), name=source.name)
    try:
        check(original)
    except (AssertionError, UserError) as error:
        raise UserError(f"the unchanged {source.name} fails {check_name}: {error}") from error
    for mutant, program in assemble_mutants(original, mutants):
        is_caught = None
        try:
            if program:
                check(program)
                is_caught = False
        except (AssertionError, UserError):
            is_caught = True
        except Exception as error:
            error.add_note(f"The mutant was {mutant.name}")
            raise
        yield mutant, is_caught
