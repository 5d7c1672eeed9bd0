"""The pictures put each hole where a ruler would find it, in thousandths of an inch."""

from xml.etree import ElementTree

from cards.code import column_of
from cards.pictures import card_lines, deck_svg, tape_lines, tape_svg


def drawn(svg, kind):
    return [part for part in ElementTree.fromstring(svg).iter() if part.get("class") == kind]


def test_a_card():
    svg = deck_svg(['A"' + column_of(0x003) + " " * 76 + "0"])
    holes = [(int(h.get("x")) + 27, int(h.get("y")) + 62) for h in drawn(svg, "hole")]
    assert holes == [
        *[(251, 250), (251, 1000)],
        *[(338, 250), (338, 2500), (338, 2750)],
        *[(425, 2750), (425, 3000)],
        (7124, 750),
    ]
    assert [label.text for label in drawn(svg, "print")] == ["A", "≢", None, "0"]  # One is a bar.


def test_a_tape_has_three_channels_below_its_feed_holes():
    holes = drawn(tape_svg(b"\x80\x0b"), "hole")
    assert [tuple(int(hole.get(name)) for name in ("cx", "cy", "r")) for hole in holes] == [
        *[(50, 608, 23), (50, 108, 36)],
        *[(150, 608, 23), (150, 908, 36), (150, 808, 36), (150, 508, 36)],
    ]


def test_pictures_for_a_terminal():
    assert "".join(line[0] for line in card_lines("|".ljust(80))) == "‡  █1█34567█9"
    assert tape_lines(b"\x61\x80") == ["│ ●●  ·  ●│ A", "│●    ·   │ ¶"]
