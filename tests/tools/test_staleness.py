"""An edit to anything that is compiled in must set the extension aside, and cause a new build."""

import re
import shutil
import tomllib

import pytest

from simulator.cpu import manifest
from tests.support import ROOT

FILES = manifest.SOURCE_FILES + manifest.BUILD_FILES


def matching(patterns):
    return {file.relative_to(ROOT).as_posix() for text in patterns for file in ROOT.glob(text)}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    monkeypatch.setattr(manifest, "ROOT", tmp_path)
    return tmp_path


def test_the_manifest_lists_the_whole_processor_and_translator():
    needed = matching(["setup.py", "tools/*.py", "simulator/cpu/*.py"])
    assert needed - set(FILES) == {"simulator/cpu/__init__.py"}


def test_uv_builds_again_after_an_edit():
    keys = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["uv"]["cache-keys"]
    assert set(FILES) <= matching(key["file"] for key in keys)


def test_make_builds_again_after_an_edit():
    makefile = (ROOT / "Makefile").read_text().replace("\\\n", " ")
    prerequisites = re.search(r"^COMPILED_FROM :=(.*)", makefile, re.M)[1]
    assert set(FILES) <= matching(re.findall(r"[\w/*]+\.py\b", prerequisites))


def test_an_edit_to_any_file_changes_the_checksum(checkout):
    for name in FILES:
        built = manifest.valid_checksums()
        assert manifest.checksum() in built
        with (checkout / name).open("a") as file:
            file.write("# An edit.\n")
        assert manifest.checksum() not in built, name


def test_a_wheel_needs_no_build_files(checkout):
    built = manifest.valid_checksums()
    shutil.rmtree(checkout / "tools")
    (checkout / "setup.py").write_text("# Another package's stray file.\n")
    assert manifest.checksum() in built
    (checkout / "simulator/isa.py").write_text("# An edit.\n")
    assert manifest.checksum() not in built
