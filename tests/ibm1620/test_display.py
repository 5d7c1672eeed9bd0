"""How the public objects look at Python's prompt and in a notebook."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

import ibm1620
from cards import markup


def pictures(thing):
    found = re.findall('base64,([^"]*)', thing._repr_html_())
    return [ElementTree.fromstring(b64decode(svg)) for svg in found]


def machine_after(source):
    machine = ibm1620.Machine()
    machine.plotter.connect()
    machine.load(ibm1620.assemble(source))
    machine.run(1000)
    return machine


def test_every_repr_is_short_and_says_more_than_an_address():
    machine = machine_after("GO H\n DEND GO")
    assert repr(machine) == "<Machine: Model 1, 20,000 digits; the program has halted (at 00402)>"
    operator = ibm1620.Operator(machine)
    things = [machine.core, machine.indicators, machine.snapshot(), *machine.devices, operator]
    things += [operator.debugger, ibm1620.analyze(""), ibm1620.DiskPack(), ibm1620.DeckPicture("A")]
    for thing in [*things, ibm1620.TicTacToe(), ibm1620.FortyFour(".7058031")]:
        assert " at 0x" not in repr(thing)
        assert len(repr(thing)) < 120


def test_a_program_is_a_table_with_its_text_escaped_and_its_end_cut_off():
    source = "GO H ,,,<B>&\n" + " NOP\n" * 60 + " DEND GO"
    html = ibm1620.assemble(source, name="<i>")._repr_html_()
    assert ">480000000000<" in html
    assert "&lt;B&gt;&amp;" in html
    assert "<i>" not in html
    assert "... and 22 more rows" in html


def test_a_machine_shows_what_each_device_put_out():
    machine = machine_after(
        "GO WATY T\n WACD T\n WNPT P\n H\nP DSC 5,0339@\nT DAC 3,HI@\n DAS 80\n DEND GO"
    )
    assert ">HI</pre>" in machine._repr_html_()
    drawings = [ElementTree.tostring(svg) for svg in pictures(machine)]
    assert len(drawings) == 2
    assert ElementTree.tostring(ElementTree.fromstring(machine.plotter.svg())) in drawings
    assert len(pictures(machine.plotter)) == 1


def test_long_paper_keeps_its_end():
    assert (
        markup.last_lines("A\nB\nC\n" + "D" * 300, 2) == f"... 2 earlier lines\nC\n{'D' * 200}..."
    )


def test_a_turn_shows_its_board_and_its_lesson():
    game = ibm1620.TicTacToe()
    turn = [game.play(square) for square in "9174"][-1]
    board, card = pictures(turn)
    assert "".join(board.itertext()) == "X2OXO6XOX"
    assert "Q5246J" in "".join(card.itertext())
    assert "".join(pictures(game)[0].itertext()) == "123456789"


def test_a_deck_draws_its_first_cards_and_lists_more():
    deck = ibm1620.DeckPicture(["1"] * 50)
    assert len(pictures(deck)[0].findall(".//{*}use")) == 3
    assert "... and 10 more rows" in deck._repr_html_()
    assert "No cards" in ibm1620.DeckPicture([])._repr_html_()
    with pytest.raises(ibm1620.UserError):
        ibm1620.DeckPicture("<")
