"""The changes that are made to the source before Cython sees it."""

import ast
import enum
from types import SimpleNamespace

from tools.dialect import (
    ARRAY_SIZES,
    DIGITS_SLACK,
    INTEGERS,
    Function,
    Module,
    Program,
    TranslationError,
    constant_value,
    find_all,
    fits_in_64_bits,
    last_name,
)


def is_constant(name: str, value: object) -> bool:
    """Return whether a global name is an integer constant, whose value is written in place."""
    return name.isupper() and type(value) is int


def is_group_of_constants(value: object) -> bool:
    """Return whether a value is an IntEnum or a namespace, whose members are written in place."""
    is_enum = isinstance(value, type) and issubclass(value, enum.IntEnum) and len(value) > 0
    return is_enum or isinstance(value, SimpleNamespace)


class ConstantWriter(ast.NodeTransformer):
    """Replaces the name of each integer constant in a module with its value."""

    def __init__(self, module: Module) -> None:
        self.module = module

    def visit_Name(self, node: ast.Name) -> ast.expr:
        """Replace a name such as `FLAG`."""
        value = self.module.namespace.get(node.id)
        if isinstance(value, int) and is_constant(node.id, value) and type(node.ctx) is ast.Load:
            return ast.copy_location(ast.Constant(value), node)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """Replace a member such as `Indicator.HIGH`."""
        group = self.module.namespace.get(getattr(node.value, "id", ""))
        if not is_group_of_constants(group):
            return self.generic_visit(node)
        value = getattr(group, node.attr, None)
        if not isinstance(value, int):
            cause = f"{last_name(node.value)} has no integer named {node.attr}"
            raise TranslationError(self.module.file, node, cause)
        return ast.copy_location(ast.Constant(int(value)), node)


class FunctionRewriter(ast.NodeTransformer):
    """Makes a function's arithmetic 64 bits wide, and keeps each index inside its array."""

    def __init__(self, program: Program, function: Function) -> None:
        self.program, self.function = program, function

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Remove the marks, which mean nothing to Cython."""
        node.decorator_list = []
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        """Return 0 in place of nothing, since the C function returns an error code."""
        if (
            not node.value
            and self.function.result == "None"
            and self.function.node.name != "__init__"
        ):
            node.value = ast.Constant(0)
        return self.generic_visit(node)

    def visit_Match(self, node: ast.Match) -> ast.AST:
        """Write a match of a name with constants as `if` and `elif`, which become a C switch."""
        self.generic_visit(node)
        if not isinstance(node.subject, ast.Name) or not all(map(_has_only_constants, node.cases)):
            return node
        later: list[ast.stmt] = [ast.Pass()]
        for case in reversed(node.cases):
            values = [one.value for one in find_all(case.pattern, ast.MatchValue)]
            test = ast.Compare(node.subject, [ast.In()], [ast.Tuple(values, ast.Load())])
            later = [ast.If(test, case.body, later)] if values else case.body
        return later[0] if len(later) == 1 else node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        """Widen a literal of more than 32 bits, which Cython would make a Python object."""
        if isinstance(node.value, int) and abs(node.value) >= 2**31 and fits_in_64_bits(node.value):
            return widened(node)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """Widen what is shifted left: in C, a literal or a truth value has only 32 bits."""
        left_type = self.program.type_of(node.left, self.function)
        self.generic_visit(node)
        if isinstance(node.op, ast.LShift) and left_type in INTEGERS:
            node.left = widened(node.left)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """Cut an index to the size of its array, and widen the item that is read."""
        array_type = self.program.type_of(node.value, self.function)
        self.generic_visit(node)
        if array_type not in ARRAY_SIZES:
            return node
        array, mask = ast.unparse(node.value), ARRAY_SIZES[array_type] - 1
        if array_type == "Digits":  # In this form, GCC merges the loads of neighbouring digits.
            index, node.slice = split_offset(node.slice)
            node.value = parse_expression(f"pointer({array}, ({ast.unparse(index)}) & {mask})")
        else:
            node.slice = parse_expression(f"({ast.unparse(node.slice)}) & {mask}")
        return widened(node) if isinstance(node.ctx, ast.Load) else node


def _has_only_constants(case: ast.match_case) -> bool:
    """Return whether a case is `_`, or is one or more constants, and has no guard."""
    pattern = case.pattern
    choices = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
    is_plain = ast.unparse(pattern) == "_" or all(type(one) is ast.MatchValue for one in choices)
    return is_plain and not case.guard


def parse_expression(text: str) -> ast.expr:
    """Return the tree of one expression."""
    return ast.parse(text, mode="eval").body


def widened(node: ast.expr) -> ast.expr:
    """Return an expression cast to a 64-bit C integer."""
    return parse_expression(f"cython.cast(cython.longlong, {ast.unparse(node)})")


def split_offset(index: ast.expr) -> tuple[ast.expr, ast.expr]:
    """Split an index into a variable part and a constant that is less than `DIGITS_SLACK`."""
    match index:
        case ast.BinOp(left, ast.Add(), right) if constant_value(right) in range(DIGITS_SLACK):
            return left, right
    return index, ast.Constant(0)
