"""The vocabulary that the processor shares with its compiler and with the machine around it.

In the compiled modules `int` is a 64-bit C integer and `bool` a C truth value, and a local variable
is a C integer unless it is annotated. The aliases here name the other C types.
"""

from typing import Final, TypeAlias

from simulator.stops import Cause

#: An integer of any size. It stays a Python object.
Number: TypeAlias = int

#: A pointer into a bytearray of `BUFFER` bytes. Compiled, an index is cut to 16 bits, so that no
#: mistake can reach outside; the last few bytes are room for a constant offset.
Digits: TypeAlias = bytearray
BUFFER: Final = 0x10000 + 16

#: A C array of 256 integers, and one of 65,536. An index is cut to fit in the same way.
Table: TypeAlias = list[int]
Tally: TypeAlias = list[int]

EMPTY: Final = -1  # In a register that holds nothing.
DESTROYED: Final = -2  # In the SAVE register, after a multiply has used it.
FOREVER: Final = 1 << 62  # More steps or microseconds than any run can take.

# Why a run ended before its limit.
NO_EVENT: Final = 0
HALTED: Final = 1
INPUT_OUTPUT: Final = 2
OVERFLOWED: Final = 3
EXPONENT_CHECKED: Final = 4
AT_BREAKPOINT: Final = 5

# What an instruction can be in the middle of: a move that may circle core, or a vast multiply.
NOT_MOVING: Final = 0
FIELD_MOVE: Final = 1
RECORD_MOVE: Final = 2
UNMARKED_MOVE: Final = 3
MULTIPLYING: Final = 4


class CheckStop(Exception):
    """A MAR check. The message gives the cause in a programmer's terms; the machine adds where."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class InvalidOperation(Exception):
    """An op code that this machine does not have."""
