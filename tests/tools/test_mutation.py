"""The mutation tool, its lists of harmless mutants, and a sample of each game's mutants."""

import pytest

from assembler import assemble
from cards.errors import UserError
from programs.game import shipped_program
from simulator.cpu import COMPILED
from simulator.machine import Machine
from tools.mutation.__main__ import main
from tools.mutation.mutants import KINDS, assemble_mutants, mutants_of
from tools.mutation.trial import HARMLESS, read_harmless

pytestmark = pytest.mark.slow

SAMPLES = {"ttt": 12, "fortyfour": 40, "jotto": 10}  # How many mutants of each game are tried.

SOURCE = """\
00010TIMES DS  ,2
00020START TFM LEFT,TIMES,10,       A REMARK
00030LOOP  WATY-WHERE
00040      SM  LEFT,1,10
00050      BP  LOOP
00060      TDM SPARE,0
00070      H
00080LEFT  DS  2
00090WHERE DSA TEXT
00100SPARE DSC 2,1J
00110TEXT  DAC 4,A,X@
00120      DENDSTART
"""


def check(program):
    machine = Machine()
    machine.load(program)
    assert (machine.run(100).reason, machine.paper) == ("halt", "A,XA,X")


def faulty_check(program):
    if program.recipe["text"] != SOURCE:
        raise KeyError("a bug")


def counted(source):
    program = assemble(source)
    return [mutant for mutant, built in assemble_mutants(program, mutants_of(program)) if built]


def changes_to(card):
    return [mutant.name[6:] for mutant in counted(SOURCE) if mutant.name.startswith(card)]


@pytest.fixture
def command(tmp_path):
    def run(*arguments, harmless=(), source=SOURCE, check="check"):
        program, listing = tmp_path / "twice.sps", tmp_path / "twice.toml"
        program.write_text(source)
        listing.write_text(
            f"[[harmless]]\nreason = 'Unread.'\nmutants = {harmless}" if harmless else ""
        )
        named = ["--check", f"tests.tools.test_mutation:{check}", "--harmless", str(listing)]
        return main([str(program), "--jobs", "2", *named, *arguments])

    return run


@pytest.mark.parametrize(
    ("card", "changes"),
    [
        ("00030", ["NOP -WHERE", "WATY WHERE", "WATY -SPARE"]),
        (
            "00040",
            ["NOP LEFT,1,10", "SM LEFT-1,1,10", "SM WHERE,1,10", "SM LEFT,2,10", "SM LEFT,0,10"],
        ),
        ("00050", ["NOP LOOP", "B LOOP", "BNH LOOP", "BNL LOOP", "BP LOOP+12"]),
        ("00090", ["DSA TEXT+1", "DSA TEXT-1"]),
        ("00100", ["DSC 2,2J", "DSC 2,1K"]),
        ("00110", ["DAC 4,X,X@", "DAC 4,A,Y@", "DAC 4,A,XX"]),
    ],
)
def test_the_mutants_of_a_statement(card, changes):
    assert changes_to(card) == changes


def test_a_mutant_with_the_digits_of_an_earlier_one_is_not_counted():
    program = assemble(SOURCE)
    names = [mutant for mutant in mutants_of(program) if mutant.name.startswith("00010")]
    assert [built for _, built in assemble_mutants(program, names)] == [None, None]
    twice_used = SOURCE.replace("SPARE,0", "SPARE,TIMES")
    assert "00010 DS ,3" in [mutant.name for mutant in counted(twice_used)]


def test_a_mutant_that_moves_code_or_does_not_assemble_is_not_counted():
    names = [m.name for m in counted("START B7 START\n TD 99999,0\n DEND START")]
    assert names == ["line 1 B7 START+12", "line 2 NOP 99999,0", "line 2 TD 99999,0+1"]


def test_names_do_not_depend_on_line_numbers():
    mutants = counted(SOURCE)
    assert {mutant.kind for mutant in mutants} == set(KINDS)
    assert [m.name for m in counted("00005* A NEW LINE\n" + SOURCE)] == [m.name for m in mutants]


def test_every_survivor_must_be_listed_and_nothing_else(command, capsys):
    survivors = ["00100 DSC 2,2J", "00100 DSC 2,1K"]
    assert command("--only", "00100", "00050", harmless=survivors) == 0
    assert capsys.readouterr().out.split()[-5:] == ["all", "7", "5", "2", "0"]
    wrong = [survivors[0], "00050 B LOOP", "00050 H", "00010 DS ,3"]
    assert command("--only", "00100", "00050", "00010", harmless=wrong) == 1
    assert capsys.readouterr().out.splitlines()[-4:] == [
        'listed, but caught: "00050 B LOOP"',
        'listed, but no mutant: "00010 DS ,3"',
        'listed, but no mutant: "00050 H"',
        'survives, and is not listed: "00100 DSC 2,1K"',
    ]


def test_the_unchanged_program_must_pass(command):
    with pytest.raises(UserError, match=r"the unchanged twice\.sps fails"):
        command("--sample", "1", source=SOURCE.replace("A,X@", "B,X@"))


def test_a_bug_in_the_check_is_not_a_catch(command):
    with pytest.raises(KeyError, match="The mutant was 00070 NOP"):
        command("--only", "00070", check="faulty_check")


@pytest.mark.parametrize("game", SAMPLES)
def test_each_listed_name_is_a_mutant_and_is_listed_once(game):
    listed = read_harmless(HARMLESS / f"{game}.toml")
    assert len(listed) == len(set(listed))
    assert not set(listed) - {m.name for m in mutants_of(shipped_program(f"{game}.sps"))}


@pytest.mark.skipif(not COMPILED, reason="millions of instructions")
@pytest.mark.parametrize("game", SAMPLES)
def test_a_sample_of_the_unlisted_mutants_is_caught(game):
    assert main([game, "--unlisted", "--sample", str(SAMPLES[game]), "--jobs", "1"]) == 0
