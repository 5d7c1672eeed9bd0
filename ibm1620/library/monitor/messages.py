"""What the numbers and codes of Monitor's messages mean."""

from typing import Final

#: For each ERROR of the FORTRAN compiler, its cause and perhaps the likely fix.
FORTRAN_ERRORS: Final = {
    1: ("this is not a statement of FORTRAN II", ""),
    2: ("this declaration is wrongly written", ""),
    3: ("an array is used without its subscript", ""),
    4: ("the program has more names and numbers than the compiler can hold", "use subprograms"),
    5: ("a subscript is not allowed", "the forms are I, 3, I+3, I-3, 2*I, 2*I+3 and 2*I-3"),
    6: ("this statement number is used twice", ""),
    7: ("this branches to a FORMAT", ""),
    8: ("a name has more than six characters", ""),
    9: ("one name is used for both a variable and a subprogram", ""),
    10: ("an item of this EQUIVALENCE is not a variable", ""),
    11: ("an argument of the subprogram cannot be in an EQUIVALENCE", ""),
    12: ("this EQUIVALENCE joins an integer and a real", ""),
    13: ("this EQUIVALENCE joins two variables that are both in COMMON", ""),
    14: ("the number of the sense switch is missing", ""),
    15: ("the statement numbers of this branch are wrong", "IF takes three, as in IF (X) 1, 2, 3"),
    16: ("the index of a computed GO TO must be an integer variable", ""),
    17: ("an integer has too many digits", "four fit; a first line *FANDK0810 allows ten"),
    18: ("a real constant is wrongly written", ""),
    19: ("a size in DIMENSION must be an integer constant", ""),
    20: ("a name must start with a letter", ""),
    21: ("an array is declared twice, or after its name has been used", ""),
    22: ("a statement function cannot use an array", ""),
    23: ("the statement is too long", "it may have four continuation cards, or 330 characters"),
    24: ("this DO ends at a statement that comes before it", ""),
    25: ("this DO is wrongly written", "write DO 10 I = 1, N, with integers and no expressions"),
    26: ("the number of a FORMAT is missing", "write it first, as in PRINT 10, X"),
    27: ("one statement number is used for both a FORMAT and another kind of statement", ""),
    28: ("the list of this input or output is wrong", "it takes variables, not expressions"),
    29: ("this CALL is wrongly written", ""),
    30: ("SUBROUTINE or FUNCTION must be a unit's first statement", "is an END missing before it?"),
    31: ("this SUBROUTINE or FUNCTION statement is wrongly written", ""),
    32: ("this COMMON is wrongly written", "it takes only names; give sizes in DIMENSION"),
    33: ("a variable is put in COMMON twice", ""),
    34: ("the name of a library function is used for a variable", ""),
    35: ("this FORMAT is wrongly written", "check the count before each H"),
    36: ("the left side of = is not a variable", ""),
    37: ("an array has no DIMENSION, or a statement function comes too late", ""),
    38: ("an expression is wrongly written", ""),
    39: ("the parentheses do not balance", ""),
    40: ("an argument of a function is wrongly written", ""),
    41: ("this FETCH or RECORD is wrongly written", ""),
    42: ("this FETCH or RECORD has no list", ""),
    43: ("the list of a FETCH or RECORD mixes arrays and variables", ""),
    44: ("COMMON is larger than core", ""),
    51: ("a DO loop ends on this branch", "end it on a CONTINUE"),
    52: ("this statement follows a branch and has no number, so it cannot be reached", ""),
    53: ("there is stray text after the statement", ""),
    54: ("this CONTINUE has no statement number", ""),
    55: ("an EQUIVALENCE pushes COMMON past the end of core", ""),
    56: ("a statement number is over 9999", ""),
    57: ("a main program cannot RETURN", "use STOP"),
    58: ("the subprogram has no RETURN", "put one before END"),
    59: ("no statement has the number {number}", ""),
    60: ("the disk is used without a DEFINE DISK statement", ""),
}

#: The same for the errors that the compiler prints in words.
FORTRAN_WORDS: Final = {
    "MIXED MODE": (
        "integers and reals are mixed in one expression",
        "write 2. for a real 2, and convert by assigning, as in X = I",
    ),
    "IMPROPER DO NESTING": ("a DO loop ends here while one inside it is still open", ""),
}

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
