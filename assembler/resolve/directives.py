"""Our own lines after DEND, which say what SPS cannot: how to load, on what, and with what data.

Each starts with *IBM1620 in column 1, so every other assembler takes it for a comment.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Final

from assembler.assembled import AssembledCode
from assembler.diagnostics import AssemblyError
from assembler.parse.source import Line
from cards.code import COLUMNS, is_column

EXACT: Final = "*IBM1620 EXACT"
MODEL: Final = "*IBM1620 MODEL"
CORE: Final = "*IBM1620 CORE"
FRONT: Final = "*IBM1620 FRONT"
CARD: Final = "*IBM1620 CARD"
TAPE: Final = "*IBM1620 TAPE"

_DIRECTIVE = re.compile(r"(\*IBM1620 (?:EXACT|MODEL|CORE|FRONT|CARD|TAPE))(?: (.*))?")
_CARD_COLUMNS = (f".{{0,{COLUMNS}}}", f"at most {COLUMNS} of the 1620's characters")
_OPERANDS = {
    EXACT: ("", "nothing more"),
    MODEL: ("[12]", "1 or 2"),
    CORE: ("[246]0000", "20000, 40000 or 60000"),
    FRONT: _CARD_COLUMNS,
    CARD: _CARD_COLUMNS,
    TAPE: ("([0-9A-F]{2})+", "two hexadecimal digits for each frame"),
}


def with_directives(code: AssembledCode, lines: Iterable[Line]) -> AssembledCode:
    """Return the code as the directives after its DEND change it, or raise AssemblyError."""
    dend = code.statements[-1]
    found: dict[str, list[str]] = {name: [] for name in _OPERANDS}
    for line in lines:
        is_after_dend = line.file == dend.file and line.number > dend.line
        if is_after_dend and (directive := _DIRECTIVE.fullmatch(line.text)):
            name, operand = directive.groups("")
            pattern, expected = _OPERANDS[name]
            if not re.fullmatch(pattern, operand) or not all(map(is_column, operand)):
                span, message = (len(name) + 1, len(line.text)), f"{name} takes {expected}"
                raise AssemblyError([line.diagnose("error", *span, "bad-operand", message)])
            found[name].append(operand)
    memory = max([code.memory, *map(int, found[CORE])])
    return replace(
        code,
        model=max([code.model, *map(int, found[MODEL])]),
        memory=memory,
        core_size=max(code.core_size, memory),
        loads_exactly=bool(found[EXACT]),
        front_cards=tuple(card.ljust(COLUMNS) for card in found[FRONT]),
        data_cards=tuple(card.ljust(COLUMNS) for card in found[CARD]),
        data_tape=bytes.fromhex("".join(found[TAPE])),
    )
