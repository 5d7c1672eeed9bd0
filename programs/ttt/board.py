"""The tic-tac-toe board as a picture, for a notebook."""

from cards import markup

_SQUARE = 50  # Pixels.


def board_html(moves: str) -> str:
    """Draw the board after these moves. The person is X, and free squares show their numbers."""
    squares = "".join(_square(number, moves) for number in range(1, 10))
    side = 3 * _SQUARE + 2
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
        f'font-family="sans-serif" text-anchor="middle">{squares}</svg>'
    )
    description = f"The board after {' '.join(moves)}" if moves else "An empty board"
    return markup.picture(svg, description)


def _square(number: int, moves: str) -> str:
    row, column = divmod(number - 1, 3)
    x, y = 1 + column * _SQUARE, 1 + row * _SQUARE
    if str(number) not in moves:
        mark, colour, size = str(number), "#8a6f45", 14
    elif moves.index(str(number)) % 2:
        mark, colour, size = "O", "#b3261e", 34
    else:
        mark, colour, size = "X", "#14508c", 34
    return (
        f'<rect x="{x}" y="{y}" width="{_SQUARE}" height="{_SQUARE}" fill="#fffdf5" '
        f'stroke="#8a6f45"/><text x="{x + _SQUARE // 2}" y="{y + _SQUARE // 2}" dy=".35em" '
        f'fill="{colour}" font-size="{size}">{mark}</text>'
    )
