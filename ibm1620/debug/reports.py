"""The debugger's reports, as text: stops, fields, source lines, branches and the profile."""

from assembler.assembled import Statement
from assembler.disasm.decoding import Instruction, spelled
from cards.errors import Remedy, UserError
from cards.text import count, duration
from ibm1620.debug.debugger import Debugger, Display
from ibm1620.debug.operands import data_operands
from ibm1620.debug.source_map import Field, Line, SourceMap
from ibm1620.debug.startup import is_at_loaders_halt
from simulator.isa import (
    ADD_TABLE,
    INSTRUCTION_LENGTH,
    MEMORY_SIZES,
    MULTIPLY_TABLE,
    TABLES,
    TABLES_END,
    Indicator,
    Use,
)
from simulator.machine import Machine
from simulator.stops import Cause

_CAUSES_OF_BAD_TABLES = (Cause.NON_DIGIT_IN_ARITHMETIC, Cause.FIELD_WITHOUT_FLAG)
MONITOR_EXIT = 796  # Where CALL EXIT goes.
_WIDEST = 64  # The most digits of a field that are also shown as a number.
_LINES_AROUND = 5  # The lines that `list` shows on each side of a place.


def progress(machine: Machine) -> str:
    """Return how many instructions the machine has run, and their 1620 time, as text."""
    return f"{count(machine.instructions, 'instruction')}, {duration(machine.microseconds)}"


def instruction_line(debugger: Debugger, address: int) -> str:
    """Return one line that shows an instruction's address, its digits and its SPS form."""
    instruction = Instruction(debugger.machine.core.read(address, INSTRUCTION_LENGTH))
    return f"{address:05d}  {instruction!s:18} {debugger.values.instruction_text(address)}"


def instruction_lines(debugger: Debugger, address: int) -> list[str]:
    """Return a line for the instruction in core, and one for its source line if there is one."""
    lines = [instruction_line(debugger, address)]
    if statement := debugger.statement_at(address):
        in_core = debugger.machine.core.read(statement.address, statement.length)
        if statement.digits and statement.digits != in_core:
            lines[0] += "   (changed since it was assembled)"
    if line := statement or debugger.line_at(address):
        lines.append(_quoted(line))
    if macro := debugger.macro_being_served(address):
        lines.append(f"called from {_quoted(macro)}")
    return lines


def _quoted(line: Line, routine: str = "") -> str:
    return f"{line.file}:{line.line}{routine and f', in {routine}'} | {line.text.strip()}"


def caller_lines(source: SourceMap, address: int) -> list[str]:
    """Return the line that an address is working for, and then each line that led to it."""
    lines = filter(None, map(source.line_at, source.open_calls(address)))
    return [
        f"{'called from' if number else 'at'} {_quoted(line, source.routine_of(line.address))}"
        for number, line in enumerate(lines)
    ]


def variable_report(debugger: Debugger, names: list[str]) -> str:
    """Return a line for each of these variables, with its value if it has one."""
    return (
        "\n".join(_value_line(debugger, Display(name, None, None)) for name in names)
        or "No variable matches."
    )


def field_line(debugger: Debugger, field: Field) -> str:
    """Return a line that shows a field's name, value and addresses."""
    values = debugger.values
    if field.form == "instruction":
        return "\n".join(instruction_lines(debugger, field.first))
    digits = spelled(values.digits(field))
    last = (field.first + field.length - 1) % debugger.machine.memory
    span = f"{field.first:05d}-{last:05d}" if field.length > 1 else f"{last:05d}"
    if field.size > 1:
        return f"{field.name} = {values.value(field)}   ({field.size:,} elements at {span})"
    if not debugger.names.is_sps and values.is_unset(field):
        return f"{field.name} = nothing yet   ({digits} at {span})"
    if field.form == "text":
        return f'{field.name} = "{values.value(field)}"   ({span})'
    if field.form == "digits" or field.length > _WIDEST or isinstance(values.value(field), str):
        return f"{field.name} = {digits}   ({span})"
    return f"{field.name} = {values.value_text(field)}   ({digits} at {span})"


def operand_lines(debugger: Debugger, address: int) -> list[str]:
    """Return a line for each of an instruction's P and Q that addresses data, showing the data."""
    machine, lines = debugger.machine, []
    digits = machine.core.read(address, INSTRUCTION_LENGTH)
    for role, use, units in data_operands(digits, debugger.macro_at(address)):
        if (target := machine.effective_address(address + units)) is not None:
            field = debugger.names.operand(target, use)
            line = field_line(debugger, field)
            declared = debugger.program.lengths.get(field.name, 0) if debugger.program else 0
            if use is Use.FIELD and 0 < declared < field.length:
                line += f"   (declared with {declared} digits, but no flag ends it there)"
            if len(line) >= 2 * _WIDEST:
                line = f"{line[:40]} ... {line[-50:]}"
            lines.append(f"{role}: {line}")
    return lines


def display_lines(debugger: Debugger) -> list[str]:
    """Return a line for each field that is to be shown at every stop."""
    return [_value_line(debugger, display) for display in debugger.displays]


def _value_line(debugger: Debugger, display: Display) -> str:
    try:
        return field_line(debugger, debugger.names.field(*display))
    except UserError as error:
        return f"{display.place} has no value: {error}"


def breakpoint_line(debugger: Debugger, address: int) -> str:
    """Return a line that shows a breakpoint's instruction, and any condition and count."""
    line = f"Breakpoint at {instruction_line(debugger, address)}"
    found, names = debugger.breakpoint_at(address), debugger.names
    if not names.is_sps and (own := names.source.line_at(address)):
        line = f"Breakpoint at {_quoted(own)}"
    elif not names.is_sps:
        line += (
            "\nThat address is outside the program. For a line of the source, write: break line N"
        )
    if found and not found.is_in_core and (statement := found.statement):
        line = f"Breakpoint at {address:05d}  line {statement.line}, whose overlay is not in core"
    if found and found.condition:
        line += f"   if {found.condition}"
    if found and found.after:
        line += f"   after {found.after} ({found.passes_left} still to pass)"
    return line


def stop_report(debugger: Debugger, advice: str = "") -> str:
    """Return a report of why and where the machine has stopped, any advice, and the displays."""
    return "\n".join([f"{_why_stopped(debugger)} {advice}".rstrip(), *display_lines(debugger)])


def _why_stopped(debugger: Debugger) -> str:
    machine = debugger.machine
    stop = machine.stop
    if stop.reason == "check":
        return _check_report(debugger)
    if stop.needs_operator:
        statement = debugger.line_at(stop.address)
        line = f", {statement.file}:{statement.line}" if statement else ""
        return f"{stop.message[0].upper()}{stop.message[1:]} (at {stop.address:05d}{line})."
    lines = []
    if stop.watched is not None:
        lines = [f"Watchpoint: {stop.message}."]
        lines += [field_line(debugger, field) for field in debugger.watches_at(stop.watched)]
    elif stop.reason == "breakpoint" and debugger.at_breakpoint():
        lines = [f"Breakpoint at {debugger.names.name(stop.address)}."]
        if (found := debugger.breakpoint_at(stop.address)) and (problem := found.problem()):
            lines.append(f"Its condition could not be tested: {problem}.")
    if machine.within:
        lines.append(f"It is within this instruction, after cycle {machine.within.cycles}:")
    elif machine.unfinished is not None:
        lines.append("This instruction is under way, and has not finished:")
    return "\n".join(lines + instruction_lines(debugger, debugger.address))


def _check_report(debugger: Debugger) -> str:
    """Describe a check stop: the instruction, its operands, and hints at the likely cause."""
    machine = debugger.machine
    stop = machine.stop
    heading = f"Check stop at {stop.address:05d}: {stop.message}."
    if callers := caller_lines(debugger.names.source, stop.address):
        hint = (
            "The usual causes are a subscript out of range, wrong arguments, and an unset variable."
        )
        return "\n  ".join([heading, *callers, hint])
    if macro := debugger.macro_being_served(stop.address):
        hint = f"That is in the routine for {macro.operation}. Are its operands what it takes?"
        return "\n  ".join([heading, _quoted(macro), *operand_lines(debugger, macro.address), hint])
    lines = [*instruction_lines(debugger, stop.address), *operand_lines(debugger, stop.address)]
    statement = debugger.statement_at(stop.address)
    is_code = statement is not None and statement.is_instruction
    if debugger.program and debugger.program.entry == stop.address == 0 and not statement:
        lines.append("DEND names no entry, so the program started at 00000. Write DEND START.")
    elif _has_left_for_monitor(debugger):
        lines.append("CALL EXIT returns to Monitor, which is not in core.")
    elif stop.cause is Cause.BAD_OP_CODE and debugger.program and not is_code:
        lines.append("The source has no instruction here. Is an H or a branch missing before it?")
    if stop.cause is Cause.ADDRESS_BEYOND_CORE and machine.memory < MEMORY_SIZES[-1]:
        lines.append("If the program was written for a larger core, give it more memory.")
    tables = machine.core[MULTIPLY_TABLE : TABLES_END if machine.model == 1 else ADD_TABLE]
    if not TABLES.startswith(tables) and stop.cause in _CAUSES_OF_BAD_TABLES:
        lines.append("The arithmetic tables at 00100-00399 are missing or have been changed.")
    return "\n  ".join([heading, *lines])


def _has_left_for_monitor(debugger: Debugger) -> bool:
    stop = debugger.machine.stop
    statements = debugger.program.statements if debugger.program else ()
    is_at_exit = stop.reason == "check" and stop.address == MONITOR_EXIT
    return is_at_exit and any(statement.operation == "CALL" for statement in statements)


def remedy_for_stop(debugger: Debugger) -> Remedy | None:
    """Return what the user can do about a stop that is not a wait for a device."""
    if _has_left_for_monitor(debugger):
        return Remedy("use-monitor")
    return Remedy("pass-loader") if is_at_loaders_halt(debugger.machine) else None


def call_report(debugger: Debugger) -> str:
    """Return a line for the current instruction, and one for each call that led to it."""
    if callers := caller_lines(debugger.names.source, debugger.address):
        return "\n".join(f"#{number:<2} {line}" for number, line in enumerate(callers))
    addresses = [debugger.address, *(call.address for call in debugger.calls())]
    rows: list[str] = []
    for address in addresses:
        line, name = debugger.names.source.line_at(address), debugger.names.name(address)
        where = (
            f"{address:05d}  {'' if name.isdigit() else name:10} {_quoted(line)}" if line else ""
        )
        rows.append(f"#{len(rows):<2} {where or instruction_line(debugger, address)}")
    return "\n".join(rows if rows[1:] else [*rows, "No call in the history is still open."])


def status_report(debugger: Debugger) -> str:
    """Describe the machine, its switches, its indicators and its devices."""
    machine = debugger.machine
    switches = " ".join(f"{n}:{'on' if machine.indicators[n] else 'off'}" for n in range(1, 5))
    lit = [Indicator(n).name.lower().replace("_", " ") for n in machine.indicators.on() if n > 4]
    checks = [
        "stop" if on else "program" for on in (machine.stop_on_overflow, machine.stop_on_io_check)
    ]
    return "\n".join(
        (
            f"Model {machine.model}, {machine.memory:,} digits. Next instruction {machine.ic:05d}."
            + (f" Band {machine.band}." if machine.band else ""),
            f"{progress(machine)} of 1620 time.",
            f"Switches {switches}; overflow {checks[0]}; io-check {checks[1]}.",
            f"Indicators on: {', '.join(lit) or 'none'}.",
            *_device_lines(machine),
        )
    )


def _device_lines(machine: Machine) -> list[str]:
    """A line for each heading of the devices, with what is still to be read coming first."""
    statuses: dict[str, list[str]] = {}
    for device in dict.fromkeys([*machine.devices.inputs, *machine.devices]):
        if status := device.status():
            heading = device.status_heading or device.name.capitalize()
            statuses.setdefault(heading, []).append(status)
    return [f"{heading}: {', '.join(parts)}." for heading, parts in statuses.items()]


def source_report(debugger: Debugger, address: int, overlay: int | None = None) -> str:
    """Return the source lines near an address, or with no source the instructions from there on.

    In the margin, * marks a breakpoint and > marks the current instruction.
    """
    statement, here = debugger.names.statement_at(address, overlay), debugger.address

    def margin(at: int) -> str:
        return ("*" if at in debugger.breakpoints else " ") + (">" if at == here else " ")

    def source_margin(one: Statement) -> str:
        if not one.is_instruction:
            return "  "
        is_marked = one in debugger.breakpoint_statements
        is_current = one.address == here and not debugger.names.is_covered(one)
        return ("*" if is_marked else " ") + (">" if is_current else " ")

    source = debugger.names.source
    if source is not debugger.names.sps and (line := debugger.line_at(address)):
        in_file = (s for s in source.lines if s.file == line.file)
        near = (s for s in in_file if abs(s.line - line.line) <= _LINES_AROUND)
        current, marked = debugger.line_at(here), debugger.breakpoint_lines
        starts = {one.address for one in marked}
        return "\n".join(
            f"{'*' if s.address in starts else ' '}{'>' if s == current else ' '} "
            f"{s.address:05d} {s.line:4} | {s.text}"
            for s in sorted(near, key=lambda one: one.line)
        )
    if not (statement and debugger.program):
        following = (address + n * INSTRUCTION_LENGTH for n in range(2 * _LINES_AROUND))
        wrapped = (at % debugger.machine.memory for at in following)
        return "\n".join(f"{margin(at)} {instruction_line(debugger, at)}" for at in wrapped)
    if statement.is_subroutine:
        statements = [s for s in debugger.program.statements if s.file == statement.file]
    else:
        statements = [s for s in debugger.program.statements if not s.is_subroutine]
    index = statements.index(statement)
    return "\n".join(
        f"{source_margin(s)} {s.address:05d} {s.line:4} | {s.text}"
        for s in statements[max(index - _LINES_AROUND, 0) : index + _LINES_AROUND + 1]
    )


def branch_report(debugger: Debugger, most: int) -> str:
    """Return a line for each of the last `most` branches that were taken, oldest first."""
    lines = (
        f"{source:05d} -> {target:05d}  {_name_of_target(debugger, source, target):10}"
        + (f"  from line {s.line}" if (s := debugger.names.source.line_at(source)) else "")
        for source, target in debugger.branches(most)
    )
    return "\n".join(lines) or "No branch has been taken recently."


def _name_of_target(debugger: Debugger, source: int, target: int) -> str:
    caller = debugger.statement_at(source)
    return f"({caller.operation})" if caller and caller.is_macro else debugger.names.name(target)


def profile_report(debugger: Debugger, most: int) -> str:
    """Return a table of the `most` lines that have taken the most 1620 time."""
    costs = debugger.profile()
    total = sum(cost.microseconds for cost in costs)
    if not (total or debugger.profiling):
        return "Profiling is off: type profile on."
    if not total:
        return "Nothing has run yet."
    lines = [f"{'1620 time':>12} {'share':>6} {'count':>12}  line"]
    for address, statement, instructions, time in costs[:most]:
        where = (
            f"{statement.line:4} | {statement.text.strip()}"
            if statement
            else instruction_line(debugger, address)
        )
        lines.append(f"{duration(time):>12} {time / total:6.1%} {instructions:12,}  {where}")
    return "\n".join(lines)


def source_mismatch(debugger: Debugger) -> str:
    """Warn if the instructions in core are not those of the source, or return nothing."""
    if not debugger.program:
        return ""
    core, statements = debugger.machine.core, debugger.program.segments[0].statements
    loaded = debugger.program.segments[0].digits
    instructions = [s for s in statements if s.is_instruction and s.address >= TABLES_END]
    different = [
        s
        for s in instructions
        if any(core[at] != loaded[at] for at in range(s.address, s.address + len(s.digits)))
    ]
    if not different:
        return ""
    return (
        f"{debugger.program.name}: warning: {len(different):,} of its {len(instructions):,} "
        f"instructions differ from those in core, the first on line {different[0].line}. "
        "If it is not this program's source, its names will mislead."
    )
