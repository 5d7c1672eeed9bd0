"""The command line's own words for what a user can do."""

from cards.errors import Remedy, UserError
from simulator.devices.device import Device
from simulator.machine import Machine

_WORDS = {
    "give-entry": "If its DEND named another address, give that with --entry.",
    "give-pack": "Use --disk FILE.",
    "give-spelling": "If another simulator or tool wrote it, try --spelling {}.",
    "keep-lessons-elsewhere": "To keep the lessons elsewhere, use --lessons FILE.",
    "list-library": "`ibm1620 library` lists what it has.",
    "pass-loader": "If that is the loader, an empty line of input, or start in a script, goes on.",
    "press-start": "An empty line of input goes on.",
    "store-subprogram": "To keep it for FORTRAN to call, add --store {} --save-disk my.zip",
    "use-monitor": "Run it with --monitor.",
}


def words_for(remedy: Remedy | None) -> str:
    """A sentence that tells how to apply a remedy; or nothing."""
    return _WORDS[remedy.action].format(remedy.subject) if remedy else ""


def with_advice(error: UserError) -> str:
    """An error's message, and what to do about it."""
    from ibm1620.files.input_file import WrongFileError

    advice = words_for(error.remedy)
    if isinstance(error, WrongFileError):
        from ibm1620.recovery.commands import command_for, use_of

        purpose, command = command_for(error.found, error.name)
        advice = use_of(error.found) or (command and f"To {purpose}: {command}")
    return f"{error}. {advice}" if advice else str(error)


def advice_for_wait(machine: Machine, device: Device, *, at_prompt: bool) -> str:
    """What to type at the prompt, or to add to the command, for a device that is waited for."""
    if device.awaited_switch:
        action = f"switch {device.awaited_switch}"
        return f"Type {action}." if at_prompt else f"Put {action} in a script."
    if device is machine.reader:
        return (
            "Type cards FILE, refeed or release."
            if at_prompt
            else "Name more cards after the program."
        )
    # A device that could take this one's place, as the plotter can, would do as well.
    alike = [one for one in machine.devices if one.number == device.number]
    names = [
        f"{one.option.name} FILE{'.svg' if one is machine.plotter else ''}"
        for one in alike
        if one.option
    ]
    if not names:
        return ""
    if at_prompt:
        return f"Type {', '.join(names)} or release."
    return f"Use {', or '.join(f'--{name}' for name in names)}."
