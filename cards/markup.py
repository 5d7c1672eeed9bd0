"""Pieces of HTML, from which the objects that a notebook displays are made.

Each function escapes the text that it is given, and cuts a long one short. Styles are inline and
pictures are images, so that nothing here changes the look of the notebook around it.
"""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from typing import Final

from cards.deck_files import as_deck
from cards.pictures import deck_svg
from cards.text import count, split_lines

MOST_LINES: Final = 40
WIDEST_LINE: Final = 200
MOST_CARDS_DRAWN: Final = 3
LARGEST_PICTURE: Final = 2_000_000  # Characters of SVG.

_CELL = "text-align:left;white-space:pre;font-family:monospace;padding:1px 8px"
_PAPER = (
    "background:#fffdf5;color:#1b1a17;border:1px solid #c9b27c;padding:8px 12px;margin:4px 0;"
    "white-space:pre;overflow-x:auto;font-family:monospace;line-height:1.3"
)


def note(text: str) -> str:
    """Return a line of ordinary text."""
    return f'<div style="margin:4px 0">{_plain(text)}</div>'


def report(text: str) -> str:
    """Return a few lines whose columns must stay in line."""
    style = "margin:4px 0;white-space:pre-wrap;font-family:monospace"
    return f'<pre style="{style}">{escape(text)}</pre>'


def table(headings: Sequence[str], rows: Sequence[Sequence[object]], most: int = MOST_LINES) -> str:
    """Return a table of the first rows, and a count of the rest."""

    def row(tag: str, cells: Sequence[object]) -> str:
        texts = (_plain(_shortened(str(cell))) for cell in cells)
        return "<tr>" + "".join(f'<{tag} style="{_CELL}">{t}</{tag}>' for t in texts) + "</tr>"

    body = "".join(row("td", cells) for cells in rows[:most])
    return (
        f'<table style="margin:4px 0;table-layout:auto"><thead>{row("th", headings)}</thead>'
        f"<tbody>{body}</tbody></table>{_rest(len(rows) - most, 'more row')}"
    )


def last_lines(text: str, most: int = MOST_LINES) -> str:
    """Return the end of some paper as plain text, after a count of the lines that are left out."""
    lines = split_lines(text.strip("\n"))
    earlier = [f"... {count(len(lines) - most, 'earlier line')}"] if len(lines) > most else []
    return "\n".join([*earlier, *map(_shortened, lines[-most:])])


def paper(text: str, most_lines: int = MOST_LINES) -> str:
    """Return the last lines of what was typed or printed, or nothing if it is blank."""
    if not text.strip():
        return ""
    return f'<pre style="{_PAPER}">{escape(last_lines(text, most_lines))}</pre>'


def picture(svg: str, description: str) -> str:
    """Return a drawing as an image. `description` is for those who cannot see it."""
    if len(svg) > LARGEST_PICTURE:
        return note(f"Too large to show here: {description}.")
    address = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    style = "display:block;max-width:100%;height:auto"
    return f'<img style="{style}" alt="{escape(description)}" src="{address}">'


def deck(cards: Sequence[str]) -> str:
    """Return a picture of the first cards, and if there are more, a table of their text."""
    if not cards:
        return ""
    drawn = cards[:MOST_CARDS_DRAWN]
    image = picture(deck_svg(drawn), "Punched cards: " + ", ".join(map(str.rstrip, drawn)))
    if len(cards) == len(drawn):
        return image
    return image + table(("Card", "Columns 1-80"), list(enumerate(cards, 1)))


class DeckPicture:
    """A card, or a list of cards, that a notebook displays as a picture."""

    def __init__(self, cards: str | Iterable[str]) -> None:
        self._cards = as_deck([cards] if isinstance(cards, str) else cards)

    def __repr__(self) -> str:
        return f"<DeckPicture of {count(len(self._cards), 'card')}>"

    def _repr_html_(self) -> str:
        return deck(self._cards) or note("No cards.")


def _plain(text: str) -> str:
    """Jupyter typesets what lies between dollar signs as mathematics, except in code."""
    style = "font:inherit;color:inherit;background:none;padding:0;white-space:inherit"
    is_at_risk = "$" in text or "\\" in text
    return f'<code style="{style}">{escape(text)}</code>' if is_at_risk else escape(text)


def _shortened(line: str) -> str:
    return line if len(line) <= WIDEST_LINE else line[:WIDEST_LINE] + "..."


def _rest(number: int, noun: str) -> str:
    return note(f"... and {count(number, noun)}") if number > 0 else ""
