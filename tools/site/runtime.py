"""Puts Pyodide in the site, with python.zip: our packages, their libraries and the processor."""

import shutil
import subprocess
from pathlib import Path

import chardet
import lark

from tools.site import processor
from tools.site.folders import HERE, ROOT, WORK

PYODIDE_VERSION = "314.0.8"

_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_PACKAGES = ("assembler", "cards", "ibm1620", "programs", "simulator")
# What a browser cannot run, or gets in another way.
_LEFT_OUT = (
    "chardet/models/training_metadata.yaml",
    "ibm1620/__main__.py",
    "ibm1620/cli",
    "ibm1620/editing/server.py",
    "ibm1620/notebook",
    "ibm1620/web/server.py",
    "ibm1620/web/static",
    "ibm1620/web/typings",
    "ibm1620/web/worker.py",
    "lark/__pyinstaller",
    "lark/tools",
)


def write(site: Path) -> None:
    """Write the site's python.zip, and its folder pyodide/."""
    pyodide = _install_pyodide()
    (site / "pyodide").mkdir()
    for name in _PYODIDE_FILES:
        shutil.copyfile(pyodide / name, site / "pyodide" / name)
    script = [HERE / "run_python.mjs", pyodide, HERE / "precompile.py", _gather_python(), site]
    subprocess.run(["node", *script], check=True)


def _install_pyodide() -> Path:
    prefix = WORK / f"pyodide-{PYODIDE_VERSION}"
    package = prefix / "node_modules" / "pyodide"
    if not package.exists():
        install = ["npm", "install", "--prefix", str(prefix), f"pyodide@{PYODIDE_VERSION}"]
        subprocess.run([*install, "--ignore-scripts", "--no-audit", "--no-fund"], check=True)
    return package


def _gather_python() -> Path:
    folder = WORK / "python"
    shutil.rmtree(folder, ignore_errors=True)
    built = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")
    libraries = [Path(module.__file__ or "").parent for module in (chardet, lark)]
    for package in [*(ROOT / name for name in _PACKAGES), *libraries]:
        shutil.copytree(package, folder / package.name, ignore=built)
    for path in (folder / name for name in _LEFT_OUT):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    shutil.copyfile(processor.extension(), folder / "simulator/cpu/_compiled.abi3.so")
    return folder
