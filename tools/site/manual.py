"""Builds the README and docs/ as web pages with a search, by Sphinx."""

import re
import shutil
import sys
from pathlib import Path

from tools.site.folders import ROOT, SITE, WORK

_SETTINGS = """\
project = html_title = "The IBM 1620 toolchain"
extensions = ["myst_parser"]
myst_heading_anchors = 4
html_theme = "furo"
html_copy_source = html_show_copyright = html_use_index = False
highlight_language = "text"
suppress_warnings = ["misc.highlighting_failure"]
"""


def write(folder: Path) -> None:
    """Write the manual's pages into a folder. A broken link between them is an error."""
    from sphinx.cmd.build import build_main

    source = WORK / "manual"
    for old in (source, folder):
        shutil.rmtree(old, ignore_errors=True)
    shutil.copytree(ROOT / "docs", source / "docs")
    shutil.copy(ROOT / "CONTRIBUTING.md", source)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (source / "index.md").write_text(readme + _contents(readme), encoding="utf-8")
    (source / "conf.py").write_text(_SETTINGS, encoding="utf-8")
    for page in source.rglob("*.md"):
        text = page.read_text(encoding="utf-8")
        page.write_text(re.sub(r"README\.md(?=[#)])", "index.md", text), encoding="utf-8")
    if build_main(["-q", "-W", "-d", str(source / ".trees"), str(source), str(folder)]):
        sys.exit("error: the manual could not be built")


def _contents(readme: str) -> str:
    """The lists of pages for the margin, which follow those at the end of the README."""
    trees = []
    for title, links in re.findall(r"\*\*(\w+)\*\*\n([^*]+)", readme.partition("\n## Manual\n")[2]):
        pages = "\n".join(re.findall(r"\]\(([\w/-]+)\.md\)", links))
        trees.append(f"\n```{{toctree}}\n:hidden:\n:caption: {title}\n{pages}\n```\n")
    return "".join(trees)


if __name__ == "__main__":
    write(SITE / "manual")
