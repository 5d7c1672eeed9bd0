"""Pieces of work that come as files or links, and checking one against its cases."""

from cards.errors import UserError
from cards.text import count
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind
from ibm1620.files.work import Work, read_link, work_in, work_in_link
from ibm1620.library.fetching import Library
from ibm1620.web.console_room import read_by_name
from ibm1620.web.protocol import Handler, Message, Replies, message, source_in, uploaded


def handlers() -> dict[str, Handler]:
    """The function for each type of request."""
    return {"open": open_file, "open-link": open_link, "grade": grade, "check-cases": check_cases}


def open_file(name: str, data: str) -> Replies:
    """Send back an uploaded source or piece of work, for the editor."""
    return [opened(uploaded(name, data))]


def opened(file: InputFile) -> Message:
    """The message that puts a file in the editor."""
    if file.kind is Kind.WORK:
        return _work_message(work_in(file))
    return message("source", name=file.name, text=source_in(file), loaded=False)


def open_link(text: str) -> Replies:
    """Send back what a link holds."""
    if (shared := read_link(text)).kind == "lessons":
        return [message("shared-lessons", name=shared.name, text=shared.text)]
    return [_work_message(work_in_link(text))]


def _work_message(work: Work) -> Message:
    return message("work", **work._asdict())


def check_cases(cases: str) -> Replies:
    """Say what is wrong with some test cases, if anything is."""
    from ibm1620.grading.cases import parse_cases

    try:
        text, is_right = f"It has {count(len(parse_cases(cases, 'the cases')), 'case')}.", True
    except UserError as error:
        text, is_right = str(error), False
    return [message("cases-checked", text=text, is_right=is_right)]


def grade(name: str, text: str, cases: str) -> Replies:
    """Run a source's test cases, as `ibm1620 test` would."""
    from ibm1620.grading.cases import parse_cases
    from ibm1620.grading.running import run_cases

    library = Library(lambda _: None, read_by_name, downloads=False)
    report = run_cases(parse_cases(cases, "the cases"), {name: Work(name, text).source()}, library)
    return [message("graded", passed=report.passed, text=report.feedback()[name])]
