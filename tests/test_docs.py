"""The examples in README.md and docs/*.md do what the pages say.

Each page runs from top to bottom in a folder of its own. By the words after a fence:

    sps title=NAME   is written to the file NAME; so is a block of any other language with a title
    diff file=NAME   changes the file NAME; each part after an @@ line must fit it in one place
    pycon            runs as a doctest; a page's blocks share their names
    console          each `$ ibm1620 ...` runs, and must show the lines below it
    console corpus   the same, but only if $IBM1620_CORPUS is set
    anything else    is not run

In a console block, what follows `1620> ` is typed, and `...` stands for any text. Standard output
and standard error are compared together, in order. A command may end with `< FILE`, which gives
its input instead. `$ echo $?` shows the last exit status, and `$ cat FILE` a file.
"""

import doctest
import io
import os
import re
import shlex
import sys
import textwrap
from pathlib import Path

import pytest

from ibm1620.cli import commands
from ibm1620.cli.terminal import Terminal
from tests.support import ROOT, apply_diff

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROMPT = "1620>"
FENCE = re.compile(r"^( *)(`{3,})(\w*)([^\n`]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)


class Shell:
    """Runs the commands of console blocks, and shows what a terminal would."""

    def __init__(self):
        self.status = 0

    def run(self, command, typed):
        match shlex.split(command, comments=True):
            case ["echo", "$?"]:
                return f"{self.status}\n"
            case ["cat", name]:
                return Path(name).read_text(encoding="utf-8")
            case ["ibm1620", *arguments, "<", name]:
                return self.ibm1620(arguments, Path(name).read_bytes(), echo=False)
            case ["ibm1620", *arguments]:
                return self.ibm1620(arguments, "".join(typed).encode(), echo=True)
        pytest.fail(f"{command!r} cannot be run; put it in an sh block")

    def ibm1620(self, arguments, keys, echo):
        screen = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="", write_through=True)
        read, notice = Terminal.read_command, Terminal.notice

        def end_line():
            if screen.buffer.getvalue()[-1:] not in b"\n":
                screen.write("\n")

        def read_and_echo(terminal, prompt, *more, **named):
            line = read(terminal, prompt, *more, **named)
            if echo and line is not None:
                end_line()
                screen.write(f"{PROMPT} {line}\n")
            return line

        def notice_on_a_new_line(terminal, text):
            end_line()
            notice(terminal, text)

        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as exited:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(keys), encoding="utf-8"))
            patch.setattr(sys, "stdout", screen)
            patch.setattr(sys, "stderr", screen)
            patch.setattr(Terminal, "read_command", read_and_echo)
            patch.setattr(Terminal, "notice", notice_on_a_new_line)
            commands(arguments, prog_name="ibm1620")
        self.status = exited.value.code
        return screen.buffer.getvalue().decode()


def tidy(text):
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


def matches(expected, shown):
    """A line that is only `...` may also stand for no line."""
    pattern = "".join(
        "(?:.*\n)?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in tidy(expected).split("\n")
    )
    return re.fullmatch(pattern, tidy(shown) + "\n", re.DOTALL) is not None


def check_console(body, shell, where):
    before, *sessions = re.split(r"^\$ ", body, flags=re.MULTILINE)
    assert not before.strip(), f"{where}: a console block starts with $"
    for session in sessions:
        command, _, expected = session.partition("\n")
        typed = re.findall(rf"^{PROMPT} ?(.*\n)", expected, re.MULTILINE)
        shown = shell.run(command, typed)
        assert matches(expected, shown), f"{where}: $ {command}\n{shown}\nis not\n{expected}"


def check_page(page):
    text, shell, names = page.read_text(encoding="utf-8"), Shell(), {}
    lacked_corpus = False
    for block in FENCE.finditer(text):
        indent, _, language, words, body = block.groups()
        body = re.sub(f"(?m)^{indent}", "", body)
        line = text.count("\n", 0, block.start()) + 1
        if title := re.search(r'title="?([^\s"]+)', words):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(body, encoding="utf-8")
        elif language == "diff" and (name := re.search(r"file=(\S+)", words)):
            apply_diff(body, Path(name[1]))
        elif "corpus" in words.split() and "IBM1620_CORPUS" not in os.environ:
            lacked_corpus = True
        elif language == "console":
            check_console(body, shell, f"{page.name}:{line}")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), line)
            report = []
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
            failed, _ = runner.run(test, out=report.append, clear_globs=False)
            assert not failed, "".join(report)
            names = test.globs
    if lacked_corpus:
        pytest.skip("the other examples passed, but some need $IBM1620_CORPUS")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No example may touch the lessons of whoever runs the tests."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("IBM1620_DATA_DIR", str(tmp_path / "ibm1620"))


def marked(page):
    """A page whose examples run a whole proof is slow."""
    runs_proof = "$ ibm1620 ttt verify" in page.read_text(encoding="utf-8")
    return pytest.param(page, marks=[pytest.mark.slow] * runs_proof, id=page.name)


@pytest.mark.parametrize("page", list(map(marked, PAGES)))
def test_examples(page):
    check_page(page)


@pytest.mark.parametrize(
    "example",
    [
        "```pycon\n>>> 1 + 1\n3\n```",
        "```console\n$ ibm1620 --version\nibm1401 ...\n```",
        "```console\n$ ibm1620 --version\n```",
        "```console\n$ ibm1620 asm missing.sps\n...\n$ echo $?\n0\n```",
        "```console\n$ ibm1620 debug\n...\n1620> quit\n1620> never read\n```",
        textwrap.indent("```pycon\n>>> 1 + 1\n3\n```", "   "),
    ],
)
def test_a_wrong_example_fails(example, tmp_path):
    (tmp_path / "page.md").write_text(example)
    with pytest.raises(AssertionError):
        check_page(tmp_path / "page.md")
