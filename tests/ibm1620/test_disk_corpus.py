"""Monitor I and IBM's disk diagnostics, run through the command line, give what is recorded."""

import hashlib
import json
import re
from pathlib import Path

import pytest

from cards.media import Plot
from cards.plots import strokes
from ibm1620 import DiskPack, read_pack, write_pack
from tests.commandline import ibm1620
from tests.support import DATA, corpus_file

CASES = json.loads((DATA / "corpus" / "disk-runs.json").read_text())
ERROR_COUNTS = 19754 * 105  # The simulators that the answers come from disagree about this sector.


def sha256(data):
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def loadable(name, where):
    """A file to give to `run`. The runs load a source as cards, and only to column 80."""
    path = DATA / "corpus" / "jobs" / where["job"] if "job" in where else corpus_file(**where)
    if path.suffix != ".sps":
        return path
    Path(name).write_text("".join(line[:80] + "\n" for line in path.read_text().splitlines()))
    return name


def results(paper, drives):
    """What a run left in the current folder, under the keys of the records."""
    found = {"typed_sha256": sha256(paper), "typed_chars": len(paper)}
    if lines := [line.rstrip() + "\n" for line in printout().splitlines() if line.strip()]:
        found |= {"printed_sha256": sha256("".join(lines)), "printed_lines": len(lines)}
    if cards := Path("punched").read_text().replace("]", "-"):
        found |= {"punched_sha256": sha256(cards), "punched_cards": cards.count("\n")}
    packs = (read_pack(f"{drive}.dp").digits for drive in range(drives))
    found["packs_sha256"] = [sha256(p[:ERROR_COUNTS] + p[ERROR_COUNTS + 105 :]) for p in packs]
    if Path("plot.txt").exists():
        commands = Path("plot.txt").read_text()
        xs, ys = zip(*(point for line in strokes(Plot(commands)) for point in line), strict=True)
        found |= {"plot_sha256": sha256(commands), "plot_commands": len(commands)}
        found["plot_box"] = [min(xs), min(ys), max(xs), max(ys)]
    return found


def printout():
    return Path("printed").read_text(encoding="utf-8").replace("‡", "|")


def arguments(run, files):
    Path("script").write_text(re.sub("(?m)^type (.*)", r'type "\1"', "\n".join(run["script"])))
    yield from (files[name] for name in run["load"])
    for drive, pack in enumerate(run["disks"]):
        yield from ("--disk", files.get(pack, pack), "--save-disk", f"{drive}.dp")
    for feature in run.get("without", ()):
        yield from ("--without", feature)
    yield from ("--plot", "plot.txt") if run.get("plotter") else ()
    yield from ("--model", run["model"], "--memory", run["memory"], "--switches", run["switches"])
    yield from ("--script", "script", "--punch", "punched", "--printer", "printed")
    yield from ("--limit", 30_000_000, "--stats")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.slow
def test_recorded_runs(case):
    files = {name: loadable(f"{name}.in", where) for name, where in case["files"].items()}
    # The records were made with blank packs whose addresses start at 00000 on every drive.
    write_pack(files.setdefault("blank", "from-00000.dp"), DiskPack(DiskPack().cylinders))
    for run in case["runs"]:
        for name in "punched", "printed", "plot.txt":
            Path(name).unlink(missing_ok=True)
        result = ibm1620("run", *arguments(run, files))
        assert result.exit_code == 0, result.stderr
        paper = re.sub("[^A-Z0-9]", "", result.stdout)
        assert [text for text in run.get("expect", ()) if text not in paper] == [], paper
        assert [text for text in run.get("expect_printed", ()) if text not in printout()] == []
        assert [pattern for pattern in run.get("forbid", ()) if re.search(pattern, paper)] == []
        recorded = {key: run[key] for key in run if re.match("(typed|p[a-z]+)_", key)}
        assert results(paper, len(run["disks"])) == recorded
        assert ("READER NO FEED" if run["ends"] == "no-feed" else "has halted") in result.stderr
        for drive, name in enumerate(run.get("keep", ())):
            files[name] = Path(f"{drive}.dp").replace(f"{name}.dp")
