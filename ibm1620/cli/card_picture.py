"""A card, drawn on the terminal."""

import re

from cards import pictures
from ibm1620.cli.terminal import styled


def card_picture(card: str, in_colour: bool) -> list[str]:
    """The lines that draw a card and its holes on the terminal."""
    top, *rows = pictures.card_lines(card)
    if not in_colour:
        return [top, *rows]
    holes = (re.findall("█+|[^█]+", row) for row in rows)
    inked = (
        "".join(styled(run, f"48;5;223;38;5;{16 if '█' in run else 180}") for run in runs)
        for runs in holes
    )
    return [styled(top, "48;5;223;38;5;17"), *inked]
