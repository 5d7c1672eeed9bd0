"""The instruction set, as data: operations, their mnemonics and the arithmetic tables.

The processor, the assembler and the disassembler all read these tables, so a new op code or
mnemonic starts here.
"""

from enum import Enum, IntEnum
from types import SimpleNamespace
from typing import Final, NamedTuple

from cards.code import FLAG

INSTRUCTION_LENGTH: Final = 12
MEMORY_SIZES: Final = (20_000, 40_000, 60_000)

# The fixed addresses of the product area and the arithmetic tables.
PRODUCT_START: Final = 80
PRODUCT_END: Final = 99
MULTIPLY_TABLE: Final = 100
ADD_TABLE: Final = 300
TABLES_END: Final = 400

#: The multiply and add tables, which a loader puts at 00100-00399. A Model 2 needs only the first.
TABLES: Final = bytes(
    digit
    for half in (0, 5)
    for a in range(10)
    for b in range(half, half + 5)
    for digit in (a * b % 10, a * b // 10)
) + bytes((a + b) % 10 | (FLAG if a + b > 9 else 0) for a in range(10) for b in range(10))


class Indicator(IntEnum):
    """The indicators that BI and BNI test, by IBM's numbers. 1 to 4 are the program switches."""

    READ_CHECK = 6
    WRITE_CHECK = 7
    LAST_CARD = 9
    HIGH = 11
    EQUAL = 12
    HIGH_OR_EQUAL = 13
    OVERFLOW = 14
    EXPONENT_CHECK = 15
    PARITY_EVEN = 16
    PARITY_ODD = 17
    ANY_CHECK = 19
    PRINTER_CHECK = 25
    BAND_0 = 30
    BAND_1 = 31
    BAND_2 = 32
    CHANNEL_9 = 33
    CHANNEL_12 = 34
    PRINTER_BUSY = 35
    ADDRESS_CHECK = 36
    WRONG_LENGTH = 37
    CYLINDER_OVERFLOW = 38
    ANY_DISK_CHECK = 39


#: The special features of each model. A machine can be built without any of them.
FEATURES: Final = {
    1: ("indirect", "divide", "additional", "floating", "disk"),
    2: ("floating", "index", "binary", "disk"),
}

#: Stands in place of a feature for an operation that every machine of a model has.
STANDARD: Final = "standard"


class Use(Enum):
    """What an operation does with its P or its Q."""

    NONE = "is not used"
    BRANCH = "is where to go"
    DIGIT = "addresses one digit"
    FIELD = "addresses a field by its units digit"
    FLOAT = "addresses a floating-point number by its exponent"
    RECORD = "addresses a record by its first digit"
    TEXT = "addresses alphameric text by the odd digit of its first character"
    IMMEDIATE = "is itself the data"
    CODE = "selects an indicator, a device or a mode"
    MASKED = "is a mask digit and a four-digit address"


class Operation(NamedTuple):
    """One op code: its names, how it uses P and Q, and which machines have it."""

    code: int
    mnemonic: str
    name: str
    p: Use
    q: Use
    # The feature that it needs on each model, or None if that model cannot have the operation.
    model_1: str | None = STANDARD
    model_2: str | None = STANDARD


_NONE, _BRANCH, _DIGIT, _FIELD, _FLOAT, _RECORD, _TEXT, _IMMEDIATE, _CODE, _MASKED = Use

#: Every operation, by its op code.
OPERATIONS: Final = {
    operation.code: operation
    for operation in (
        Operation(1, "FADD", "floating add", _FLOAT, _FLOAT, "floating", "floating"),
        Operation(2, "FSUB", "floating subtract", _FLOAT, _FLOAT, "floating", "floating"),
        Operation(3, "FMUL", "floating multiply", _FLOAT, _FLOAT, "floating", "floating"),
        Operation(5, "FSL", "floating shift left", _DIGIT, _FIELD, "floating", "floating"),
        Operation(6, "TFL", "transmit floating", _FLOAT, _FLOAT, "floating"),
        Operation(7, "BTFL", "branch and transmit floating", _BRANCH, _FLOAT, "floating"),
        Operation(8, "FSR", "floating shift right", _FIELD, _FIELD, "floating", "floating"),
        Operation(9, "FDIV", "floating divide", _FLOAT, _FLOAT, "floating", "floating"),
        Operation(10, "BTAM", "branch and transmit address immediate", _BRANCH, _IMMEDIATE, None),
        Operation(11, "AM", "add immediate", _FIELD, _IMMEDIATE),
        Operation(12, "SM", "subtract immediate", _FIELD, _IMMEDIATE),
        Operation(13, "MM", "multiply immediate", _FIELD, _IMMEDIATE),
        Operation(14, "CM", "compare immediate", _FIELD, _IMMEDIATE),
        Operation(15, "TDM", "transmit digit immediate", _DIGIT, _IMMEDIATE),
        Operation(16, "TFM", "transmit field immediate", _FIELD, _IMMEDIATE),
        Operation(17, "BTM", "branch and transmit immediate", _BRANCH, _IMMEDIATE),
        Operation(18, "LDM", "load dividend immediate", _DIGIT, _IMMEDIATE, "divide"),
        Operation(19, "DM", "divide immediate", _DIGIT, _IMMEDIATE, "divide"),
        Operation(20, "BTA", "branch and transmit address", _BRANCH, _FIELD, None),
        Operation(21, "A", "add", _FIELD, _FIELD),
        Operation(22, "S", "subtract", _FIELD, _FIELD),
        Operation(23, "M", "multiply", _FIELD, _FIELD),
        Operation(24, "C", "compare", _FIELD, _FIELD),
        Operation(25, "TD", "transmit digit", _DIGIT, _DIGIT),
        Operation(26, "TF", "transmit field", _FIELD, _FIELD),
        Operation(27, "BT", "branch and transmit", _BRANCH, _FIELD),
        Operation(28, "LD", "load dividend", _DIGIT, _FIELD, "divide"),
        Operation(29, "D", "divide", _DIGIT, _FIELD, "divide"),
        Operation(30, "TRNM", "transmit record, no record mark", _RECORD, _RECORD, None),
        Operation(31, "TR", "transmit record", _RECORD, _RECORD),
        Operation(32, "SF", "set flag", _DIGIT, _NONE),
        Operation(33, "CF", "clear flag", _DIGIT, _NONE),
        Operation(34, "K", "control", _NONE, _CODE),
        Operation(35, "DN", "dump numerically", _RECORD, _CODE),
        Operation(36, "RN", "read numerically", _RECORD, _CODE),
        Operation(37, "RA", "read alphamerically", _TEXT, _CODE),
        Operation(38, "WN", "write numerically", _RECORD, _CODE),
        Operation(39, "WA", "write alphamerically", _TEXT, _CODE),
        Operation(41, "NOP", "no operation", _NONE, _NONE),
        Operation(42, "BB", "branch back", _NONE, _NONE),
        Operation(43, "BD", "branch on digit", _BRANCH, _DIGIT),
        Operation(44, "BNF", "branch no flag", _BRANCH, _DIGIT),
        Operation(45, "BNR", "branch no record mark", _BRANCH, _DIGIT),
        Operation(46, "BI", "branch indicator", _BRANCH, _CODE),
        Operation(47, "BNI", "branch no indicator", _BRANCH, _CODE),
        Operation(48, "H", "halt", _NONE, _NONE),
        Operation(49, "B", "branch", _BRANCH, _NONE),
        Operation(55, "BNG", "branch no group mark", _BRANCH, _DIGIT, "disk", "disk"),
        Operation(60, "BS", "branch and select", _BRANCH, _CODE, None),
        Operation(61, "BX", "branch and modify index", _BRANCH, _FIELD, None, "index"),
        Operation(62, "BXM", "branch, modify index immediate", _BRANCH, _IMMEDIATE, None, "index"),
        Operation(63, "BCX", "branch conditionally, modify index", _BRANCH, _FIELD, None, "index"),
        Operation(64, "BCXM", "branch conditionally immediate", _BRANCH, _IMMEDIATE, None, "index"),
        Operation(65, "BLX", "branch and load index", _BRANCH, _FIELD, None, "index"),
        Operation(66, "BLXM", "branch, load index immediate", _BRANCH, _IMMEDIATE, None, "index"),
        Operation(67, "BSX", "branch and store index", _BRANCH, _FIELD, None, "index"),
        Operation(70, "MA", "move address", _FIELD, _FIELD, None, "index"),
        Operation(71, "MF", "move flag", _DIGIT, _DIGIT, "additional"),
        Operation(72, "TNS", "transfer numeric strip", _FIELD, _FIELD, "additional"),
        Operation(73, "TNF", "transfer numeric fill", _FIELD, _FIELD, "additional"),
        Operation(90, "BBT", "branch on bit", _BRANCH, _MASKED, None, "binary"),
        Operation(91, "BMK", "branch on mask", _BRANCH, _MASKED, None, "binary"),
        Operation(92, "ORF", "OR to field", _FIELD, _FIELD, None, "binary"),
        Operation(93, "ANDF", "AND to field", _FIELD, _FIELD, None, "binary"),
        Operation(94, "CPLF", "complement octal field", _FIELD, _FIELD, None, "binary"),
        Operation(95, "EORF", "exclusive OR to field", _FIELD, _FIELD, None, "binary"),
        Operation(96, "OTD", "octal to decimal", _FIELD, _FIELD, None, "binary"),
        Operation(97, "DTO", "decimal to octal", _DIGIT, _FIELD, None, "binary"),
    )
}

#: Each op code by its mnemonic: `Op.TF` is 26. These are plain integers, since the members of an
#: enum would slow the interpreted processor.
Op: Final = SimpleNamespace(**{o.mnemonic: o.code for o in OPERATIONS.values()})

#: The operations that name an index register by flags on Q8-Q10. Their Q is never indexed or
#: indirect.
INDEX_OPERATIONS: Final = range(Op.BX, Op.BSX + 1)

#: The operations that call a subroutine.
CALLS: Final = ("BT", "BTM", "BTFL", "BTA", "BTAM")

#: The printer's Q10 Q11 for each carriage mnemonic, by channel or by count of lines, from 1.
CARRIAGE_CODES: Final = {
    "SKIP": (71, 72, 73, 74, 75, 76, 77, 78, 79, 70, 33, 34),
    "SKAP": (41, 42, 43, 44, 45, 46, 47, 48, 49, 40, 3, 4),
    "SPIM": (51, 52, 53),
    "SPAP": (21, 62, 63),
}


class Mnemonic(NamedTuple):
    """A name that SPS has for an op code, perhaps with some digits of Q filled in."""

    name: str
    code: int
    q: str = "....."  # The Q digits that the name fixes; the operand supplies each dot.
    model: int = 1  # The first model that has it.
    length: int = INSTRUCTION_LENGTH


def _with_fixed_q(q: str, names: str, model: int = 1) -> list[Mnemonic]:
    """Return mnemonics that fix the same digits of Q. Each is written NAME=code."""
    pairs = (entry.split("=") for entry in names.split())
    return [Mnemonic(name, int(code), q, model) for name, code in pairs]


def _by_last_q_digit(code: int, q: str, names: str, model: int = 1) -> list[Mnemonic]:
    """Return mnemonics of one op code that differ in Q11. Each is written NAME=digit."""
    pairs = (entry.split("=") for entry in names.split())
    return [Mnemonic(name, code, q + digit, model) for name, digit in pairs]


#: Every instruction mnemonic but the carriage ones. Of two synonyms the usual one comes first.
MNEMONICS: Final = {
    mnemonic.name: mnemonic
    for mnemonic in (
        *(Mnemonic(o.mnemonic, o.code, model=1 if o.model_1 else 2) for o in OPERATIONS.values()),
        Mnemonic("B7", Op.B, length=7),
        Mnemonic("BB2", Op.BB, length=2),
        *_with_fixed_q(".01..", "BC1=46 BNC1=47 DNTY=35 RNTY=36 RATY=37 WNTY=38 WATY=39"),
        *_with_fixed_q(".02..", "BC2=46 BNC2=47 DNPT=35 WNPT=38 WAPT=39"),
        *_with_fixed_q(".03..", "BC3=46 BNC3=47 RNPT=36 RAPT=37"),
        *_with_fixed_q(".04..", "BC4=46 BNC4=47 DNCD=35 WNCD=38 WACD=39"),
        *_with_fixed_q(".05..", "RNCD=36 RACD=37"),
        *_with_fixed_q(".09..", "BLC=46 BNLC=47"),
        *_with_fixed_q(".09.0", "PRD=35 PRN=38 PRA=39"),
        *_with_fixed_q(".09.1", "PRDS=35 PRNS=38 PRAS=39"),
        *_with_fixed_q(".11..", "BH=46 BP=46 BNH=47 BNP=47"),
        *_with_fixed_q(".12..", "BE=46 BZ=46 BNE=47 BNZ=47"),
        *_with_fixed_q(".13..", "BNL=46 BNN=46 BL=47 BN=47"),
        *_with_fixed_q(".14..", "BV=46 BNV=47"),
        *_with_fixed_q(".15..", "BXV=46 BNXV=47"),
        *_with_fixed_q(".19..", "BA=46 BNA=47"),
        *_with_fixed_q(".30..", "BNBS=46 BEBS=47", model=2),
        *_with_fixed_q(".31..", "BBAS=46 BANS=47", model=2),
        *_with_fixed_q(".32..", "BBBS=46 BBNS=47 WBPT=39", model=2),
        *_with_fixed_q(".33..", "RBPT=37", model=2),
        *_with_fixed_q(".33..", "BCH9=46"),
        *_with_fixed_q(".34..", "BCOV=46"),
        *_by_last_q_digit(Op.K, ".01.", "SPTY=1 RCTY=2 TBTY=8"),
        *_by_last_q_digit(Op.K, ".01.", "BKTY=3 IXTY=4", model=2),
        *_by_last_q_digit(Op.K, ".07.", "SK=1"),
        *_by_last_q_digit(Op.RN, ".07.", "RDGN=0 CDGN=1 RDN=2 CDN=3 RTGN=4 CTGN=5 RTN=6 CTN=7"),
        *_by_last_q_digit(Op.WN, ".07.", "WDGN=0 WDN=2 WTGN=4 WTN=6"),
        *_by_last_q_digit(Op.BS, "....", "BSNX=0 BSBA=1 BSBB=2 BSNI=8 BSIA=9", model=2),
    )
}
