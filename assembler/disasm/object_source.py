"""From the items of a Monitor object deck back to SPS that loads the same digits.

An absolute deck is traced like any other digits. A relocatable one says where its instructions and
addresses are. In its source an operand is a name if the loader relocates it, and else a number.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from assembler.disasm.decoding import number, values
from assembler.disasm.disassembler import (
    Piece,
    Writer,
    has_automatic_flag,
    loaded_pieces,
    one_digit,
    pieces_of,
    source_line,
)
from assembler.disasm.tracing import SHORT_FORMS, Address, Code, Trace
from assembler.resolve.declaratives import DDA_CORE_ADDRESS, LONGEST_CONSTANT
from assembler.resolve.instructions import Q7
from cards.code import FLAG, VALUE
from cards.object_decks import LOAD_ADDRESS, Item, ItemCode, ObjectDeck
from simulator.isa import INSTRUCTION_LENGTH, Use

_BASE = "BASE"  # The label of a relocatable program's first digit.
_NO_ENTRY = -1
_MACRO_OPERANDS = (19, 23)  # Where the TFM that starts a macro points, from its first digit.


def likely_entry(deck: ObjectDeck) -> int:
    """Guess where a program starts, which its deck does not say: at its first instruction."""
    items = deck.program_items
    if deck.is_relocatable:
        return next((item.address for item in items if item.code is ItemCode.INSTRUCTIONS), 0)
    digits = _digits_of(items)
    trace = Trace(digits, _NO_ENTRY)
    opening = trace.decode(min(digits, default=_NO_ENTRY))
    if opening and opening.name == "TFM" and (opening.q.value or 0) - opening.at in _MACRO_OPERANDS:
        return opening.at  # Tracing overlooks the linkage of a macro.
    first = min(trace.code, default=min(digits, default=LOAD_ADDRESS))
    before = trace.decode(first - INSTRUCTION_LENGTH)  # Tracing overlooks a lone branch.
    return before.at if before and before.p.use is Use.BRANCH and before.p.value == first else first


def object_source(deck: ObjectDeck, entry: int) -> str:
    """Return SPS for Monitor I whose object deck loads as this one does."""
    overlays = list(_overlays(deck.items))
    owners: dict[int, Piece] = {}
    parts: list[_Layer | list[str]] = []
    for whole_items, ending in overlays:
        items = _without_last_padding(whole_items, deck.items[-1].address)
        start = ending.address if ending.code is ItemCode.RUN else entry
        placed = [item for item in items if item.address < 0 or item.is_absolute]
        if deck.is_relocatable:
            parts.append(list(_placed_statements(placed)))
            layers = _layers(item for item in items if item not in placed)
            parts += (_RelocatableLayer(layer, entry, owners) for layer in layers)
        else:
            trace = Trace(_digits_of(items), start)
            parts.append(_Layer(trace, entry, pieces_of(trace), owners))
        if ending.code is ItemCode.RUN:
            parts.append([source_line("TCD", _place(ending.address, not ending.is_absolute))])

    layers_written = [part for part in parts if isinstance(part, _Layer)]
    for layer in layers_written:
        layer.lines()  # This labels what its operands name, which may be in an earlier layer.
    start_name = layers_written[0].name(entry) if layers_written else str(entry)
    lines = ["||SPS"]
    if deck.is_relocatable:
        lines += "*ASSEMBLE RELOCATABLE", source_line("DSS", "1", label=_BASE)
    for part in parts:
        lines += part.lines() if isinstance(part, _Layer) else part
    lines.append(source_line("DORG", _place(deck.items[-1].address, deck.is_relocatable)))
    return "\n".join([*lines, source_line("DEND", start_name), ""])


class _Layer(Writer):
    """Writes some of a deck's digits. All layers share their labels, through `owners`."""

    def __init__(
        self, trace: Trace, entry: int, pieces: list[Piece], owners: dict[int, Piece]
    ) -> None:
        super().__init__(trace, entry, pieces)
        for piece in pieces:
            if owners.keys().isdisjoint(addresses := range(piece.first, piece.end)):
                owners.update(dict.fromkeys(addresses, piece))
        self._owners = owners


class _RelocatableLayer(_Layer):
    """Writes relocatable items that do not overlap."""

    def __init__(self, items: Sequence[Item], entry: int, owners: dict[int, Piece]) -> None:
        trace, pieces = Trace(_digits_of(items), _NO_ENTRY), list[Piece]()
        trace.code = {
            item.address: code
            for item in items
            if item.code is ItemCode.INSTRUCTIONS and (code := trace.decode(item.address))
        }
        trace.uses = {
            address.value: address.use
            for code in trace.code.values()
            for address in (code.p, code.q)
            if address.value and _flag_position(code, address) in _flags(trace.read(code.at, 2))
        }
        plain = [
            i for i in items if i.code is not ItemCode.ADDRESSES and i.address not in trace.code
        ]
        for item in items:
            if code := trace.code.get(item.address):
                pieces.append(Piece(item.address, len(item.digits), code.name, code=code))
            elif item.code is ItemCode.ADDRESSES:
                pieces.append(Piece(item.address, len(item.digits), "DSA", anchor=4))
        pieces += _constants(_digits_of(plain), trace.uses)
        super().__init__(trace, entry, sorted(pieces, key=lambda piece: piece.first), owners)

    def _place(self, address: int, is_negative: bool = False) -> str:
        return f"-{_BASE}-{address}" if is_negative else _place(address, is_relocatable=True)

    def _is_address(self, code: Code, address: Address, value: int) -> bool:
        is_relocated = _flag_position(code, address) in _flags(self._trace.read(code.at, 2))
        return is_relocated and address.use is not Use.CODE

    def _operand(self, code: Code, address: Address, digits: str, flags: set[int]) -> str:
        cancels_q7 = has_automatic_flag(code) and Q7 not in flags
        if int(digits) and self._is_address(code, address, int(digits)) and not cancels_q7:
            flags.discard(_flag_position(code, address))  # The name implies it.
        return super()._operand(code, address, digits, flags)


def _flag_position(code: Code, address: Address) -> int:
    """The digit of an instruction whose flag relocates this address."""
    return 0 if address is code.p else 1


def _flags(digits: bytes) -> set[int]:
    return {position for position, digit in enumerate(digits) if digit & FLAG}


def _place(address: int, is_relocatable: bool) -> str:
    if not is_relocatable:
        return str(address)
    return f"{_BASE}+{address}" if address >= 0 else f"-{_BASE}{address}"


def _digits_of(items: Iterable[Item]) -> dict[int, int]:
    return {at: digit for item in items for at, digit in enumerate(item.digits, item.address)}


def _overlays(items: Iterable[Item]) -> Iterator[tuple[list[Item], Item]]:
    """Yield the items of each overlay, an instruction or an address to each, and its last item."""
    units: list[Item] = []
    for item in items:
        if item.code in (ItemCode.RUN, ItemCode.END):
            yield units, item
            units = []
        else:
            units += item.units()


def _layers(items: Iterable[Item]) -> list[list[Item]]:
    """Sort items into layers, so that one which overwrites another is in a later layer."""
    layers: list[list[Item]] = []
    depths: dict[int, int] = {}
    for item in _without_padding(list(items)):
        addresses = range(item.address, item.end)
        depth = max((depths.get(at, 0) for at in addresses), default=0)
        depths.update(dict.fromkeys(addresses, depth + 1))
        if depth == len(layers):
            layers.append([])
        layers[depth].append(item)
    return layers


def _without_last_padding(items: list[Item], end: int) -> list[Item]:
    """Cut a B7 or a BB2 that ends the program, as its padding would move the end."""
    digits = _digits_of(items)
    for short in SHORT_FORMS.values():
        start = end - short.length - short.length % 2
        padding = range(start + short.length, start + INSTRUCTION_LENGTH)
        code = values(bytes(digits.get(at, 0) for at in (start, start + 1)))
        if code == f"{short.code:02}" and all(digits.get(at) == 0 for at in padding):
            return [
                replace(item, digits=item.digits[: padding.start - item.address])
                if item.end - 1 in padding
                else item
                for item in items
                if item.address not in padding
            ]
    return items


def _without_padding(items: list[Item]) -> Iterator[Item]:
    """Cut B7 and BB2, which are punched as whole instructions, if the next item starts in them."""
    shorts = {f"{short.code:02}": short.length for short in SHORT_FORMS.values()}
    for item, following in zip(items, [*items[1:], None], strict=False):
        length = shorts.get(values(item.digits[:2])) if item.code is ItemCode.INSTRUCTIONS else None
        is_cut = length and following and item.address + length <= following.address < item.end
        is_padded = is_cut and not any(item.digits[length:]) and not item.digits[1] & FLAG
        yield replace(item, digits=item.digits[:length]) if is_padded else item


def _constants(digits: dict[int, int], uses: dict[int, Use]) -> Iterator[Piece]:
    """Divide digits among constants, of which none is a DSA, as that would be relocated."""
    trace = Trace({}, _NO_ENTRY)  # Made empty, so that it finds no instructions.
    trace.digits, trace.uses = digits, uses
    for piece in loaded_pieces(trace):
        if piece.operation == "DSA":
            field = trace.read(piece.first, piece.length)
            sign = "-" if field[-1] & FLAG else ""
            piece.operation, piece.operands = "DC", f"{piece.length},{sign}{number(field)}"
        yield piece


def _placed_statements(items: Sequence[Item]) -> Iterator[str]:
    """Yield statements with address operands, for a header and for digits that are absolute.

    A DSA cannot be placed so. A DDA serves for it, and constants overwrite the rest of that.
    """
    constants = [item for item in items if item.code is not ItemCode.ADDRESSES]
    defined = _digits_of(constants).keys()
    for item in items:
        first = item.address - DDA_CORE_ADDRESS
        if item.code is ItemCode.ADDRESSES and defined >= set(range(first, item.address)):
            target = _place(number(item.digits) or 0, is_relocatable=True)
            yield source_line("DDA", f"{_place(first, not item.is_absolute)},0,0,1,{target}")
    for item in constants:
        yield from _placed_constants(item)


def _placed_constants(item: Item) -> Iterator[str]:
    at = 0
    while at < len(item.digits):
        rest = item.digits[at : at + LONGEST_CONSTANT]
        length = next((n for n, digit in enumerate(rest[1:], 1) if digit > 9), len(rest))
        if rest[0] & VALUE > 9 or length == 1:
            length, anchor = 1, 0
        else:
            anchor = length - 1 if rest[0] & FLAG else 0
        place = _place(item.address + at + anchor, not item.is_absolute)
        if length == 1:
            yield source_line(*one_digit(rest[0], place))
        else:
            operation = "DC" if rest[0] & FLAG else "DSC"
            yield source_line(operation, f"{length},{number(rest[:length])},{place}")
        at += length
