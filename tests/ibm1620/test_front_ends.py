"""One file takes one route, and gives one output and one ending, under every front end."""

import json
import os
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import pytest

import ibm1620 as api
from cards import formats
from cards.deck_files import as_deck
from cards.media import CoreImage, Deck, Tape
from ibm1620.files.machine_file import encode_machine
from ibm1620.library.catalogue import files_usually_needed, find_entry
from ibm1620.notebook.magic import CellError, run_cell
from ibm1620.recovery.conversion import converted
from tests.commandline import ibm1620
from tests.ibm1620.web.test_tab import Page
from tests.support import corpus_file

SPS = "GO WATY TEXT\n H\nTEXT DAC 6,HELLO@\n DEND GO\n"
CRASHING = SPS.replace(" H\n", " B 1\n")
ASKING = SPS.replace(" H\n", " RATY TEXT\n")
RELOCATABLE = "* ASSEMBLE RELOCATABLE\n" + SPS.replace(" H\n", " CALL EXIT\n")
FORTRAN = "      TYPE 1\n    1 FORMAT (5HHELLO)\n      END\n"
MIXED = FORTRAN.replace("      END", "      K = I + X\n      END")
JOB = "||JOB 5\n||FORX5\n{}||||\n"
STATUSES = {"finished": 0, "waiting": 0, "failed": 1, "check": 3}


def punched(text, form):
    return formats.encode(
        converted(Deck(as_deck(text.splitlines())), "", formats.FORMATS[form].medium), "", form
    )


def object_file(source, form):
    program = api.assemble(source)
    media = {
        Deck: Deck(program.deck()),
        Tape: Tape(program.tape()),
        CoreImage: CoreImage(program.image()),
    }
    return formats.encode(media[formats.FORMATS[form].medium], "", form)


def saved_at_halt():
    machine = api.Machine()
    machine.load(api.assemble(SPS))
    machine.run()
    return encode_machine(machine, None).encode()


def ipl_v(old="", new=""):
    file = find_entry("ackermann").files["sample"]
    return corpus_file(file.repository, file.path).read_text().replace(old, new).encode()


class Input(NamedTuple):
    make: object
    name: str
    route: str
    ending: str
    output: str = "HELLO"
    #: Whether it halts after loading, and needs START.
    has_loader: bool = False
    #: The line of its error.
    line: int = 0


INPUTS = {
    "source": Input(SPS.encode, "a.sps", "machine", "finished"),
    "source in UTF-16": Input(lambda: SPS.encode("utf-16"), "a.sps", "machine", "finished"),
    "crashing source": Input(CRASHING.encode, "a.sps", "machine", "check"),
    "asking source": Input(ASKING.encode, "a.sps", "machine", "waiting"),
    "faulty source": Input(
        SPS.replace("TEXT\n", "TXT\n").encode, "a.sps", "", "failed", "", line=1
    ),
    "deck": Input(
        lambda: object_file(SPS, "cards"), "a.txt", "machine", "finished", has_loader=True
    ),
    "crashing deck": Input(
        lambda: object_file(CRASHING, "binary-cards"), "a.crd", "machine", "check", has_loader=True
    ),
    "tape": Input(lambda: object_file(SPS, "tape"), "a.pt", "machine", "finished", has_loader=True),
    "core image": Input(
        lambda: object_file(SPS, "core"), "a.cmem", "machine", "finished", has_loader=True
    ),
    "saved machine": Input(saved_at_halt, "a.json", "machine", "finished"),
    "relocatable source": Input(RELOCATABLE.encode, "a.sps", "monitor", "finished"),
    "object deck": Input(
        lambda: punched("\n".join(api.assemble(RELOCATABLE).monitor_deck()), "cards"),
        "a.txt",
        "monitor",
        "finished",
    ),
    "job deck": Input(JOB.format(FORTRAN).encode, "a.txt", "monitor", "finished"),
    "faulty job deck": Input(JOB.format(MIXED).encode, "a.txt", "monitor", "failed", "", line=5),
    "FORTRAN": Input(FORTRAN.encode, "a.f", "monitor", "finished"),
    "FORTRAN on binary cards": Input(
        lambda: punched(FORTRAN, "binary-cards"), "a.crd", "monitor", "finished"
    ),
    "FORTRAN on tape": Input(lambda: punched(FORTRAN, "tape"), "a.pt", "monitor", "finished"),
    "faulty FORTRAN": Input(MIXED.encode, "a.f", "monitor", "failed", "", line=3),
    "IPL-V": Input(
        ipl_v, "a.ipl", "library", "finished", "1 18995          THE END                 29356"
    ),
    "faulty IPL-V": Input(lambda: ipl_v("J152", "$152"), "a.ipl", "", "failed", ""),
}
# Each content also comes under names that say nothing, or the wrong thing.
NAMES = ("", "unnamed", "wrong.f", "wrong.sps")


class Seen(NamedTuple):
    """What a front end shows of a run. None is something that it does not show."""

    ending: str
    output: str
    route: str | None = None
    punched: list[str] | None = None


def at_terminal(command, name, given, pressing=""):
    pressing += "\n" if given.has_loader and command == "run" else ""
    result = ibm1620(command, name, "--json", "out.json", input=pressing)
    outcome = json.loads(Path("out.json").read_text())
    assert result.exit_code == STATUSES[outcome["ending"]], result.stderr
    assert not given.line or f":{given.line}:" in result.stderr
    return Seen(outcome["ending"], outcome["paper"], punched=outcome["punched"])


def by_run(name, given):
    return at_terminal("run", name, given)


@contextmanager
def piped(name):
    data = Path(name).read_bytes()
    Path(name).unlink()
    os.mkfifo(name)
    (writer := Thread(target=Path(name).write_bytes, args=[data], daemon=True)).start()
    yield name
    writer.join()


def by_pipe(name, given):
    if os.name != "posix":
        pytest.skip("needs a POSIX system")
    with piped(name):
        return by_run(name, given)


def by_debug(name, given):
    if given.name == "a.json":
        return at_terminal("debug", name, given)
    return at_terminal("debug", name, given, "continue\n" * (1 + (given.name == "a.cmem")))


def by_test(name, given):
    """The grader tells only whether a case passes, so the case expects what `run` gave."""
    ends = {"finished": "halt", "waiting": "typewriter"}.get(given.ending, "check")
    Path("cases.toml").write_text(
        f'[[case]]\ntyped = "{given.output or "?"}"\nends = "{ends}"\nminutes = 99\nlimit = 9999999'
    )
    [result] = api.grade("cases.toml", name).results
    assert ibm1620("test", "cases.toml", name).exit_code == (not result.passed)
    assert not given.line or f":{given.line}:" in result.explanation
    assert result.outcome in ("pass", "error"), result.explanation
    return Seen(given.ending if result.passed else "failed", given.output)


def by_python(name, given):
    try:
        if given.name == "a.ipl":
            run = api.run_library("ipl-v", [name])
            return Seen(
                "failed" if run.failure else "finished",
                run.paper,
                punched=[c.rstrip() for c in run.punched],
            )
        run = api.run_fortran(Path(name).read_text())
        return Seen("finished" if run.finished else "waiting", run.output)
    except (api.JobError, api.AssemblyError):
        return Seen("failed", "")


def by_notebook(name, given):
    try:
        shown = run_cell("", Path(name).read_text(), {})
    except CellError as error:
        assert f"cell:{given.line + 1}:" in str(error)
        return Seen("failed", "")
    endings = {"Check stop": "check", "The typewriter": "waiting", "The program has": "finished"}
    return Seen(
        next(endings[s] for s in endings if shown.ending.startswith(s)), shown.machine.paper
    )


def by_page(name, given):
    page = Page()
    refusal = page.upload(name, Path(name).read_bytes(), ticks=9999)
    if refusal or not page.latest["console"]["progress"][0].strip("0"):
        return Seen("failed", "")
    if given.has_loader:
        page.ask("key", name="start")
    route = (
        "monitor"
        if page.latest["job"]["state"] != "none"
        else "library"
        if page.latest["guide"]["title"]
        else "machine"
    )
    return Seen(page.latest["console"]["ending"], page.paper, route)


@cache
def content_of(kind):
    if (given := INPUTS[kind]).route == "monitor" or given.name == "a.ipl":
        for file in files_usually_needed(
            find_entry("ipl-v" if given.name == "a.ipl" else "monitor-i")
        ):
            corpus_file(file.repository, file.path)
    return given.make()


# The inputs that each front end takes.
TAKEN = {
    **dict.fromkeys([by_run, by_pipe, by_debug, by_page], INPUTS),
    by_test: [kind for kind in INPUTS if kind != "saved machine"],
    by_python: [kind for kind in INPUTS if INPUTS[kind].name in ("a.f", "a.ipl")],
    by_notebook: [k for k in INPUTS if INPUTS[k].name in ("a.sps", "a.f") and "UTF" not in k],
}


@pytest.mark.parametrize(("front_end", "kind"), [(one, k) for one in TAKEN for k in TAKEN[one]])
def test_an_input_gives_the_same_result_everywhere(kind, front_end, monkeypatch):
    given, content = INPUTS[kind], content_of(kind)
    monkeypatch.setattr("ibm1620.web.console_room.PATIENCE", 999)
    for name in NAMES if front_end in (by_run, by_page) else NAMES[1:2]:
        Path(name := name or given.name).write_bytes(content)
        seen = front_end(name, given)
        assert (seen.ending, seen.output.strip()) == (given.ending, given.output), name
        assert seen.route in (None, given.route), name
        if kind == "IPL-V" and seen.punched is not None:
            assert seen.punched[0].split() == ["N", "01", "61"]
