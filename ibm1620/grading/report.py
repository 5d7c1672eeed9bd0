"""The results of testing, as text for a person, as JUnit XML and as CSV."""

import csv
import io
import os
import textwrap
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from cards.text import printable

_WIDTH = 80
_MARKS = {"pass": ".", "fail": "F", "check": "C", "limit": "L", "error": "E"}
_KEY = ". passed   F failed   C check stop   L reached a limit   E could not be run"


class Result(NamedTuple):
    """How one program did in one case."""

    program: str
    case: str
    #: "pass", "fail", "check", "limit", or "error" if the program could not be started.
    outcome: str
    problems: Sequence[str]
    #: Why and where the machine last stopped.
    stop: str = ""
    line: int | None = None
    instructions: int = 0
    microseconds: int = 0

    @property
    def passed(self) -> bool:
        """Whether the program did all that the case expects."""
        return self.outcome == "pass"

    @property
    def explanation(self) -> str:
        """What differed and where the machine stopped, in lines; nothing if the case passed."""
        stop = [f"last stop: {self.stop}"] if self.stop and not self.passed else []
        return "\n".join([*self.problems, *stop])


class Report:
    """The result of every case on every program. `str()` gives the failures and the table."""

    def __init__(self, results: list[Result]) -> None:
        self.results = results
        self._rows: dict[str, list[Result]] = {}
        for result in results:
            self._rows.setdefault(result.program, []).append(result)

    @property
    def passed(self) -> bool:
        """Whether every program passed every case."""
        return all(result.passed for result in self.results)

    def __repr__(self) -> str:
        return f"<Report: {_score(self.results)} passed>"

    def __str__(self) -> str:
        failures = []
        for program, row in self._rows.items():
            if row[0].outcome == "error":  # Every case has the same explanation.
                failed = {"could not be run": row[0]}
            else:
                failed = {f"fails {n}, {r.case}": r for n, r in enumerate(row, 1) if not r.passed}
            for title, result in failed.items():
                failures.append(f"{program} {title}:\n{textwrap.indent(result.explanation, '  ')}")
        return printable("\n\n".join([*failures, self.table()]))

    def table(self) -> str:
        """Return a row for each program and a numbered column for each case, with their key."""
        first_row = next(iter(self._rows.values()))
        numbers = "".join(f"{n:3}" for n in range(1, len(first_row) + 1)) + "  passed"
        names = _without_common_folder(list(self._rows))
        width = min(max(map(len, names)), max(_WIDTH - len(numbers), 20))
        lines = [" " * width + numbers]
        for name, row in zip(names, self._rows.values(), strict=True):
            marks = "".join(f"{_MARKS[result.outcome]:>3}" for result in row)
            heading = name.ljust(width) if len(name) <= width else f"{name}\n{' ' * width}"
            lines.append(f"{heading}{marks}{_score(row):>8}")
        lines += ["", *(f"{n:3} {result.case}" for n, result in enumerate(first_row, 1)), ""]
        perfect = sum(all(result.passed for result in row) for row in self._rows.values())
        lines += [] if self.passed else [_KEY]
        return "\n".join([*lines, f"Programs that pass every case: {perfect} of {len(names)}."])

    def junit(self) -> str:
        """Return JUnit XML, with a test suite for each program."""
        root = ElementTree.Element("testsuites", _junit_counts(self.results))
        for program, row in self._rows.items():
            suite = ElementTree.SubElement(root, "testsuite", _junit_counts(row), name=program)
            for result in row:
                case = ElementTree.SubElement(
                    suite, "testcase", classname=program, name=result.case
                )
                if not result.passed:
                    tag = "error" if result.outcome == "error" else "failure"
                    message = result.problems[0].partition("\n")[0]
                    failure = ElementTree.SubElement(
                        case, tag, type=result.outcome, message=message
                    )
                    failure.text = result.explanation
        ElementTree.indent(root)
        return printable(ElementTree.tostring(root, "unicode")) + "\n"

    def csv(self) -> str:
        """Return CSV, with a row for each result and a column for each of its members."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(Result._fields)
        for result in self.results:
            writer.writerow((result._asdict() | {"problems": "\n".join(result.problems)}).values())
        return printable(text.getvalue())


def _score(results: list[Result]) -> str:
    return f"{sum(result.passed for result in results)}/{len(results)}"


def _junit_counts(results: list[Result]) -> dict[str, str]:
    errors = sum(result.outcome == "error" for result in results)
    failures = sum(not result.passed for result in results) - errors
    return {"tests": str(len(results)), "failures": str(failures), "errors": str(errors)}


def _without_common_folder(names: list[str]) -> list[str]:
    shared = os.path.commonprefix(names)  # noqa: RUF071 (it is cut back to a whole folder)
    start = max(shared.rfind("/"), shared.rfind(os.sep)) + 1
    return [name[start:] for name in names]
