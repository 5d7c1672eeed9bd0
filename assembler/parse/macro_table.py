"""The subroutine macros. To add one, give it a row here and a file in assembler/subroutines."""

from typing import Final, NamedTuple

#: The address of a linkage's first operand starts this many digits into it.
OPERANDS_AT: Final = 19


class Macro(NamedTuple):
    """A macro, whose routine starts at the label that is the macro's name."""

    name: str
    number: int | None  # IBM's number for it, or None if the macro is our own.
    operand_count: int  # 1, 2 or 4.
    files: tuple[str, ...]  # Those in assembler/subroutines that it needs, without ".sps".


_FIXED_POINT = ("float", "errors", "fixed")  # The files that every function needs.

#: In IBM's order, which is that of their entries in core. The file "errors" stands for
#: errors_job in a Monitor job, and for errors_card elsewhere.
MACROS: Final = {
    macro.name: macro
    for macro in (
        Macro("DIV", 1, 4, ("div",)),
        Macro("FS", 2, 2, ("float", "errors", "fa")),
        Macro("FA", 3, 2, ("float", "errors", "fa")),
        Macro("FM", 4, 2, ("float", "errors", "fm")),
        Macro("FD", 5, 2, ("float", "errors", "fd")),
        Macro("FSQR", 6, 2, (*_FIXED_POINT, "fsqr")),
        Macro("FCOS", 7, 2, (*_FIXED_POINT, "fsin")),
        Macro("FSIN", 8, 2, (*_FIXED_POINT, "fsin")),
        Macro("FATN", 9, 2, (*_FIXED_POINT, "fatn")),
        Macro("FEXT", 10, 2, (*_FIXED_POINT, "fex")),
        Macro("FEX", 11, 2, (*_FIXED_POINT, "fex")),
        Macro("FLOG", 12, 2, (*_FIXED_POINT, "fln")),
        Macro("FLN", 13, 2, (*_FIXED_POINT, "fln")),
        Macro("FSRS", 14, 2, ("fsrs",)),
        Macro("FSLS", 15, 2, ("fsls",)),
        Macro("TFLS", 16, 2, ("tfls",)),
        Macro("BTFS", 17, 2, ("btfs",)),
        Macro("WFTY", None, 1, ("write_number",)),
        Macro("WFCD", None, 1, ("write_number",)),
        Macro("WFPR", None, 1, ("write_number",)),
        # These stay last: typing that overruns their input area then harms no other routine.
        Macro("RFTY", None, 1, ("read_number",)),
        Macro("RFCD", None, 1, ("read_number",)),
    )
}
