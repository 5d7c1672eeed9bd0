"""The results of testing: as text, JUnit XML and CSV, and as marks and feedback for students."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from cards.text import printable, spreadsheet_text
from ibm1620.grading.explaining import failures_of, failures_of_all, group_by_key, remarks_on
from ibm1620.grading.results import Remark, Result

_WIDTH = 80
_MARKS = {"pass": ".", "fail": "F", "check": "C", "limit": "L", "error": "E"}
_MOST_REMARKS = 4  # In a cell of the sheet.
_KEY = ". passed   F failed   C check stop   L reached a limit   E could not be run"


class Report:
    """The result of every case on every program. `str()` gives the failures and the table.

    `points` has what each case is worth, by its name; by default, 1.
    """

    def __init__(
        self,
        results: list[Result],
        points: Mapping[str, Decimal] = {},
        remarks: Sequence[Remark] = (),
    ) -> None:
        self.results, self.remarks = results, remarks
        self._points = {one.case: points.get(one.case, Decimal(1)) for one in results}
        self._rows = {row[0].program: row for row in group_by_key((r.program, r) for r in results)}
        self._names = dict(zip(self._rows, _without_common_folder([*self._rows]), strict=True))

    @property
    def passed(self) -> bool:
        """Whether every program passed every case."""
        return all(result.passed for result in self.results)

    def __repr__(self) -> str:
        return f"<Report: {_score(self.results)} passed>"

    def __str__(self) -> str:
        remarks = (
            f"{program}, {text}"
            for program, row in self._rows.items()
            for text in remarks_on(row, self.remarks)
        )
        return printable("\n\n".join([*failures_of_all(self._rows), *remarks, self.table()]))

    def total(self, program: str) -> Decimal:
        """Return the points that a program has earned."""
        return sum(map(self._earned, self._rows[program]), Decimal(0))

    def _earned(self, result: Result) -> Decimal:
        return self._points[result.case] if result.passed else Decimal(0)

    def table(self) -> str:
        """Return a row for each program and a numbered column for each case, with their key."""
        first_row = next(iter(self._rows.values()))
        numbers = "".join(f"{n:3}" for n in range(1, len(first_row) + 1)) + "  passed"
        names = list(self._names.values())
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
                if texts := [one.text for one in self.remarks if one[:2] == result[:2]]:
                    ElementTree.SubElement(case, "system-out").text = "\n".join(texts)
        ElementTree.indent(root)
        return printable(ElementTree.tostring(root, "unicode")) + "\n"

    def csv(self) -> str:
        """Return CSV, with a row for each result and a column for each of its members."""
        rows = ((r._asdict() | {"problems": "\n".join(r.problems)}).values() for r in self.results)
        return _csv([Result._fields, *rows], lineterminator="\n")

    def sheet(self) -> str:
        """Return CSV for a spreadsheet, with a row for each student.

        It begins with a byte-order mark, without which Excel does not read UTF-8.
        """
        most = sum(self._points.values())
        rows: list[list[object]] = [
            ["student", *map(_never_a_number, self._points), "total", "out of", "remarks"]
        ]
        for program, row in self._rows.items():
            errors = [r.problems[0] for r in row if r.outcome not in ("pass", "fail")][:1]
            remarks = dict.fromkeys(one.text for one in self.remarks if one.program == program)
            first_lines = [text.partition("\n")[0] for text in (*errors, *remarks)]
            points = [*map(self._earned, row), self.total(program), most]
            name = _never_a_number(self._names[program])
            rows.append([name, *points, " / ".join(first_lines[:_MOST_REMARKS])])
        return "\ufeff" + _csv(rows, quoting=csv.QUOTE_NONNUMERIC)

    def feedback(self) -> dict[str, str]:
        """Return a text for each program, by its path. It says nothing of any other program."""
        texts = {}
        for program, row in self._rows.items():
            score = f"{self.total(program)} of {sum(self._points.values())} points"
            cases = (
                f"{number:3} {r.case}: {'passed' if r.passed else 'failed'}, "
                f"{self._earned(r)} of {self._points[r.case]}"
                for number, r in enumerate(row, 1)
            )
            paragraphs = [f"Feedback on {self._names[program]}: {score}", "\n".join(cases)]
            paragraphs += (f"It {failure.text}" for failure in failures_of(row))
            paragraphs += (f"Also, {remark}" for remark in remarks_on(row, self.remarks))
            texts[program] = printable("\n\n".join(paragraphs)) + "\n"
        return texts


def feedback_names(programs: Sequence[str]) -> dict[str, str]:
    """Return a different file name for each program's feedback."""
    programs = [*dict.fromkeys(programs)]
    shorts = dict(zip(programs, _without_common_folder(programs), strict=True))
    plain = {path: re.sub(r"[/\\:]+", "-", short).lstrip(".") for path, short in shorts.items()}
    uses = Counter(plain.values())
    return {
        path: f"{name if uses[name] == 1 else quote(shorts[path], safe='')}.txt"
        for path, name in plain.items()
    }


def _never_a_number(name: str) -> str:
    """A name that a spreadsheet will not take for a number or a date, as it would 007 or 1/2."""
    return f"'{name}" if re.fullmatch(r"\d[\d\s.,:/%eE+-]*", name) else name


def _csv(rows: Iterable[Iterable[object]], **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(
        [printable(spreadsheet_text(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def _score(results: list[Result]) -> str:
    return f"{sum(result.passed for result in results)}/{len(results)}"


def _junit_counts(results: list[Result]) -> dict[str, str]:
    errors = sum(result.outcome == "error" for result in results)
    failures = sum(not result.passed for result in results) - errors
    return {"tests": str(len(results)), "failures": str(failures), "errors": str(errors)}


def _without_common_folder(names: list[str]) -> list[str]:
    folders = (names[0][: at + 1] for at, mark in enumerate(names[0]) if mark in ("/", os.sep))
    start = max((len(one) for one in folders if all(n.startswith(one) for n in names)), default=0)
    return [name[start:] for name in names]
