"""The command line. Each command is a module here, and is imported only when it is used."""

import os
import sys
from importlib import import_module
from typing import Final

import click

from cards.errors import UserError
from ibm1620.cli.terminal import notice

COMMANDS: Final = (
    "play",
    "asm",
    "run",
    "debug",
    "test",
    "library",
    "identify",
    "disasm",
    "patch",
    "listing",
    "cards",
    "ttt",
    "jotto",
    "web",
    "lsp",
)

# Exit statuses.
FAILED: Final = 1
WRONG_CALL: Final = 2
CHECK_STOP: Final = 3
LIMIT_REACHED: Final = 4
INTERRUPTED: Final = 130
PIPE_CLOSED: Final = 141


def examples(*lines: str) -> str:
    """The examples that end a command's help. The backspace keeps click from rewrapping them."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"ibm1620.cli.{'run' if cmd_name == 'debug' else cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        """Run a command. Each mistake of the user's ends here, as a message and an exit status."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                if not sys.stdout.closed:  # The language server's library closes it.
                    sys.stdout.flush()
        except BrokenPipeError:
            status = PIPE_CLOSED
        except KeyboardInterrupt:
            notice("\ninterrupted")
            status = INTERRUPTED
        except OSError as error:  # Files explain their own failures, so this is standard output.
            notice(f"error: {error.filename or 'standard output'}: {error.strerror or error}")
            status = WRONG_CALL
        except UserError as error:
            raise click.exceptions.Exit(_report(error)) from None
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or exit would write again.
        raise click.exceptions.Exit(status)


def _report(error: UserError) -> int:
    from assembler.diagnostics import AssemblyError
    from ibm1620.cli.advice import with_advice, words_for
    from ibm1620.files.source_lines import JobError

    if isinstance(error, AssemblyError | JobError):
        notice(f"{error}\n{words_for(error.remedy)}".rstrip())
        return FAILED
    notice(f"error: {with_advice(error)}")
    return WRONG_CALL


def _show_version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        import ibm1620

        click.echo(
            f"ibm1620 {ibm1620.__version__} ({'compiled' if ibm1620.COMPILED else 'interpreted'})"
        )
        ctx.exit()


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples("ibm1620 play", "ibm1620 run hello.sps", "ibm1620 run --help"),
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the processor is compiled.",
)
def commands() -> None:
    """An assembler, simulator and debugger for the IBM 1620, with three games of its day."""
