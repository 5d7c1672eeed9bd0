"""Short ways to write a source and to look at what the assembler makes of it."""

import pytest

from assembler import assemble
from assembler.diagnostics import AssemblyError
from cards.code import BY_DIGIT


def cards(*statements):
    """Fixed form from statements written `LABEL OP operands`, or ` OP operands` with no label."""
    fields = ([*statement.split(" ", 2), ""][:3] for statement in statements)
    return "".join(f"     {label:6}{op:4}{operands}\n" for label, op, operands in fields)


def build(*statements, **options):
    """Assemble the statements, with a DEND after them."""
    return assemble(cards(*statements, " DEND 402"), **options)


def spelled(digits):
    return "".join(BY_DIGIT[digit].text for digit in digits)


def errors(text, **options):
    with pytest.raises(AssemblyError) as raised:
        assemble(text, **options)
    return [d for d in raised.value.diagnostics if d.severity == "error"]
