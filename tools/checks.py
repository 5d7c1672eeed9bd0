"""The checks that refuse source which would behave differently once it is compiled."""

import ast
from collections.abc import Iterator, Sized
from typing import NoReturn

from tools.dialect import (
    ARRAY_SIZES,
    DIGITS_SLACK,
    INTEGERS,
    MARKS,
    Function,
    Module,
    Program,
    TranslationError,
    annotated_type,
    constant_value,
    find_all,
    last_name,
)
from tools.rewriting import is_constant, is_group_of_constants

BUFFER_SIZE = ARRAY_SIZES["Digits"] + DIGITS_SLACK


def check_constants_are_listed(modules: list[Module]) -> None:
    """Refuse a constant that comes from any other module, since no checksum would cover it."""
    listed = {module.name for module in modules}
    for module in modules:
        for node in find_all(module.tree, ast.ImportFrom):
            for name in (alias.asname or alias.name for alias in node.names):
                value = module.namespace.get(name)
                is_compiled_in = is_constant(name, value) or is_group_of_constants(value)
                if is_compiled_in and node.module not in listed:
                    cause = f"{name} is compiled in, so the manifest must list {node.module}"
                    raise TranslationError(module.file, node, cause)


def check_global_names(modules: list[Module]) -> None:
    """Refuse a global name that would change its meaning when the modules are joined."""
    joined = {module.name for module in modules}
    first_owners: dict[str, Module] = {}
    for module in modules:
        for node in module.tree.body:
            if isinstance(node, ast.ImportFrom) and node.module in joined:
                if any(alias.asname for alias in node.names):
                    cause = "a name from another compiled module cannot be renamed with `as`"
                    raise TranslationError(module.file, node, cause)
                continue
            for name in bound_names(node):
                owner = first_owners.setdefault(name, module)
                if owner.namespace.get(name) is not module.namespace.get(name):
                    cause = f"{name} means something else in {owner.file}"
                    raise TranslationError(module.file, node, cause)


def bound_names(node: ast.stmt) -> list[str]:
    """Return the global names that a statement at the top of a module defines or imports."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return [alias.asname or alias.name for alias in aliases]
    return [name.id for name in find_all(node, ast.Name) if isinstance(name.ctx, ast.Store)]


def check_global_arrays(module: Module) -> None:
    """Refuse a global array that is a `Digits`, or that does not have its type's size."""
    for node in module.tree.body:
        if not isinstance(node, ast.AnnAssign):
            continue
        name, type_name = last_name(node.target), annotated_type(node.annotation)
        if type_name == "Digits":
            raise TranslationError(module.file, node, "a Digits cannot be a global variable")
        value, size = module.namespace.get(name), ARRAY_SIZES.get(type_name)
        if size and not (isinstance(value, Sized) and len(value) == size):
            cause = f"{name} is a {type_name}, so it must have {size:,} items"
            raise TranslationError(module.file, node, cause)


class FunctionChecker:
    """Checks that every value in a function fits the C type that it is given."""

    def __init__(self, program: Program, function: Function) -> None:
        self.program, self.function = program, function
        self.proper_array_uses: set[ast.expr] = set()

    def check(self) -> None:
        """Raise a `TranslationError` at the first fault."""
        self._check_signature()
        for node in self.function.walk():  # A node comes before its parts.
            for target_name, target_type, value in self._transfers(node):
                self._check_transfer(node, target_name, target_type, value)
            self._check_node(node)

    def _refuse(self, node: ast.AST, cause: str) -> NoReturn:
        raise TranslationError(self.function.file, node, cause)

    def _type_of(self, node: ast.expr) -> str:
        return self.program.type_of(node, self.function)

    def _check_signature(self) -> None:
        function, node = self.function, self.function.node
        if unknown := function.marks - set(MARKS):
            self._refuse(node, f"@{min(unknown)} is not one of the marks: {', '.join(MARKS)}")
        args = node.args
        if args.defaults or args.posonlyargs or args.kwonlyargs or args.vararg or args.kwarg:
            self._refuse(node, "a parameter cannot have a default, and / and * are not supported")
        if not node.returns or any(not arg.annotation for arg in args.args if arg.arg != "self"):
            self._refuse(node, "each parameter and the result must have an annotation")
        if function.result in ARRAY_SIZES:
            self._refuse(node, f"a function cannot return a {function.result}")
        if function.is_exported and "Digits" in function.parameters.values():
            self._refuse(node, "Python cannot pass a Digits, since nothing would check its size")
        for name, type_name in function.variables.items():
            if type_name in ARRAY_SIZES and type_name != "Digits":
                self._refuse(node, f"{name} is a {type_name}, so it must be a field or a global")
            if name.isupper():
                self._refuse(node, f"{name} is a variable, but has the name of a constant")

    def _transfers(self, node: ast.AST) -> Iterator[tuple[str, str, ast.expr]]:
        """Yield the name and type of each place that a node puts a value in, and that value."""
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    yield from self._assignments(target, value)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                yield from self._assignments(target, value)
            case ast.AugAssign(target, operator, value):
                yield from self._assignments(target, ast.BinOp(target, operator, value))
            case ast.For(_, ast.Call(ast.Name("range"))):
                pass
            case ast.For(target, items) | ast.comprehension(target, items):
                yield from self._assignments(target, ast.Starred(items))
            case ast.Return(ast.expr() as value):
                yield "the result", self.function.result, value
            case ast.Call(_, arguments, keywords) if callee := self.program.callee(
                node, self.function
            ):
                names = [name for name in callee.parameters if name != "self"]
                given = dict(zip(names, arguments, strict=False))
                given |= {keyword.arg: keyword.value for keyword in keywords if keyword.arg}
                for name, value in given.items():
                    yield f"{name} of {callee.name}", callee.parameters.get(name, "object"), value

    def _assignments(
        self, target: ast.expr, value: ast.expr
    ) -> Iterator[tuple[str, str, ast.expr]]:
        """Pair each part of an assignment's target with its part of the value."""
        if not isinstance(target, ast.Tuple | ast.List):
            yield ast.unparse(target), self._type_of(target), value
            return
        parts: list[ast.expr]
        match value:
            case ast.Tuple(parts):
                pass
            case ast.Call(ast.Name("divmod"), [left, right]):
                parts = [ast.BinOp(left, ast.FloorDiv(), right), ast.BinOp(left, ast.Mod(), right)]
            case _:
                parts = [ast.Starred(value)] * len(target.elts)  # Each has an unknown type.
        for part_target, part in zip(target.elts, parts, strict=False):
            yield from self._assignments(part_target, part)

    def _check_transfer(self, node: ast.AST, name: str, type_name: str, value: ast.expr) -> None:
        place = node.target if isinstance(node, ast.comprehension) else node
        value_type = self._type_of(value)
        if type_name == "int" and value_type not in INTEGERS:
            found = "a Number" if value_type == "Number" else "a Python object"
            cause = f"{name} is a 64-bit C integer, but is given {found}: annotate it with its type"
            self._refuse(place, cause)
        if type_name == "Digits":
            if value_type != "Digits" and not self._is_buffer(value):
                cause = "must point to a field that is declared as bytearray(BUFFER)"
                self._refuse(place, f"{name} is a Digits, so it {cause}")
            self.proper_array_uses.add(value)

    def _is_buffer(self, node: ast.expr) -> bool:
        """Return whether an expression is a field that holds a bytearray of `BUFFER` bytes."""
        match self.program.field(node, self.function):
            case ast.AnnAssign(value=ast.Call(ast.Name("bytearray"), [size])):
                return constant_value(size) == BUFFER_SIZE
        return False

    def _check_node(self, node: ast.AST) -> None:
        match node:
            case ast.Subscript(array, index) if self._type_of(array) in ARRAY_SIZES:
                self.proper_array_uses.add(array)
                self._check_index(index, self._type_of(array))
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                if self._type_of(node) in ARRAY_SIZES and node not in self.proper_array_uses:
                    cause = "is a C array: it can only be indexed, or passed on as a Digits"
                    self._refuse(node, f"{ast.unparse(node)} {cause}")
            case ast.Attribute() if self._is_buffer(node):
                field = self.program.field(node, self.function)
                if field and field.target is not node:
                    cause = "cannot be replaced, since a Digits may point into it"
                    self._refuse(node, f"{ast.unparse(node)} {cause}")
            case ast.BinOp(base, ast.Pow()) | ast.AugAssign(base, ast.Pow()):
                if self._type_of(base) in INTEGERS:
                    self._refuse(node, "a power of a C integer may overflow: raise a Number to it")
            case ast.FunctionDef() | ast.Lambda() | ast.Global():
                self._refuse(node, "inner functions, lambda and global are not supported")

    def _check_index(self, index: ast.expr, array_type: str) -> None:
        if self._type_of(index) not in INTEGERS:
            self._refuse(index, f"an index into a {array_type} must be one C integer")
        size = ARRAY_SIZES[array_type]
        value = constant_value(index)
        if value is not None and value not in range(size):
            self._refuse(index, f"index {value:,} is outside a {array_type}, of {size:,} items")
        if isinstance(index, ast.BinOp) and isinstance(index.op, ast.Add):
            for term in map(constant_value, (index.left, index.right)):
                if term is not None and term >= size:
                    self._refuse(
                        index, f"offset {term:,} is outside a {array_type}, of {size:,} items"
                    )
