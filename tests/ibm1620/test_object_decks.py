"""Monitor's object decks: reading, writing, disassembling, running and storing them."""

import hashlib
import json
from pathlib import Path

import pytest

from assembler import assemble
from cards.errors import MediaError
from cards.object_decks import read_object_deck
from ibm1620 import assemble_file
from tests.commandline import ibm1620
from tests.support import ROOT, corpus_file

RETRO = "pkimpel/retro-1620"
COLD_START = "3400032007013600032007024902402511963611300102"


def recorded(name):
    return json.loads((ROOT / "tests/data/corpus" / name).read_text())


CASES = {case["name"]: case for case in recorded("monitor-cases.json") if "cards" in case}
SOURCES = {source["name"]: source for source in recorded("relocatable-sources.json")}
EXAMPLE = CASES["example"]["cards"]
SURVIVING = {
    "software/demos/EQTCD/EQTCD-Monitor-I-Relocatable-Object.card": 3224,
    "software/diagnostics/XR01/XR01-Relocatable-Object.card": 2402,
    "software/demos/Winter-Pi/Winter-Pi-SPS-IID-Object.card": 2540,
}
# Its entry is not its first instruction, and it types through a relocated address.
GREETER = "wrong waty no\ngo waty -to\n call exit\nto dsa hi\nhi dac 3,hi@\nno dac 3,no@\n dend go"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def pack():
    return corpus_file(RETRO, "software/monitor/1620-Monitor-I-Image.zip")


def write(name, lines):
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def loads(cards):
    deck = read_object_deck(cards, "deck")
    return deck.loads(2402), deck.loads(10_000)


def disassembled(name):
    result = ibm1620("disasm", name)
    assert (result.exit_code, result.stderr) == (0, "")
    return assemble(result.stdout)


def test_relocation_adds_the_load_address_to_marked_fields_alone():
    [(digits, end)] = read_object_deck(EXAMPLE, "deck").loads(10_000)
    figures = "".join(str(digits[at] & 15) for at in range(10_000, 10_032))
    assert (figures, end) == ("261002100500" + "4910000" + "007" + "10021" + "00500", 10_032)


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        (1, "0", "card 2, column 1: an address must be here"),
        (6, "7", "card 2, column 6: no item has the code 7"),
        (7, "J3", "card 2, column 7: instructions have 12 digits each"),
        (7, "Q4", "card 2, column 9: 84 digits from here would pass column 75"),
        (80, "7", "card 2, column 76: this card is numbered 00007, where 00002 must come"),
    ],
)
def test_an_error_names_the_card_and_the_column(column, text, message):
    first, card, *rest = CASES["relocation"]["cards"]
    damaged = card[: column - 1] + text + card[column - 1 + len(text) :]
    with pytest.raises(MediaError, match=message):
        read_object_deck([first, damaged, *rest], "deck")


@pytest.mark.parametrize("name", CASES)
def test_our_deck_loads_what_ibms_does(name):
    program = assemble("\n".join(CASES[name]["source"]))
    assert loads(program.monitor_deck()) == loads(CASES[name]["cards"])


@pytest.mark.parametrize("name", CASES)
def test_a_disassembly_loads_what_its_deck_does(name):
    cards = CASES[name]["cards"]
    assert loads(disassembled(write("deck.txt", cards)).monitor_deck()) == loads(cards)


def test_identify_describes_a_deck():
    report = ibm1620("identify", write("deck.txt", EXAMPLE)).stdout
    assert "relocatable, from 00000 to 00031" in report
    assert "To run it: ibm1620 run deck.txt" in report


def test_a_plain_source_is_put_above_monitor_and_its_entry_is_told():
    write("my.sps", [GREETER])
    result = ibm1620("asm", "my.sps", "--format", "monitor", "-o", "my.obj")
    assert "--entry 2414" in result.stderr
    assert Path("my.obj").read_text().startswith("]2402K")
    result = ibm1620("asm", "my.sps", "--format", "monitor", "-o", "my.obj", "--origin", 500)
    assert "would overwrite Monitor" in result.stderr


@pytest.mark.parametrize("path", SURVIVING)
def test_a_surviving_deck_is_disassembled(path):
    file = corpus_file(RETRO, path)
    program = disassembled(file)
    assert program.entry == SURVIVING[path]
    assert loads(program.monitor_deck()) == loads(file.read_text().splitlines())


@pytest.mark.parametrize("name", SOURCES)
def test_the_deck_of_a_surviving_source_loads_as_recorded(name):
    wanted = SOURCES[name]
    cards = assemble_file(corpus_file(wanted["repo"], wanted["path"])).monitor_deck()
    deck = read_object_deck(cards, name)
    assert deck.items[-1].address == wanted["end"]
    assert loads(disassembled(write("deck.txt", cards)).monitor_deck()) == loads(cards)
    if wanted["relocatable"]:
        at = wanted["loaded"]["at"]
        core = {address: d for digits, _ in deck.loads(at) for address, d in digits.items()}
        digits = bytes(core[at + n] for low, high in wanted["ranges"] for n in range(low, high + 1))
        assert hashlib.sha256(digits).hexdigest() == wanted["loaded"]["core_sha256"]
        fields = [field for item in deck.items for field in item.relocated_fields()]
        assert len(fields) == wanted["relocated_fields"]
        assert cards[0][8:75] == wanted["header"]["digits"]
        assert deck.subprogram_name == name.upper()


@pytest.mark.parametrize(("control", "entry"), [("", 2414), ("*ASSEMBLE RELOCATABLE", 12)])
def test_our_deck_runs_and_is_stored_under_monitor(pack, control, entry):
    ibm1620("asm", write("my.sps", [control, GREETER]), "--format", "monitor", "-o", "my.obj")
    assert ibm1620("run", "my.obj", "--entry", entry).stdout.strip() == "HI"
    assert "--entry" in ibm1620("run", "my.obj").stderr
    ibm1620("run", "my.obj", "--entry", entry, "--store", "hi", "--save-disk", "my.zip")
    assert ibm1620("run", "--disk", "my.zip", "--call", "hi").stdout.strip() == "HI"


@pytest.mark.parametrize("control", ["", "||SPS", "*ASSEMBLE RELOCATABLE"])
def test_a_source_with_monitors_macros_runs_under_monitor(pack, control):
    source = [control, "go put t", " call exit", "t dta ,hi", "hi dac 3,hi@", " dend go"]
    assert ibm1620("run", write("my.sps", source)).stdout.strip() == "HI"


def test_a_relocatable_source_that_exits_to_monitor_runs_under_it(pack):
    result = ibm1620("run", write("my.sps", ["*ASSEMBLE RELOCATABLE", GREETER]))
    assert (result.exit_code, result.stdout.strip()) == (0, "HI")


@pytest.mark.parametrize("control", ["", "*ASSEMBLE RELOCATABLE"])
def test_a_source_with_our_own_operations_is_assembled_by_us_for_monitor(pack, control):
    source = [control, "x dfc 2.25", "go fsqr x,x", " wfty x", " call exit", " dend go"]
    result = ibm1620("run", "--monitor", write("my.sps", source))
    assert (result.exit_code, result.stdout.strip()) == (0, "1.5")


def test_a_program_that_begins_with_a_macro_is_taken_to_start_there():
    write("my.sps", ["go fa a,a", " h", " b go", "a ds 10", " dend go"])
    assert ibm1620("asm", "my.sps", "--format", "monitor", "-o", "my.obj").stderr == ""


def test_ibms_deck_gets_ibms_subroutines(pack):
    source = [" dorg 2402", "go fa a,a", " td r,a-9", " wnty r", " call exit", " dc 8,20000000"]
    write("my.sps", ["*OUTPUT CARD", *source, "a dc 2,1", "r ds 1", " dc 1,@", " dend go"])
    assert ibm1620("run", "my.sps", "--monitor", "--punch", "my.obj").stdout.startswith("4")
    assert "needing Monitor's SPS subroutines" in ibm1620("identify", "my.obj").stdout
    assert ibm1620("run", "my.obj", "--entry", 2402).stdout.startswith("4")
    ibm1620("run", "my.obj", "--entry", 2402, "--store", "add", "--save-disk", "my.zip")
    assert ibm1620("run", "--disk", "my.zip", "--call", "add").stdout.startswith("4")


def test_a_long_remark_does_not_stop_a_job_on_ones_own_pack(pack):
    job = [COLD_START, "||JOB 5".ljust(31) + "A REMARK " * 9, "||FORX5", "      TYPE 1"]
    write("job.txt", [*job, "    1 FORMAT(2HHI)", "      END", "||||"])
    assert ibm1620("run", "job.txt", "--disk", pack, "--model", 2).stdout.strip() == "HI"


@pytest.mark.slow
def test_subroutines_that_we_assemble_draw_the_recorded_plots(pack):
    Path("my.zip").write_bytes(pack.read_bytes())
    disk = ["--disk", "my.zip"]
    for name in ("1620-LM-042-PLOT", "1620-LM-042-CHAR", "POINT", "CIRCLE", "PARAB"):
        source, called = corpus_file(RETRO, f"software/plotter/{name}.sps"), name.split("-")[-1]
        ibm1620("asm", source, "--format", "monitor", "-o", "x.obj")
        result = ibm1620("run", "x.obj", "--store", called, *disk, "--save-disk", "my.zip")
        assert result.stderr == f"Stored {called} in my.zip.\n"
    runs = [run for case in recorded("disk-runs.json") for run in case["runs"]]
    plots = {run["load"][0]: run["plot_sha256"] for run in runs if "plot_sha256" in run}
    for demo in ("Circle-Demo-1", "Char-Demo-1", "Parabola-Demo-1"):
        job = corpus_file(RETRO, f"software/plotter/{demo}.card")
        ibm1620("run", job, "--monitor", *disk, "--plot", "plot.txt")
        commands = "".join(Path("plot.txt").read_text().split())
        assert hashlib.sha256(commands.encode()).hexdigest() == plots[demo.lower()]


def test_a_compiled_fortran_program_is_read_and_running_it_is_refused(pack):
    source = ["*POBJP4", "      DO 2 I=1,3", "2     TYPE 1,I", "1     FORMAT(I4)", "      END"]
    ibm1620("run", write("my.f", source), "--punch", "my.obj")
    assert "a Monitor object deck of 10 cards" in ibm1620("identify", "my.obj").stdout
    assert "run its source" in ibm1620("run", "my.obj").stderr
