"""Compile the processor. With no C compiler the build goes on, and the processor is interpreted."""

import os
import shutil
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup


def write_cython_source(folder: str) -> Extension:
    """Translate the processor into a folder, and return the extension that is built from it."""
    os.environ["IBM1620_INTERPRETED"] = "1"
    sys.path.insert(0, str(Path(__file__).parent))
    from simulator.cpu import manifest
    from tools.translate import translate

    translation = translate(manifest.MODULES, manifest.CONSTANT_MODULES)
    code = f"{translation.code}CHECKSUMS = {manifest.valid_checksums()}\n"
    source = Path(folder, *manifest.EXTENSION.split(".")).with_suffix(".py")
    translation._replace(code=code).write(source)

    extension = Extension(manifest.EXTENSION, [source.as_posix()])
    if os.name != "nt":
        extension.extra_compile_args = ["-O2", "-g0", "-fwrapv"]
        extension.define_macros = [("CYTHON_INLINE", "inline __attribute__((always_inline))")]
    return extension


for old in Path("build").glob("lib*"):
    shutil.rmtree(old)  # Or a failed compile would ship the extension of an earlier one.

[extension] = cythonize(
    write_cython_source("build/cython"), include_path=["build/cython"], quiet=True
)
extension.optional = True
setup(ext_modules=[extension])
