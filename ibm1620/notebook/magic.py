"""`%%sps` and `%%fortran`, which run the rest of a notebook's cell, and show its output."""

import shlex
import sys
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, NamedTuple

import click

from cards import formats, markup
from cards.deck_files import as_deck
from cards.errors import UserError
from cards.media import Deck
from ibm1620.console.plan import Setup
from ibm1620.console.runner import Runner, after_passes
from ibm1620.debug import reports
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind
from ibm1620.launch import Choices, plan
from ibm1620.library.fetching import Library
from simulator.display import output_html
from simulator.machine import Machine

DEFAULT_LIMIT = 1_000_000

# The notebook's own words for a remedy. One that is not here cannot be applied in a cell.
_ADVICE = {"use-monitor": "To run it under Monitor I, start it with * ASSEMBLE RELOCATABLE."}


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


def run_cell(
    line: str, cell: str, variables: dict[str, Any], language: str = "sps"
) -> CellOutput | None:
    """Run a cell with the options on its first line. `variables` are those of the notebook."""
    kind = Kind.FORTRAN if language == "fortran" else Kind.SPS
    file = InputFile.of_text("cell", "\n" + cell, kind)  # The cell's line 1 is the magic's own.
    if kind is Kind.FORTRAN and file.kind is not Kind.JOB_DECK:
        file.kind = kind
    try:
        arguments = shlex.split(line)
    except ValueError as error:
        raise CellError(f"%%{language}: {str(error).lower()}") from None
    try:
        result = _cell.main(
            arguments, f"%%{language}", standalone_mode=False, obj=(file, variables)
        )
    except click.Abort:
        raise CellError("The run was interrupted.") from None
    except click.ClickException as error:
        raise CellError(f"%%{language}: {error.format_message()}") from None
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
@click.option("--model", type=int, help="Use at least this model.")
@click.option("--memory", type=int, help="Use at least this many digits of core.")
@click.option("--limit", type=click.IntRange(0), help="Stop after this many steps.")
@_variable_option("program", "Keep the assembled SPS in this variable.")
@_variable_option("machine", "Keep the machine in this variable.")
@click.pass_obj
def _cell(
    notebook: tuple[InputFile, dict[str, Any]],
    answers: tuple[str, ...],
    cards_name: str | None,
    switches: tuple[int, ...],
    plot: bool,
    model: int | None,
    memory: int | None,
    limit: int | None,
    program_name: str | None,
    machine_name: str | None,
) -> CellOutput:
    """Run the program in this cell on a new 1620."""
    cell, variables = notebook
    files = [cell]
    if limit is None:
        limit = DEFAULT_LIMIT if cell.kind is Kind.SPS else 50 * DEFAULT_LIMIT
    if cards_name:
        cards = as_deck(_cards_in(variables, cards_name))
        files.append(
            InputFile(cards_name, formats.encode(Deck(cards), cards_name, "column-binary"))
        )
    setup = Setup([number in switches for number in range(1, 5)], has_plotter=plot or None)
    run = plan(files, Choices(model, memory, setup=setup), Library(_warn))
    runner = Runner(after_passes(run), limit=limit, echo=True)
    if program_name:
        variables[program_name] = files[0].program if files[0].kind is Kind.SPS else None
    if machine_name:
        variables[machine_name] = runner.machine
    return _run(runner, list(answers), limit)


def _warn(text: str) -> None:
    print(text, file=sys.stderr)


def _cards_in(variables: dict[str, Any], name: str) -> list[str]:
    cards = variables.get(name)
    if not isinstance(cards, list | tuple) or not all(isinstance(card, str) for card in cards):
        raise UserError(f"--cards {name}: that must be a variable that holds a list of strings")
    return list(cards)


def _run(runner: Runner, answers: list[str], limit: int) -> CellOutput:
    """Run, typing an answer at each read."""
    machine, debugger = runner.machine, runner.debugger

    def actions() -> Iterator[str]:
        while machine.stop.reason == "typewriter" and answers:
            yield f'type "{answers.pop(0)}"'

    result = runner.run_to_end(actions())
    for notice in result.notices:
        _warn(notice.text)
    result.raise_if_failed()
    remedy = reports.remedy_for_stop(debugger)
    lines = [reports.stop_report(debugger, _ADVICE.get(remedy.action, "") if remedy else "")]
    if runner.supervisor.is_over:
        lines = ["The program has ended."]
    elif result.ending == "limit":
        lines.insert(0, f"It was still running after {limit:,} steps. --limit allows more.")
    elif result.stop.reason == "typewriter":
        lines.append("To answer it, add --type KEYS.")
    if answers:
        lines.append(f"It did not read: {shlex.join(answers)}")
    shown = copy(machine)  # With the program's own paper, and not Monitor's.
    shown.typewriter.log, shown.printer.log = runner.supervisor.sheets(machine)
    return CellOutput(shown, "\n".join([*lines, f"{reports.progress(machine)} of 1620 time."]))
