"""What tests in every folder share: where the data is, and the outside programs."""

import hashlib
import os
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")
needs_simh = pytest.mark.skipif(
    shutil.which("i1620") is None, reason="needs i1620, from Debian's simh package"
)


def corpus_file(repo, path, sha256=None):
    """The path of a surviving program, which is someone else's and so is not kept here."""
    file = Path(os.environ.get("IBM1620_CORPUS", "")) / repo / path
    if "IBM1620_CORPUS" not in os.environ or not file.exists():
        pytest.skip(f"needs a checkout of {repo} under $IBM1620_CORPUS")
    assert sha256 in (None, hashlib.sha256(file.read_bytes()).hexdigest()), f"{file} has changed"
    return file


def apply_diff(body, path):
    """Change a file. Each part of the diff, after an @@ line, must fit it in one place."""
    text = path.read_text(encoding="utf-8")
    for part in filter(None, re.split(r"(?m)^@@.*\n", body)):
        lines = part.splitlines()
        old = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
        new = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("-"))
        assert text.count(old) == 1, f"{path} does not have this in one place:\n{old}"
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


class Clock:
    """Stands in for the time module. Only sleeping moves it on."""

    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += max(seconds, 1e-9)
