"""The ibm1620 command."""

import gc
import sys

from ibm1620 import _refuse_hidden_packages


def main() -> None:
    """Run the command that the arguments name."""
    try:
        _refuse_hidden_packages("assembler")
    except ImportError as error:
        sys.exit(f"error: {error}")
    # Importing and assembling make many objects and keep nearly all, so seldom collect garbage.
    gc.set_threshold(200_000)
    from ibm1620.cli import commands
    from ibm1620.cli.signals import exit_tidily_on_signals
    from ibm1620.cli.terminal import prepare_streams

    prepare_streams()
    exit_tidily_on_signals()
    try:
        # On Windows click would take names as patterns, so "out[1].txt" could mean out1.txt.
        commands(prog_name="ibm1620", windows_expand_args=False)
    finally:
        gc.freeze()  # This spares a last collection at exit.


if __name__ == "__main__":
    main()
