"""Recovering sources from listings, and finding the slips in them."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assembler import assemble
from assembler.listings import detect_layout
from assembler.listings.layouts import LAYOUTS
from ibm1620 import UserError, check_listing, listing_source
from tests.assembler.listing_samples import SOURCE, sample
from tests.commandline import ibm1620
from tests.support import corpus_file

NAMES = [layout.name for layout in LAYOUTS]
each_layout = pytest.mark.parametrize("layout", NAMES)
quick = settings(max_examples=50, deadline=None, derandomize=True)


def line_of(text, words):
    return next(n for n, line in enumerate(text.split("\n"), 1) if re.search(words, line))


def without(text, words):
    return "\n".join(line for line in text.split("\n") if not re.search(words, line))


@each_layout
def test_a_sound_listing_gives_its_source_and_no_slips(layout):
    text = sample(layout)
    assert detect_layout(text).name == layout
    assert assemble(listing_source(text).text).digits == assemble(SOURCE).digits
    result = check_listing(text)
    assert (result.slips, result.statements) == ((), 14)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("START\tTFM\tX,1\n\tH\nX\tDS\t5\n\tDEND\tSTART\n", {}),
        ("00010START\tTFM\tX,1\n00020\tH\n00030X\tDS\t5\n00040\tDEND\tSTART\n", {}),
        (
            "* Free\n\nx dc 3,1\ngo b7 go\n dac 30,SHORT\n dsa x,go\n tra\n dend go\n",
            {"origin": 777},
        ),
        ("N DS ,-5\n DDA ,1,2,3,4\n HEAD A\nGO H\n DSB 3,4\n TCD GO\n DNB 30\n DEND GO\n", {}),
        ("00010GO    H\n00030      DENDGO\n", {"patch": "00020      B   GO\n"}),
        ("||JOB 5\n||SPS\n     GO    B   GO\n           DENDGO\n", {}),
    ],
)
def test_our_listings_come_back_whatever_form_the_source_had(source, options):
    program = assemble(source, **options)
    recovered = listing_source(program.listing())
    assert assemble(recovered.text, origin=recovered.origin).digits == program.digits
    assert check_listing(program.listing()).slips == ()


@each_layout
@pytest.mark.parametrize(
    ("right", "typed", "cause"),
    [
        ("46 00414", "46 0O414", "O for 0"),
        ("46 00414", "46 004l4", "l for 1"),
        ("00462(?= +46)", "0O462", "O for 0"),
        ("00462(?= +46)", "00426", "two digits swapped"),
        ("00414 01100", "00414 0I100", "I for 1"),
        ("46 00414", "46 0041M", "an extra flag"),
    ],
)
def test_the_likely_slip_is_named(layout, right, typed, cause):
    text = re.sub(right, typed, sample(layout))
    (slip,) = check_listing(text).slips
    assert (slip.line, slip.cause) == (line_of(text, "BP"), f"likely {cause}")


@each_layout
def test_a_lost_flag_is_named(layout):
    text = re.sub(r"(12 00511 000)[-\]]|_(?= *\n.* SM )", r"\g<1>0", sample(layout))
    (slip,) = check_listing(text).slips
    assert (slip.line, slip.cause) == (line_of(text, " SM "), "likely a lost flag")


@quick
@given(st.sampled_from(NAMES), st.data())
def test_any_mistyped_digit_is_found_on_its_line_alone(name, data):
    lines, columns = sample(name).split("\n"), detect_layout(sample(name)).printed
    last = line_of(sample(name), "DEND")
    places = [
        (n, at)
        for n, line in enumerate(lines[:last])
        for at in range(len(line))[columns]
        if line[at].isdigit() and "entry" not in line
    ]
    n, at = data.draw(st.sampled_from(places))
    typed = data.draw(st.sampled_from([c for c in "0123456789OIl" if c != lines[n][at]]))
    was_text_length = "DAC" in lines[n] and lines[n][at - 4 : at] + typed == "00003"
    was_flagged_six = typed == "O" and lines[n][at] == "6" and "_" in lines[n - 1][at : at + 1]
    lines[n] = lines[n][:at] + typed + lines[n][at + 1 :]
    found = [slip.line for slip in check_listing("\n".join(lines)).slips]
    assert found == ([] if was_text_length or was_flagged_six else [n + 1])


@each_layout
@pytest.mark.parametrize(
    ("dropped", "after", "digits"), [("RCTY", "-WHERE", 12), ("7,42", "5,0", 7)]
)
def test_a_dropped_line_is_one_slip(layout, dropped, after, digits):
    text = without(sample(layout), dropped)
    (slip,) = check_listing(text).slips
    assert slip.line == line_of(text, after)
    assert slip.cause == f"likely a dropped line above, which took {digits} digits"


def test_slips_far_apart_in_a_long_listing_are_told_apart():
    lines = (
        assemble("GO H\n" + " TF END,GO\n B *-12\n" * 100 + "END DS 5\n DEND GO\n")
        .listing()
        .split("\n")
    )
    dropped, repeated = 10, 150
    lines.insert(repeated, lines[repeated])
    del lines[dropped]
    first, second = check_listing("\n".join(lines)).slips
    assert "dropped" in first.cause
    assert (second.line, "repeated" in second.cause) == (repeated + 1, True)


@each_layout
@pytest.mark.parametrize(
    ("right", "typed"), [("WATY", "WATX"), ("3,HI@", "2,HI@"), ("7,42", "8,42"), ("5,0", "5,X")]
)
def test_a_mistyped_statement_is_one_slip_and_the_rest_is_still_checked(layout, right, typed):
    text = sample(layout).replace(right, typed).replace("46 00414", "46 00441")
    lines = [slip.line for slip in check_listing(text).slips]
    assert lines == sorted([line_of(text, typed), line_of(text, "BP")])


def test_a_listing_that_is_cut_short_says_so():
    assert "there is no DEND" in str(check_listing(without(sample("left-22"), "DEND")))


@each_layout
def test_a_listing_copied_from_a_web_page_is_read(layout):
    text = sample(layout).replace(" ", "\N{NO-BREAK SPACE}").replace("\n", "\r\n")
    assert check_listing(text) == check_listing(sample(layout))


def test_the_museum_prints_an_area_by_its_label_and_a_dsa_on_one_line():
    rows = [
        ("", "* AREAS"),
        ("00402 48 00000 00000", "GO     H"),
        ("00418    00005", "N      DS   5"),
        ("00421    00003 00002", "       DSB  3,2"),
        ("      _    _", ""),
        ("00425 0040200418", "       DSA  GO,N"),
        ("00402", "       DEND GO"),
    ]
    text = "".join(f"{'':9}{numbers:28}{card}\n" for numbers, card in rows)
    assert check_listing(text).slips == ()
    assert listing_source(text).text.startswith("     * AREAS\n")


def test_a_mistyped_label_is_reported_once():
    (slip,) = check_listing(sample("left-23").replace("LEFT   DC", "LEFI   DC")).slips
    assert (slip.line, slip.also, slip.cause) == (1, (5, 13), "did you mean LEFI?")


def test_a_mistyped_value_explains_the_lines_that_use_it():
    text = assemble("N DS ,500\nGO TF N,N\n A N,N+1\n DEND GO\n").listing()
    (slip,) = check_listing(text.replace(",500", ",600")).slips
    assert (slip.line, slip.also) == (4, (5, 6))


def test_what_only_ibm_assembles_is_no_slip_and_is_named():
    cards = [
        ("00010 TOP    DS   ,*+101", "00100 00000"),
        ("00020        DC   6,987898,5-TOP", "0009N 00006"),
        ("00030 GO     TF   N,N", "00000 KO 00049 00049"),
        ("00040 ADD    FA   N,N", "00012 J6 02375 -0031"),
        ("", "00024 49 02381 00000"),
        ("00050        B    ADD", "00036 M9 00012 00000"),
        ("00060 N      DC   2,,,", "00049 00002"),
        ("00070        DEND", "00000"),
    ]
    text = "".join(f"{card:81}{numbers}\n" for card, numbers in cards)
    result = check_listing(text)
    assert result.slips == ()
    assert [slip.line for slip in check_listing(text.replace("KO", "K6")).slips] == [3]
    assert [slip.line for slip in check_listing(text.replace("M9 00012", "M9 00013")).slips] == [6]


@quick
@given(st.sampled_from(NAMES), st.data())
def test_a_damaged_listing_is_read_or_refused(name, data):
    text = sample(name)
    for _ in range(data.draw(st.integers(1, 6))):
        at, cut = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 30))
        text = text[:at] + data.draw(st.text("09O-]*,@ \n\t\f|²ßDS", max_size=6)) + text[at + cut :]
    with suppress(UserError):
        assert listing_source(text).text
        assert all(1 <= slip.line <= text.count("\n") + 1 for slip in check_listing(text).slips)


def test_the_commands(tmp_path):
    file, output = tmp_path / "old.txt", tmp_path / "old.sps"
    file.write_text(sample("spread"))
    assert ibm1620("listing", "source", file).stdout == SOURCE
    assert ibm1620("listing", "source", file, "-o", output).exit_code == 0
    assert output.read_text() == SOURCE
    assert ibm1620("listing", "source", file, "-o", file).exit_code == 2
    assert ibm1620("listing", "check", file).exit_code == 0
    file.write_text(sample("spread").replace("46 00414", "46 0O414"))
    result = ibm1620("listing", "check", file)
    assert result.exit_code == 1
    assert f"{file}:6: P: printed 0O414, assembled 00414 (likely O for 0)" in result.stdout
    assert "not an SPS listing" in ibm1620("listing", "check", output).stderr
    file.write_text(f"{'PAGE   1':>90}\n      DIMENSION A(3)\n      END\n")
    assert "FORTRAN listing" in ibm1620("listing", "source", file).stderr


@pytest.mark.parametrize(
    ("path", "wrong_lines"),
    [
        ("diagnostics/DT0020/DT0020-1311-Indelible-Address.sp2", 0),
        ("diagnostics/DT0021/DT0021-1311-Test-Data-Program.spt", 0),
        ("diagnostics/DT0043/DT0043-1443-Printer-Test.lst", 0),
        ("demos/Winter-Pi/Winter-Pi-Listing.txt", 0),
        ("demos/EQTCD/EQTCD-Monitor-I.lst", 0),
        ("demos/EQTCD/EQTCD.spt", 5),
        ("IPL-V/IPL-V-Interpreter-Xscript.sp2", 113),
        ("plotter/CIRCLE-Listing.txt", 0),
        ("plotter/1620-LM-042-CHAR-Listing.txt", 0),
        ("plotter/POINT-Listing.txt", 20),
    ],
)
def test_surviving_listings(path, wrong_lines):
    text = corpus_file("pkimpel/retro-1620", f"software/{path}").read_text("latin-1")
    slips = check_listing(text).slips
    assert len({line for slip in slips for line in (slip.line, *slip.also)}) == wrong_lines
