"""Reading what is handed in: files, links from the page, and texts with a link on each line."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from cards.errors import MediaError, UserError
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import FileName
from ibm1620.files.recognition import Kind
from ibm1620.files.work import is_link, links_in, work_in, work_in_link

#: Each program, or why it cannot be read, by what the report calls it.
Submissions: TypeAlias = dict[str, InputFile | UserError]
_Named: TypeAlias = tuple[str, InputFile | UserError]


def read_submissions(paths: Iterable[FileName]) -> Submissions:
    """Read each path or link once. A link goes by the name of its student, if it has one."""
    submissions: Submissions = {}
    for number, path in enumerate(dict.fromkeys(os.fspath(one) for one in paths), 1):
        for name, program in (
            [_in_link(path, f"link {number}")] if is_link(path) else _in_file(path)
        ):
            names = (name if n == 1 else f"{name} ({n})" for n in range(1, len(submissions) + 2))
            submissions[next(free for free in names if free not in submissions)] = program
    if not submissions:
        raise UserError("there are no programs to test")
    return submissions


def _in_link(link: str, place: str) -> _Named:
    try:
        work = work_in_link(link, place)
    except UserError as error:
        return place, error
    return work.student or f"{work.name} in {place}", work.source()


def _in_file(path: str) -> list[_Named]:
    try:
        file = InputFile.read(path)
        if file.kind is Kind.SAVED_MACHINE:
            raise MediaError(path, "a saved machine cannot be tested; give its source or its deck")
        if file.kind is not Kind.WORK:
            return [(path, file)]
        if len(links := links_in(file)) > 1:
            return [_in_link(link, f"line {line}") for line, link in links.items()]
        return [(path, work_in(file).source())]
    except UserError as error:
        return [(path, error)]
