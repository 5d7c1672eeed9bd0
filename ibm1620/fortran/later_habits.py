"""The statements of other FORTRANs, and what the 1620's has in the place of each."""

import re
from typing import NamedTuple

from assembler.diagnostics import Diagnostic
from ibm1620.fortran.statements import Statement
from ibm1620.fortran.syntax import is_assignment


class _Habit(NamedTuple):
    pattern: str  # For a statement without its blanks.
    what: str
    instead: str


_THREE_WAY_IF = "IF (A - B) 10, 20, 30 goes to 10, 20 or 30 as A is below, equal to or above B"
_NUMBERED_DO = "write DO 10 I = 1, N, and end the loop with 10 CONTINUE"

# These cannot be mistaken for an assignment.
_STATEMENTS = (
    _Habit(
        r"(PRINT|READ|TYPE|ACCEPT|PUNCH)[*'\"]|(READ|WRITE)\([^,]*,[*'\"]",
        "input or output without a FORMAT statement",
        "write PRINT 10, X or READ 10, X, with a line such as 10 FORMAT (F10.2)",
    ),
    _Habit(r"WRITE\(", "WRITE", "write PRINT 10, X for the printer; or TYPE, or PUNCH"),
    _Habit(r"READ\(", "unit numbers", "write READ 10, X for cards, or ACCEPT 10, X for the keys"),
    _Habit(r"(ELSE|ENDIF$|IF\(.*\)THEN$)", "IF blocks", _THREE_WAY_IF),
    _Habit(r"IF\((?!SENSE)[^=]*\)[A-Z]", "logical IF", _THREE_WAY_IF),
    _Habit(r"ENDDO$|DO([A-Z]\w*=|\d*,?WHILE\(|$)|(EXIT|CYCLE)$", "DO blocks", _NUMBERED_DO),
    _Habit(
        r"INTEGER|REAL|IMPLICIT|LOGICAL|COMPLEX|CHARACTER",
        "type declarations",
        "names that start with I to N are integers, and DIMENSION A(10) declares an array",
    ),
    _Habit("DOUBLEPRECISION", "DOUBLE PRECISION", "a first line *FANDK1604 gives reals 16 digits"),
    _Habit(r"DATA.*/|PARAMETER\(|BLOCKDATA", "DATA or PARAMETER", "assign the values, as in N = 5"),
    _Habit("COMMON/", "named COMMON", "write COMMON A, B, in the same order in each subprogram"),
    _Habit(
        r"(OPEN|CLOSE)\(|REWIND",
        "files",
        "name a data file after the source, and READ takes its lines as cards",
    ),
    _Habit(
        r"CONTAINS$|MODULE|USE[A-Z]",
        "modules",
        "put each subprogram after the END of the main program, or in another file",
    ),
)
# The IBM 704's FORTRAN II had these, for parts that the 1620 lacks.
_OF_THE_704 = (
    _Habit(
        r"ASSIGN\d+TO|GOTO[A-Z]\w*,?\(", "ASSIGN", "set an integer I, and write GO TO (10, 20), I"
    ),
    _Habit(r"(IF\()?SENSELIGHT", "sense lights", "set an integer variable, and test it with IF"),
    _Habit(
        "IF(ACCUMULATOROVERFLOW|QUOTIENTOVERFLOW|DIVIDECHECK)",
        "tests for overflow or division by zero",
        "test the numbers first; the library reports either as it happens",
    ),
    _Habit(
        "(READ|WRITE)(TAPE|DRUM)|ENDFILE|BACKSPACE",
        "magnetic tape or drum",
        "keep the values in an array, or on the disk with RECORD and FETCH",
    ),
)
# These can be anywhere in a statement.
_EXPRESSIONS = (
    _Habit(r".*\.(EQ|NE|LT|LE|GT|GE|AND|OR|NOT|TRUE|FALSE)\.", "logical IF", _THREE_WAY_IF),
    _Habit(r"IF\(.*([<>]|[=/]=)", "logical IF", _THREE_WAY_IF),
)
# Those of languages such as Python.
_OF_OTHER_LANGUAGES = (
    _Habit(r"#", "# comments", "start a comment with !"),
    _Habit(r"(IF|ELIF|WHILE).*:$", "IF blocks", _THREE_WAY_IF),
    _Habit(r"FOR\w+IN", "FOR loops", _NUMBERED_DO),
    _Habit(r"(?!FORMAT).*\[", "square brackets", "write X(1)"),
    _Habit(r"(?!FORMAT).*\^", "^", "write X**2"),
    _Habit(r"(?!FORMAT).*%", "%", "write XMODF(I, J)"),
    _Habit(r"[^=]*[-+*/]=", "+=", "write S = S + X"),
    _Habit(r"RETURN[^=]+$", "RETURN with a value", "assign it to the FUNCTION's name, then RETURN"),
    _Habit(
        r"(?!FORMAT|IF|FIND|GOTO|CALL|PRINT|TYPE|PUNCH)\w{1,6}\([^='\"]*\)$",
        "call without CALL",
        "put CALL before it",
    ),
)
_QUOTED = re.compile(r"'[^']*'?|\"[^\"]*\"?")

#: What to write in place of functions that later FORTRANs have.
MISSING_FUNCTIONS = {
    "MOD": "write XMODF(I, J)",
    "FLOAT": "assign the integer to a real variable, as in X = I",
    "REAL": "assign the integer to a real variable, as in X = I",
    "INT": "assign the real to an integer variable, as in I = X",
    "IFIX": "assign the real to an integer variable, as in I = X",
    **dict.fromkeys(("MAX", "MAXF", "AMAX1"), "write MAX1F(A, B), or XMAX0F(I, J) for integers"),
    **dict.fromkeys(("MIN", "MINF", "AMIN1"), "write MIN1F(A, B), or XMIN0F(I, J) for integers"),
    "ALOG": "write LOG",
    "ALOG10": "write LOG(X)/LOG(10.)",
    "TAN": "write SIN(X)/COS(X)",
}


def foreign_statement_error(statement: Statement) -> Diagnostic | None:
    """The error for a statement that the grammar has refused, if another FORTRAN would take it."""
    code = _QUOTED.sub("'", statement.code)
    is_plain = (
        is_assignment(code) and re.match(r"[A-Z][A-Z0-9]{0,5}[(=]", code) and code[:3] != "IF("
    )
    later = _EXPRESSIONS if is_plain else _OF_THE_704 + _STATEMENTS + _EXPRESSIONS
    for habit in later + _OF_OTHER_LANGUAGES:
        if re.match(habit.pattern, code):
            if habit in _OF_THE_704:
                message = f"the 1620's FORTRAN has no {habit.what}"
                return statement.line.diagnose("704-fortran", message, habit.instead)
            message = f"FORTRAN II has no {habit.what}"
            return statement.line.diagnose("later-fortran", message, habit.instead)
    if quoted := _QUOTED.search(statement.code):
        typed = _QUOTED.match(statement.text_from(quoted.start()))
        words = (typed or quoted)[0].strip("'\"")
        message, hint = "FORTRAN II has no quoted text", f"in a FORMAT, write {len(words)}H{words}"
        return statement.diagnose(range(*quoted.span()), "later-fortran", message, hint, "error")
    return None
