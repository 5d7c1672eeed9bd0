"""The values of an instruction's operands, for a line of a trace."""

from ibm1620.debug.debugger import Debugger
from ibm1620.debug.operands import data_operands
from ibm1620.debug.source_map import Field
from simulator.isa import INSTRUCTION_LENGTH, Use

_WIDEST = 40  # The most characters of one value that are shown.


class OperandValues:
    """Reads the operands of the next instruction, to describe them once it has run."""

    def __init__(self, debugger: Debugger) -> None:
        machine, names = debugger.machine, debugger.names
        self._values = debugger.values
        self._before: dict[Field, str] = {}
        for _, use, units in data_operands(machine.core.read(machine.ic, INSTRUCTION_LENGTH)):
            if (address := machine.effective_address(machine.ic + units)) is not None:
                field = names.operand(address, use)
                if use is Use.FIELD and 0 < (declared := names.size_of(field.name)) < field.length:
                    field = names.operand(address, use, declared)  # It has no flag yet.
                self._before[field] = self._text(field)

    def _text(self, field: Field) -> str:
        text = self._values.value_text(field)
        text = text if len(text) <= _WIDEST else f"{text[:_WIDEST]}..."
        return f'"{text}"' if field.form == "text" else text

    def describe(self) -> str:
        """Return each operand's name and old value, and its new value if that differs."""
        parts = []
        for field, old in self._before.items():
            new = self._text(field)
            parts.append(f"{field.name} = {old}" + ("" if new == old else f" -> {new}"))
        return ", ".join(parts)
