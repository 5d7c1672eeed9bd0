"""Reading what is handed in: files, links from the page, and texts that have many links."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from cards.errors import MediaError, UserError
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import FileName
from ibm1620.files.recognition import Kind
from ibm1620.files.work import is_link, links_of, work_in, work_in_link

#: Each program, or why it cannot be read, by what the report calls it.
Submissions: TypeAlias = dict[str, InputFile | UserError]


class _Submission(NamedTuple):
    place: str
    program: InputFile | UserError
    student: str = ""


def read_submissions(paths: Iterable[FileName]) -> Submissions:
    """Read each path or link once. Work goes by its student's name, and if need be by its place."""
    found: list[_Submission] = []
    for number, path in enumerate(dict.fromkeys(os.fspath(one) for one in paths), 1):
        found += [_in_link(path, f"link {number}")] if is_link(path) else _in_file(path)
    if not found:
        raise UserError("there are no programs to test")
    uses = Counter(name for one in found for name in (one.place, one.student))
    return {_title(one, uses[one.student] > 1): one.program for one in found}


def _title(one: _Submission, is_name_shared: bool) -> str:
    if not one.student:
        return one.place
    return f"{one.student} ({one.place})" if is_name_shared else one.student


def _in_link(link: str, place: str) -> _Submission:
    try:
        work = work_in_link(link, place)
    except UserError as error:
        return _Submission(place, error)
    return _Submission(place, work.source(), work.student)


def _in_file(path: str) -> list[_Submission]:
    try:
        file = InputFile.read(path)
        if file.kind is Kind.SAVED_MACHINE:
            raise MediaError(path, "a saved machine cannot be tested; give its source or its deck")
        if file.kind is not Kind.WORK:
            return [_Submission(path, file)]
        if len(links := links_of(file)) > 1:
            return [_in_link(link, f"link {n} of {path}") for n, link in enumerate(links, 1)]
        work = work_in(file)
        return [_Submission(path, work.source(), work.student)]
    except UserError as error:
        return [_Submission(path, error)]
