"""However an editor saved a source, it is the same program; and no text upsets the assembler."""

import cProfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from assembler.diagnostics import AssemblyError
from assembler.parse.operations import OPERATIONS
from tests.assembler.helpers import cards, errors
from tests.support import DATA

SOURCE = """\
     * GREET TWICE
     START RCTY
           WATYTEXT,,,          SAY IT
           SM  COUNT,1,10
           BNZ START
           H
     COUNT DC  2,2
     TEXT  DAC 12,HI        U@
           DENDSTART
"""
CASES = [path.read_text() for path in sorted((DATA / "sps").glob("*.sps"))]


def unexpand(text):
    """Put tabs for blanks wherever they reach a stop."""

    def tabbed(line):
        pieces = [line[at : at + 8] for at in range(0, len(line), 8)]
        return "".join(p.rstrip() + "\t" if p.endswith("  ") else p for p in pieces)

    return "\n".join(map(tabbed, text.splitlines()))


def tab_between_fields(text, sequence):
    lines = text.splitlines()[1:]
    return "\n".join(f"{sequence}{s[5:11].strip()}\t{s[11:15].strip()}\t{s[15:]}" for s in lines)


@pytest.mark.parametrize(
    "text",
    [
        SOURCE.replace("\n", "\r\n"),
        SOURCE.replace("\n", "\r"),
        "\ufeff" + SOURCE[SOURCE.index("     START") :],
        SOURCE.rstrip() + "\x1a",
        SOURCE.rstrip(),
        SOURCE.lower(),
        SOURCE.replace("\n", "   \n\n \f\n"),
        SOURCE.replace("GREET", "GRÜß\u2028\x85\v").replace("SAY", "“SAY”\u2028"),
        SOURCE.replace("           H", "\tH").replace("COUNT DC  ", "COUNT\tDC\t"),
        SOURCE.replace("           BNZ ", "           BNZ\t"),
        SOURCE.replace("     * GREET", "34000* GREET"),
        unexpand(SOURCE),
        tab_between_fields(SOURCE, ""),
        tab_between_fields(SOURCE, "     "),
        tab_between_fields(SOURCE, "01010"),
    ],
    ids=range(15),
)
def test_the_same_program(text):
    program, expected = assemble(text), assemble(SOURCE)
    assert (program.digits, program.symbols) == (expected.digits, expected.symbols)
    assert not program.warnings


def test_a_monitor_job_starts_at_2402_and_keeps_its_line_numbers():
    job = "340003200701360003200702\n||JOB\n||SPSX\n*LIST PRINTER\n" + SOURCE + "||||\n"
    program = assemble(job)
    assert (program.entry, program.definition("START").line) == (2402, 6)
    assert assemble(job, origin=402).entry == 402


def check_total(text, **options):
    """Anything gives a Program whose every form can be made, or an error that can be shown."""
    try:
        program = assemble(text, **options)
        program.listing(), program.image(), program.deck(), program.tape()
    except AssemblyError as error:
        assert any(diagnostic.severity == "error" for diagnostic in error.diagnostics)
        found = len(error.diagnostics)
        assert str(error).count("\n") + 1 == (3 * found if found <= 20 else 61)


PIECES = [
    *" ,,,+-*@$()]\t\n\r|“ß²\0",
    "A",
    "B",
    "0",
    "1",
    "2",
    "50",
    "400",
    "19999",
    "99999",
    "(1)",
]
noise = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
statements = st.builds(
    "{} {} {}".format,
    st.sampled_from(["", "", "A", "B"]),
    st.sampled_from(sorted(name for name in OPERATIONS if name[0] in "DHTW")),
    noise,
)


@given(st.text(), st.none() | st.text())
def test_any_text(text, patch):
    check_total(text, patch=patch)


@settings(max_examples=max(300, settings().max_examples))
@given(st.lists(statements, max_size=3), st.booleans())
def test_any_statements(statements, is_fixed):
    statements = [*statements, " DEND"]
    check_total(cards(*statements) if is_fixed else "\n".join(statements))


@settings(max_examples=max(300, settings().max_examples))
@given(st.sampled_from(CASES), st.integers(0, 999), st.integers(0, 3), noise)
def test_any_damage(text, at, lost, added):
    at %= len(text)
    check_total(text[:at] + added + text[at + lost :])


def test_the_work_for_many_misspellings_grows_linearly():
    def calls(count):
        text = cards(*(f"A{n:05} DS ,B{n:05}" for n in range(count)), " DEND")
        with cProfile.Profile() as profile:
            assert len(errors(text)) == count
        return sum(function.callcount for function in profile.getstats())

    calls(1)
    assert calls(4000) < 40 * calls(400)
