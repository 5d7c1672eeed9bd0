"""Builds the site in a working folder, and moves it to site/ only when it is whole."""

import gzip
import shutil
import sys
from pathlib import Path

import click

from tools.site import library, manual, notices, page, runtime
from tools.site.folders import SITE, WORK

LARGEST_DOWNLOAD = 9_000_000  # Bytes, compressed.


@click.command()
@click.option(
    "--library",
    "corpus",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Put the library's files in the site, from this corpus.",
)
@click.option("--mirror", default="", help="Have the page get the library's files from here.")
def main(corpus: Path | None, mirror: str) -> None:
    """Build the site, and fail if a first visit has grown too large."""
    if corpus and mirror:
        raise click.UsageError("give a library or a mirror, but not both")
    if mirror and not mirror.startswith(("http://", "https://", "/")):
        raise click.UsageError("a mirror's address starts with http://, https:// or /")
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("error: building the site needs Node 20 or later, with npm")
    draft = WORK / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    if corpus:
        library.write(draft, corpus)
    runtime.write(draft)
    notices.write(draft)
    manual.write(draft / "manual")
    page.write(draft, library.FOLDER if corpus else mirror)
    shutil.rmtree(SITE, ignore_errors=True)
    draft.rename(SITE)
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in page.first_visit(SITE))
    print(f"{SITE}: a first visit is {size / 1e6:.2f} MB compressed")
    if size >= LARGEST_DOWNLOAD:
        sys.exit(f"error: a first visit must stay under {LARGEST_DOWNLOAD / 1e6:.0f} MB compressed")


if __name__ == "__main__":
    main()
