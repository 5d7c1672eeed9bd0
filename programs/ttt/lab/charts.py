"""Boards and learning curves, as text and as SVG."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from programs.ttt.lab.analysis import ExplainedLesson

_BOARD_WIDTH = 16  # In characters.
_BLOCKS = " ▁▂▃▄▅▆▇█"


class Point(NamedTuple):
    """A point of the learning curve: the lessons known and the ways to win left after a game."""

    lessons: int
    ways_to_win: int


def boards(lessons: Sequence[ExplainedLesson], across: int = 5) -> list[str]:
    """Draw each lesson as a board, in lines of text.

    X is the person, O the machine, and [O] the play that it will not make again.
    """
    lines = []
    for first in range(0, len(lessons), across):
        pictures = map(_board, lessons[first : first + across])
        rows = zip(*pictures, strict=True)
        lines += ["".join(cell.ljust(_BOARD_WIDTH) for cell in row).rstrip() for row in rows]
        if lines[-1]:  # A row of empty remarks already separates the boards.
            lines.append("")
    return lines


def _board(lesson: ExplainedLesson) -> list[str]:
    marks = {square: f" {'XO'[n % 2]} " for n, square in enumerate(lesson.moves)}
    if lesson.has_bad_play:
        marks[lesson.moves[-1]] = "[O]"
    rows = ["".join(marks.get(square, " . ") for square in row) for row in ("123", "456", "789")]
    return [f"{lesson.number}: {lesson.moves}", *rows, lesson.remark]


def curve_lines(points: Sequence[Point], width: int = 64, height: int = 10) -> list[str]:
    """Draw the ways to win that are left, game by game, as a bar chart in lines of text.

    The first point is the one before any game.
    """
    top, games = max(points[0].ways_to_win, 1), len(points) - 1
    sampled = [points[round(x * games / (width - 1))].ways_to_win for x in range(width)]
    eighths = [math.ceil(ways * 8 * height / top) for ways in sampled]
    lines = ["Ways to beat it"]
    for row in reversed(range(height)):
        label = {height - 1: top, 0: 0}.get(row, "")
        bars = "".join(_BLOCKS[min(max(level - 8 * row, 0), 8)] for level in eighths)
        lines.append(f"{label:>4} │{bars}".rstrip())
    return [*lines, f"{'':4} └{'─' * width}", f"{'':6}0{f'{games:,} games':>{width - 1}}"]


def curve_svg(points: Sequence[Point]) -> str:
    """Draw the lessons learned and the ways to win that are left, game by game, as SVG."""
    left, right, top, bottom = 56, 620, 56, 320
    games, most = max(len(points) - 1, 1), max(*points[0], *points[-1], 1)

    def x(game: float) -> float:
        return round(left + (right - left) * game / games, 1)

    def y(value: float) -> float:
        return round(bottom - (bottom - top) * value / most, 1)

    parts = ['<rect width="760" height="380" fill="#fbf8f0"/>']
    for value in _ticks(most):
        parts.append(f'<path d="M{left} {y(value)}H{right}" stroke="#ddd6c4"/>')
        parts.append(f'<text x="{left - 8}" y="{y(value) + 4}" text-anchor="end">{value}</text>')
    for game in _ticks(games):
        parts.append(f'<text x="{x(game)}" y="{bottom + 20}" text-anchor="middle">{game:,}</text>')
    for series, (name, colour) in enumerate(
        (("lessons", "#1f5f8b"), ("ways to beat it", "#b5402a"))
    ):
        values = [point[series] for point in points]
        steps = (f"H{x(n)}V{y(v)}" for n, v in enumerate(values) if n and v != values[n - 1])
        path = f"M{left} {y(values[0])}{''.join(steps)}H{right}"
        parts.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        place = f'x="{right + 8}" y="{y(values[-1]) + 4}"'
        parts.append(f'<text {place} fill="{colour}">{values[-1]} {name}</text>')
    parts.append(f'<text x="{left}" y="30" font-size="18">The 1620 learns tic-tac-toe</text>')
    parts.append(f'<text x="{x(games / 2)}" y="364" text-anchor="middle">games played</text>')
    opening = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 380" width="760" height="380"'
    return (
        f'<svg {opening} font-family="sans-serif" font-size="13">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def _ticks(most: int) -> range:
    """Round values from 0 to `most` with which to label an axis."""
    steps = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    return range(0, most + 1, next(step for step in steps if most / step <= 8))
