"""ibm1620 asm"""

from pathlib import Path

import pytest

from cards import formats
from tests.commandline import ibm1620, in_a_process

HELLO = """\
01010START WATYTEXT
01020      H
01030TEXT  DAC 6,HELLO@
01040      DENDSTART
"""
BROKEN = HELLO.replace("WATYTEXT", "WATYTEST").replace("H\n", "HALT\n").replace("6,", "3,")
PATCH = "01030TEXT  DAC 4,BYE@\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("hello.sps", HELLO), ("broken.sps", BROKEN), ("patch.sps", PATCH)):
        Path(name).write_text(text)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def typed_by(name):
    return ibm1620("run", name, "--limit", 10_000, input="\n").stdout.strip()


@pytest.mark.parametrize(
    ("name", "options", "form"),
    [
        ("out", [], "cards"),
        ("out.crd", [], "binary-cards"),
        ("out.cb", [], "column-binary"),
        ("out.pt", [], "tape"),
        ("out.pt.txt", [], "ascii-tape"),
        ("out.cmem", [], "core"),
        *(("out.dat", ["--format", form], form) for form in formats.PROGRAM_FORMATS),
    ],
)
def test_each_format_runs(name, options, form):
    result = ibm1620("asm", "hello.sps", "-o", name, *options)
    assert (result.exit_code, result.output) == (0, "")
    assert formats.detect_format(Path(name).read_bytes(), name) == form
    assert typed_by(name) == "HELLO"


def test_patch():
    result = ibm1620("asm", "hello.sps", "--patch", "patch.sps", "-o", "out", "--listing", "-")
    assert "A line number with + is in patch.sps." in result.stdout
    assert typed_by("out") == "BYE"


def test_origin_and_listing():
    ibm1620("asm", "hello.sps", "--origin", 5000, "-o", "out", "--listing", "list")
    assert "    1  05000  39 05025 00100        01010START WATYTEXT\n" in Path("list").read_text()
    shown = ibm1620("asm", "hello.sps", "--origin", 5000, "--listing", "-").stdout
    assert shown == Path("list").read_text()
    assert typed_by("out") == "HELLO"


def test_with_no_output_it_only_checks():
    before, result = files(), ibm1620("asm", "hello.sps")
    assert (result.exit_code, result.stdout, files()) == (0, "", before)
    assert "no errors" in result.stderr


def test_a_warning_does_not_stop_it():
    Path("hello.sps").write_text(HELLO.replace("6,HELLO@", "5,HELLO"))
    result = ibm1620("asm", "hello.sps", "-o", "out")
    assert (result.exit_code, "out" in files()) == (0, True)
    assert "warning[no-record-mark]" in result.stderr


def test_all_errors_come_in_one_run():
    result = ibm1620("asm", "broken.sps")
    assert (result.exit_code, result.stdout) == (1, "")
    assert [line.split("]")[0] for line in result.stderr.splitlines()[::3]] == [
        "broken.sps:1:16: error[undefined-symbol",
        "broken.sps:2:12: error[unknown-operation",
        "broken.sps:3:18: error[text-length",
    ]


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ("broken.sps -o old --listing new", 1, "undefined-symbol"),
        ("broken.sps -o new --listing old", 1, "undefined-symbol"),
        ("hello.sps -o old --listing new --origin 0 --patch broken.sps", 1, "broken.sps:1"),
        ("hello.sps -o old --listing new --origin 2", 1, "not-loadable"),
        ("hello.sps -o old --origin 19990 --memory 20000", 1, "outside-core"),
        ("hello.sps -o old --listing nowhere/new", 2, "cannot be written"),
        ("missing.sps -o old", 2, "cannot be read"),
        ("hello.sps -o old --patch missing.sps", 2, "cannot be read"),
        ("hello.sps -o old --format disk", 2, "--format"),
        ("hello.sps -o old --origin 60000", 2, "--origin"),
        ("hello.sps -o hello.sps", 2, "also an input"),
        ("hello.sps --listing ./hello.sps", 2, "also an input"),
        ("hello.sps -o link", 2, "also an input"),
        ("hello.sps --patch patch.sps -o patch.sps", 2, "also an input"),
        ("hello.sps -o new --listing new", 2, "another output"),
    ],
)
def test_a_failure_changes_no_file(call, status, message):
    Path("old").write_text("an earlier deck")
    Path("link").hardlink_to("hello.sps")
    before, result = files(), ibm1620("asm", *call.split())
    assert (result.exit_code, files()) == (status, before)
    assert message in result.stderr


def test_the_grammar_cache_may_be_missing_damaged_or_out_of_reach(tmp_path):
    def listing(home):
        env = {"IBM1620_CACHE_DIR": str(tmp_path / home)}
        result = in_a_process("asm", "hello.sps", "--listing", "-", env=env)
        assert (result.returncode, result.stderr) == (0, b"")
        return result.stdout

    first = listing("home")
    (tables,) = Path("home").rglob("sps.tables")
    tables.write_bytes(tables.read_bytes()[:500])
    assert listing("home") == listing("hello.sps") == first
