"""Reading a TOML file of cases. Every mistake in it is refused before any program runs."""

import os
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, Final, NamedTuple, get_args

from cards.deck_files import as_card
from cards.errors import MediaError, UserError
from cards.text import split_lines
from ibm1620.console.commands import OPERATING
from ibm1620.console.plan import Plan
from ibm1620.console.runner import Runner
from ibm1620.debug.startup import Build
from ibm1620.files.input_file import InputFile
from ibm1620.files.reading import FileName
from ibm1620.files.recognition import Kind
from ibm1620.files.work import is_link, work_in, work_in_link
from simulator.machine import Machine
from simulator.stops import Reason

#: The tolerance of a case that gives none. Whole numbers must then be exact.
USUAL_TOLERANCE: Final = Decimal("0.000001")

_CHECKS = ("numbers", "typed", "paper", "printed", "punched", "fields", "ends")
_CASE = re.compile(r"(?m)^\s*\[\[")  # A file of cases may mention a link in a comment.
_DEEP_BRACKETS = r"(?:(?:\[\s*|\{[^{}\[\]]{0,40})){50}"
_LARGEST_WHOLE_NUMBER = 10**4000  # Python will not spell one that is much larger.
_READ_TEXT = "370010100100"  # RATY 101, which takes every key of the typewriter.


class Case(NamedTuple):
    """One test: what is done to a program, and what must come of it. Each member is a TOML key."""

    name: str
    script: Sequence[str] = ()
    cards: Sequence[str] = ()
    files: Sequence[InputFile] = ()
    switches: str = "0000"
    model: int | None = None
    memory: int | None = None
    without: Sequence[str] = ()
    limit: int = 1_000_000
    minutes: Decimal = Decimal(10)

    typed: Sequence[str] = ()
    paper: Sequence[str] | None = None
    printed: Sequence[str] = ()
    punched: Sequence[str] | None = None
    fields: Mapping[str, int | Decimal | str] = MappingProxyType({})
    tolerance: Decimal = USUAL_TOLERANCE
    ends: str | None = None
    numbers: Sequence[int | Decimal] | None = None
    points: Decimal = Decimal(1)


def read_cases(path: FileName) -> list[Case]:
    """Return the cases in a TOML file, or those of a piece of work, as a file or a link."""
    if is_link(path):
        name, work = "the link", work_in_link(os.fspath(path))
    elif (file := InputFile.read(path)).kind is Kind.WORK and not _CASE.search(file.plain_text):
        name, work = file.name, work_in(file)
    else:
        return parse_cases(file.plain_text, file.name, Path(path).parent)
    return parse_cases(work.cases, name)


def parse_cases(text: str, name: str, folder: Path | None = None) -> list[Case]:
    """Return the cases in a text, with its defaults filled in. Their files are in `folder`."""
    with _errors_at(name):
        document = _parse_toml(text)
        for key in document:
            if key in Case._fields:
                raise UserError(f"{key} must come below [[case]] or [defaults]")
            _require_one_of(key, ("case", "defaults"), "a section")
        tables = document.get("case")
        if not (tables and isinstance(tables, list)):
            raise UserError("there are no cases; start each with the line [[case]]")
    with _errors_at(name, "[defaults]"):
        defaults = _read_table(document.get("defaults", {}), folder)
    cases: list[Case] = []
    for number, table in enumerate(tables, 1):
        title = table.get("name") if isinstance(table, dict) else None
        is_named = isinstance(title, str) and title
        with _errors_at(name, f'case {number} ("{title}")' if is_named else f"case {number}"):
            case = Case(f"case {number}")._replace(**defaults | _read_table(table, folder))
            _check_whole_case(case, cases)
            cases.append(case)
    return cases


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"this is not a TOML file of cases: {error}") from None
    except RecursionError:
        cause, found = "the brackets are nested too deeply", re.search(_DEEP_BRACKETS, text)
    except ValueError:
        cause, found = "the number has too many digits", re.search(r"[\d_]{4000}", text)
    line = text.count("\n", 0, found.start() if found else 0) + 1
    raise UserError(f"line {line}: {cause}")


def _decimal(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:  # Its exponent is vast. The key that has it will refuse this.
        return Decimal("Infinity")


@contextmanager
def _errors_at(name: str, place: str = "") -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise MediaError(name, str(error), place) from None


def _read_table(table: object, folder: Path | None) -> dict[str, Any]:
    """Check the keys of a case or of the defaults, and return their values as `Case` has them."""
    if not isinstance(table, dict):
        raise UserError("this must be a table of keys and values")
    readers: dict[str, Callable[[Any], object]] = {
        "name": _text,
        "script": _script,
        "cards": _cards,
        "files": partial(_files, folder),
        "switches": _switches,
        "model": _count,
        "memory": _count,
        "without": _texts,
        "limit": _count,
        "minutes": _amount,
        "points": _amount,
        "numbers": _numbers,
        "typed": _texts,
        "paper": _lines,
        "printed": _texts,
        "punched": _cards,
        "fields": _fields,
        "tolerance": _amount,
        "ends": lambda value: _require_one_of(_text(value), get_args(Reason), "a kind of stop"),
    }
    values = {}
    for key, value in table.items():
        _require_one_of(key, readers, "a key")
        with _errors_at(key):
            values[key] = readers[key](value)
    return values


def _check_whole_case(case: Case, earlier: list[Case]) -> None:
    if any(case.name == other.name for other in earlier):
        raise UserError("an earlier case has the same name")
    checks_a_whole_output = any(one is not None for one in (case.paper, case.punched, case.numbers))
    if not (checks_a_whole_output or case.typed or case.printed or case.fields or case.ends):
        raise UserError(f"it checks nothing; give it one of {', '.join(_CHECKS)}")
    machine = Machine(case.model or 1, case.memory or 20_000, case.without)
    for file in case.files:
        if file.kind is not Kind.FORTRAN:
            machine.supply(file.medium())


def _require_one_of(word: str, choices: Collection[str], what: str) -> str:
    if word in choices:
        return word
    close = get_close_matches(word.lower(), choices, 1)
    hint = f"did you mean {close[0]}?" if close else f"the choices are {', '.join(choices)}"
    raise UserError(f"{word[:40]!r} is not {what}; {hint}")


def _wrong_type(wanted: str, value: object) -> UserError:
    if isinstance(value, int) and abs(value) > _LARGEST_WHOLE_NUMBER:
        shown = "so large a number"
    elif isinstance(value, list | dict):
        shown = "this list" if isinstance(value, list) else "a table"
    else:
        shown = repr(value) if isinstance(value, str) else str(value)
    return UserError(f"expected {wanted}, not {shown[:40]}")


def _text(value: object) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise _wrong_type("some text in quotes", value)
    return value


def _texts(value: object) -> list[str]:
    return [_text(one) for one in (value if isinstance(value, list) else [value])]


def _lines(value: object) -> list[str]:
    if isinstance(value, str):
        return split_lines(value.removesuffix("\n")) if value else []
    if not (isinstance(value, list) and all(isinstance(line, str) for line in value)):
        raise _wrong_type("text in quotes, or a list of such lines", value)
    return value


def _count(value: object) -> int:
    if type(value) is not int or not 1 <= value <= _LARGEST_WHOLE_NUMBER:
        raise _wrong_type("a whole number above 0", value)
    return value


def _is_number(value: object) -> bool:
    if isinstance(value, Decimal):  # The bound is far beyond the 1620's range.
        return value.is_finite() and abs(value.adjusted()) < 1000
    return type(value) is int and abs(value) <= _LARGEST_WHOLE_NUMBER


def _numbers(value: Any) -> list[int | Decimal]:
    numbers = value if isinstance(value, list) else [value]
    for number in numbers:
        if not _is_number(number):
            raise _wrong_type("numbers without quotes, such as [-42, 1.94]", number)
    return numbers


def _amount(value: Any) -> Decimal:
    if not _is_number(value) or value < 0:
        raise _wrong_type("a number from 0 up", value)
    return Decimal(value)


def _switches(value: object) -> str:
    if not isinstance(value, str) or len(value) != 4 or value.strip("01"):
        raise _wrong_type('four digits in quotes, each 0 or 1, such as "1000"', value)
    return value


def _cards(value: object) -> list[str]:
    cards = []
    for number, line in enumerate(_lines(value), 1):
        with _errors_at(f"card {number}"):
            cards.append(as_card(line))
    return cards


def _files(folder: Path | None, value: object) -> list[InputFile]:
    if folder is None:
        raise UserError("the cases of a piece of work cannot name files; give the data as cards")
    files = [InputFile.read(folder / name) for name in _texts(value)]
    for file in files:
        if file.kind is not Kind.FORTRAN:  # That would be a subprogram for the program to call.
            file.medium()
    return files


def _fields(value: object) -> dict[str, int | Decimal | str]:
    if not isinstance(value, dict):
        raise _wrong_type("a table such as { SUM = 42 }", value)
    for place, wanted in value.items():
        if not (isinstance(wanted, str) or _is_number(wanted)):
            raise _wrong_type(f"a number or text for {place}", wanted)
    return value


def _script(value: object) -> list[str]:
    lines = _lines(value)
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lstrip().startswith("#"):
            with _errors_at(f"line {number}"):
                _try_action(line)
    return lines


def _try_action(line: str) -> None:
    """Refuse an action that no program could take, by trying it on a spare machine at a read."""
    runner = Runner(Plan(build=Build(model=2)))
    word = line.split()[0].lower()
    if runner.commands.names_a_file(word):
        raise UserError(
            f"a case cannot use {word}, which names a file; give data as cards or files"
        )
    command, argument = runner.commands.parse(line)
    if command.group == OPERATING and argument:
        runner.operator.insert(_READ_TEXT)
        runner.operator.run()
        runner.execute(line)
