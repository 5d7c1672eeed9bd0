"""`%%sps`, which assembles the rest of a notebook's cell, runs it, and shows its output."""

import shlex
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from assembler import assemble
from assembler.diagnostics import report
from cards import markup
from cards.errors import UserError
from ibm1620.console.operator import Operator
from ibm1620.console.startup import Build, machine_for, start
from ibm1620.debug import reports
from simulator.display import output_html
from simulator.machine import Machine

DEFAULT_LIMIT = 1_000_000


class CellError(UserError):
    """A mistake in a cell. IPython marks the cell as failed, and shows only the message."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class CellOutput(NamedTuple):
    """What a cell shows: the output of the machine's devices, and how the run ended."""

    machine: Machine
    ending: str

    def __repr__(self) -> str:
        papers = map(markup.last_lines, (self.machine.paper, self.machine.printer.paper))
        return "\n".join(filter(None, (*papers, self.ending)))

    def _repr_html_(self) -> str:
        return output_html(self.machine.devices) + markup.report(self.ending)


def run_cell(line: str, cell: str, variables: dict[str, Any]) -> CellOutput | None:
    """Run a cell with the options on its first line. `variables` are those of the notebook."""
    try:
        arguments = shlex.split(line)
    except ValueError as error:
        raise CellError(f"%%sps: {str(error).lower()}") from None
    try:
        result = _sps.main(arguments, "%%sps", standalone_mode=False, obj=(cell, variables))
    except click.Abort:
        raise CellError("The run was interrupted.") from None
    except click.ClickException as error:
        raise CellError(f"%%sps: {error.format_message()}") from None
    except UserError as error:
        raise CellError(str(error)) from None
    return result if isinstance(result, CellOutput) else None  # After --help, it is a status.


def _variable_name(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> str | None:
    if name is not None and not name.isidentifier():
        raise click.BadParameter(f"{name!r} is not a name for a Python variable")
    return name


def _variable_option(flag: str, help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        f"--{flag}", f"{flag}_name", metavar="NAME", callback=_variable_name, help=help
    )


@click.command()
@click.option("--type", "answers", metavar="KEYS", multiple=True, help="Answer the next read.")
@_variable_option("cards", "Put this variable's list of cards in the hopper.")
@click.option(
    "--switch",
    "switches",
    type=click.IntRange(1, 4),
    multiple=True,
    help="Turn this program switch on.",
)
@click.option("--plot", is_flag=True, help="Make device 02 the plotter.")
@click.option("--model", type=int, default=1, help="Use at least this model.")
@click.option("--memory", type=int, default=20_000, help="Use at least this many digits of core.")
@click.option(
    "--limit", type=click.IntRange(0), default=DEFAULT_LIMIT, help="Stop after this many steps."
)
@_variable_option("program", "Keep the program in this variable.")
@_variable_option("machine", "Keep the machine in this variable.")
@click.pass_obj
def _sps(
    notebook: tuple[str, dict[str, Any]],
    answers: tuple[str, ...],
    cards_name: str | None,
    switches: tuple[int, ...],
    plot: bool,
    model: int,
    memory: int,
    limit: int,
    program_name: str | None,
    machine_name: str | None,
) -> CellOutput:
    """Assemble the SPS in this cell, and run it on a new 1620."""
    cell, variables = notebook
    program = assemble("\n" + cell, name="cell")  # The cell's line 1 is %%sps.
    if program.warnings:
        print(report(program.warnings), file=sys.stderr)
    machine = machine_for(program, Build(model, memory))
    start(machine, program)
    if cards_name:
        machine.add_cards(_cards_in(variables, cards_name))
    if plot:
        machine.plotter.connect()
    for number in switches:
        machine.indicators[number] = True
    if program_name:
        variables[program_name] = program
    if machine_name:
        variables[machine_name] = machine
    return CellOutput(machine, _run(Operator(machine, program), list(answers), limit))


def _cards_in(variables: dict[str, Any], name: str) -> list[str]:
    cards = variables.get(name)
    if not isinstance(cards, list | tuple) or not all(isinstance(card, str) for card in cards):
        raise UserError(f"--cards {name}: that must be a variable that holds a list of strings")
    return list(cards)


def _run(operator: Operator, answers: list[str], limit: int) -> str:
    """Run, typing an answer at each read. Return a report of how the run ended."""
    machine = operator.machine
    operator.start()
    while (stop := operator.run(max(limit - machine.steps, 0))).reason == "typewriter" and answers:
        operator.type(answers.pop(0))
    lines = [reports.stop_report(operator.debugger)]
    if stop.reason == "limit":
        lines.insert(0, f"It was still running after {limit:,} steps. --limit allows more.")
    elif stop.reason == "typewriter":
        lines.append("To answer it, add --type KEYS.")
    if answers:
        lines.append(f"It did not read: {shlex.join(answers)}")
    return "\n".join([*lines, f"{reports.progress(machine)} of 1620 time."])
