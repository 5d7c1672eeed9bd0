"""The passes of each card system: PDQ FORTRAN, GOTRAN, IBM's SPS and IPL-V.

Each function does the passes that need no user, and returns what is left to do. A source with
errors raises AssemblyError.
"""

import re
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from assembler.diagnostics import AssemblyError, Diagnostic
from cards.media import Deck
from ibm1620.console.settings import RunSettings
from ibm1620.library.translation import Source, Translator, read_source


class Request(NamedTuple):
    """A source to translate. The files in `settings` are its data."""

    source_name: str
    settings: RunSettings
    #: Gives one of the entry's files, by its key.
    deck: Callable[[str], Deck]
    notify: Callable[[str], None]


class LastPass(NamedTuple):
    """What to load to run the user's program, and what the compiler typed while translating it."""

    deck: Deck
    steps: Sequence[str]
    listing: str


def _raise_any(errors: Sequence[Diagnostic]) -> None:
    if errors:
        raise AssemblyError(errors)


def _with_end(source: Source) -> Source:
    """The source with an END card. Without one, a compiler reads whatever is behind it."""
    if any(re.fullmatch("[0-9]*END", card[:72].replace(" ", "")) for card in source.cards):
        return source
    cards, lines = [*source.cards, "      END".ljust(80)], [*source.lines, source.lines[-1] + 1]
    return Source(source.name, cards, lines)


_PDQ_FINISHED: Final = 1864
_PDQ_ERRORS: Final = {
    "1": "the statement is wrongly formed",
    "2": "a subscript does not agree with a DIMENSION statement",
    "3": "a number is out of range; an integer has four digits at most",
    "4": "the symbol table is full; try --memory 60000",
    "5": "the expression mixes integers and reals",
    "6": "a name has more than five characters",
    "7": "the IF lacks its switch number, or has a comma after its parenthesis",
    "8": "a comma follows the statement number in a DO",
    "9": "the DIMENSION ends with a comma, or has more than two dimensions",
    "10": "this is an unknown statement, or a FORMAT with no number",
    "11": "a field of the FORMAT is wrongly written",
    "12": "the FORMAT is wider than a line",
    "13": "the number of a FORMAT is missing",
}


def _untab_fortran(line: str) -> str:
    """A tab after the statement number, if there is one, goes to column 7."""
    return re.sub(r"^([0-9 ]{0,5})\t", lambda found: found[1].ljust(6), line).replace("\t", " ")


def pdq_fortran(request: Request) -> LastPass:
    """Compile to an object deck, to which the compiler copies its subroutines."""
    source = _with_end(read_source(request.source_name, request.settings.spelling, _untab_fortran))
    source = source.without("C[^A-Z0-9=(]")  # PDQ knows a remark only if two blanks follow the C.
    compiler = Translator(request.deck("compiler"), source, request.settings.build, "0101")
    compiler.run_pass(behind=request.deck("subroutines").cards)
    _raise_any(compiler.errors(r"ERROR NO\. ?([0-9]+)", _PDQ_ERRORS))
    if not compiler.has_halted_at(_PDQ_FINISHED):
        raise compiler.stuck_error()
    return LastPass(compiler.punched, (), compiler.paper)


_GOTRAN_FINISHED: Final = 8514
_GOTRAN_ERRORS: Final = {
    "C1": "the symbol table is full",
    "C2": "there is no function of this name",
    "C3": "the sign of the operation is not one of + - * / **",
    "A1": "the machine found a bad character or address",
}


def _has_two_operations(card: str) -> bool:
    expression = card.replace(" ", "").partition("=")[2]
    return len(re.findall(r"[A-Z0-9.)][-+*/]", expression)) > 1 and not card.startswith("C ")


def gotran(request: Request) -> LastPass:
    """Check the source. GOTRAN punches no deck, so the last pass translates it again."""
    source = _with_end(read_source(request.source_name, request.settings.spelling))
    system = request.deck("program")
    compiler = Translator(system, source, request.settings.build, "1010")
    compiler.run_pass()
    _raise_any(compiler.errors(r"ERROR ([AC][0-9])", _GOTRAN_ERRORS))
    if not compiler.has_halted_at(_GOTRAN_FINISHED):
        raise compiler.stuck_error("GOTRAN allows one operation in a statement, as in A=B+C")
    for number, card in enumerate(source.cards[: compiler.card]):
        if _has_two_operations(card):
            message = "GOTRAN does only the first operation of a statement"
            warning = source.diagnostic(number, "one-operation", message, severity="warning")
            request.notify(str(warning))
    has_data_cards = bool(request.settings.files or compiler.machine.reader.waiting)
    steps = ["switch 1 on", "start", f"switch 1 {'on' if has_data_cards else 'off'}", "start"]
    return LastPass(Deck(system.cards + source.cards), steps, compiler.paper)


_SPS_AFTER_PASS_1, _SPS_FINISHED, _SPS_WANTS_SUBROUTINES = 12040, 12664, 12992
_SPS_ERRORS: Final = {
    "1": "the label or the operation holds a record mark",
    "2": "a product has more than ten digits",
    "3": "the operation, in columns 12 to 15, is unknown or missing",
    "4": "a $ is in the wrong place",
    "5": "a symbol is undefined or ill-formed, or a number has more than five digits",
    "6": "a DSA has more than ten operands",
    "7": "a DSB has no count",
    "8": "a constant is missing, is longer than 50, or does not match its length",
    "9": "the symbol table is full",
    "10": "the label is defined twice",
    "11": "a result has more than five digits",
    "12": "the operand of HEAD is a special character",
    "13": "the operand of HEAD is longer than one character",
    "14": "the label is ill-formed",
}


def sps(request: Request) -> LastPass:
    """Assemble in two passes, to a condensed object deck."""
    source = read_source(request.source_name, request.settings.spelling)
    ends = [number for number, card in enumerate(source.cards, 1) if card[11:15] == "DEND"]
    if not ends:
        hint = "IBM's SPS needs card columns: labels from 6, operations from 12, operands from 16"
        raise source.error(-1, "no-dend", "no line has DEND in columns 12 to 15", hint)
    program = source._replace(cards=source.cards[: ends[0]])
    assembler = Translator(request.deck("assembler"), program, request.settings.build, "1010")
    assembler.run_pass()
    if assembler.has_halted_at(_SPS_AFTER_PASS_1):
        assembler.run_pass()
    _raise_any(assembler.errors(r"^(?:.{6}\+[0-9]{4})? +ER ?([0-9]+) *$", _SPS_ERRORS))
    if assembler.has_halted_at(_SPS_WANTS_SUBROUTINES):
        message = "the program's macros need IBM's subroutine deck, which the library lacks"
        raise source.error(assembler.card, "macros", message, "run --monitor has the subroutines")
    if not assembler.has_halted_at(_SPS_FINISHED):
        raise assembler.stuck_error()
    data = source.cards[ends[0] :]
    return LastPass(Deck(assembler.punched.cards + data), ["start"], assembler.paper)


_IPL_LOADED: Final = 0
# Parts of an IPL-V card. An integer's low five digits are in the link, and the rest in the symbol.
_TYPE, _PQ, _SYMBOL_AND_LINK = slice(40, 41), slice(48, 50), slice(50, 61)
_IPL_ERRORS: Final = {
    "NO TYPE 9": "a program starts with a card that has 9 in column 41",
    "BAD SYMBOL": "the name or the symbol is wrongly written",
    "BAD LINK": "the link is wrongly written",
    "ILLEGAL TYPE": "the card's type, in column 41, is not allowed here",
    "ILLEGAL LOADING ADDRESS": "nothing can be loaded under this name",
    "UNDEFINED REGIONAL SYMBOL": "no card of type 2 defines a region that holds this symbol",
    "ILLEGAL DATA TERM": "the data term is of a kind that this system lacks",
    "ILLEGAL OP CODE": "P or Q is not allowed",
    "ILLEGAL P": "P, in column 49, is not allowed",
    "ILLEGAL Q": "Q, in column 50, is not allowed",
    "LINKAGE IMPOSSIBLE": "the list does not end, or a cell has nothing to link to",
    "SYMBOL TABLE FULL": "the list has too many local symbols",
    "CARDS NOT IN ORDER": "the cards are not in order",
    "OVERLAP": "the program does not fit in core",
    "MULTIPLE REGION DEFINITION": "the region is defined twice",
    "TYPE 2 OR 3 CARD ERROR": "this card of type 2 or 3 is wrongly written",
}


def ipl_v(request: Request) -> LastPass:
    """Check that the source loads. It goes between the two halves of the system's deck."""
    source = read_source(request.source_name, request.settings.spelling)
    source = align_integers(source, request.notify)
    loader = request.deck("loader")
    behind = request.deck("subroutines").cards + request.deck("interpreter").cards
    check = Translator(loader, source, request.settings.build, "0000")
    check.run_pass(behind, reads_ahead=1)
    _raise_any(check.errors(f"({'|'.join(_IPL_ERRORS)})$", _IPL_ERRORS))
    if not check.has_halted_at(_IPL_LOADED):
        raise check.stuck_error()
    return LastPass(Deck(loader.cards + source.cards + behind), ["start"], check.paper)


def align_integers(source: Source, warn: Callable[[str], None]) -> Source:
    """Move each integer data term that ends before column 61, where blanks would be read as 0."""
    cards, in_data = list(source.cards), False
    for number, card in enumerate(source.cards):
        if card[_TYPE] == "5":  # A header, whose Q is odd if data follows.
            in_data = card[_PQ][1] in "13579"
        is_integer = in_data and card[_TYPE] in " 0" and card[_PQ] in ("01", " 1")
        field = card[_SYMBOL_AND_LINK]
        if not (is_integer and re.fullmatch(" *[0-9]+ +", field)):
            continue
        digits = field.strip()
        aligned = f"{digits[:-5]:>5} {digits[-5:]:>5}"
        cards[number] = card[: _SYMBOL_AND_LINK.start] + aligned + card[_SYMBOL_AND_LINK.stop :]
        warn(
            f"{source.name}:{source.lines[number]}: warning: the integer {digits} was moved "
            "to end in column 61; IPL-V would read the blanks after it as zeros."
        )
    return source._replace(cards=cards)


#: Each card system, by the name that the catalogue gives it.
SYSTEMS: Final = {"pdq-fortran": pdq_fortran, "gotran": gotran, "sps": sps, "ipl-v": ipl_v}

#: What an operator did to run each system, in words.
PASSES: Final = {
    "pdq-fortran": "with switches 0101, load the compiler, the source and the subroutines; "
    "then load the deck that is punched, and the data",
    "gotran": "load GOTRAN; with switch 1 on, start, to read the source; start again, to run it",
    "sps": "with switches 1010, load the assembler; start with the source in the hopper, twice; "
    "then load the deck that is punched, and start",
    "ipl-v": "load the first deck, the source, the subroutines and the second deck; start",
    "monitor": "mount Monitor's pack; load a cold-start card, with the job behind it",
}
