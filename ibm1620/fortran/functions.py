"""The subprograms that a program can call without defining them, and the arguments of each."""

from typing import Final, NamedTuple

_ON_THE_PACK = ("LOG", "EXP", "COS", "SIN", "ATAN", "SQRT", "ABS")
#: The functions on every pack. Each takes one real and gives a real, though ABS takes any number.
BUILT_IN: Final = frozenset([*_ON_THE_PACK, *(f"{name}F" for name in _ON_THE_PACK)])

#: The ways to call each of the plotter's subroutines. I is an integer, and R a real.
#: CHAR is followed by any values that it is to draw.
PLOTTER_CALLS: Final = {
    "PLOT": ("I", "IRR", "IRRRRRRRR"),
    "CHAR": ("IRI",),
    "POINT": ("IRII",),
    "CIRCLE": ("R",),
    "PARAB": ("RR",),
}
PLOT_USE = "PLOT(201, X0, X1, WIDTH, DX, Y0, Y1, HEIGHT, DY) starts, and PLOT(90, X, Y) draws"


class Function704(NamedTuple):
    """A function of the IBM 704's FORTRAN, where a first letter X marks an integer result."""

    #: The types of its arguments, as in PLOTTER_CALLS.
    takes: str
    #: The name of our own in functions.f, which does the work.
    ours: str
    #: For a maximum or a minimum, which takes any number: ours that then converts the result.
    then: str | None = None


FUNCTIONS_704: Final = {
    "FLOATF": Function704("I", "FLT704"),
    "XFIXF": Function704("R", "IFX704"),
    "XINTF": Function704("R", "IFX704"),
    "INTF": Function704("R", "AIN704"),
    "XMODF": Function704("II", "MOD704"),
    "MODF": Function704("RR", "AMD704"),
    "XABSF": Function704("I", "IAB704"),
    "SIGNF": Function704("RR", "SGN704"),
    "XSIGNF": Function704("II", "ISG704"),
    "DIMF": Function704("RR", "DIM704"),
    "XDIMF": Function704("II", "IDM704"),
    "TANHF": Function704("R", "TNH704"),
    "MAX0F": Function704("II", "MAX704", "FLT704"),
    "MAX1F": Function704("RR", "AMX704", ""),
    "XMAX0F": Function704("II", "MAX704", ""),
    "XMAX1F": Function704("RR", "AMX704", "IFX704"),
    "MIN0F": Function704("II", "MIN704", "FLT704"),
    "MIN1F": Function704("RR", "AMN704", ""),
    "XMIN0F": Function704("II", "MIN704", ""),
    "XMIN1F": Function704("RR", "AMN704", "IFX704"),
}
