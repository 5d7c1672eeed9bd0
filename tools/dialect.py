"""The subset of Python that is compiled: its types, its marks, and the type of each expression.

A type is held as the text of its annotation, such as "int" or "Digits". The aliases and the marks
are defined in simulator/cpu/c_types.py, and are recognised here by their names.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

#: The C arrays, and the number of items that an index can reach in each.
ARRAY_SIZES = {"Digits": 0x10000, "Table": 0x100, "Tally": 0x10000, "Cache": 0x1000}

#: A `Digits` has this much room beyond its size, for a constant that is added to an index.
DIGITS_SLACK = 16

INTEGERS = ("int", "bool")

#: The decorators that a function may have.
EXPORTED, INLINES_CALLS, NEVER_INLINED = MARKS = ("exported", "inlines_calls", "never_inlined")

_Node = TypeVar("_Node", bound=ast.AST)


class TranslationError(Exception):
    """The source has something that would not behave the same when it is compiled."""

    def __init__(self, file: str, node: ast.AST, cause: str) -> None:
        super().__init__(f"{file}:{getattr(node, 'lineno', 1)}: {cause}")


@dataclass
class Module:
    """A parsed module, with the values that its names have when it is imported."""

    name: str
    file: str
    tree: ast.Module
    namespace: dict[str, object]


def find_all(tree: ast.AST, kind: type[_Node]) -> list[_Node]:
    """Return every node of one class in a tree."""
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def last_name(node: ast.AST) -> str:
    """Return the last name in `a` or `a.b`, or "" for any other expression."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


def annotated_type(annotation: ast.expr | None) -> str:
    """Return the type that an annotation names, without any `Final`."""
    if isinstance(annotation, ast.Subscript) and last_name(annotation.value) == "Final":
        annotation = annotation.slice
    return ast.unparse(annotation) if annotation else "object"


def constant_value(node: ast.expr) -> int | None:
    """Return the value of an integer expression that is made only of literals, or else None."""
    literal_parts = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
    if not all(isinstance(part, literal_parts) for part in ast.walk(node)):
        return None
    value = eval(ast.unparse(node))
    return value if isinstance(value, int) else None


def fits_in_64_bits(value: int) -> bool:
    """Return whether a C `long long` can hold a value."""
    return -(2**63) <= value < 2**63


class Function:
    """A function or a method, with the types of its parameters and its local variables."""

    def __init__(self, node: ast.FunctionDef, file: str, owner: str = "") -> None:
        self.node, self.file = node, file
        self.owner = owner  # The class that it is a method of.
        self.name = f"{owner}.{node.name}" if owner else node.name
        self.marks = {ast.unparse(decorator) for decorator in node.decorator_list}
        self.result = annotated_type(node.returns)
        self.parameters = {arg.arg: annotated_type(arg.annotation) for arg in node.args.args}
        if owner:
            self.parameters["self"] = owner
        stored = [name.id for name in find_all(node, ast.Name) if isinstance(name.ctx, ast.Store)]
        self.locals = {name: "int" for name in stored if name not in self.parameters}
        for statement in find_all(node, ast.AnnAssign):
            if isinstance(statement.target, ast.Name) and statement.target.id in self.locals:
                self.locals[statement.target.id] = annotated_type(statement.annotation)
        self.variables = self.parameters | self.locals

    @property
    def is_exported(self) -> bool:
        """Whether Python code can call it."""
        return bool(self.owner) or EXPORTED in self.marks

    def walk(self) -> Iterator[ast.AST]:
        """Yield every node of the function's body."""
        for statement in self.node.body:
            yield from ast.walk(statement)


class Program:
    """The functions, classes and global variables of all the modules that are compiled together."""

    def __init__(self, modules: list[Module]) -> None:
        self.modules = modules
        self.functions: dict[str, Function] = {}
        self.fields: dict[str, dict[str, ast.AnnAssign]] = {}  # By class, and then by name.
        self.globals: dict[str, str] = {}
        for module in modules:
            for node in module.tree.body:
                if isinstance(node, ast.FunctionDef):
                    self.functions[node.name] = Function(node, module.file)
                elif isinstance(node, ast.ClassDef):
                    self._add_class(node, module.file)
                elif isinstance(node, ast.AnnAssign):
                    self.globals[last_name(node.target)] = annotated_type(node.annotation)

    def _add_class(self, node: ast.ClassDef, file: str) -> None:
        self.fields[node.name] = {
            statement.target.attr: statement
            for statement in find_all(node, ast.AnnAssign)
            if isinstance(statement.target, ast.Attribute)
        }
        for method in find_all(node, ast.FunctionDef):
            function = Function(method, file, owner=node.name)
            self.functions[function.name] = function

    def field(self, node: ast.expr, scope: Function) -> ast.AnnAssign | None:
        """Return the declaration of the field that an expression names, if it names one."""
        if not isinstance(node, ast.Attribute):
            return None
        return self.fields.get(self.type_of(node.value, scope), {}).get(node.attr)

    def callee(self, call: ast.Call, scope: Function) -> Function | None:
        """Return the function that is called, if it is one of the program's own."""
        if isinstance(call.func, ast.Attribute):
            return self.functions.get(f"{self.type_of(call.func.value, scope)}.{call.func.attr}")
        return self.functions.get(last_name(call.func))

    def type_of(self, node: ast.expr, scope: Function) -> str:
        """Return the type of an expression in a function, or "object" if it is not known."""
        match node:
            case ast.Constant(bool()) | ast.Compare() | ast.UnaryOp(ast.Not()):
                return "bool"
            case ast.Constant(int(value)):
                return "int" if fits_in_64_bits(value) else "Number"
            case ast.Name(name):
                return scope.variables.get(name) or self.globals.get(name, "object")
            case ast.Attribute() if field := self.field(node, scope):
                return annotated_type(field.annotation)
            case ast.Subscript(array, index) if not isinstance(index, ast.Slice):
                if self.type_of(array, scope) in (*ARRAY_SIZES, "bytearray"):
                    return "int"
            case ast.BinOp(left, ast.Mod(), right) if self.type_of(left, scope) != "str":
                return self._widest([right], scope)  # A remainder is smaller than its divisor.
            case ast.BinOp(left, operator, right) if not isinstance(operator, ast.Div):
                return self._widest([left, right], scope)
            case ast.UnaryOp(_, operand):
                return self._widest([operand], scope)
            case ast.BoolOp(_, operands):
                return self._widest(operands, scope)
            case ast.IfExp(_, chosen, otherwise):
                return self._widest([chosen, otherwise], scope)
            case ast.Call() if callee := self.callee(node, scope):
                return callee.result
            case ast.Call(ast.Name("abs" | "max" | "min"), arguments):
                return self._widest(arguments, scope)
            case ast.Call(ast.Name("int"), [number]) if self.type_of(number, scope) == "Number":
                return "int"  # Cython checks this conversion, and raises OverflowError.
            case ast.Call(ast.Name("bool" | "len")):
                return "int"
        return "object"

    def _widest(self, operands: list[ast.expr], scope: Function) -> str:
        """Return the type of arithmetic on some operands."""
        others = {self.type_of(operand, scope) for operand in operands} - set(INTEGERS)
        if not others:
            return "int"
        return "Number" if others == {"Number"} else "object"
