"""ibm1620 test"""

import sys

import click

from ibm1620.cli import FAILED, examples
from ibm1620.cli.terminal import notice, write_report
from ibm1620.files.user_files import UserFiles
from ibm1620.grading.cases import read_cases
from ibm1620.grading.running import run_cases


@click.command(
    epilog=examples(
        "ibm1620 test cases.toml double.sps",
        "ibm1620 test cases.toml first.sps second.sps --csv marks.csv",
    )
)
@click.argument("cases", metavar="CASES.toml")
@click.argument("programs", metavar="PROGRAM...", nargs=-1, required=True)
@click.option("--junit", metavar="FILE", help="Write the results as JUnit XML.")
@click.option("--csv", metavar="FILE", help="Write a row for each program and case.")
def test(cases: str, programs: tuple[str, ...], junit: str | None, csv: str | None) -> None:
    """Run test cases on programs, and show which pass.

    A PROGRAM is anything that run starts, but a saved machine. The status is 1 if any case fails.
    A case in CASES.toml looks like this:

    \b
      [[case]]
      name = "doubles 21"
      script = ["type 21"]   # the operator's actions
      typed = "42"           # the paper must hold this
      ends = "typewriter"    # why the machine last stopped
    """
    all_cases = read_cases(cases)
    files = UserFiles(
        notice, [cases, *programs, *(file.name for one in all_cases for file in one.files)]
    )
    files.claim(junit, csv)
    report = run_cases(all_cases, programs, notice)
    forms = ((junit, report.junit), (csv, report.csv))
    files.write_all((name, form().encode()) for name, form in forms if name)
    write_report(str(report), [junit, csv])
    sys.exit(0 if report.passed else FAILED)
