"""One small program of our own, printed in each layout."""

from assembler import assemble

# Address as the label has it, first address, length, digits, label, operation, operands.
CARDS = [
    (402, 402, 12, "16 00511 000]3", "START", "TFM", "LEFT,3,10"),
    (414, 414, 12, "39 00493 00100", "LOOP", "WATY", "TEXT,,, SAY IT"),
    (426, 426, 12, "34 00000 00102", "", "RCTY", ""),
    (438, 438, 12, "21 00509 0051O", "", "A", "SUM,-WHERE"),
    (450, 450, 12, "12 00511 000]1", "", "SM", "LEFT,1,10"),
    (462, 462, 12, "46 00414 01100", "", "BP", "LOOP"),
    (474, 474, 12, "48 00000 00000", "", "H", ""),
    (491, 486, 6, "]0012L", "", "DC", "6,-123"),
    (493, 492, 6, "M8490|", "TEXT", "DAC", "3,HI@"),
    (504, 498, 7, "]000042", "", "DC", "7,42"),
    (509, 505, 5, "]0000", "SUM", "DC", "5,0"),
    (511, 510, 2, "]0", "LEFT", "DC", "2,0"),
    (516, 512, 5, "]0511", "WHERE", "DSA", "LEFT"),
    (402, 402, 0, "", "", "DEND", "START"),
]
SOURCE = "".join(f"     {label:6}{op:4}{rest}".rstrip() + "\n" for *_, label, op, rest in CARDS)
_UNFLAGGED = str.maketrans("]JKLMNOPQR|", "0123456789@")


def _with_lengths(address, length, digits, operation):
    if operation in ("DC", "DAC", "DSA"):
        digits = f"{length:05} {digits if operation == 'DSA' else ''}"
    return f"{address:05} {digits.replace(']', '-')}"


def _lines(layout):
    for n, (address, first, length, digits, label, op, operands) in enumerate(CARDS, 1):
        numbers, card = _with_lengths(address, length, digits, op), f"{n * 10:05} {label:6} {op:4}"
        match layout:
            case "right-82" | "right-81":
                yield f"{card} {operands}".ljust(int(layout[-2:]) - 1) + numbers
            case "left-23":
                yield f"{numbers:22}{card} {operands}"
            case "left-22":
                yield f"{numbers:21}{card}{operands}"
            case "museum":
                yield " " * 15 + "".join("_" if digit in "]JKLMNOPQR" else " " for digit in digits)
                plain = digits.translate(_UNFLAGGED)
                yield f"{n:7}  {first:05} {plain:22}{label:7}{op:5}{operands}"
            case "spread":
                yield f"{first:05} {digits:18}{label:16}{op:8}{operands}"


def sample(layout):
    if layout == "ibm1620":
        return assemble(SOURCE).listing()
    return "".join(f"{line.rstrip()}\n" for line in _lines(layout))
