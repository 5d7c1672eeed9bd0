"""Changed learners, each made by editing a copy of the shipped one in the current folder."""

import re
from pathlib import Path

import ibm1620
from tests.support import DATA, ROOT, apply_diff


def change(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def learner(name):
    """Write a learner's folder, and return the options that name its files.

    `fork` makes forks by a rule that no lesson can change. `opens` plays first. `views` is the one
    in the manual. Any other name is an unchanged copy.
    """
    ibm1620.copy_ttt(name)
    for diff in (DATA / "learners").glob(f"{name}-*.diff"):
        apply_diff(diff.read_text(), Path(name, diff.stem.partition("-")[2]))
    if name == "views":
        chapter = (ROOT / "docs" / "changing.md").read_text(encoding="utf-8")
        chapter = chapter[chapter.index("## Change the program") :]
        for file, diff in re.findall(r"(?s)```diff file=mine/(\S+)\n(.*?)```", chapter):
            apply_diff(diff, Path(name, file))
    return ["--source", f"{name}/ttt.sps", "--oracle", f"{name}/port.py"]
