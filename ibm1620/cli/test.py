"""ibm1620 test"""

import sys

import click

from ibm1620.cli import FAILED, examples
from ibm1620.cli.terminal import notice, write
from ibm1620.grading.cases import read_cases
from ibm1620.grading.running import run_cases
from ibm1620.storage import streams, writing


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

    A PROGRAM is an SPS source, a deck, a tape or a core image. The status is 1 if any case fails.
    A case in CASES.toml looks like this:

    \b
      [[case]]
      name = "doubles 21"
      script = ["type 21"]   # the operator's actions
      typed = "42"           # the paper must hold this
      ends = "typewriter"    # why the machine last stopped
    """
    outputs = [name for name in (junit, csv) if name]
    all_cases = read_cases(cases)
    data_files = [path for case in all_cases for path, _ in case.files]
    writing.refuse_overwriting(outputs, [cases, *programs, *data_files])
    for name in outputs:
        writing.check_writable(name)
    report = run_cases(all_cases, programs)
    forms = ((junit, report.junit), (csv, report.csv))
    writing.write_all((name, form().encode()) for name, form in forms if name)
    if any(streams.descriptor_of(name) == 1 for name in outputs):
        notice(str(report))
    else:
        write(f"{report}\n")
    sys.exit(0 if report.passed else FAILED)
