"""The processor's C types, its marks for the translator, and the constants that it shares.

In the compiled modules `int` is a 64-bit C integer and `bool` a C truth value, and a local variable
is a C integer unless it is annotated. The aliases here name the other C types.
"""

from collections.abc import Callable
from typing import Final, TypeAlias, TypeVar

from simulator.stops import Cause

#: An integer of any size. It stays a Python object. Where one is known to fit in 64 bits,
#: `int(number)` makes it a C integer.
Number: TypeAlias = int

#: A pointer into a bytearray of `BUFFER` bytes. Compiled, an index is cut to 16 bits, so that no
#: mistake can reach outside; the last few bytes are room for a constant offset.
Digits: TypeAlias = bytearray
BUFFER: Final = 0x10000 + 16

#: C arrays of 256, 65,536 and 4,096 integers. An index is cut to fit in the same way.
Table: TypeAlias = list[int]
Tally: TypeAlias = list[int]
Cache: TypeAlias = list[int]
CACHE_SIZE: Final = 0x1000

EMPTY: Final = -1  # The value of a register that holds nothing.
DESTROYED: Final = -2  # The value of the SAVE register after a multiply has overwritten it.
FOREVER: Final = 1 << 62  # More steps or microseconds than any run can take.

# Values of `Cpu.event`: why a run ended before its limit.
NO_EVENT: Final = 0
HALTED: Final = 1
INPUT_OUTPUT: Final = 2
OVERFLOWED: Final = 3
EXPONENT_CHECKED: Final = 4
AT_BREAKPOINT: Final = 5
ALARM: Final = 6

# Values of `Cpu.moving`: which operation is unfinished. A move may go round core for ever, and a
# multiply of huge fields may take days.
NOT_MOVING: Final = 0
FIELD_MOVE: Final = 1
RECORD_MOVE: Final = 2
UNMARKED_MOVE: Final = 3  # A record is being copied without its record mark.
MULTIPLYING: Final = 4

# The bits of Q11 in a disk read or write.
CHECK_ONLY: Final = 1
NO_LENGTH_CHECK: Final = 2
WHOLE_TRACK: Final = 4

# What ended a disk read or write. The first two digits are the indicator that it turns on.
NO_PROBLEM: Final = 0
NO_SUCH_SECTOR: Final = 360
READ_ONLY_SECTOR: Final = 361
EARLY_GROUP_MARK: Final = 370
MISSING_GROUP_MARK: Final = 371
DIFFERENT_DIGITS: Final = 372
PAST_CYLINDER: Final = 380


class CheckStop(Exception):
    """The processor has stopped with a MAR check. The message says why; the machine adds where."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class InvalidOperation(Exception):
    """The processor has met an op code that this machine does not have."""


# These decorators are marks for the translator. They do nothing when the code is interpreted.
_Function = TypeVar("_Function", bound=Callable[..., object])


def exported(function: _Function) -> _Function:
    """Mark a function that Python code calls. The other functions can be called only from C."""
    return function


def inlines_calls(function: _Function) -> _Function:
    """Mark a function into which all that it calls, directly or not, is inlined."""
    return function


def never_inlined(function: _Function) -> _Function:
    """Mark a function that is too rare or too big to be worth inlining."""
    return function
