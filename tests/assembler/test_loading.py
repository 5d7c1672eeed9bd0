"""Our decks and tapes load on our own simulator, overlays included."""

import pytest

from ibm1620 import Machine, assemble
from tests.assembler.helpers import cards
from tests.commandline import ibm1620

FILLER = 7
OVERLAYS = cards(
    "NEXT TRA",
    "KEPT DAC 5,KEPT@",
    "ONE WATY FIRST",
    " B NEXT",
    "FIRST DAC 5,ONE @",
    " TCD ONE",
    " DORG ONE",
    "TWO WATY SECOND",
    " B NEXT",
    "SECOND DAC 5,TWO @",
    " TCD TWO",
    " DORG ONE",
    "THREE WATY KEPT",
    " H",
    " DEND THREE",
)


def booted(program, medium, model):
    machine = Machine(model)
    machine.core[:] = bytes([FILLER]) * machine.memory
    if medium == "deck":
        machine.add_cards(program.deck())
        machine.press_load()
    else:
        machine.tape_reader.mount(program.tape())
        machine.boot()
    stop = machine.run(100_000)
    assert (stop.reason, stop.address) == ("halt", 0)
    return machine


@pytest.mark.parametrize("model", [1, 2])
@pytest.mark.parametrize("medium", ["deck", "tape"])
class TestEachMedium:
    def test_it_loads_its_digits_and_no_others(self, medium, model):
        statements = "GO H", " DS 9", " DC 3,-1@", " DNB 4", " DGM", " DC 2,42,19999", " DEND GO"
        program = assemble(cards(*statements))
        expected = [program.digits.get(address, FILLER) for address in range(401, 20_000)]
        core = bytes(booted(program, medium, model).core)
        assert core == program.image()[:401] + bytes(expected)

    def test_overlays_run_in_turn(self, medium, model):
        machine = booted(assemble(OVERLAYS), medium, model)
        assert machine.paper == "ONE TWO "
        assert machine.run(100).reason == "halt"
        assert machine.paper == "ONE TWO KEPT"


def test_run_takes_a_source_with_overlays(tmp_path):
    (tmp_path / "overlay.sps").write_text(OVERLAYS)
    result = ibm1620("run", tmp_path / "overlay.sps", "--limit", 100_000, input="\n")
    assert (result.exit_code, result.stdout.strip()) == (0, "ONE TWO KEPT")
