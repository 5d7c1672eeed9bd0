"""The room called "Watch it add". It shows one instruction's cycles beside the digits they use."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Literal, TypeAlias

from assembler import assemble
from cards.code import FLAG
from cards.errors import UserError
from ibm1620.debug.debugger import Debugger
from ibm1620.web.console_room import ConsoleRoom
from ibm1620.web.panel import Panel
from ibm1620.web.protocol import Handler, Message, Replies, message
from simulator.cycles.hardware import Cycle
from simulator.isa import INSTRUCTION_LENGTH, MULTIPLY_TABLE, PRODUCT_END, TABLES_END
from simulator.machine import Machine

Operation: TypeAlias = Literal["add", "subtract", "multiply", "divide"]

_MOST_DIGITS = 5  # Of a visitor's number.
_MOST_CYCLES, _WIDEST_ROW = 3000, 30
_MNEMONICS = {"add": "A", "subtract": "S", "multiply": "M", "divide": "D"}
_SIGNS = {"add": "+", "subtract": "\N{MINUS SIGN}", "multiply": "\u00d7", "divide": "\u00f7"}
_ROWS = {"OR-2": "P", "OR-3": "P", "OR-1": "Q"} | dict.fromkeys(("PR-1", "PR-2", "PR-3"), "Product")
_NOT_DATA = (*range(1, 9), 15, 16, 18, 32, 43, 44, 45, 46, 47, 48, 49)  # Triggers.


class AddingRoom(Panel):
    """The requests that ask for the cycles of a visitor's sum, or of the console's instruction."""

    def __init__(self, console: ConsoleRoom) -> None:
        self._console = console

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {"sum": self.sum, "watch-instruction": self.watch_instruction}

    def sum(
        self, first: str, operation: Operation, second: str, changes: list[list[int]]
    ) -> Replies:
        """Do a sum on a new Model 1, after changing some digits of its tables."""
        a, b = _number(first), _number(second)
        debugger = _machine_for(a, operation, b)
        machine = debugger.machine
        for change in changes:
            if len(change) != 2 or change[0] not in range(MULTIPLY_TABLE, TABLES_END):
                raise UserError("a change is an address in the tables, and a digit")
            machine.core[change[0]] = change[1] % (2 * FLAG)
        view, question = _view(machine), f"{a} {_SIGNS[operation]} {b}"
        machine.run(1)
        found, right = _answer(debugger, operation, b), _right_answer(a, operation, b)
        if operation == "divide" and not b:
            verdict = "Zero goes into a number without end, so the 1620 gives up: overflow."
        elif found == right:
            verdict = f"The 1620 says that {question} is {found}."
        else:
            says = f"says that {question} is {found}" if found else f"cannot work out {question}"
            verdict = f"The 1620 {says}. The right answer is {right}, but it believes its table."
        return [view | {"title": question, "verdict": verdict, "is_right": found == right}]

    def watch_instruction(self) -> Replies:
        """Show the instruction at which the console's machine has stopped."""
        machine, debugger = self._console.machine, self._console.debugger
        done = machine.within.cycles if machine.within else 0
        if machine.stop.reason == "check" or (machine.unfinished is not None and not done):
            before = debugger.before_last_step() or copy(machine)
        else:
            (before := copy(machine)).undo_cycles()
        line = debugger.line_at(debugger.address)
        title = line.text.strip() if line else debugger.values.instruction_text(debugger.address)
        return [_view(before) | {"title": title, "done": done, "is_sum": False}]


def _number(text: str) -> int:
    plain = text.replace("\N{MINUS SIGN}", "-").replace(",", "").strip()
    if not re.fullmatch(rf"[-+]?[0-9]{{1,{_MOST_DIGITS}}}", plain):
        raise UserError(f"give two whole numbers, each of up to {_MOST_DIGITS} digits")
    return int(plain)


def _length(number: int) -> int:
    return max(len(str(abs(number))), 2)  # A field has at least two digits.


def _machine_for(a: int, operation: Operation, b: int) -> Debugger:
    """A machine whose next instruction does the sum."""
    length, loading, p = _length(a), "", "FIRST"
    if operation in ("add", "subtract"):
        length = max(len(str(abs(a) + abs(b))), length, _length(b))
    elif operation == "divide":
        loading, p = f" LD {PRODUCT_END},FIRST\n", str(PRODUCT_END + 1 - length)
    source = f" DORG 500\n{loading} {_MNEMONICS[operation]} {p},SECOND\n H\n DORG 600\n"
    source += f"FIRST DC {length},{a}\n DORG 700\nSECOND DC {_length(b)},{b}\n DEND 500"
    machine, program = Machine(), assemble(source)
    machine.load(program)
    machine.run(1 if loading else 0)
    return Debugger(machine, program)


def _answer(debugger: Debugger, operation: Operation, b: int) -> str:
    """The result that the machine has left in core; or nothing, if it has left none."""
    places = {"multiply": [PRODUCT_END], "divide": [PRODUCT_END - _length(b), PRODUCT_END]}
    machine = debugger.machine
    has_failed = machine.stop.reason == "check" or machine.unfinished is not None
    if has_failed or (operation == "divide" and machine.indicators[14]):
        return ""
    wanted: Sequence[int | str] = places.get(operation, ["FIRST"])
    return _in_words(*(debugger.get(place, "number") for place in wanted))


def _right_answer(a: int, operation: Operation, b: int) -> str:
    if operation == "divide":
        return _in_words(quotient := int(a / b), a - quotient * b) if b else ""
    return _in_words({"add": a + b, "subtract": a - b, "multiply": a * b}[operation])


def _in_words(result: object, remainder: object = 0) -> str:
    return f"{result}, with {remainder} left over" if remainder else str(result)


def _view(machine: Machine) -> Message:
    cycles, remark = machine.cycles().told(_MOST_CYCLES)
    rows = [("Instruction", range(machine.ic, machine.ic + INSTRUCTION_LENGTH)), *_rows(cycles)]
    return message(
        "cycles",
        rows=[
            [name, span.start, [*machine.core.read(span.start, len(span))]] for name, span in rows
        ],
        tables=[*machine.core[MULTIPLY_TABLE:TABLES_END]],
        cycles=[
            {
                "trigger": one.name,
                "address": one.mar if one.source else None,
                "words": one.words,
                "stored": [*enumerate(one.stored, one.stored_at)],
                "carry": not one.gates.isdisjoint(("carry_in", "carry_out")),
            }
            for one in cycles
        ],
        verdict=remark,
        is_right=True,
        is_sum=True,
        done=8,
    )


def _rows(cycles: Sequence[Cycle]) -> Iterator[tuple[str, range]]:
    """The stretch of core that each operand takes, as far as a row has room."""
    touched: dict[str, list[int]] = {"P": [], "Q": [], "Product": []}
    for cycle in cycles:
        if cycle.trigger not in _NOT_DATA and (name := _ROWS.get(cycle.source)):
            touched[name].append(cycle.mar)
    for name, addresses in touched.items():
        if near := [one for one in addresses if abs(one - addresses[0]) < _WIDEST_ROW]:
            yield name, range(min(near), max(near) + 1)
