"""What tests in every folder share: where the data is, and the outside programs."""

import hashlib
import os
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


class Clock:
    """Stands in for the time module. Only sleeping moves it on."""

    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += max(seconds, 1e-9)
