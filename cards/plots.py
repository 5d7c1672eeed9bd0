"""The 1627's drawings: where its commands take the pen, and the result as SVG."""

import io
import re
from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter
from typing import Final, NamedTuple

from cards.media import Plot

PEN_DOWN, PEN_UP = "0", "9"
STEPS_TO_AN_INCH: Final = 100
TOP: Final = 1099  # The greatest Y, at the carriage's upper stop.

# What each of the commands 1 to 8 adds to X and to Y.
_STEPS = dict(
    zip(
        "12345678",
        [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)],
        strict=True,
    )
)
_REPEATS = re.compile(r"(.)\1*")
_MARGIN = 25  # Steps of blank paper round a drawing.


class Pen(NamedTuple):
    """Where the pen is, in steps from where it began, and whether it is on the paper."""

    x: int = 0
    y: int = 0
    is_down: bool = False


def pen_path(commands: str, pen: Pen) -> Iterator[Pen]:
    """The pen at each corner of its path, and each time that it is raised or lowered."""
    x, y, is_down = pen
    for repeat in _REPEATS.finditer(commands):
        command, count = repeat[1], len(repeat[0])
        if command in _STEPS:
            dx, dy = _STEPS[command]
            room = {1: TOP - y, 0: count, -1: y}[dy]
            if 0 < room < count:  # It meets a stop of the carriage, and slides along that.
                x, y, count = x + dx * room, y + dy * room, count - room
                yield Pen(x, y, is_down)
            x, y = x + dx * count, min(max(y + dy * count, 0), TOP)
        else:
            is_down = command == PEN_DOWN
        yield Pen(x, y, is_down)


def strokes(plot: Plot) -> Iterator[Iterator[tuple[int, int]]]:
    """The corners of each line that was drawn without lifting the pen. A dot has only one."""
    for is_down, pens in groupby(pen_path(plot.commands, Pen()), attrgetter("is_down")):
        if is_down:
            yield ((x, y) for (x, y, _), _ in groupby(pens))


def plot_svg(plot: Plot) -> str:
    """The drawing at its true size, with X to the right and Y up."""
    paths, xs, ys = io.BytesIO(), list[int](), list[int]()
    for line in strokes(plot):
        start, end = b'<path d="M', b'h0"/>\n'
        # A line may have millions of corners, so only a few are held at once.
        while corners := list(islice(line, 1000)):
            paths.write(start + b" ".join([b"%d,%d" % (x, TOP - y) for x, y in corners]))
            end = b'"/>\n' if len(corners) > 1 else end
            start, (new_xs, new_ys) = b" ", zip(*corners, strict=True)
            xs = [min([*xs, *new_xs]), max([*xs, *new_xs])]
            ys = [min([*ys, *new_ys]), max([*ys, *new_ys])]
        paths.write(end)
    xs, ys = xs or [0], ys or [0]
    width, height = max(xs) - min(xs) + 2 * _MARGIN, max(ys) - min(ys) + 2 * _MARGIN
    left, top = min(xs) - _MARGIN, TOP - max(ys) - _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" '
        f'width="{width / STEPS_TO_AN_INCH}in" height="{height / STEPS_TO_AN_INCH}in">\n'
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="#fffdf5"/>\n'
        '<g fill="none" stroke="#14213d" stroke-width="1.5" stroke-linecap="round" '
        f'stroke-linejoin="round">\n{paths.getvalue().decode()}</g>\n</svg>\n'
    )
