"""The folders that the build of the site reads and writes."""

from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
WORK = ROOT / "build" / "site"
SITE = ROOT / "site"
