"""Compile the processor. With no C compiler the build goes on, and the processor is interpreted."""

import os
import runpy
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

for old in Path("build").glob("lib*"):
    shutil.rmtree(old)  # Or a failed compile would ship the extension of an earlier one.

os.environ["IBM1620_INTERPRETED"] = "1"
name, source = runpy.run_path("tools/translate.py")["translate"]("build/cython")
flags = [] if os.name == "nt" else ["-O2", "-g0", "-fwrapv"]
inlining = [] if os.name == "nt" else [("CYTHON_INLINE", "inline __attribute__((always_inline))")]
[extension] = cythonize(
    Extension(name, [source.as_posix()], extra_compile_args=flags, define_macros=inlining),
    include_path=["build/cython"],
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,
        "auto_pickle": False,
        "binding": False,
        "initializedcheck": False,
    },
    quiet=True,
)
extension.optional = True
setup(ext_modules=[extension])
