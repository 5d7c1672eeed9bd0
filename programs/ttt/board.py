"""The tic-tac-toe board: who holds each square, and a picture of that for a notebook."""

_SQUARE = 50  # Pixels.


def marks_of(moves: str, machine_opened: bool = False) -> dict[str, str]:
    """Map each square that has been played, in order, to X for the person or O for the machine."""
    return {square: "XO"[(n + machine_opened) % 2] for n, square in enumerate(moves)}


def board_html(marks: dict[str, str]) -> str:
    """Draw a board with these marks. Free squares show their numbers."""
    from cards import markup

    squares = "".join(_square(number, marks) for number in range(1, 10))
    side = 3 * _SQUARE + 2
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
        f'font-family="sans-serif" text-anchor="middle">{squares}</svg>'
    )
    description = f"The board after {' '.join(marks)}" if marks else "An empty board"
    return markup.picture(svg, description)


def _square(number: int, marks: dict[str, str]) -> str:
    row, column = divmod(number - 1, 3)
    x, y = 1 + column * _SQUARE, 1 + row * _SQUARE
    if str(number) not in marks:
        mark, colour, size = str(number), "#8a6f45", 14
    elif marks[str(number)] == "O":
        mark, colour, size = "O", "#b3261e", 34
    else:
        mark, colour, size = "X", "#14508c", 34
    return (
        f'<rect x="{x}" y="{y}" width="{_SQUARE}" height="{_SQUARE}" fill="#fffdf5" '
        f'stroke="#8a6f45"/><text x="{x + _SQUARE // 2}" y="{y + _SQUARE // 2}" dy=".35em" '
        f'fill="{colour}" font-size="{size}">{mark}</text>'
    )
