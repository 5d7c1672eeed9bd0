"""Reading and running FORTRAN that is written on one line, with ; between its statements."""

from pathlib import Path

from ibm1620.files.input_file import InputFile
from ibm1620.fortran.source import Source
from tests.commandline import ibm1620

#: A sound program. Line 25 works out the slope.
FIT = """program lsq
dimension x(50), y(50)
read 1, n
1 format (i3)
do 10 i = 1, n
10 read 2, x(i), y(i)
2 format (2f8.2)
call fit(x, y, n, a, b)
print 3, a, b
3 format (1x, 2f10.4)
end

subroutine fit(x, y, n, a, b)
dimension x(50), y(50)
sx = 0.
sy = 0.
sxx = 0.
sxy = 0.
do 20 i = 1, n
  sx = sx + x(i)
  sy = sy + y(i)
  sxx = sxx + x(i)**2
20 sxy = sxy + x(i)*y(i)
fn = n
a = (fn*sxy - sx*sy) / (fn*sxx - sx*sx)
b = (sy - a*sx) / fn
return
end
"""
POINTS = "  4\n      1.     3.1\n      2.     4.9\n      3.     7.2\n      4.     8.8\n"


def source_of(text):
    return Source([InputFile.of_text("my.f", text.replace(";", "\n"))])


def cards_of(text):
    return [card.text.rstrip() for _, cards in source_of(text).cards() for card in cards]


def found_in(text):
    """The line and code of each diagnostic."""
    return [(one.line, one.code) for one in source_of(text).for_editor()]


def run(text, *options, data="", command="run", input=""):
    Path("my.f").write_text(text.replace(";", "\n"))
    Path("data.txt").write_text(data)
    return ibm1620(command, "my.f", *["data.txt"] * bool(data), *options, input=input)
