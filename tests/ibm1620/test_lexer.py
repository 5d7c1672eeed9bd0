"""The Pygments lexer."""

import os
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygments.token import Error, Keyword

import ibm1620
from ibm1620.notebook.lexer import SpsLexer
from tests.support import ROOT


def coloured(text):
    tokens = SpsLexer().get_tokens(text)
    return " ".join(f"{kind[-1]}:{piece.strip()}" for kind, piece in tokens if piece.strip())


def check_nothing_is_lost(text):
    tokens = list(SpsLexer().get_tokens_unprocessed(text))
    assert "".join(piece for _, _, piece in tokens) == text
    assert all(text.startswith(piece, at) and kind not in Error for at, kind, piece in tokens)
    return tokens


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "01010LOOP  WATYTEXT+2",
            "Comment:01010 Label:LOOP Keyword:WATY Name:TEXT Operator:+ Number:2",
        ),
        ("go\tb\t1st", "Label:go Keyword:b Name:1st"),
        (" H ,,,ALL, DONE", "Keyword:H Punctuation:,,, Comment:ALL, DONE"),
        ("T DAC 4,A, @", "Label:T Declaration:DAC Number:4 Punctuation:, String:A, @"),
        (" DC 2,-J@", "Declaration:DC Number:2 Punctuation:, Number:-J@"),
        ("           H".ljust(75) + "TTT01", "Keyword:H Comment:TTT01"),
        ("||JOB\n* B X\n H\n OOPS", "Preproc:||JOB Comment:* B X Keyword:H Text:OOPS"),
    ],
)
def test_each_field_has_its_kind(source, expected):
    assert coloured(source) == expected


@pytest.mark.parametrize("path", sorted((ROOT / "programs").glob("*.sps")), ids=lambda p: p.name)
def test_the_keywords_of_a_shipped_source_are_its_operations(path):
    text = path.read_text()
    keywords = [piece for _, kind, piece in check_nothing_is_lost(text) if kind in Keyword]
    if program := ibm1620.analyze(text).program:
        assert keywords == [s.operation for s in program.statements if not s.is_subroutine]


@pytest.mark.skipif("IBM1620_CORPUS" not in os.environ, reason="needs $IBM1620_CORPUS")
def test_surviving_sources_lose_nothing():
    for path in Path(os.environ["IBM1620_CORPUS"]).rglob("*.[sS][pP][sS]"):
        check_nothing_is_lost(path.read_bytes().decode("latin-1"))


@settings(max_examples=100, derandomize=True)
@given(
    st.lists(st.sampled_from([*" \t\r\n\f,*1ß\ufeff\x1a", "DAC ", "     ", "||", "```", "&nbsp;"]))
)
def test_any_text_loses_nothing(pieces):
    check_nothing_is_lost("".join(pieces))


def test_the_entry_point_names_the_lexer():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (
        EntryPoint("sps", project["entry-points"]["pygments.lexers"]["sps"], "").load() is SpsLexer
    )
