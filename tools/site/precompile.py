"""Writes the site's two archives of Python, with bytecode, which halves the time to start.

It runs inside Pyodide, since bytecode suits only the version of Python that made it.
"""

import compileall
import py_compile
import shutil
import sys
from importlib import import_module
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PYTHON, SITE = Path("/python"), Path("/site")
STANDARD_LIBRARY = next(path for path in sys.path if path.endswith(".zip"))
NEVER_STALE = py_compile.PycInvalidationMode.UNCHECKED_HASH
READ_AS_DATA = ("cards", "simulator")  # The compiled processor holds a checksum of some sources.
# Large parts of the standard library for which the page has no use.
LEFT_OUT = (
    *("_pydatetime.py", "_pydecimal.py", "_pyio.py", "_pyrepl/", "dbm/", "doctest.py"),
    *(
        "ftplib.py",
        "imaplib.py",
        "mailbox.py",
        "multiprocessing/",
        "optparse.py",
        "pdb.py",
        "pickletools.py",
    ),
    *("pydoc", "smtplib.py", "sqlite3/", "unittest/", "wsgiref/", "xml/", "xmlrpc/"),
    *("email/", "http/", "statistics.py", "tarfile.py"),
)


def use_everything() -> None:
    """Save the parsers' tables, and import every module, so that none can fail in a browser."""
    import ibm1620
    from cards.text import decode_text
    from ibm1620.files.input_file import InputFile
    from ibm1620.fortran.source import Source
    from ibm1620.web.in_browser import Host

    if not ibm1620.COMPILED:
        import_module("simulator.cpu._compiled")  # Its error gives the cause.
        raise RuntimeError("the processor was compiled from other sources than these")
    Host().greeting()
    ibm1620.assemble("START H\n DEND START\n")
    decode_text("é".encode("cp1252"), "a file")
    Source([InputFile.of_text("x.f", "      END")])
    import_module("encodings.cp437")  # For the names in an archive.
    for path in sorted(PYTHON.glob("ibm1620/**/*.py")):
        name = ".".join(path.relative_to(PYTHON).with_suffix("").parts)
        import_module(name.removesuffix(".__init__"))


def standard_library() -> dict[str, bytes]:
    """Return the standard library's files, with bytecode in place of each imported module."""
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    source, bytecode = Path("/tmp/module.py"), Path("/tmp/module.pyc")
    with ZipFile(STANDARD_LIBRARY) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in [name for name in files if f"{STANDARD_LIBRARY}/{name}" in imported]:
        source.write_bytes(files.pop(name))
        level = 0 if "pyodide" in name else 2  # Level 2 drops docstrings. Pyodide reads its own.
        py_compile.compile(
            str(source),
            str(bytecode),
            name,
            doraise=True,
            optimize=level,
            invalidation_mode=NEVER_STALE,
        )
        files[f"{name}c"] = bytecode.read_bytes()
    unused = {name for name in files if name.startswith(LEFT_OUT) and not name.endswith(".pyc")}
    return {name: content for name, content in files.items() if name not in unused}


def our_python() -> dict[str, bytes]:
    """Return the files of /python, with bytecode. A source stays only if it may be read as data."""
    for folder in PYTHON.iterdir():
        stands_alone = folder.name not in READ_AS_DATA
        if stands_alone:
            for cached in list(folder.rglob("__pycache__")):
                shutil.rmtree(cached)
        if not compileall.compile_dir(
            folder,
            quiet=1,
            force=True,
            legacy=stands_alone,
            optimize=2 if stands_alone else 0,
            invalidation_mode=NEVER_STALE,
        ):
            raise RuntimeError("a module has a syntax error")
    paths = [path for path in PYTHON.rglob("*") if path.is_file()]
    kept = (path for path in paths if not path.with_name(f"{path.name}c").exists())
    return {str(path.relative_to(PYTHON)): path.read_bytes() for path in kept}


def write_archive(path: Path, files: dict[str, bytes]) -> None:
    """Write a zip file that has no dates in it, so that it changes only when the files do."""
    with ZipFile(path, "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED, compresslevel=9)


if __name__ == "__main__":
    use_everything()
    write_archive(SITE / "pyodide/python_stdlib.zip", standard_library())
    write_archive(SITE / "python.zip", our_python())
