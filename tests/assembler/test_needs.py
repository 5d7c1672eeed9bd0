"""A numeric op code or a high address counts only where it cannot be data."""

import pytest

from tests.assembler.helpers import build


@pytest.mark.parametrize(
    ("statements", "model", "memory"),
    [
        ([" 60 *+12,1", " TF 25000,500"], 2, 40000),
        ([" RCTY", " B GO", " 99", "GO TFM 900,1", " 30 600,45000"], 2, 60000),
        ([" TFM 600,45000"], 1, 20000),
        ([" NOP 45000,45000", " H 45000"], 1, 20000),
        ([" TF -45000,600"], 1, 20000),
        ([" TF 99999,600"], 1, 20000),
        ([" H", " 66 45000"], 1, 20000),
        ([" 10 600,700", " 99"], 1, 20000),
        ([" B *", " 66 45000"], 1, 20000),
        ([" BC1 600", " 66 45000"], 1, 20000),
        ([" TFM *+18,600", " TF 45000,700"], 1, 20000),
        ([" TDM *+12,2", " 66 600,700"], 1, 20000),
        ([" RNCD 414", " 66 600,700"], 1, 20000),
        ([" TF 45000,700", " DC 5,600,408"], 1, 20000),
    ],
)
def test_what_the_opening_needs(statements, model, memory):
    program = build(*statements)
    assert (program.model, program.memory) == (model, memory)


def test_a_named_machine_is_neither_refused_nor_outgrown():
    program = build(" 30 600,45000", model=1, memory=20000)
    assert (program.model, program.memory) == (1, 20000)
