"""Surviving software, run through the command line, types and punches what is recorded."""

import hashlib
import json
import re

import pytest

from tests.commandline import ibm1620
from tests.support import DATA, corpus_file

CASES = json.loads((DATA / "corpus" / "runs.json").read_text())


def sha256(lines):
    return hashlib.sha256("".join(lines).encode()).hexdigest()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_recorded_runs(case, tmp_path):
    files = {name: corpus_file(**where) for name, where in case["files"].items()}
    for run in case["runs"]:
        punched = files.setdefault(run.get("punch", "unnamed"), tmp_path / run.get("punch", "x"))
        script = tmp_path / "script"
        named = (
            re.sub("^(cards|tape) (.*)", lambda m: f"{m[1]} {files[m[2]]}", a)
            for a in run["script"]
        )
        script.write_text("\n".join(named))
        result = ibm1620(
            *("run", *(files[name] for name in run["load"]), "--script", script, "--stats"),
            *("--model", run["model"], "--memory", run["memory"], "--switches", run["switches"]),
            *("--overflow", "stop" if run["overflow_stop"] else "program", "--punch", punched),
            *(
                "--io-check",
                "stop" if run.get("io_stop", True) else "program",
                "--limit",
                5_000_000,
            ),
        )
        assert result.exit_code == (3 if case["name"] == "cs01" else 0), result.stderr
        paper = re.sub("[^A-Z0-9]", "", result.stdout)
        assert [text for text in run["expect"] if text not in paper] == [], paper
        assert [pattern for pattern in run["forbid"] if re.search(pattern, paper)] == []
        assert (len(paper), sha256(paper)) == (run["typed_chars"], run["typed_sha256"])
        assert f"\n{run['instructions']:,} instructions" in "\n" + result.stderr
        if "punched_sha256" in run:
            cards = punched.read_text().replace("]", "-").splitlines(keepends=True)
            assert (len(cards), sha256(cards)) == (run["punched_cards"], run["punched_sha256"])
        if "picture_sha256" in run:
            starred = (line.rstrip() + "\n" for line in result.stdout.split("\n") if "*" in line)
            assert sha256(starred) == run["picture_sha256"]
