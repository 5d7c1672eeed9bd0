"""Every format of deck, tape and core image: read, written back, damaged and disguised."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards import deck_files, formats, tape_files
from cards.carriage import read_carriage_tape
from cards.code import BY_TEXT, column_of
from cards.errors import MediaError
from cards.media import CoreImage, Deck, Tape
from tests.machines import prepared, ran
from tests.support import DATA, corpus_file

MEDIA = DATA / "media"
EXPECTED = json.loads((MEDIA / "expected.json").read_text())
DECK = [card["text"] for card in EXPECTED["cards"]]
SPELLINGS = {
    "deck-simh381.txt": "simh381",
    "deck-simh381-wacd.txt": "simh381-wacd",
    "tape-pt2ascii.txt": "pt2ascii",
}


def medium(name):
    device = Tape if name.startswith("tape") else None
    return formats.read((MEDIA / name).read_bytes(), name, SPELLINGS.get(name, "standard"), device)


def core_digits(digits, flags):
    return bytes(int(flag + digit, 16) for digit, flag in zip(digits, flags, strict=True))


@pytest.mark.parametrize("name", EXPECTED["decks"] + EXPECTED["tapes"])
def test_what_a_read_leaves_in_core(name):
    is_deck = name in EXPECTED["decks"]
    for op, flag in ((36, 0), (36, 1), (37, 0), (37, 1)):
        code = f"{op} 01001 00{5 if is_deck else 3}00 49 00500 00000"
        machine = prepared(code)
        machine.supply(medium(name))
        for record in EXPECTED["cards" if is_deck else "records"]:
            machine.core[900:1300] = [flag << 4 | 9] * 400
            core, pairs = bytearray(machine.core), record["alphameric"]
            first, digits = 1001, core_digits(**record["numeric"])
            if op == 37:
                first, digits = 1000, core_digits(pairs, str(flag) * len(pairs))
            core[first : first + len(digits)] = digits
            assert machine.run(limit=2).reason == "limit"
            assert (machine.core[:] == core, machine.indicators[19]) == (True, False), record
        assert machine.reader.hopper == []


@pytest.mark.parametrize(
    ("source", "form", "name"),
    [
        ("deck.crd", "cards", "deck.txt"),
        ("deck.txt", "cards", "deck-simh381.txt"),
        ("deck.txt", "cards", "deck-simh381-wacd.txt"),
        ("deck.cb", "binary-cards", "deck.crd"),
        ("tape.pt.txt", "tape", "tape.pt"),
        ("tape.pt", "ascii-tape", "tape.pt.txt"),
        ("tape.pt", "ascii-tape", "tape-pt2ascii.txt"),
    ],
)
def test_writing_gives_the_same_bytes(source, form, name):
    written = formats.encode(medium(source), name, form, SPELLINGS.get(name, "standard"))
    feeds = b"_\x7f" if "tape" in form else b""
    assert written.translate(None, feeds) == (MEDIA / name).read_bytes().translate(None, feeds)


def test_writing_column_binary():
    cards = re.compile(rb"[\x40-\x7f]{160}")
    written = formats.encode(Deck(DECK), "deck", "column-binary")
    assert cards.findall(written) == cards.findall((MEDIA / "deck.cb").read_bytes()) != []


def test_the_machine_punches_what_it_read():
    for card in EXPECTED["cards"]:
        machine = prepared("37 01001 00500 39 01001 00400")
        machine.add_cards([card["text"]])
        machine.run(limit=2)
        assert machine.punch.stacker == [card["text"]]
    assert ran("39 01001 00200", {1000: "717220510|"}).tape_punch.tape in medium("tape.pt").frames


def test_the_core_image():
    core = bytearray(20000)
    for run in EXPECTED["core.cmem"]["runs"]:
        first, digits = run["address"], core_digits(run["digits"], run["flags"])
        core[first : first + len(digits)] = digits
    assert medium("core.cmem") == CoreImage(bytes(core), tuple(EXPECTED["core.cmem"]["tabs"]))


any_deck = st.lists(st.text(list(BY_TEXT), max_size=80).map(deck_files.as_card), max_size=4)
DECK_WAYS = [("cards", spelling) for spelling in deck_files.CARD_SPELLINGS]
DECK_WAYS += [("binary-cards", "standard"), ("column-binary", "standard")]


@given(any_deck, st.sampled_from(DECK_WAYS))
def test_decks_round_trip(deck, way):
    assert formats.read(formats.encode(Deck(deck), "deck", *way), "deck", way[1]) == Deck(deck)


@given(st.lists(st.integers(0, 0xFFF), min_size=1, max_size=79), st.sampled_from(DECK_WAYS[-2:]))
def test_binary_formats_keep_any_holes(holes, way):
    deck = ["".join(map(column_of, holes)).ljust(80)]
    assert formats.read(formats.encode(Deck(deck), "deck", *way), "deck") == Deck(deck)


@given(
    st.data(),
    st.sampled_from(list(tape_files.TAPE_SPELLINGS)),
    st.sampled_from(formats.formats_of(Tape)),
)
def test_tapes_round_trip(data, spelling, form):
    frames = st.sampled_from(sorted(set(tape_files.TAPE_SPELLINGS[spelling].values())))
    tape = bytes(data.draw(st.lists(frames))) + b"\x80"
    written = formats.encode(Tape(tape), "tape", form, spelling)
    assert formats.read(written, "tape", spelling, Tape) == Tape(tape)


@settings(max_examples=settings().max_examples // 4)
@given(
    st.sampled_from([20000, 40000, 60000]),
    st.dictionaries(st.integers(0, 59999), st.integers(0, 31)),
    st.sets(st.integers(1, 85)),
)
def test_core_images_round_trip(size, digits, tabs):
    core = bytearray(size)
    for address, digit in digits.items():
        core[address % size] = digit
    image = CoreImage(bytes(core), tuple(sorted(tabs)))
    assert formats.read(formats.encode(image, "core", "core"), "core") == image


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_text_as_editors_save_it(newline, encoding):
    for deck in (DECK, DECK[1:], ["0" * 80, "1" * 80], ["1" * 79 + " "] * 2):
        lines = newline.join(card.rstrip() or card for card in deck)
        for mark in ("", "\ufeff"):
            for end in ("", newline, "\x1a", newline + "\x1a"):
                assert formats.read((mark + lines + end).encode(encoding), "deck") == Deck(deck)
    for name in ("core.cmem", "deck.cb", "tape.pt.txt"):
        text = (MEDIA / name).read_text().replace("\n", newline)
        assert formats.read(text.encode(encoding), name) == medium(name)


@pytest.mark.parametrize(
    ("data", "cards"),
    [
        (b"", []),
        (b"\n", [""]),
        (b"a\n\n", ["A", ""]),
        (b"1\n ", ["1", ""]),
        (b"1\r\n\x1a", ["1"]),
        (("030\n" + "\x1a" * 40).encode("utf-16-le"), ["030"]),
        ("‡\t≢".encode(), ["| }"]),
    ],
)
def test_what_counts_as_a_card(data, cards):
    assert formats.read(data, "deck") == Deck([card.ljust(80) for card in cards])


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("d", b"1\n12;", "d, card 2, column 3: ';'"),
        ("d", b"1" * 80 + b" 2", "card 1, column 82"),
        ("d", b"caf\xe9", "column 4: 'é'"),
        ("d", b"%PDF-1.4", "PDF"),
        ("d", b"1\n\x01", "line 2: the byte 01"),
        ("d", b"1\r2\r\n\x01", "line 3: the byte 01"),
        ("d", b"123\n" * 99 + b"\x01", "line 100: the byte 01"),
        ("d", b"GIF89a", "d: this is not plain text"),
        ("d", bytes(170), "card 2: a binary card has 160 bytes, and this has 10"),
        ("d", bytes(162) + b"\x01" + bytes(157), "card 2, column 2: a bit"),
        ("d", b"$COLUMN_BINARY\n@@", "line 2: a card takes 160"),
        ("d", b"$COLUMN_BINARY\n@1", "line 2, column 2"),
        ("d", b"00000: 01\n00001: 20", "line 2: '20'"),
        ("d", b"59999: 01 02", "address 60000"),
        ("d", b"00000: 01\n* tabs x", "line 2"),
        ("d", b"00000: 01\n02", "line 2: expected an address"),
        ("t.pt.txt", b"1\n2#", "line 2, column 2"),
        ("t.pt.txt", b"]", "not a character of paper tape"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(name, data, message):
    with pytest.raises(MediaError, match=re.escape(message)):
        formats.read(data, name)


@pytest.mark.parametrize(
    ("thing", "form", "message"),
    [
        (Deck([column_of(0x1C0).ljust(80)]), "cards", "column 1: the holes 1-2-3"),
        (Tape(b"\x01\x03\x80"), "ascii-tape", "frame 2"),
        (Deck(DECK), "tape", "a deck of cards cannot"),
        (Tape(b"\x80"), "core", "a paper tape cannot"),
    ],
)
def test_what_a_format_cannot_hold(thing, form, message):
    with pytest.raises(MediaError, match=message):
        formats.encode(thing, "out", form)


@st.composite
def damaged_files(draw):
    data = draw(st.sampled_from(sorted(MEDIA.glob("[cdt]*")))).read_bytes()
    at = draw(st.integers(0, len(data)))
    patch = draw(st.binary(max_size=3) | st.text(max_size=3).map(str.encode))
    return data[:at] + patch + data[at + draw(st.sampled_from([0, 1, len(patch), 9999])) :]


@settings(max_examples=settings().max_examples * 4)
@given(st.binary() | damaged_files(), st.sampled_from(formats.SPELLINGS), st.booleans())
def test_any_bytes_give_a_medium_or_a_media_error(data, spelling, as_tape):
    with suppress(MediaError):
        found = formats.read(data, "file", spelling, Tape if as_tape else None)
        if isinstance(found, Deck):
            assert found.cards == [deck_files.as_card(card) for card in found.cards]
        for form in formats.FORMATS:
            with suppress(MediaError):
                formats.encode(found, "file", form, spelling)


def test_a_carriage_tape():
    text = '\ufeff{"formLength": 4, "channelSpecs": {"1": 1, "4": "2304"}}'
    assert read_carriage_tape(text, "form") == (1, 0, 0, 0x900)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n1", "line 2, column 1"),
        pytest.param("[" * 100_000, "too large", id="deep"),
        pytest.param("1" * 5000, "too large", id="long"),
        ("[]", "needs channelSpecs"),
        ('{"formLength": 2, "channelSpecs": []}', "needs channelSpecs"),
        ('{"channelSpecs": {}}', "formLength .* missing"),
        *(
            (f'{{"formLength": {length}, "channelSpecs": {{}}}}', "formLength")
            for length in ("-1", "true", "1.5", "99999999999", "[]")
        ),
        *(
            (f'{{"formLength": 2, "channelSpecs": {{{row}}}}}', "row")
            for row in ('"0": 1', '"3": 1', '"x": 1', '"1": 4096', '"1": -1', '"1": null')
        ),
    ],
)
def test_a_bad_carriage_tape(text, message):
    with pytest.raises(MediaError, match=message):
        read_carriage_tape(text, "form")


@pytest.mark.parametrize(
    ("repo", "pattern", "form"),
    [
        ("IBM-1620/Junior", "**/*.cmem", "core"),
        ("mdoege/IBM1620-Baseball", "*.crd", "binary-cards"),
        ("mdoege/IBM1620-Baseball", "[bgt]*[e1ncd].txt", "cards"),
        ("mdoege/Py1620", "**/*.cmem", "core"),
        ("mdoege/Py1620", "**/*.crd", "cards"),
        ("mdoege/Py1620", "**/*.txt", "cards"),
        ("pkimpel/retro-1620", "**/*.card", "cards"),
        ("pkimpel/retro-1620", "**/*.cmem", "core"),
        ("pkimpel/retro-1620", "**/*.pt", "tape"),
        ("pkimpel/retro-1620", "**/*.pt.txt", "ascii-tape"),
        ("srtlg/simh-ibm-1620", "**/*.text", "cards"),
    ],
)
def test_surviving_files_are_told_apart_by_content_alone(repo, pattern, form):
    files = sorted(corpus_file(repo, "README.md").parent.glob(pattern))
    assert files
    for file in files:
        data = file.read_bytes()
        assert formats.detect_format(data, "unnamed") == form, file
        assert not formats.read(data, "unnamed").is_empty, file


def test_surviving_twins_agree():
    def read(repo, path):
        return formats.read(corpus_file(repo, path).read_bytes(), path)

    baseball, pi = "mdoege/IBM1620-Baseball", "software/demos/Winter-Pi/Winter-Pi-Object.pt"
    assert (
        read(baseball, "1620_11.0.032_bbc_baseball.crd").cards
        == read(baseball, "base.txt").cards[:-1]
    )
    binary, text = (read("pkimpel/retro-1620", pi + end) for end in ("", ".txt"))
    assert text.frames.replace(b"\x7f", b"") == binary.frames
