"""A macro gets IBM's linkage, and brings in the routines that it needs and no others."""

import hashlib
import json
import re
from itertools import pairwise

import pytest

from assembler import analyze, assemble
from assembler.listings.check import check_listing
from assembler.parse.macro_table import MACROS
from assembler.resolve.relocation import moved_fields
from cards.code import FLAG
from simulator.machine import Machine
from tests.assembler.helpers import errors, spelled
from tests.support import DATA, corpus_file

RELOCATABLE = "*ASSEMBLE RELOCATABLE\n"
NUMBERS = " DC 8,15000000\nX DC 2,1\n DC 8,25000000\nY DC 2,1\n"


def source(statements, cards=""):
    return f"{cards}GO {statements}\n H\n{NUMBERS} DEND GO\n"


def routine_files(program):
    return {s.file.removeprefix("subroutines/") for s in program.statements if s.is_subroutine}


def test_card_linkage():
    program = assemble(" DORG 1000\nGO FA 500,-600\nNEXT H\n DEND GO")
    # The entry is at 01042 and takes 20 digits, so PICK is at 01062.
    assert spelled(program.statements[1].digits) == "1601073]10234901042]0500]060]"
    assert program.symbols == {"GO": 1000, "NEXT": 1030}
    assert program.statements[1].is_macro


def test_monitor_linkage():
    program = assemble("||SPS\nGO DIV 500,600,99,97\nNEXT H\n DEND GO")
    assert spelled(program.statements[0].digits) == "1O02375]2421490236]]0500]0600]0099]0097|"
    assert program.symbols["NEXT"] == 2442


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("FA", "FA takes 2 operands, not 0"),
        ("FA X", "FA takes 2 operands, not 1"),
        ("FA X,Y,,SUM", "FA takes 2 operands, not 4"),
        ("DIV X,Y", "DIV takes 4 operands, not 2"),
        ("FA X,PICK", "PICK is not defined"),
    ],
)
def test_wrong_operands(statement, message):
    assert [error.message for error in errors(source(statement))] == [message]


def test_only_the_routines_that_are_called_are_loaded():
    assert routine_files(assemble(source("NOP"))) == set()
    assert routine_files(assemble(source("TFLS X,Y"))) == {"entries", "pick.sps", "tfls.sps"}
    assert routine_files(assemble(source("FA X,Y", "||SPS\n*NO SUBROUTINES\n"))) == set()


def test_the_routines_symbols_are_private():
    text = source("FA X,Y\nPICK DS ,1\nMANT DS ,2\n HEAD A\nFA DS ,3\n HEAD")
    assert set(analyze(text).symbols) == {"GO", "PICK", "MANT", "A$FA", "X", "Y"}
    assert set(assemble(text).symbols) == set(analyze(text).symbols)


@pytest.mark.parametrize("cards", ["", "||SPS\n", RELOCATABLE])
@pytest.mark.parametrize("length", [2, 45])
def test_all_macros_assemble_together(cards, length):
    calls = "\n ".join(f"{m.name} {','.join('X' * m.operand_count)}" for m in MACROS.values())
    program = assemble(source(calls, f"{cards}*MANTISSA LENGTH {length:02}\n"))
    assert (program.model, program.mantissa_length, program.warnings) == (1, length, ())
    routines = [s for s in program.statements if s.is_subroutine and s.moves_counter]
    assert all(one.address + one.length <= other.address for one, other in pairwise(routines))


@pytest.mark.parametrize(("origin", "code"), [(402, "overlaid"), (19_900, "outside-core")])
def test_routines_need_room(origin, code):
    (error,) = errors(f"GO FA 1,2\n DORG {origin}\n DEND GO", memory=20_000)
    assert (error.line, error.code) == (3, code)


def test_routines_may_take_the_spare_digits_of_a_branch():
    assert not assemble("GO FA 1,2\n B GO\n DORG *-3\n DEND GO").warnings


def test_a_macro_before_a_tcd_is_warned_of():
    (warning,) = assemble("GO FA 1,2\n TRA\n TCD GO\n H\n DEND GO").warnings
    assert (warning.line, warning.code) == (1, "early-macro")


def test_a_relocatable_program_runs_its_macros_where_it_is_loaded():
    program, at = assemble(source("FM X,Y\n WFTY X", RELOCATABLE)), 5000
    machine = Machine(without=["floating"])
    machine.load(assemble(" H\n DEND 402"))
    for statement in program.statements:
        digits = bytearray(statement.digits)
        for start in moved_fields(statement):
            old = digits[start : start + 5]
            new = f"{int(''.join(str(digit % FLAG) for digit in old)) + at:05}"
            digits[start : start + 5] = (o & FLAG | int(n) for o, n in zip(old, new, strict=True))
        if digits:
            machine.core.write(statement.address + (0 if statement.is_absolute else at), digits)
    machine.ic = program.entry + at
    assert machine.run(10_000).reason == "halt"
    assert "3.75" in machine.paper


@pytest.mark.parametrize("cards", ["", "||SPS\n", RELOCATABLE, "*MANTISSA LENGTH 12\n"])
def test_a_listing_names_the_routines_and_can_be_checked(cards):
    listing = assemble(source("FA X,Y\n WFTY X", cards)).listing()
    assert "subroutines/fa.sps" in listing
    assert "ADDRA" not in listing
    assert not check_listing(listing).slips


def fptest():
    (key,) = json.loads((DATA / "corpus" / "macro-sources.json").read_text())
    return key, assemble(corpus_file(key["repo"], key["path"], key["sha256"]).read_text())


@pytest.mark.parametrize("which", [0, 1])
def test_fptest_types_with_our_routines_what_it_types_with_ibms(which):
    runs = json.loads((DATA / "corpus" / "runs.json").read_text())
    run = next(entry for entry in runs if entry["name"] == "fptest")["runs"][which]
    machine = Machine(model=2)
    machine.load(fptest()[1])
    for switch, position in enumerate(run["switches"], 1):
        machine.indicators[switch] = position == "1"
    assert machine.run(5_000_000).reason == "halt"
    paper = re.sub("[^A-Z0-9]", "", machine.paper)
    assert hashlib.sha256(paper.encode()).hexdigest() == run["typed_sha256"]


def test_fptest_assembles_to_the_digits_of_its_deck():
    key, program = fptest()
    addresses = [at for first, last in key["ranges"] for at in range(first, last + 1)]
    digits = bytes(program.digits[address] for address in addresses)
    assert hashlib.sha256(digits).hexdigest() == key["core_sha256"]
    assert program.entry == key["entry"]
