"""The .pxd file, which tells Cython the C type of every variable and function."""

import ast

from tools.dialect import (
    ARRAY_SIZES,
    INLINES_CALLS,
    INTEGERS,
    NEVER_INLINED,
    Function,
    Program,
    annotated_type,
    last_name,
)

C_TYPES = {
    "int": "long long",
    "bool": "bint",
    "Digits": "unsigned char *",
    "bytearray": "bytearray",
}
LOCAL_TYPES = {"int": "cython.longlong", "bool": "cython.bint", "Digits": "cython.p_uchar"}
BUILTINS_THAT_CANNOT_RAISE = ("abs", "max", "min", "range")
MOST_STATEMENTS_IN_TINY_FUNCTION = 7
PREAMBLE = """cimport cython
cdef inline unsigned char *pointer(unsigned char *digits, long long index) noexcept:
    return digits + index"""


class Declarations:
    """Writes the .pxd file for a program."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.c_types = C_TYPES | {name: name for name in program.fields}
        self.cannot_raise = functions_that_cannot_raise(program)
        self.inlined = inlined_functions(program, self.cannot_raise)

    def text(self) -> str:
        """Return the whole file."""
        lines = [PREAMBLE]
        for name in self.program.fields:
            lines += self._class(name)
        for name, type_name in self.program.globals.items():
            if type_name in ARRAY_SIZES:
                lines.append(f"cdef {self._variable(name, type_name)}")
        for function in self.program.functions.values():
            if not function.owner:
                lines += self._function(function)
        return "\n".join(lines) + "\n"

    def _variable(self, name: str, type_name: str) -> str:
        if type_name in ARRAY_SIZES and type_name != "Digits":
            return f"long long {name}[{ARRAY_SIZES[type_name]}]"
        return f"{self.c_types.get(type_name, 'object')} {name}"

    def _class(self, name: str) -> list[str]:
        members = []
        for field, declaration in self.program.fields[name].items():
            type_name = annotated_type(declaration.annotation)
            access = "" if type_name == "Digits" else "public "
            members.append(f"cdef {access}{self._variable(field, type_name)}")
        for method in self.program.functions.values():
            if method.owner == name and method.node.name != "__init__":
                members += self._function(method)
        return ["@cython.final", f"cdef class {name}:", *(f"    {line}" for line in members)]

    def _function(self, function: Function) -> list[str]:
        parameters = ", ".join(
            name if name == "self" else self._variable(name, type_name)
            for name, type_name in function.parameters.items()
        )
        # For a function with no result, an integer is the cheapest way to report an exception.
        result = "int" if function.result == "None" else self.c_types.get(function.result, "object")
        errors = {"int": " except? -1", "bool": " except -1", "None": " except -1"}.get(
            function.result, ""
        )
        if function.name in self.cannot_raise:
            errors = " noexcept"
        keyword = "cpdef" if function.is_exported else "cdef"
        if function.name in self.inlined:
            keyword += " inline"
        header = f"{keyword} {result} {function.node.name}({parameters}){errors}"
        variables = ", ".join(
            f"{name}={LOCAL_TYPES.get(type_name, 'object')}"
            for name, type_name in function.locals.items()
        )
        return [f"@cython.locals({variables})", header] if variables else [header]


def callees(program: Program, function: Function) -> set[str]:
    """Return the names of the program's own functions that a function calls."""
    calls = [node for node in function.walk() if isinstance(node, ast.Call)]
    return {callee.name for call in calls if (callee := program.callee(call, function))}


def uses_only_c(program: Program, function: Function) -> bool:
    """Return whether a function's own statements use only C values, and raise nothing."""
    c_types = {*INTEGERS, *ARRAY_SIZES, *program.fields}
    if function.result not in (*INTEGERS, "None") or set(function.variables.values()) - c_types:
        return False
    for node in function.walk():
        match node:
            case ast.Raise() | ast.Assert():
                return False
            case ast.Subscript(array) if program.type_of(array, function) not in ARRAY_SIZES:
                return False
            case ast.Call(called) if not program.callee(node, function):
                if last_name(called) not in BUILTINS_THAT_CANNOT_RAISE:
                    return False
    return True


def functions_that_cannot_raise(program: Program) -> set[str]:
    """Return the names of the functions that use only C values and call only each other."""
    calls = {
        name: callees(program, function)
        for name, function in program.functions.items()
        if uses_only_c(program, function)
    }
    while can_raise := [name for name, called in calls.items() if not called <= calls.keys()]:
        for name in can_raise:
            del calls[name]
    return set(calls)


def is_tiny(function: Function) -> bool:
    """Return whether a function is a few statements with no loop, and so is cheap to inline."""
    body = function.node.body
    statements = body[1:] if ast.get_docstring(function.node) else body
    return len(statements) <= MOST_STATEMENTS_IN_TINY_FUNCTION and not any(
        isinstance(node, ast.For | ast.While | ast.Match) for node in function.walk()
    )


def inlined_functions(program: Program, cannot_raise: set[str]) -> set[str]:
    """Return the names of the functions that are inlined wherever they are called.

    They are all that a function marked `inlines_calls` reaches, and the tiny ones that cannot
    raise. The search stops at a function marked `never_inlined`.
    """
    functions = program.functions
    allowed = {name for name in functions if NEVER_INLINED not in functions[name].marks}
    inlined: set[str] = set()
    waiting = [name for name in functions if INLINES_CALLS in functions[name].marks]
    while waiting:
        reached = (callees(program, functions[waiting.pop()]) & allowed) - inlined
        inlined |= reached
        waiting += reached
    return inlined | {name for name in cannot_raise & allowed if is_tiny(functions[name])}
