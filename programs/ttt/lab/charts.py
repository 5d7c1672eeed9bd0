"""Boards and learning curves, as text and as SVG."""

import math
from collections.abc import Sequence
from html import escape
from itertools import cycle
from typing import NamedTuple

from programs.ttt.lab.explaining import ExplainedLesson

_BOARDS_ACROSS = 5
_BOARD_WIDTH, _CHART_WIDTH = 16, 64  # In characters.
_BLOCKS = " ▁▂▃▄▅▆▇█"

_COLOURS = ("#1f5f8b", "#b5402a", "#2e7d4f", "#7a4a9e", "#9a6a00", "#444444")
_DASHES = ("none", "9 4", "3 3", "12 3 3 3", "1 4")  # So that a grey printout can be read too.
_SIGNS = "o*x+#@%&"
_OVERLAP = "="


class Curve(NamedTuple):
    """A figure that changes in training: its value before any game, and after each."""

    label: str
    values: Sequence[float]


def boards(lessons: Sequence[ExplainedLesson]) -> list[str]:
    """Draw each lesson as a board, in lines of text.

    X is the person, O the machine, and [O] the play that it will not make again.
    """
    lines = []
    for first in range(0, len(lessons), _BOARDS_ACROSS):
        pictures = map(_board, lessons[first : first + _BOARDS_ACROSS])
        rows = zip(*pictures, strict=True)
        lines += ["".join(cell.ljust(_BOARD_WIDTH) for cell in row).rstrip() for row in rows]
        if lines[-1]:  # A row of empty remarks already separates the boards.
            lines.append("")
    return lines


def _board(lesson: ExplainedLesson) -> list[str]:
    moves, marks = "".join(lesson.marks), {key: f" {mark} " for key, mark in lesson.marks.items()}
    if lesson.has_bad_play:
        marks[moves[-1]] = "[O]"
    rows = ["".join(marks.get(square, " . ") for square in row) for row in ("123", "456", "789")]
    return [f"{lesson.number}: {moves}", *rows, lesson.remark]


def bar_chart(curve: Curve) -> list[str]:
    """Draw one curve as bars, in lines of text."""
    width, height = _CHART_WIDTH, 10
    top, games = max(*curve.values, 1), len(curve.values) - 1
    sampled = [curve.values[round(x * games / (width - 1))] for x in range(width)]
    eighths = [math.ceil(value * 8 * height / top) for value in sampled]
    rows = [
        "".join(_BLOCKS[min(max(level - 8 * row, 0), 8)] for level in eighths)
        for row in range(height)
    ]
    return [curve.label, *_with_axes(rows, top, games)]


def line_chart(title: str, curves: Sequence[Curve]) -> list[str]:
    """Draw curves together, each with a sign of its own, in lines of text."""
    width, height = _CHART_WIDTH, 14
    top, games = _extent(curves)
    grid = [[" "] * width for _ in range(height)]
    for curve, sign in zip(curves, cycle(_SIGNS)):
        for x in range(math.ceil((len(curve.values) - 1) * (width - 1) / games) + 1):
            value = curve.values[min(round(x * games / (width - 1)), len(curve.values) - 1)]
            row = grid[math.ceil(value * (height - 1) / top)]
            row[x] = sign if row[x] == " " else _OVERLAP
    key = [f"{sign} {curve.label}" for curve, sign in zip(curves, cycle(_SIGNS))]
    if any(_OVERLAP in row for row in grid):
        key.append(f"{_OVERLAP} more than one")
    return [title, *_with_axes(list(map("".join, grid)), top, games), f"{'':6}{'   '.join(key)}"]


def _with_axes(rows: list[str], top: float, games: int) -> list[str]:
    """Put axes round the rows of a chart, which are given from the bottom up."""
    labels, width = {0: "0", len(rows) - 1: f"{top:.0f}"}, len(rows[0])
    lines = [f"{labels.get(n, ''):>4} │{row}".rstrip() for n, row in enumerate(rows)][::-1]
    return [*lines, f"{'':4} └{'─' * width}", f"{'':6}0{f'{games:,} games':>{width - 1}}"]


def _extent(curves: Sequence[Curve]) -> tuple[float, int]:
    """The highest value of any curve, and the most games. Neither is less than 1."""
    top = max(max(curve.values) for curve in curves)
    return max(top, 1), max(*(len(curve.values) - 1 for curve in curves), 1)


def chart_svg(title: str, curves: Sequence[Curve]) -> str:
    """Draw curves together as SVG. Each ends in a dot, and has a line in the key at the right."""
    left, right, top, bottom = 56, 620, 56, 320
    most, games = _extent(curves)
    width = right + 72 + 8 * max(len(curve.label) for curve in curves)
    height = max(380, top + 22 * len(curves))

    def x(game: float) -> float:
        return round(left + (right - left) * game / games, 1)

    def y(value: float) -> float:
        return round(bottom - (bottom - top) * value / most, 1)

    parts = [f'<rect width="{width}" height="{height}" fill="#fbf8f0"/>']
    for value in _ticks(int(most)):
        parts.append(f'<path d="M{left} {y(value)}H{right}" stroke="#ddd6c4"/>')
        parts.append(f'<text x="{left - 8}" y="{y(value) + 4}" text-anchor="end">{value}</text>')
    for game in _ticks(games):
        parts.append(f'<text x="{x(game)}" y="{bottom + 20}" text-anchor="middle">{game:,}</text>')
    for n, (label, values) in enumerate(curves):
        colour, dashes = _COLOURS[n % len(_COLOURS)], _DASHES[n % len(_DASHES)]
        pen = f'fill="none" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}"'
        steps = (f"H{x(g)}V{y(v)}" for g, v in enumerate(values) if g and v != values[g - 1])
        end, key_at = x(len(values) - 1), top + 22 * n
        parts += [
            f'<path d="M{left} {y(values[0])}{"".join(steps)}H{end}" {pen}/>',
            f'<circle cx="{end}" cy="{y(values[-1])}" r="4" fill="{colour}"/>',
            f'<path d="M{right + 20} {key_at}h28" {pen}/>',
            f'<text x="{right + 56}" y="{key_at + 4}" fill="{colour}">{escape(label)}</text>',
        ]
    parts.append(f'<text x="{left}" y="30" font-size="18">{escape(title)}</text>')
    parts.append(f'<text x="{x(games / 2)}" y="364" text-anchor="middle">games played</text>')
    size = f'viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def _ticks(most: int) -> range:
    """Round values from 0 to `most` with which to label an axis."""
    steps = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    return range(0, most + 1, next(step for step in steps if most / step <= 8))
