"""ibm1620 test"""

import sys
from functools import cache
from pathlib import Path

import click

from ibm1620.cli import FAILED, examples
from ibm1620.cli.terminal import notice, write_report
from ibm1620.files.input_file import InputFile
from ibm1620.files.user_files import UserFiles
from ibm1620.files.work import is_link
from ibm1620.files.writing import make_folder
from ibm1620.grading.cases import read_cases
from ibm1620.grading.report import feedback_names
from ibm1620.grading.running import run_cases
from ibm1620.grading.submissions import read_submissions
from ibm1620.library.fetching import Library


@click.command(
    epilog=examples(
        "ibm1620 test cases.toml double.sps --csv results.csv",
        "ibm1620 test cases.toml first.sps second.sps --sheet marks.csv --feedback feedback",
    )
)
@click.argument("cases", metavar="CASES.toml")
@click.argument("programs", metavar="PROGRAM...", nargs=-1, required=True)
@click.option("--junit", metavar="FILE", help="Write the results as JUnit XML.")
@click.option("--csv", metavar="FILE", help="Write a row for each program and case.")
@click.option("--sheet", metavar="FILE", help="Write a row of marks for each student, for Excel.")
@click.option("--feedback", metavar="FOLDER", help="Write a text for each student.")
def test(
    cases: str,
    programs: tuple[str, ...],
    junit: str | None,
    csv: str | None,
    sheet: str | None,
    feedback: str | None,
) -> None:
    """Run test cases on programs, and show which pass.

    A PROGRAM is anything that run starts, but a saved machine. The status is 1 if any case fails.
    A link or a file from the page's Workshop can stand for the cases, or for a program.
    A case in CASES.toml looks like this:

    \b
      [[case]]
      name = "doubles 21"
      script = ["type 21"]   # the operator's actions
      numbers = [42]         # all the numbers that it puts out
      ends = "typewriter"    # why the machine last stopped
    """
    all_cases, submissions = read_cases(cases), read_submissions(programs)
    inputs = [cases, *programs, *(file.name for one in all_cases for file in one.files)]
    files = UserFiles(notice, [name for name in inputs if not is_link(name)])
    files.claim(junit, csv, sheet)
    letters = {}
    if feedback:
        make_folder(feedback)
        letters = {
            one: str(Path(feedback, name)) for one, name in feedback_names([*submissions]).items()
        }
        files.claim(*letters.values())
    report = run_cases(all_cases, submissions, Library(notice, cache(InputFile.read)))
    forms = ((junit, report.junit), (csv, report.csv), (sheet, report.sheet))
    files.write_all((name, form().encode()) for name, form in forms if name)
    for program, text in report.feedback().items() if feedback else ():
        files.write(letters[program], text.encode())
    write_report(str(report), [junit, csv, sheet])
    sys.exit(0 if report.passed else FAILED)
