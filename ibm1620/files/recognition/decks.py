"""Telling what a deck of cards is for, whose loader it has, and what is wrong with its order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final

from cards.code import BY_COLUMN, VALUE
from cards.errors import MediaError
from cards.media import Deck
from cards.object_decks import is_object_card, read_object_deck
from cards.text import count
from ibm1620.files.recognition.kinds import Kind, Recognition, fault_in
from simulator.isa import INSTRUCTION_LENGTH, OPERATIONS

#: A seek, and a read of the 113 sectors from 19636 that hold Monitor's supervisor.
COLD_START_CARD: Final = re.compile(r"34\d{5}00701\d*1963611300102")
#: A control card of Monitor's. Books print its two record marks in many ways.
CONTROL_CARD: Final = re.compile(
    r"(?P<marks>\|\||‡‡|ZZ|##|≠≠)(?:(?P<operation>JOB|FOR|SPS|DUP|XEQ|PAUS|TYPE)(?![A-Z]*\s*[=(])|(?P=marks))",
    re.IGNORECASE,
)

MOST_TITLE_CARDS: Final = 10

# Loaders, by the digits that their first cards begin with.
_LOADERS = {
    "360007200500360020100500440001200276430001200275": "this assembler's loader",
    "360007200500360020100500440001200276": "the loader of IBM's 1620/1710 SPS",
    "360007200500360020100500440001200275": "the loader of IBM's 1620 SPS",
    "410000000500360011000500": "the loader of the Computer History Museum's assembler",
    "36002400050|": "the loader that PDQ FORTRAN and its programs have",
}
_DIGITS = {ord(text): "0123456789|.@..}"[one.digit & VALUE] for text, one in BY_COLUMN.items()}
_NUMBER = slice(76, None)  # Columns 77-80 hold a card's sequence number.
_LESSON = r"[J-R][1-9]{4}[1-9J-R]\|"


def digits_of(card: str) -> str:
    """The digits that a numeric read finds on a card, without their flags."""
    return card.translate(_DIGITS)


def starts_with_op_code(card: str) -> bool:
    """Whether a card's first two columns, read as digits, are an op code."""
    digits = digits_of(card[:2])
    return digits.isascii() and digits.isdigit() and int(digits) in OPERATIONS


def starts_with_instruction(card: str) -> bool:
    """Whether a card begins with an op code, alone or with an address. A word is no op code."""
    is_digits = re.match(r"(?=.{0,6}\d)[\dJ-R\]-]{2}([\dJ-R\]|-]{5}| *$)", card)
    return bool(is_digits) and starts_with_op_code(card)


def is_loader_card(card: str) -> bool:
    """Whether a card begins with instructions, of which one reads the next card."""
    if not re.match(r"[\dJ-R\]-]{7}", card):
        return False
    for at in range(0, len(card), INSTRUCTION_LENGTH):
        instruction = digits_of(card[at : at + INSTRUCTION_LENGTH])
        if re.match(r"3[67][0-5]\d{5}05", instruction):
            return True
        if not starts_with_op_code(instruction):
            break
    return False


def is_one_card_program(cards: Sequence[str]) -> bool:
    """Whether the first card holds instructions that type something and then halt or branch."""
    digits = digits_of(cards[0]) if cards else ""
    return bool(re.match(r"([1-4]\d[0-5]\d{9})*?3[4-9]\d{6}01\d\d([1-4]\d{11})*4[89]", digits))


def cards_before_loader(cards: Sequence[str]) -> int | None:
    """The number of title cards and blank cards above the loader; None if there is no loader."""
    for number, card in enumerate(cards[: MOST_TITLE_CARDS + 1]):
        if is_loader_card(card):
            return number
        if re.match(r"(?=.{0,3}\d)[\dJ-R\]|-]{7}", card):  # That is no title.
            break
    return None


def recognise_program(deck: Deck) -> Recognition | None:
    """What a deck is, if its first cards show that it is a program, a job or lessons."""
    filled = [card for card in deck.cards if card.strip()]
    size = count(len(deck.cards), "card")
    if not filled:
        return None
    if (titles := cards_before_loader(deck.cards)) is not None:
        first = digits_of(deck.cards[titles])
        known = (words for start, words in _LOADERS.items() if first.startswith(start))
        words = f"a self-loading deck of {size}, with {next(known, 'a loader of its own')}"
        if titles:
            words += f", under {count(titles, 'title card')}"
        if is_double_spaced(deck.cards[titles:]):
            words += ", and double-spaced"
        return Recognition(Kind.SELF_LOADING_DECK, words, tuple(_faults(deck.cards, titles)), deck)
    if is_object_card(filled[0]):
        return _object_deck(deck)
    if sum(1 for card in filled if re.match(_LESSON, card)) > len(filled) / 2:
        words = f"the tic-tac-toe learner's lessons, on {count(len(filled), 'card')}"
        return Recognition(Kind.LESSONS, words, medium=deck)
    return None


def recognise_job(lines: Sequence[str]) -> Recognition | None:
    """The job deck that these lines are, if they begin with a cold-start card or a JOB card."""
    filled = [line.lstrip() for line in lines if line.strip()]
    if not filled or not (COLD_START_CARD.match(filled[0]) or _operation(filled[0]) == "JOB"):
        return None
    if len(filled) == 1 and COLD_START_CARD.match(filled[0]):
        return Recognition(Kind.JOB_DECK, "the cold-start card of Monitor I, with no job behind it")
    calls = [*map(_operation, filled)]
    works = {
        "SPS": "assembles SPS",
        "FOR": "compiles FORTRAN",
        "DUP": "calls the disk utility",
        "XEQ": "runs a program",
    }
    work = " and ".join(works[call] for call in dict.fromkeys(calls) if call in works)
    words = "a job deck for Monitor I" + (work and f", which {work}")
    return Recognition(Kind.JOB_DECK, words, holds_sps="SPS" in calls, holds_fortran="FOR" in calls)


def _operation(line: str) -> str:
    card = CONTROL_CARD.match(line)
    return ((card and card["operation"]) or "").upper()


def _object_deck(deck: Deck) -> Recognition:
    """What a Monitor object deck holds, or where it is damaged."""
    words = f"a Monitor object deck of {count(len(deck.cards), 'card')}"
    try:
        program = read_object_deck(deck.cards, "")
    except MediaError as error:
        return Recognition(Kind.OBJECT_DECK, words, (fault_in(error),), deck)
    words += ": relocatable" if program.is_relocatable else ": absolute"
    if items := program.program_items:
        first, end = min(item.address for item in items), max(item.end for item in items)
        words += f", from {first:05} to {end - 1:05}"
    if program.subprogram_name:
        words += f", the FORTRAN subprogram {program.subprogram_name}"
    elif program.is_fortran:
        words += ", a compiled FORTRAN main program, which runs here only from its source"
    if program.needs_subroutines:
        words += ", needing Monitor's SPS subroutines"
    return Recognition(Kind.OBJECT_DECK, words, medium=deck, subprogram=program.subprogram_name)


def _faults(cards: Sequence[str], titles: int) -> Iterator[str]:
    """What is wrong with the cards of a self-loading deck, as they lie."""
    if fault := doubled_loader(cards, titles):
        yield fault
    elif not is_double_spaced(cards[titles:]):
        yield from order_faults(cards)


def doubled_loader(cards: Sequence[str], titles: int) -> str:
    """Which cards repeat the loader's, which come after so many title cards; or nothing."""
    program = cards[titles : titles + 6]
    for size in (1, 2, 3):
        if (
            program[size:]
            and program[:size] == program[size : 2 * size]
            and is_loader_card(program[0])
        ):
            again = f"{titles + size + 1}" + (f" to {titles + 2 * size}" if size > 1 else "")
            return f"its loader cards are doubled: take out card{'s' if size > 1 else ''} {again}"
    return ""


def is_double_spaced(cards: Sequence[str]) -> bool:
    """Whether every second card is blank, and the deck is long enough for that to be no chance."""
    return len(cards) > 4 and bool(cards[2].strip()) and not any(map(str.strip, cards[1::2]))


def _has_number(card: str) -> bool:
    """Whether a card ends in a sequence number, which a blank or a flag starts."""
    return bool(re.fullmatch(r"(.[ \]-]|[\]-]0)[0-9]{4}", card[_NUMBER.start - 2 :]))


def order_faults(cards: Sequence[str]) -> Iterator[str]:
    """The first break in the numbers in columns 77-80, if nearly all the cards are in sequence.

    Decks were often joined or patched, so only a swap, a repeat or a small gap counts.
    """
    numbered = [(at, card[_NUMBER]) for at, card in enumerate(cards, 1) if _has_number(card)]
    steps = [(at, int(one), int(two)) for (_, one), (at, two) in pairwise(numbered)]
    breaks = [(at, one, two) for at, one, two in steps if two != one + 1]
    if len(breaks) > max(5, len(steps) // 10) or len(steps) - len(breaks) < 2:
        return
    numbers = Counter(int(number) for _, number in numbered)
    for at, one, two in breaks:
        place = f"card {at} is numbered {two:04} and follows {one:04}"
        if cards[at - 1] == cards[at - 2]:
            if at < len(cards):
                yield f"card {at} repeats the card before it"
                return
        elif one + 1 in numbers:
            if two <= one or any(numbers[between] != 1 for between in range(one, two + 1)):
                continue  # Another sequence starts here.
            yield f"its cards are probably out of order: {place}"
            return
        elif one < two <= one + 10 and _has_number(cards[at - 2]):
            yield f"{count(two - one - 1, 'card')} may be missing: {place}"
            return
