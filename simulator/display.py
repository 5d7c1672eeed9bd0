"""A machine's devices as a notebook displays them."""

from cards import markup
from cards.media import Deck, Paper, Plot
from cards.plots import plot_svg
from simulator.devices import Devices
from simulator.devices.device import OutputDevice
from simulator.devices.typewriter import Typewriter


def output_html(devices: Devices) -> str:
    """Return the typewriter's paper, and then what each other device has put out, by name."""
    typewriter = devices.of_type(Typewriter)
    parts = [markup.paper(typewriter.paper)]
    for device in devices:
        if isinstance(device, OutputDevice) and device.log.size:
            parts += [markup.note(f"From the {device.name}:"), _contents_html(device)]
    return "".join(parts)


def _contents_html(device: OutputDevice) -> str:
    match device.contents():
        case Deck(cards):
            return markup.deck(cards)
        case Paper() as paper:
            return markup.paper(paper.text)
        case Plot() as plot:
            return markup.picture(plot_svg(plot), "the plotter's drawing")
    return markup.note(device.status())
