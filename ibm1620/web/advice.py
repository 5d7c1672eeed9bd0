"""The page's own words for what a visitor can do."""

from cards.errors import Remedy, UserError
from ibm1620.files.input_file import WrongFileError
from ibm1620.files.recognition import Kind
from simulator.devices.device import Device

# A remedy that is not here cannot be applied on the page.
_WORDS = {
    "give-entry": "To start it elsewhere, put it in a job, with the address on its XEQ card.",
    "give-pack": "Mount the pack on drive 0.",
    "press-start": "Press START to go on.",
    "use-monitor": "To run it under Monitor I, make its first line * ASSEMBLE RELOCATABLE.",
}
_RUN_IT = "To run it, drop it on the console"
_USES = {
    Kind.SELF_LOADING_DECK: _RUN_IT,
    Kind.JOB_DECK: _RUN_IT,
    Kind.OBJECT_DECK: _RUN_IT,
    Kind.CORE_IMAGE: _RUN_IT,
    Kind.SAVED_MACHINE: _RUN_IT,
    Kind.SPS: _RUN_IT,
    Kind.FORTRAN: _RUN_IT,
    Kind.IPL_V: _RUN_IT,
    Kind.WORK: "To open it, drop it on the Workshop",
    Kind.GOTRAN: "To run it, give it to gotran in the library",
    Kind.LESSONS: "To play against them, drop the file on the game of tic-tac-toe",
    Kind.DATA: "To give it to a program, drop it on the hopper",
    Kind.TAPE: "To give it to a program, drop it on the tape reader",
    Kind.PACK: "To mount it, drop it on the console",
    Kind.SCRIPT: "Type its actions at the workshop’s prompt, one at a time",
}
_FOR_DEVICE = {
    "typewriter": "Type below the paper, and press Enter.",
    "card reader": "Put cards in the hopper.",
    "tape reader": "Mount a tape.",
    "disk": "Mount a pack.",
}


def words_for(remedy: Remedy | None) -> str:
    """A sentence that tells how to apply a remedy; or nothing."""
    return _WORDS.get(remedy.action, "") if remedy else ""


def with_advice(error: UserError) -> str:
    """An error's message, and what to do about it."""
    advice = words_for(error.remedy)
    if isinstance(error, WrongFileError):
        found = error.found
        advice = _RUN_IT if found.boot or found.language else _USES.get(found.kind, "")
        advice = f"Its fault is at {found.faults[0]}" if found.faults else advice
    return f"{error}. {advice}" if advice else str(error)


def advice_for_wait(device: Device) -> str:
    """What to do for a device that the machine is waiting for."""
    if device.awaited_switch:
        return f"Type switch {device.awaited_switch}."
    return _FOR_DEVICE.get(device.name, "")
