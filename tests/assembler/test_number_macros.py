"""The macros that read and write numbers, on a Model 1 with no special feature."""

from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from cards.floating import encode_float, number_text
from simulator.machine import Machine

FEATURES = ("indirect", "divide", "additional", "floating")
LENGTHS = st.sampled_from([2, 3, 8, 20, 45])


@cache
def program(length, *macros):
    """Assemble a loop that calls a subroutine of these macros, and halts once BB has returned."""
    lines = [f"*MANTISSA LENGTH {length:02}", "GO BTM SUB,0", " H", " B GO", " DS 5", "SUB NOP"]
    lines += [f" {macro} X" for macro in macros]
    return assemble("\n".join([*lines, " BB", "X DFC -7E-7", " DEND GO"]))


def start(length, *macros):
    machine = Machine(without=FEATURES)
    machine.stop_on_overflow = machine.stop_on_io_check = True
    machine.load(program(length, *macros))
    return machine


def run(machine):
    return machine.run(limit=100_000).reason


def answer(machine, text):
    assert run(machine) == "typewriter"
    machine.type(text)
    machine.press_release()


def field(length, *macros):
    last = program(length, *macros).symbols["X"]
    return slice(last - length - 1, last + 1)


@st.composite
def written_numbers(draw):
    figures = st.text("0123456789", max_size=25) | st.text("059", max_size=25)
    whole, fraction = draw(figures), draw(figures | figures.map(lambda text: text * 2))
    body = f"{whole}.{fraction}" if fraction else (whole or "0") + draw(st.sampled_from(["", "."]))
    power = draw(st.just("") | st.integers(-45, 70).map("E{:+03}".format))
    blanks = st.text(" ", max_size=3)
    return draw(blanks) + draw(st.sampled_from(["", "+", "-"])) + body + power + draw(blanks)


@settings(max_examples=60)
@given(LENGTHS, st.lists(written_numbers(), min_size=1, max_size=3))
def test_numbers_are_read_and_typed_as_decimal_rounds_them(length, texts):
    machine = start(length, "RFTY", "WFTY")
    for text in texts:
        rounded = Context(length, ROUND_HALF_UP).normalize(Decimal(text)) or Decimal(0)
        answer(machine, text)
        before = machine.paper.replace("\n", "")
        assert run(machine) == "halt"
        assert bytes(machine.core[field(length, "RFTY", "WFTY")]) == encode_float(rounded, length)
        assert machine.paper.replace("\n", "") == before + number_text(rounded, length)


@pytest.mark.parametrize(
    ("length", "text", "typed"),
    [
        (8, "1.41421354", "1.4142135"),
        (8, ".50", "0.5"),
        (8, "-0120.", "-120"),
        (8, "1E-4", "0.0001"),
        (8, "1.5E-5", "1.5E-5"),
        (8, "602E21", "6.02E23"),
        (8, "99999999", "99999999"),
        (8, "99999999.5", "1E8"),
        (8, "-0.0E99999999", "0"),
        (8, "0.05E1", "0.5"),
        (8, "9.9999999E98", "9.9999999E98"),
        (8, "-9.99999999E-101", "-1E-100"),
        (8, "0" * 99 + "1", "1"),
        (2, "-125", "-1.3E2"),
        (45, "6" * 46 + "E-145", "6." + "6" * 43 + "7E-100"),
    ],
)
def test_a_number_is_typed_as_people_write_it(length, text, typed):
    machine = start(length, "RFTY", "WFTY")
    machine.typewriter.width = 200
    answer(machine, text)
    assert run(machine) == "halt"
    assert machine.paper == text + typed
    stored = bytes(machine.core[field(length, "RFTY", "WFTY")])
    assert stored == encode_float(Decimal(typed), length)


NOT_NUMBERS = ["", " ", "-", ".", "E5", "1E", "1E-", "1.2.3", "1 2", "- 1", "--1", "1,5", "1E2.5"]
OUT_OF_RANGE = ["1E99", "9.99999999E98", "9E-101", "1E100000", "1E-100000"]


@pytest.mark.parametrize(
    ("text", "message"),
    [(text, "NOT A NUMBER") for text in [*NOT_NUMBERS, "TWO"]]
    + [(text, "OUT OF RANGE") for text in OUT_OF_RANGE]
    + [("0" * 101, "TOO LONG"), ("X" * 500, "TOO LONG")],
)
def test_anything_else_is_asked_for_again(text, message):
    machine = start(8, "RFTY", "WFTY")
    answer(machine, text)
    answer(machine, "2.50")
    assert run(machine) == "halt"
    assert machine.paper.endswith(f"\n{message}. TRY AGAIN.\n2.502.5")


def test_cards_and_the_printer():
    machine = start(8, "RFCD", "WFCD", "WFPR")
    machine.add_cards(["-1.250E-9".rjust(80), "TWO", "3"])
    assert [run(machine), run(machine), run(machine)] == ["halt"] * 3
    assert machine.paper == "\nNOT A NUMBER. START READS THE NEXT CARD.\n"
    assert [card.rstrip() for card in machine.punch.stacker] == ["-1.25E-9", "3"]
    assert machine.printer.paper.split() == ["-1.25E-9", "3"]
