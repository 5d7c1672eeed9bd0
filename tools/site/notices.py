"""Writes the site's licences.txt, for the parts that are other people's work."""

import sysconfig
from importlib import metadata
from pathlib import Path

from tools.site.folders import ROOT
from tools.site.runtime import PYODIDE_VERSION

_PYODIDE = f"""\
The folder pyodide/ holds Pyodide, which is under the Mozilla Public License 2.0:
https://mozilla.org/MPL/2.0/

Its source is at https://github.com/pyodide/pyodide/tree/{PYODIDE_VERSION}. That also names the
libraries that are built into it, such as Emscripten's, which keep their own licences.

One file is changed: in python_stdlib.zip, some modules are bytecode, and some are left out.
"""


def _library_notice(name: str) -> tuple[str, str]:
    library = metadata.distribution(name)
    [licence] = [path for path in library.files or () if path.name == "LICENSE"]
    return f"{name.capitalize()} {library.version}, in python.zip", licence.read_text("utf-8")


def write(site: Path) -> None:
    """Write the notices."""
    python_licence = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    notices = {
        f"Pyodide {PYODIDE_VERSION}": _PYODIDE,
        "Python, which is part of Pyodide": python_licence.read_text("utf-8"),
        **dict(map(_library_notice, ("lark", "chardet"))),
        "JOTTO's words": (ROOT / "cards/decks/jotto-words-notice.txt").read_text("utf-8"),
    }
    sections = (f"{title}\n{'=' * len(title)}\n\n{text}" for title, text in notices.items())
    (site / "licences.txt").write_text("\n\n".join(sections), encoding="utf-8")
