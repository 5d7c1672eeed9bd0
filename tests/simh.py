"""Running an assembled program on SIMH 3.8.1."""

import subprocess

FILLER = 7


def simh(folder, program, medium, *commands, model=1, keys=""):
    """Fill core, load the program, give the commands, and return what SIMH prints.

    `keys` are typed at the typewriter, where a carriage return is RELEASE and START.
    """
    (folder / "deck").write_text("".join(card + "\n" for card in program.deck()))
    (folder / "tape").write_bytes(program.tape())
    boot = {
        "deck": ["attach cdr deck", "boot cdr"],
        "tape": ["attach ptr tape", *(f"d {a} {d}" for a, d in enumerate("360000000300")), "go 0"],
    }
    script = [f"set cpu mod{model}", "set cpu 20k", f"d 0-19999 {FILLER}", *boot[medium], *commands]
    (folder / "script").write_text("\n".join([*script, "quit", ""]))
    options = {"input": keys, "capture_output": True, "text": True, "timeout": 20}
    return subprocess.run(["i1620", "script"], cwd=folder, check=True, **options).stdout
