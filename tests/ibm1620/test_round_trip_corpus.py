"""Surviving programs type and punch the same after disasm and asm. These need the corpus."""

import random
import re
from functools import cache
from pathlib import Path

import pytest

from cards import formats
from cards.media import CoreImage, Deck, Tape
from ibm1620 import assemble, library_entries
from ibm1620.debug.startup import Build
from ibm1620.library.fetching import Library
from ibm1620.recovery.objects import medium_of
from ibm1620.recovery.recovery import recover
from tests.commandline import ibm1620
from tests.ibm1620.test_corpus import CASES
from tests.ibm1620.test_library_runs import SESSIONS, run
from tests.support import corpus_file

ENTRIES = [entry for entry in library_entries() if not entry.is_for_monitor]


#: The core images whose copies cannot be all that they are, and what disasm must say of each.
WARNINGS = {
    "CS01_Check_Stops.cmem": "no card or tape can hold its digit",
    "CU01_General_Op_Codes.cmem": "tab stops",
    "CU01-Mod2_General_Op_Codes.cmem": "tab stops",
    "DX03_Console_Typewriter.cmem": "tab stops",
}


@cache
def source_of(file, build):
    medium = formats.read(file.read_bytes(), file.name)
    source, differences = recover(medium, file.name, build)
    assert len(differences) == (file.name in WARNINGS), differences
    assert all(WARNINGS[file.name] in difference for difference in differences)
    return source, type(medium)


def written_copy(file, build, steps):
    """A core image is copied to cards, unless they cannot hold it or the operator counts steps."""
    source, kind = source_of(file, build)
    counts_steps = any(step.startswith("step") for step in steps)
    if kind is CoreImage and not counts_steps and not file.name.startswith("CS01"):
        kind = Deck
    name = "copy" + {Deck: ".crd", Tape: ".pt", CoreImage: ".cmem"}[kind]
    medium = medium_of(assemble(source), kind)
    Path(name).write_bytes(formats.encode(medium, name, formats.format_by_name(name)))
    return Path(name)


def results(result, punched, file):
    """A run's status, and what it typed, printed and punched."""
    loses_tabs = WARNINGS.get(file.name) == "tab stops"
    paper = result.stdout.split() if loses_tabs else result.stdout
    return result.exit_code, paper, punched.exists() and punched.read_text()


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
@pytest.mark.slow
def test_an_entry_of_the_library(entry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(random, "randrange", lambda low, _: low)
    first = entry.files[next(key for key in (entry.load[0], *entry.files) if key in entry.files)]
    typed = SESSIONS[entry.name][0]
    original = results(run(entry.name, "--punch", "a", input=typed), Path("a"), first)

    file = corpus_file(first.repository, first.path)
    copy = written_copy(file, Build(entry.machine.model, entry.machine.memory), entry.steps)
    fetch, used = Library.fetch, []

    def fetch_the_copy(library, file):
        used.append(file)
        return [copy] if file == first else fetch(library, file)

    monkeypatch.setattr(Library, "fetch", fetch_the_copy)
    assert results(run(entry.name, "--punch", "b", input=typed), Path("b"), first) == original
    assert first in used


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.slow
def test_a_recorded_run(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {name: corpus_file(**where) for name, where in case["files"].items()}
    for number, recorded in enumerate(case["runs"]):
        script = "\n".join(recorded["script"])
        script = re.sub("(?m)^(cards|tape) (.*)", lambda m: f"{m[1]} {files[m[2]]}", script)
        Path("script").write_text(script)
        program, *data = (files[name] for name in recorded["load"])
        copy = written_copy(
            program, Build(recorded["model"], recorded["memory"]), recorded["script"]
        )
        outcomes = []
        for file in (copy, program):
            punched = tmp_path / f"punched-{number}-{len(outcomes)}"
            result = ibm1620(
                *("run", file, *data, "--script", "script", "--punch", punched),
                *(f"--{name}={recorded[name]}" for name in ("model", "memory", "switches")),
                *("--overflow", "stop" if recorded["overflow_stop"] else "program"),
                *("--limit", 5_000_000),
            )
            outcomes.append(results(result, punched, program))
        files.setdefault(recorded.get("punch"), punched)
        assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize(
    ("path", "boot"),
    [
        ("software/diagnostics/CU03-1311_Indirect_Addressing.pt", "3600096003004900828"),
        ("software/diagnostics/CU01-Mod2_General_Op-Codes.pt", "3600024003004900828"),
    ],
)
def test_a_tape_with_a_boot_of_its_own(path, boot, tmp_path):
    tape, source = corpus_file("pkimpel/retro-1620", path), tmp_path / "copy.sps"
    assert ibm1620("disasm", tape, "--boot", boot, "--model", 2, "-o", source).stderr == ""
    assert "USUAL BOOT" in source.read_text()
    ibm1620("asm", source, "-o", tmp_path / "copy.pt")
    original, copy = (
        ibm1620("run", *start, "--model", 2, "--limit", 3_000_000, input="\n\n").stdout
        for start in ([tape, "--boot", boot], [tmp_path / "copy.pt"])
    )
    assert original.strip()
    assert copy == original
