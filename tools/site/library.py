"""Puts a museum's own copies of the library's files in the site, laid out as a mirror's are."""

import sys
from pathlib import Path

from ibm1620.library.catalogue import library_entries
from ibm1620.library.fetching import content_in, path_on_mirror

FOLDER = "library"


def write(site: Path, corpus: Path) -> None:
    """Copy each file that the catalogue names. Fail if any is missing, or has the wrong hash."""
    files = {file for entry in library_entries() for file in entry.files.values()}
    faults = []
    for file in sorted(files):
        source = corpus / file.repository / file.path
        if content := content_in(source, file):
            target = site / FOLDER / path_on_mirror(file)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        else:
            faults.append(
                f"{source} {'has the wrong SHA-256' if source.exists() else 'is missing'}"
            )
    if faults:
        sys.exit(
            "\n".join([*faults, f"error: {corpus} lacks {len(faults)} of the library's files"])
        )
