"""Pictures of cards and tape: as SVG, to scale, and as lines for a terminal."""

from collections.abc import Sequence

from cards.code import BY_COLUMN, COLUMNS, ROWS, rows_of
from cards.tape_files import frame_text

# No character of the 1620's needs escaping in SVG.
_MARKS = {"|": "‡", "}": "≢"}
_FLAGGED = {"]": "0", "!": "‡", '"': "≢"}

# Sizes are in thousandths of an inch.
_CARD_WIDTH, _CARD_HEIGHT, _MARGIN = 7375, 3250, 100
_FIRST_COLUMN, _COLUMN_PITCH, _ROW_PITCH = 251, 87, 250
_HOLE_WIDTH, _HOLE_HEIGHT = 55, 125
_TAPE_WIDTH, _FRAME_PITCH, _FRAMES_PER_STRIP = 1000, 100, 72

_STYLE = (
    "<style>text{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;text-anchor:middle;"
    "white-space:pre}.ink{fill:#8a6f45;font-size:92px}.tiny{fill:#8a6f45;font-size:48px}"
    ".print{fill:#1d2440;font-size:125px}.hole{fill:#1b1a17}</style>"
)


def printed(column: str) -> str:
    """Return the character that is printed above a card column, or a blank if it has none."""
    text = BY_COLUMN[column].text if column in BY_COLUMN else " "
    return _MARKS.get(text, text)


def face(column: str) -> str:
    """Return a column's character as IBM's manuals draw it, with a bar on a flagged 0 or mark."""
    text = printed(column)
    return _FLAGGED[text] + "\N{COMBINING OVERLINE}" if text in _FLAGGED else text


def card_lines(card: str) -> list[str]:
    """Draw a card for a terminal: its printed line, then its twelve rows of holes."""
    holes = [rows_of(column) for column in card]
    rows = (
        "".join("█" if row in punched else str(row) if row < 10 else " " for punched in holes)
        for row in ROWS
    )
    return ["".join(map(printed, card)), *rows]


def tape_lines(tape: bytes) -> list[str]:
    """Draw tape for a terminal: a line for each frame, with the feed hole between 8 and 4."""
    lines = []
    for frame in tape:
        holes = f"{frame:08b}".replace("0", " ").replace("1", "●")
        lines.append(f"│{holes[:5]}·{holes[5:]}│ {frame_text(frame)}".rstrip())
    return lines


def deck_svg(deck: Sequence[str]) -> str:
    """Draw cards as one SVG picture, one below another."""
    pitch = _CARD_HEIGHT + _MARGIN
    cards = (
        f'<g transform="translate({_MARGIN} {_MARGIN + pitch * number})">{_punched_card(card)}</g>'
        for number, card in enumerate(deck)
    )
    body = f'<defs><g id="blank">{_blank_card()}</g></defs>' + "\n".join(cards)
    return _svg(_CARD_WIDTH + 2 * _MARGIN, pitch * len(deck) + _MARGIN, body)


def _column_x(column: int) -> int:
    return _FIRST_COLUMN + _COLUMN_PITCH * column


def _row_y(row: int) -> int:
    return _ROW_PITCH * (ROWS.index(row) + 1)


def _text_row(kind: str, y: int, texts: Sequence[str]) -> str:
    return "".join(
        f'<text class="{kind}" x="{_column_x(column)}" y="{y}">{text}</text>'
        for column, text in enumerate(texts)
        if text != " "
    )


def _blank_card() -> str:
    outline = (  # Square, as cards were in the 1620's day, but for the corner that is cut.
        '<path fill="#f0dfb4" stroke="#c9b27c" stroke-width="8" '
        f'd="M170 0H{_CARD_WIDTH}V{_CARD_HEIGHT}H0V300Z"/>'
    )
    digits = "".join(_text_row("ink", _row_y(row) + 33, str(row) * COLUMNS) for row in range(10))
    numbers = [str(column) for column in range(1, COLUMNS + 1)]
    return (
        outline + digits + "".join(_text_row("tiny", _row_y(row) + 140, numbers) for row in (0, 9))
    )


def _punched_card(card: str) -> str:
    holes = "".join(
        f'<rect class="hole" x="{_column_x(column) - _HOLE_WIDTH // 2}" '
        f'y="{_row_y(row) - _HOLE_HEIGHT // 2}" '
        f'width="{_HOLE_WIDTH}" height="{_HOLE_HEIGHT}"/>'
        for column, text in enumerate(card)
        for row in rows_of(text)
    )
    labels = "".join(
        _label(_column_x(column), 150, printed(text)) for column, text in enumerate(card)
    )
    return '<use href="#blank"/>' + labels + holes


def _label(x: int, y: int, text: str) -> str:
    if text in " _":
        return ""
    shown = _FLAGGED.get(text) or _MARKS.get(text, text)
    bar = f'<rect class="print" x="{x - 33}" y="{y - 118}" width="66" height="11"/>'
    label = f'<text class="print" x="{x}" y="{y}">{shown}</text>'
    return label + bar if text in _FLAGGED else label


def tape_svg(tape: bytes) -> str:
    """Draw tape as one SVG picture, cut into strips, with each frame's character above it."""
    pitch = _TAPE_WIDTH + 3 * _MARGIN
    strips = [tape[at : at + _FRAMES_PER_STRIP] for at in range(0, len(tape), _FRAMES_PER_STRIP)]
    body = "\n".join(
        f'<g transform="translate({_MARGIN} {2 * _MARGIN + pitch * number})">{_strip(strip)}</g>'
        for number, strip in enumerate(strips)
    )
    return _svg(_FRAMES_PER_STRIP * _FRAME_PITCH + 2 * _MARGIN, pitch * len(strips) + _MARGIN, body)


def _strip(frames: bytes) -> str:
    parts = [f'<rect fill="#e9b7ad" width="{len(frames) * _FRAME_PITCH}" height="{_TAPE_WIDTH}"/>']
    for number, frame in enumerate(frames):
        x = number * _FRAME_PITCH + _FRAME_PITCH // 2
        parts.append(_label(x, -35, frame_text(frame)))
        parts.append(f'<circle class="hole" cx="{x}" cy="608" r="23"/>')
        # The feed hole has a track of its own, between bits 3 and 2.
        tracks = (8 - bit if bit < 3 else 7 - bit for bit in range(8) if frame >> bit & 1)
        parts += [f'<circle class="hole" cx="{x}" cy="{108 + 100 * t}" r="36"/>' for t in tracks]
    return "".join(parts)


def _svg(width: int, height: int, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width / 1000}in" height="{height / 1000}in">{_STYLE}\n{body}\n</svg>\n'
    )
