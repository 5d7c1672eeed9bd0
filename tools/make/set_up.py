"""Does one step of setting up .venv, and then touches .venv/STEP for the Makefile.

    playable      the libraries, which are all that the interpreted processor needs
    installed     the project, with its processor compiled
    extra-NAME    the tools that one extra of pyproject.toml lists

One step runs at a time, in a process that Ctrl-C does not reach, so .venv is never left half made.
With --behind, it returns at once, and the step's output goes to a log.
"""

import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path

VENV = Path(".venv")
PYTHON = str(VENV / "bin" / "python")
LOG = VENV / "set-up.log"
INSTALL = ["install", "--quiet", "--disable-pip-version-check"]
# Newer pips take the versions of Cython and setuptools from the second of these variables.
PINNED = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), "constraints.txt")


def run(*command: str, may_fail: bool = False) -> bool:
    """Run a command, with its output on standard error, and return whether it succeeded."""
    output = subprocess.DEVNULL if may_fail else sys.stderr
    done = subprocess.run(command, stdout=output, stderr=output, env=os.environ | PINNED)
    if done.returncode and not may_fail:
        sys.exit(f"error: setting up failed at: {' '.join(command)}")
    return not done.returncode


def install(*what: str) -> None:
    """Install with the environment's own pip, which is added first if need be."""
    if not (VENV / "bin" / "pip").exists():
        run(PYTHON, "-m", "ensurepip", "--default-pip", may_fail=True)
    run(PYTHON, "-m", "pip", *INSTALL, *what)


def do_step(step: str) -> None:
    """Do one step."""
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    if step == "installed":
        print("Installing, and compiling the processor. This takes a minute.", file=sys.stderr)
        install("--editable", ".")
    elif step == "playable":  # This Python's own pip, if it has one, saves installing another.
        borrowed = [sys.executable, "-m", "pip", "--python", PYTHON, *INSTALL, "--no-compile"]
        if not run(*borrowed, *project["dependencies"], may_fail=True):
            install(*project["dependencies"])
    else:
        install(*project["optional-dependencies"][step.removeprefix("extra-")])


def do_step_in_turn(step: str) -> None:
    """Wait for any other step. Then do this one, unless that was the same."""
    import fcntl

    stamp = VENV / step
    before = stamp.exists() and stamp.stat().st_mtime_ns
    with Path("Makefile").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for the set-up that is under way.", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if before != (stamp.exists() and stamp.stat().st_mtime_ns):
            return
        start = time.time()  # A file that is edited meanwhile will be newer than the stamp.
        is_new_enough = "import sys; sys.exit(sys.version_info < (3, 11))"
        if not (Path(PYTHON).exists() and run(PYTHON, "-c", is_new_enough, may_fail=True)):
            run(sys.executable, "-m", "venv", "--clear", "--without-pip", str(VENV))
        do_step(step)
        stamp.touch()
        os.utime(stamp, (start, start))


def start_behind(command: list[str]) -> None:
    """Start a step and leave it running. Say so, and say if the last one failed."""
    if LOG.exists() and "error: setting up failed" in LOG.read_text(errors="replace"):
        print("The last set-up failed. To see why: make .venv/installed", file=sys.stderr)
    print("The processor is being compiled meanwhile, for next time.", file=sys.stderr)
    with LOG.open("w") as log:
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )


def main(step: str, manner: str = "") -> None:
    """Have a step done, and wait for it unless `manner` is --behind."""
    command = [sys.executable, __file__, step, "--here"]
    if manner == "--here":
        do_step_in_turn(step)
    elif manner == "--behind":
        start_behind(command)
    else:
        try:
            sys.exit(subprocess.Popen(command, start_new_session=True).wait())
        except KeyboardInterrupt:
            sys.exit("\nThis step of the set-up will finish by itself.")


if __name__ == "__main__":
    main(*sys.argv[1:])
