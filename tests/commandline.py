"""Calling the command line as a user does, in this process (which is quicker) or in another."""

import os
import subprocess
import sys

from click.testing import CliRunner

from ibm1620.cli import commands
from tests.support import ROOT

COMMAND = [sys.executable, "-m", "ibm1620"]


def ibm1620(*arguments, input=""):
    """The result has exit_code, stdout and stderr. An exception that escapes fails the test."""
    return CliRunner().invoke(commands, list(map(str, arguments)), input, catch_exceptions=False)


def environment(**changes):
    return os.environ | {"PYTHONPATH": str(ROOT)} | changes


def in_a_process(*arguments, input=b"", env=None, **more):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=input,
        capture_output=True,
        env=environment(**env or {}),
        timeout=60,
        check=False,
        **more,
    )
