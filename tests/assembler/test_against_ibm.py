"""IBM's own SPS processor, running on our simulator, gives programs the digits that we do."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

import ibm1620
from tests.assembler.helpers import cards
from tests.support import corpus_file

SHA256 = "516f7b2b19b7b6a9897b01e00b02acf1642da2f00c9b3eb085a3435f3b950710"
LIMIT = 5_000_000
FILLER = 7  # What core holds before a deck is loaded, so that a stray zero shows.

MNEMONICS = """
    A S M C LD D AM SM MM CM LDM DM FADD FSUB FMUL FSL TFL BTFL FSR FDIV TD TDM TF TFM TR SF CF MF
    TNS TNF B BT BTM BB BD BNF BNR BI BNI NOP H K DN RN RA WN WA BC1 BC2 BC3 BC4 BNC1 BNC2 BNC3 BNC4
    BLC BNLC BH BP BNH BNP BE BZ BNE BNZ BNL BNN BL BN BV BNV BXV BNXV BA BNA DNTY RNTY RATY WNTY
    WATY DNPT WNPT WAPT RNPT RAPT DNCD WNCD WACD RNCD RACD SPTY RCTY TBTY 00 11 15 16 51 66 99
""".split()  # noqa: SIM905
LABELS = ["A", "B2", "1ST", "A/B", "X.=@", "DS", "FIVE5", "SIXSIX", "12345A", "TF"]
KINDS = ["DS", "DSS", "DAS", "DSB", "DC", "DSC", "DAC", "DSA", "DNB", "DORG", "HEAD"]


def expression(random, symbols):
    """At most three terms and one product, which keeps the value within five digits."""

    def term():
        return random.choice([str(random.randint(0, 9999)), "*", "0", *symbols[-6:]])

    first = random.choice(["", "", "-"]) + term() + random.choice(["", "", "*2", "*0"])
    return first + "".join(random.choice("+-") + term() for _ in range(random.randint(0, 2)))


def instruction(random, symbols):
    flags = "".join(str(n) for n in sorted({random.randint(0, 11) for _ in range(3)}))
    operands = [random.choice(["", *[expression(random, symbols)] * 3]) for _ in "PQ"]
    operands += random.choice(["", flags, "10"]), "A REMARK, TOO"
    return random.choice(MNEMONICS), ",".join(operands[: random.randint(0, 4)])


def declarative(random, kind, symbols):
    length = random.choice([1, 2, 3, 5, 12, 30])
    address = random.choice(["", "", f",{random.randint(6000, 6100) | 1}"])
    match kind:
        case "DS" | "DSS" | "DAS" | "DNB":
            return f"{length}{address}"
        case "DSB":
            return f"{length},{random.randint(1, 4)}{address}"
        case "DC" | "DSC":
            mark = random.choice(["", "@"]) if length > 1 else ""
            value = random.randint(0, 10 ** random.randint(1, length - len(mark)) - 1)
            return f"{length},{random.choice(['', '-'])}{value}{mark}{address}"
        case "DAC":
            text = "".join(random.choice("AJSZ09 .)+$*-/,(=") for _ in range(length - 1))
            if length >= 30:
                address = ""  # IBM's processor would write it over the 60th digit of the text.
            return f"{length},{text}{random.choice('X@')}{address}"
        case "DSA":
            return ",".join(expression(random, symbols) for _ in range(random.randint(1, 2)))
    return random.choice([f"*+{length}", "*-3", str(random.randint(1000, 5000))])


@st.composite
def sources(draw):
    random = draw(st.randoms(use_true_random=True))
    plan, defined, region = [], [], ""
    for kind in draw(st.lists(st.sampled_from(KINDS + ["instruction"] * 8), min_size=12)):
        label = random.choice(LABELS)
        if kind == "HEAD":
            region, label = random.choice(["", "X", "7"]), ""
        key = ("" if len(label) == 6 else region, label)
        label = "" if key in defined else label
        defined += [key] if label else []
        plan.append((kind, label, region))

    statements = [" DORG 500"]
    for kind, label, region in plan:
        symbols = [name for home, name in defined if home == region or len(name) == 6]
        random.shuffle(symbols)
        if kind == "instruction":
            # IBM's processor takes a $ only in an operand of one term.
            foreign = [f"{home}${name}" for home, name in defined if len(name) < 6]
            operation, operands = instruction(random, symbols)
            if foreign and random.random() < 0.2:
                operands = f"{random.choice(foreign)},{random.choice(foreign)}"
        else:
            operation = kind
            operands = region if kind == "HEAD" else declarative(random, kind, symbols)
        statements.append(f"{label} {operation} {operands}")
    return cards(*statements, f" DEND {random.randint(201, 999) * 2}")


@cache
def processor():
    """A machine with IBM's processor loaded, and a snapshot of it waiting for the first pass."""
    machine = ibm1620.Machine()
    operator = ibm1620.Operator(machine)
    operator.switch(1, True)
    operator.switch(3, True)  # A condensed deck.
    operator.cards(ibm1620.read_deck(corpus_file("mdoege/Py1620", "sps.txt", SHA256)))
    operator.load()
    assert operator.run(LIMIT).reason == "halt"
    return machine, machine.snapshot()


def punched_by_ibm(source):
    machine, loaded = processor()
    machine.restore(loaded)
    for _ in range(2):
        machine.add_cards(source.splitlines())
        assert machine.run(LIMIT).reason == "halt", machine.paper
    assert "END OF PASSII" in machine.paper and " ER " not in machine.paper, machine.paper
    return machine.punch.take()


def core_after_loading(deck):
    """Core above the loader's own area, and where START then goes."""
    machine = ibm1620.Machine()
    machine.core[:] = bytes([FILLER]) * machine.memory
    machine.add_cards(deck)
    machine.press_load()
    assert machine.run(LIMIT).reason == "halt"
    machine.run(1)
    return {at: d for at, d in enumerate(machine.core) if at >= 100 and d != FILLER}, machine.ic


def test_both_decks_load_the_same_core():
    processor()

    @settings(max_examples=settings().max_examples // 2 if ibm1620.COMPILED else 2)
    @given(sources())
    def compare(source):
        ours = ibm1620.assemble(source).deck()
        assert core_after_loading(ours) == core_after_loading(punched_by_ibm(source))

    compare()
