"""Which instructions a check has run, and which ways it has seen each branch go."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from assembler.program import Program
from programs.ttt.proof.subject import ProfiledGame, Subject
from simulator.isa import Op

_CONDITIONAL: Final = frozenset(
    (Op.BD, Op.BNF, Op.BNR, Op.BNG, Op.BI, Op.BNI, Op.BCX, Op.BCXM, Op.BBT, Op.BMK)
)


class Visit(NamedTuple):
    """A way in which an instruction was run."""

    place: str
    branched: bool | None  # None unless it is a conditional branch.


def visits(game: ProfiledGame) -> set[Visit]:
    """Every way in which this game's program has run each of its instructions."""
    found, jumps = set(), game.machine.watch.jumps()
    for address, (runs, _) in game.machine.watch.profile().items():
        place = _place(game.program, address)
        if game.operation_at(address) not in _CONDITIONAL:
            found.add(Visit(place, None))
            continue
        if address in jumps:
            found.add(Visit(place, True))
        if jumps.get(address, 0) < runs:
            found.add(Visit(place, False))
    return found


def _place(program: Program | None, address: int) -> str:
    statement = program.as_loaded.statement_at(address) if program else None
    if statement is None:
        return f"at {address:05d}"
    return f"{statement.file}:{statement.line}: {statement.text.strip()}"


def never_reached(subject: Subject, seen: set[Visit]) -> Iterator[str]:
    """Yield a line for each instruction that never ran, and each branch that went only one way.

    An object deck does not say where its instructions are, so only its branches are listed.
    """
    places = sorted({visit.place for visit in seen if visit.place.startswith("at ")})
    if isinstance(subject.program, Program):
        places = list(
            {
                _place(program, statement.address): None
                for program in subject
                if isinstance(program, Program)
                for statement in program.as_loaded.statements
                if statement.is_instruction and not statement.is_subroutine
            }
        )
    for place in places:
        ways = {way for way in (None, True, False) if Visit(place, way) in seen}
        if not ways:
            yield f"never ran        {place}"
        elif ways in ({True}, {False}):
            yield f"{'always' if True in ways else 'never'} branched".ljust(17) + place
