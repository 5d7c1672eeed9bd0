"""Copies a game's files to a folder, for a user to change."""

import os
from pathlib import Path

from cards.errors import MediaError
from programs.game import SOURCES, FileName


def copy_ttt(folder: FileName) -> list[Path]:
    """Write ttt.sps and port.py in a folder, and return their paths. Neither may exist already."""
    return _copy([SOURCES / "ttt.sps", SOURCES / "ttt" / "port.py"], folder)


def copy_jotto(folder: FileName) -> Path:
    """Write jotto.sps in a folder, and return its path. It must not exist already."""
    return _copy([SOURCES / "jotto.sps"], folder)[0]


def _copy(originals: list[Path], folder: FileName) -> list[Path]:
    copies = [Path(folder, original.name) for original in originals]
    for copy in copies:
        if os.path.lexists(copy):
            cause = "it exists already, so nothing was copied; name another folder"
            raise MediaError(str(copy), cause)
    if os.path.lexists(folder) and not Path(folder).is_dir():
        raise MediaError(os.fspath(folder), "this is not a folder")
    made = []
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for original, copy in zip(originals, copies, strict=True):
            with copy.open("xb") as file:
                made.append(copy)
                file.write(original.read_bytes())
    except OSError as error:
        for copy in made:
            copy.unlink()
        raise MediaError(os.fspath(folder), f"it cannot be written ({error.strerror})") from None
    return copies
