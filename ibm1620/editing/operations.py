"""What each operation means, and how long it takes, in words for a programmer."""

from typing import Final

from assembler.parse.macro_table import MACROS
from assembler.parse.operations import NUMERIC
from simulator.isa import CARRIAGE_CODES, MNEMONICS, OPERATIONS, STANDARD, Mnemonic, Op, Use

#: The operands and the meaning of each operation that is not a plain mnemonic.
_STATEMENTS: Final = {
    "DS": ("n,at", "an area of n digits; the label names the last"),
    "DSS": ("n,at", "an area of n digits; the label names the first"),
    "DAS": ("n,at", "an area of n characters; the label names its second digit"),
    "DSB": ("n,count,at", "an array of n-digit areas; the label names the end of the first"),
    "DC": ("n,value,at", "a field of n digits; the label names the last"),
    "DSC": ("n,value,at", "n digits with no field flag; the label names the first"),
    "DFC": ("number,at", "a floating number; the label names its last digit"),
    "DAC": ("n,text,at", "n characters of text; the label names its second digit"),
    "DSAC": ("n,text,at", "n characters of text; the label names its last digit"),
    "DSA": ("a,b,...", "up to ten five-digit addresses; the label names the end of the first"),
    "DVLC": ("at,n,value,...", "fields of given lengths; the label names the end of the first"),
    "DNB": ("n,at", "n numeric blanks; the label names the last"),
    "DGM": ("at", "a group mark"),
    "DDA": ("at,drive,sector,count,core", "a disk control field; the label names its first digit"),
    "DOT": ("power,at", "a table of powers of 8, for OTD and DTO"),
    "DORG": ("a", "continue assembling at address a"),
    "DEND": ("entry", "end the source; the program starts at the entry"),
    "HEAD": ("c", "make symbols of up to five characters private to region c"),
    "TCD": ("entry", "end an overlay, which the loader then runs from the entry"),
    "TRA": ("", "load the next overlay"),
    "SEND": ("", "accepted and ignored"),
    "SKIP": (",channel", "skip the printer to a channel now"),
    "SKAP": (",channel", "skip the printer to a channel after it next prints"),
    "SPIM": (",lines", "space the printer by 1 to 3 lines now"),
    "SPAP": (",lines", "space the printer by 1 to 3 lines after it next prints"),
    "CALL": ("EXIT", "return to Monitor; LOAD,n,core loads program n, and LINK,n,core runs it too"),
    "GET": ("d", "have Monitor read as the declarative at d says"),
    "PUT": ("d", "have Monitor write as the declarative at d says"),
    "SEEK": ("d", "have Monitor seek as the declarative at d says"),
    "DTN": ("at,area", "the typewriter, numeric, for GET or PUT"),
    "DTA": ("at,area", "the typewriter, alphameric, for GET or PUT"),
    "DPTN": ("at,area", "paper tape, numeric, for GET or PUT"),
    "DPTA": ("at,area", "paper tape, alphameric, for GET or PUT"),
    "DCN": ("at,area", "cards, numeric, for GET or PUT"),
    "DCA": ("at,area", "cards, alphameric, for GET or PUT"),
    "DPRN": ("at,area", "the printer, numeric, for PUT"),
    "DPRA": ("at,area", "the printer, alphameric, for PUT"),
    "DD": ("at,dda,core", "a disk transfer, for GET, PUT or SEEK"),
    "DDW": ("at,dda,core", "a disk transfer with a check of its length, for GET, PUT or SEEK"),
    "DIV": ("A,B,a1,b1", "divide whole numbers, as LD a1,A and then D b1,B do"),
    "FA": ("A,B", "floating add: A becomes A + B"),
    "FS": ("A,B", "floating subtract: A becomes A - B"),
    "FM": ("A,B", "floating multiply: A becomes A × B"),
    "FD": ("A,B", "floating divide: A becomes A / B"),
    "FSQR": ("A,B", "A becomes the square root of B"),
    "FSIN": ("A,B", "A becomes the sine of B radians"),
    "FCOS": ("A,B", "A becomes the cosine of B radians"),
    "FATN": ("A,B", "A becomes the arctangent of B, in radians"),
    "FEX": ("A,B", "A becomes e to the power B"),
    "FEXT": ("A,B", "A becomes 10 to the power B"),
    "FLN": ("A,B", "A becomes the natural logarithm of B"),
    "FLOG": ("A,B", "A becomes the logarithm of B to base 10"),
    "FSRS": ("A,B", "shorten a mantissa, as FSR does"),
    "FSLS": ("A,B", "lengthen a mantissa, as FSL does"),
    "TFLS": ("A,B", "copy the floating number B to A"),
    "BTFS": ("A,B", "put the floating number B just below A, and call A"),
    "RFTY": ("A", "read the floating number A from the typewriter"),
    "RFCD": ("A", "read the floating number A from the next card"),
    "WFTY": ("A", "type the floating number A"),
    "WFCD": ("A", "punch the floating number A on a card"),
    "WFPR": ("A", "print the floating number A on a line"),
}

#: What Q8 and Q9 select: an indicator in a branch, or else a device.
_INDICATORS: Final = {
    **{f"0{switch}": f"program switch {switch}" for switch in "1234"},
    "09": "the last card indicator",
    "11": "the high/positive indicator",
    "12": "the equal/zero indicator",
    "13": "the high/positive or equal/zero indicator",
    "14": "the overflow indicator",
    "15": "the exponent check indicator",
    "19": "the any check indicator",
    "30": "the indicator for no index band",
    "31": "the indicator for index band A",
    "32": "the indicator for index band B",
    "33": "the printer's channel 9 indicator",
    "34": "the printer's channel 12 indicator",
}
_DEVICES: Final = {
    "01": "typewriter",
    "02": "tape punch",
    "03": "tape reader",
    "04": "card punch",
    "05": "card reader",
    "09": "printer",
}

#: The mnemonics whose meaning does not follow from their op code and their Q8 and Q9.
_SPECIAL_MEANINGS: Final = {
    "B7": "branch, in only 7 digits",
    "BB2": "branch back, in only 2 digits",
    "SPTY": "space the typewriter",
    "RCTY": "return the typewriter's carriage",
    "TBTY": "tabulate the typewriter",
    "BKTY": "backspace the typewriter",
    "IXTY": "move the typewriter's paper up a line",
    "PRDS": "dump numerically on the printer, without spacing",
    "PRNS": "print numerically, without spacing",
    "PRAS": "print alphamerically, without spacing",
    "RBPT": "read binary paper tape",
    "WBPT": "write binary paper tape",
    "SK": "seek a cylinder of the disk",
    "BSNX": "branch, and select no index band",
    "BSBA": "branch, and select index band A",
    "BSBB": "branch, and select index band B",
    "BSNI": "branch, and turn indirect addressing off",
    "BSIA": "branch, and turn indirect addressing on",
    **{
        f"{verb[0].upper()}{unit}{mark}N": f"{verb} {what}{check}"
        for verb in ("read", "write", "check")
        for unit, what in (("D", "disk sectors"), ("T", "a disk track"))
        for mark, check in (("", ""), ("G", ", with a group mark to check the length"))
    },
}

#: Microseconds on a Model 1 and on a Model 2, by basic mnemonic. None if the model lacks it.
TIMES: Final = {
    mnemonic: (model_1, model_2)
    for mnemonics, model_1, model_2 in (
        ("A AM S SM C CM", "160 + 80p", "65 + 10p + 5q"),
        ("M MM", "560 + 40q + 168pq", "160 + 10q + 40pq"),
        ("LD LDM", "400 + 40q", "175 + 15q"),
        ("TD TDM", "200", "80"),
        ("TF TFM TR", "160 + 40q", "65 + 15q"),
        ("TRNM", None, "65 + 15q"),
        ("BT BTM", "200 + 40q", "75 + 15q"),
        ("SF CF", "200", "70"),
        ("MF", "240", "80"),
        ("TNS TNF", "160 + 80q", "60 + 20q"),
        ("B", "200", "40"),
        ("BB", "200", "20"),
        ("BI BNI", "160 (200 if it branches)", "60"),
        ("BD BNF BNR BNG", "200 (240 if it branches)", "70"),
        ("NOP H", "160", "60"),
        ("FADD FSUB", "400 + 100p", "150 + 22p"),
        ("TFL BTFL", "240 + 40q", "95 + 15q"),
        ("BS", None, "60"),
        ("BBT BMK", None, "70"),
        ("ORF ANDF CPLF EORF", None, "60 + 20q"),
        ("FMUL", "1120 + 80p + 168pq", "280 + 30p + 40pq"),
        ("FDIV", "880 + 940p + 520pq", "345 + 270p + 97.5pq"),
        ("D DM", "160 + 740n + 520qn", "60 + 135n + 97.5qn"),
        ("BTA BTAM", None, "75 + 15q"),
        ("BX BCX", None, "115 + 5q"),
        ("BXM BCXM BLX BLXM BSX MA", None, "140"),
    )
    for mnemonic in mnemonics.split()
}


def summarize_operation(name: str) -> str | None:
    """Return a phrase for what an operation, in capitals, does. An unknown one gives None."""
    if name in _STATEMENTS:
        return _STATEMENTS[name][1]
    mnemonic = _mnemonic(name)
    if mnemonic is None:
        return None
    if name in _SPECIAL_MEANINGS:
        return _SPECIAL_MEANINGS[name]
    basic, selected = OPERATIONS[mnemonic.code].name, mnemonic.q[1:3]
    if selected == "..":
        return basic
    if mnemonic.code in (Op.BI, Op.BNI):
        return f"branch if {_INDICATORS[selected]} is {'on' if mnemonic.code == Op.BI else 'off'}"
    return f"{basic}, on the {_DEVICES[selected]}"


def describe_operation(name: str) -> str | None:
    """Return lines of plain text on an operation's operands, meaning and time, or None."""
    summary, mnemonic = summarize_operation(name), _mnemonic(name)
    if summary is None:
        return None
    if mnemonic:
        return "\n".join([f"{name}: {summary}", *_instruction_details(mnemonic)])
    heading = f"{name} {_STATEMENTS[name][0]}".rstrip() + f": {summary}"
    if name in MACROS:
        return f"{heading}\nA macro: it calls a subroutine, whose time depends on the numbers."
    if name in CARRIAGE_CODES:
        return f"{heading}\nOp code {Op.K} (K). Its time depends on the device."
    return heading


def _mnemonic(name: str) -> Mnemonic | None:
    if name in NUMERIC and int(name) in OPERATIONS:
        name = OPERATIONS[int(name)].mnemonic
    return MNEMONICS.get(name)


def _instruction_details(mnemonic: Mnemonic) -> list[str]:
    operation = OPERATIONS[mnemonic.code]
    is_basic = mnemonic.name == operation.mnemonic
    code = f"Op code {operation.code:02}" + ("." if is_basic else f" ({operation.mnemonic}).")
    uses = f" P {operation.p.value}." + (f" Q {operation.q.value}." if is_basic else "")
    lines = [code if mnemonic.q[1:3] == "07" else code + uses]  # The disk uses P in its own way.
    if mnemonic.model == 2:
        lines.append("It needs a Model 2.")
    elif operation.model_1 != STANDARD:
        lines.append(f'A Model 1 needs the special feature "{operation.model_1}".')
    if operation.mnemonic not in TIMES:
        cause = "the device" if operation.q is Use.CODE else "the numbers"
        return [*lines, f"Its time depends on {cause}."]
    times = TIMES[operation.mnemonic]
    by_model = [f"{time} µs on a Model {n}" for n, time in enumerate(times, 1) if time]
    if mnemonic.model == 2:
        by_model = by_model[-1:]
    lines.append(f"Time: {'; '.join(by_model)}.")
    if not times[1].isdigit():
        what = "mantissas" if operation.q is Use.FLOAT else "operands"
        lines.append(f"p and q count the digits of the {what}. Some values take more time or less.")
    if operation.code in (Op.D, Op.DM):
        lines.append("n counts the digits of the quotient.")
    return lines
