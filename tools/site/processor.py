"""Compiles the processor to WebAssembly with Zig, as an extension that Pyodide can import.

It keeps to Python's limited API, so this computer's headers serve, whatever Pyodide's version.
"""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from simulator.cpu import manifest
from tools.site.folders import ROOT, WORK

# All that the headers need to know of 32-bit WebAssembly.
_PYCONFIG = """\
#define SIZEOF_INT 4
#define SIZEOF_LONG 4
#define SIZEOF_LONG_LONG 8
#define SIZEOF_SIZE_T 4
#define SIZEOF_VOID_P 4
#define SIZEOF_WCHAR_T 4
#define HAVE_SSIZE_T 1
#define HAVE_UNISTD_H 1
#define HAVE_WCHAR_H 1
"""
_COMPILE = [
    *("cc", "-target", "wasm32-wasi", "-c", "-O2", "-g0", "-fwrapv", "-fPIC", "-DNDEBUG"),
    "-mcpu=generic",  # Zig's default has features that Node 20 rejects.
    "-DPy_LIMITED_API=0x030B0000",
    "-DCYTHON_INLINE=inline __attribute__((always_inline))",
]
_LINK = [
    *("wasm-ld", "--experimental-pic", "-shared", "--unresolved-symbols=import-dynamic"),
    *("--import-memory", "--strip-all", "--no-export-dynamic", "--export=PyInit__compiled"),
    *("--export=__wasm_call_ctors", "--export-if-defined=__wasm_apply_data_relocs"),
]


def extension() -> Path:
    """Return the extension's file. It is compiled again only if its sources or this file change."""
    checksum = manifest.checksum_of([*manifest.SOURCE_FILES, *manifest.BUILD_FILES, __file__])
    linked = WORK / f"processor-{checksum}.so"
    if not linked.exists():
        compiled = WORK / "processor.o"
        _python("-m", "ziglang", *_COMPILE, "-I", _headers(), _c_source(), "-o", compiled)
        _python("-m", "ziglang", *_LINK, compiled, "-o", linked)
    return linked


def _c_source() -> Path:
    _python("setup.py", "--name")  # It writes the C before it does anything that it is asked.
    return ROOT.joinpath("build", "cython", *manifest.EXTENSION.split(".")).with_suffix(".c")


def _headers() -> Path:
    folder = WORK / "include"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(sysconfig.get_path("include"), folder)
    (folder / "pyconfig.h").write_text(_PYCONFIG, encoding="utf-8")
    return folder


def _python(*arguments: str | Path) -> None:
    """Run Python, and show what it printed only if it fails."""
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}error: the processor could not be compiled")
