"""Putting failures and remarks into paragraphs, so that one mistake is said once."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ibm1620.grading.results import Remark, Result

_Item = TypeVar("_Item")
_MOST_NAMED = 4  # Programs, in the heading of a failure that they share.
_VALUE = re.compile(r"'.*?'|\(.*?\)|(?<![:\d])[-+]?\d*\.?\d+(E[-+]?\d+)?")


class Failure(NamedTuple):
    """A paragraph on a failure; and the same, without what is particular to its program."""

    text: str
    shared_text: str


def group_by_key(pairs: Iterable[tuple[object, _Item]]) -> list[list[_Item]]:
    """The items that have each key, in the order in which the keys first come."""
    groups: dict[object, list[_Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return list(groups.values())


def failures_of_all(rows: Mapping[str, Sequence[Result]]) -> Iterator[str]:
    """A paragraph for each failure. One that several programs share names them all."""
    found = ((name, failure) for name, row in rows.items() for failure in failures_of(row))
    for (name, failure), *others in group_by_key((pair[1].shared_text, pair) for pair in found):
        names = [name, *(other for other, _ in others)]
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
        yield (
            f"Each of {_listed(names)} {failure.shared_text}"
            if others
            else f"{name} {failure.text}"
        )


def failures_of(row: Sequence[Result]) -> Iterator[Failure]:
    """A program's failures. Those that seem to have one cause are told as the first of them."""
    numbers = {result.case: number for number, result in enumerate(row, 1)}
    for alike in group_by_key((_likely_cause(r), r) for r in row if not r.passed):
        is_same = len({result.explanation for result in alike}) == 1
        is_one_mistake = is_same or len(alike) > 2 or alike[0].outcome != "fail"
        for first, *others in [alike] if is_one_mistake else ([one] for one in alike):
            title, lines = f"fails {numbers[first.case]}, {first.case}", [*first.problems]
            if first.outcome == "error":
                title = "could not be run"
            elif others:
                lines.append(f"it fails {_listed(numbers[r.case] for r in others)} in the same way")
            text = _paragraph(title, [*lines, f"last stop: {first.stop}"] if first.stop else lines)
            shared = [*lines, f"last stop: {first.stop.partition(', at ')[0]}"]
            yield Failure(text, _paragraph(title, shared) if first.outcome == "fail" else text)


def remarks_on(row: Sequence[Result], remarks: Iterable[Remark]) -> Iterator[str]:
    """A paragraph for each remark on a program. Those that differ only in values are told once."""
    numbers = {result.case: number for number, result in enumerate(row, 1)}
    for alike in group_by_key((_shape(r.text), r) for r in remarks if r.program == row[0].program):
        cases = dict.fromkeys(numbers[remark.case] for remark in alike)
        where = f"in case{'s' * (len(cases) > 1)} {_listed(cases)}"
        yield _paragraph(where, [alike[0].text])


def _likely_cause(result: Result) -> object:
    """What two failures share if one mistake is behind both."""
    if result.outcome in ("check", "limit"):
        return result.outcome, result.line
    return result.stop, _shape("\n".join(result.problems))


def _shape(text: str) -> str:
    """A text without its values. A line's number, as in lsq.f:12, is kept."""
    return _VALUE.sub("", text)


def _listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def _paragraph(title: str, lines: Sequence[str]) -> str:
    return f"{title}:\n" + textwrap.indent("\n".join(lines), "  ")
