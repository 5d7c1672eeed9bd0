"""Builds the site in a working folder, and moves it to site/ only when it is whole."""

import gzip
import shutil
import sys
from pathlib import Path

from tools.site import notices, page, runtime
from tools.site.folders import SITE, WORK

LARGEST_DOWNLOAD = 9_000_000  # Bytes, compressed.


def compressed_size(folder: Path) -> int:
    """Return the bytes that a web server sends for a folder, if it compresses each file."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return sum(len(gzip.compress(path.read_bytes(), compresslevel=6)) for path in files)


def main() -> None:
    """Build the site, and fail if it has grown too large."""
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("error: building the site needs Node 20 or later, with npm")
    draft = WORK / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    runtime.write(draft)
    notices.write(draft)
    page.write(draft)
    shutil.rmtree(SITE, ignore_errors=True)
    draft.rename(SITE)
    size = compressed_size(SITE)
    print(f"{SITE}: {size / 1e6:.2f} MB compressed")
    if size >= LARGEST_DOWNLOAD:
        sys.exit(f"error: the site must stay under {LARGEST_DOWNLOAD / 1e6:.0f} MB compressed")


if __name__ == "__main__":
    main()
