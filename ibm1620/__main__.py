"""The ibm1620 command."""

import gc


def main() -> None:
    # Importing and assembling make many objects and keep nearly all, so cycles are seldom sought.
    gc.set_threshold(200_000)
    from ibm1620.cli import commands
    from ibm1620.cli.terminal import prepare_streams

    prepare_streams()
    try:
        commands(prog_name="ibm1620")
    finally:
        gc.freeze()  # Or exit would look through them all.


if __name__ == "__main__":
    main()
