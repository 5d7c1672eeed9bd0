"""Small programs, in free form, that tests of the commands and the debugger share."""

from pathlib import Path

HELLO = """\
START WATY TEXT
      H
TEXT  DAC 6,HELLO@
      DEND START
"""

ECHO = """\
START RNTY N-1
      SF N-1
      A SUM,N
      WNTY SUM-2
      RCTY
      B START
N     DS 2
SUM   DC 3,0
      DC 1,@
      DEND START
"""

COPY = """\
START RACD CARD
      WACD CARD
      B START
CARD  DAS 80
      DEND START
"""

SPIN = """\
START AM N,1,10
      BTM COPY,0
      BC1 DONE
      B START
DONE  WATY TEXT
      H
      DS 5
COPY  TF LAST,N
BACK  BB
N     DC 9,0
LAST  DS 9
TEXT  DAC 5,DONE@
      DEND START
"""

# Reads a number and a card, adds both in a subroutine, punches, halts, and begins again.
BUSY = """\
START RNTY N-1
      SF N-1
READ  RNCD CARD
      SF CARD
      TFM I,7,10
LOOP  BT ADD,N
      SM I,1,10
      BP LOOP
      A SUM,CARD+1
      WNCD CARD
      WNTY SUM-4
      H
      B START
      DS 2
ADD   A SUM,ADD-1
      BB
N     DS 2
I     DS 2
SUM   DC 5,0
      DC 1,@
CARD  DSS 80
      DEND START
"""


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def statements(*lines):
    """A source file of these free-form statements, and then a halt."""
    return saved("p.sps", "\n".join([*lines, " H", " DEND 402", ""]))
