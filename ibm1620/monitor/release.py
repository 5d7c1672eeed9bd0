"""What is known of the release of Monitor I on the library's two packs: addresses and messages.

Each address is that of an instruction, and was found by tracing a job on those packs.
"""

from typing import Final

COLD_START: Final = "3400032007013600032007024902402511963611300102"

RESIDENT_END: Final = 2402  # Monitor's input and output routines stay below this.
RESIDENT_LANDMARK: Final = 1970  # One of their instructions, which is never changed.
SHARED_TRANSFER: Final = 1958  # Reads or writes a record, for any caller.
SUPERVISOR_START: Final = 2902  # Returns the carriage, whenever the supervisor has been read in.

# Where the loader of SPS's subroutines starts, and the branch by which it starts the program.
SUBROUTINE_LOADER: Final = 2934
SUBROUTINE_LOADER_EXIT: Final = 52

LOADER_START: Final = 7584  # FORTRAN's loader begins by skipping to a new page.
LOADER_END: Final = 3134  # It ends by returning the carriage.
LOWEST_FORTRAN_ORIGIN: Final = 7800
SUPERVISOR_END: Final = 13_702  # When a program ends, Monitor is read in below this.
# The units digits of what FORTRAN's loader leaves for its library.
MANTISSA_LENGTH: Final = 2219
INTEGER_LENGTH: Final = 2221
PROGRAM_ENTRY: Final = 2226
#: What the compiler makes of END: a halt, and a branch to Monitor.
END_CODE: Final = "4800000000004900796"
FORMAT_ERROR: Final = 7386  # Moves the printer's paper, before a message about input or output.

# In FORTRAN's library, the instruction that goes to the routine for each field of a FORMAT; and the
# units digits of that routine's address, of the place in the FORMAT, and of the place in the line.
NEXT_FIELD: Final = 5958
FIELD_ROUTINE: Final = 5964
FORMAT_POINTER: Final = 5969
LINE_POINTER: Final = 5820
LINE: Final = 6179  # The first character of the line that is being read or written.
END_OF_LIST: Final = 7006  # The routine that each input or output statement ends by calling.
#: The routine for each letter of a FORMAT.
FIELD_LETTERS: Final = {4448: "I", 4558: "F", 4580: "E", 4536: "A", 4602: "H"}

#: What is typed before a halt that needs only START.
HALTS_TO_PASS: Final = ("DUP*ERROR", "ERROR, INVALID CONTROL RECORD")
#: What is typed when a job is given up, and when it may go on but run nothing.
REFUSALS: Final = ("PHASE TERMINATED.", "JOB ABANDONED")
INHIBITED: Final = "EXECUTION IS INHIBITED."
#: What each translator types when it has done its work.
TRANSLATED: Final = {"FOR": "END OF COMPILATION", "SPS": "END OF ASSEMBLY"}

#: The cause of each ER of SPS II-D.
SPS_ERRORS: Final = {
    1: "the program passes the end of core",
    2: "this label is not allowed",
    3: "SPS II-D does not know this operation",
    4: "this label is used twice",
    5: "{symbol} is not defined",
    6: "a DSA may have at most ten operands",
    7: "this DSB has no count",
    8: "this constant is too long",
    9: "the constant is missing",
    10: "the length does not fit the constant",
    11: "this HEAD is not allowed",
}

#: The cause of each DUP*ERROR of the Disk Utility Program.
DISK_UTILITY_ERRORS: Final = {
    1: "a field of this card is wrong",
    20: "no program on the pack has this name",
}

#: The cause of each ER of a running FORTRAN program.
RUN_TIME_ERRORS: Final = {
    "D1": "the disk was used without a DEFINE DISK statement",
    "D2": "the number of a disk record is out of range",
    "E1": "a sum overflowed",
    "E2": "a sum underflowed",
    "E3": "a product overflowed",
    "E4": "a product underflowed",
    "E5": "a quotient overflowed",
    "E6": "a quotient underflowed",
    "E7": "a real was divided by zero",
    "E8": "an integer was divided by zero",
    "E9": "a real is too large to become an integer",
    "F1": "the argument of SIN or COS is too large",
    "F2": "the logarithm of zero was taken",
    "F3": "the logarithm of a negative number was taken",
    "F4": "EXP or a power overflowed",
    "F5": "EXP or a power underflowed",
    "F6": "the square root or a real power of a negative number was taken",
    "F7": "the input does not fit its FORMAT",
    "F8": "a value is too wide for its field in the FORMAT, and was left out",
    "F9": "a FORMAT makes a line too long",
    "G1": "the integer zero was raised to a negative power",
    "G2": "an integer was raised to a negative power",
    "G3": "an integer power overflowed",
    "G4": "zero was raised to a negative integer power",
    "G5": "a real raised to an integer power overflowed",
    "G6": "a real raised to an integer power underflowed",
    "G7": "zero was raised to a negative real power",
}
