"""What each statement and function of FORTRAN II-D does, in a line or two."""

from typing import Final

from ibm1620.fortran.functions import PLOT_USE

STATEMENTS: Final = {
    "ACCEPT": "ACCEPT 10, A, B reads from the typewriter, by FORMAT 10.",
    "ACCEPT TAPE": "ACCEPT TAPE 10, A, B reads from paper tape, by FORMAT 10.",
    "CALL": "CALL FIT(X, N) runs a SUBROUTINE, which may change its arguments.",
    "COMMON": "COMMON A, B shares variables between units. They match by order, not by name.",
    "CONTINUE": "CONTINUE does nothing. It gives a DO loop a statement to end on.",
    "DEFINE DISK": "DEFINE DISK (10, 100) makes room on the disk for 100 records of 10 numbers.",
    "DIMENSION": "DIMENSION X(50), M(3,3) declares arrays. Subscripts count from 1.",
    "DO": "DO 10 I = 1, N repeats all as far as statement 10, for I from 1 to N, at least once.",
    "END": "END is the last line of a main program or a subprogram.",
    "EQUIVALENCE": "EQUIVALENCE (A, B) makes two names stand for the same digits.",
    "FETCH": "FETCH (I) A, B reads record I from the disk, and moves I on.",
    "FIND": "FIND (I) moves the disk's arm to record I.",
    "FORMAT": "10 FORMAT (1X, I4, F8.2, 5HHELLO) lays out a line: a blank, an integer in 4 "
    "columns, a real in 8 with 2 decimals, and 5 characters of text.",
    "FUNCTION": "FUNCTION F(X) begins a subprogram, whose value is what it assigns to F.",
    "GO TO": "GO TO 10 goes to statement 10. GO TO (10, 20), I goes to the Ith of them.",
    "IF": "IF (A - B) 10, 20, 30 goes to 10, 20 or 30 as the value is negative, zero or positive.",
    "PAUSE": "PAUSE halts the machine until START is pressed.",
    "PRINT": "PRINT 10, A, B prints by FORMAT 10. A line's first character only moves the paper.",
    "PUNCH": "PUNCH 10, A, B punches a card, by FORMAT 10.",
    "PUNCH TAPE": "PUNCH TAPE 10, A, B punches paper tape, by FORMAT 10.",
    "READ": "READ 10, A, B reads a card, by FORMAT 10. Blanks in a number count as zeros.",
    "RECORD": "RECORD (I) A, B writes record I on the disk, and moves I on.",
    "RETURN": "RETURN goes back to the statement that called this subprogram.",
    "STOP": "STOP ends the program.",
    "SUBROUTINE": "SUBROUTINE FIT(X, N) begins a subprogram, which CALL runs.",
    "TYPE": "TYPE 10, A, B types on the typewriter, by FORMAT 10.",
}

BUILT_IN_FUNCTIONS: Final = {
    "ABS": "a number without its sign",
    "ATAN": "the arctangent of a real, in radians",
    "COS": "the cosine of a real, in radians",
    "EXP": "e to the power of a real",
    "LOG": "the natural logarithm of a real",
    "SIN": "the sine of a real, in radians",
    "SQRT": "the square root of a real",
    "EXIT": "ends the program",
    "LINK": "runs another program from the pack, which may share COMMON",
    "PLOT": PLOT_USE,
}
