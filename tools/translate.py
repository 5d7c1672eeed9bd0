"""Turn the processor's Python modules into one module and a .pxd, for Cython to compile.

Nothing here knows the 1620. It joins the modules, so that the C compiler can inline across them;
writes each integer constant in place; cuts each index into a C array to the array's size; and
reads the C types off the annotations (simulator/cpu/c_types.py says which is which).
"""

import ast
import enum
import importlib
import re
import sys
from pathlib import Path

C_TYPES = {
    "int": "long long",
    "bool": "bint",
    "Digits": "unsigned char *",
    "bytearray": "bytearray",
}
ARRAY_SIZES = {"Table": 0x100, "Tally": 0x10000}
INDEX_MASKS = {"Digits": 0xFFFF} | {kind: size - 1 for kind, size in ARRAY_SIZES.items()}
LOCAL_TYPES = {"int": "cython.longlong", "bool": "cython.bint", "Digits": "cython.p_uchar"}
HARMLESS_CALLS = {"abs", "max", "min", "pointer", "range"}
RARE = re.compile(
    "^(refuse|resume|examine|resolve|recomplement|multiply)|rare|unusual|long|by_digits|move"
)
POINTER = """cdef inline unsigned char *pointer(unsigned char *digits, long long index) noexcept:
    return digits + index"""
EXPORTED = {"read_indicator", "resolve", "run", "run_probed", "wrote"}


def kind_of(annotation):
    """The name in an annotation, with any Final taken off."""
    return ast.unparse(annotation).removeprefix("Final[").removesuffix("]")


def name_of(node):
    """The last name in `a` or `a.b`."""
    return getattr(node, "id", None) or getattr(node, "attr", None)


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def parse_expression(text):
    return ast.parse(text, mode="eval").body


class Constants(ast.NodeTransformer):
    """Write the value of each upper-case integer, and of each member of an IntEnum, in place."""

    def __init__(self, namespace):
        self.namespace = namespace

    def visit_Name(self, node):
        value = self.namespace.get(node.id)
        if node.id.isupper() and type(value) is int and isinstance(node.ctx, ast.Load):
            wide = abs(value) >= 2**31  # Cython would make such a literal a Python object.
            return parse_expression(
                f"cython.cast(cython.longlong, {value})" if wide else f"{value}"
            )
        return node

    def visit_Attribute(self, node):
        owner = self.namespace.get(getattr(node.value, "id", None))
        if isinstance(owner, type) and issubclass(owner, enum.IntEnum):
            return ast.Constant(int(owner[node.attr]))
        return self.generic_visit(node)


class Indexes(ast.NodeTransformer):
    """Keep each index inside its array, and widen each digit that is read to a whole integer."""

    def __init__(self, tree):
        declared = [(node.arg, node.annotation) for node in nodes(tree, ast.arg) if node.annotation]
        declared += [(name_of(node.target), node.annotation) for node in nodes(tree, ast.AnnAssign)]
        self.kinds = {
            name: kind_of(kind) for name, kind in declared if kind_of(kind) in INDEX_MASKS
        }

    def visit_Subscript(self, node):
        self.generic_visit(node)
        kind = self.kinds.get(name_of(node.value))
        if kind is None:
            return node
        array, mask = ast.unparse(node.value), INDEX_MASKS[kind]
        if kind == "Digits":  # In this form, GCC merges the loads of neighbouring digits.
            index, node.slice = split_offset(node.slice)
            node.value = parse_expression(f"pointer({array}, ({ast.unparse(index)}) & {mask})")
        else:
            node.slice = parse_expression(f"({ast.unparse(node.slice)}) & {mask}")
        if isinstance(node.ctx, ast.Load):
            return parse_expression(f"cython.cast(cython.longlong, {ast.unparse(node)})")
        return node


def split_offset(index):
    """An index, as a variable part and a constant of 0 to 15."""
    is_sum = isinstance(index, ast.BinOp) and isinstance(index.op, ast.Add)
    if is_sum and getattr(index.right, "value", None) in range(16):
        return index.left, index.right
    return index, ast.Constant(0)


class Declarations:
    """The text of the .pxd."""

    def __init__(self, tree):
        self.types = C_TYPES | {node.name: node.name for node in nodes(tree, ast.ClassDef)}
        self.infallible = infallible_functions(tree)
        self.hot = hot_functions(tree)
        self.lines = ["cimport cython", POINTER]
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                self.add_class(node)
            elif isinstance(node, ast.FunctionDef):
                self.add_function(node, "")
            elif isinstance(node, ast.AnnAssign) and kind_of(node.annotation) in ARRAY_SIZES:
                self.lines.append(f"cdef {self.variable(node.target.id, node.annotation)}")

    def c_type(self, annotation):
        return self.types.get(kind_of(annotation), "object")

    def variable(self, name, annotation):
        if size := ARRAY_SIZES.get(kind_of(annotation)):
            return f"long long {name}[{size}]"
        return f"{self.c_type(annotation)} {name}"

    def add_class(self, node):
        self.lines += ["@cython.final", f"cdef class {node.name}:"]
        for field in nodes(node, ast.AnnAssign):
            access = "" if kind_of(field.annotation) == "Digits" else "public "
            self.lines.append(
                f"    cdef {access}{self.variable(field.target.attr, field.annotation)}"
            )
        for method in nodes(node, ast.FunctionDef):
            if method.name != "__init__":
                self.add_function(method, "    ")

    def add_function(self, node, indent):
        arguments = [
            self.variable(argument.arg, argument.annotation)
            if argument.annotation
            else argument.arg
            for argument in node.args.args
        ]
        result = self.c_type(node.returns)
        if (
            kind_of(node.returns) == "None"
        ):  # An integer is the cheapest way to report an exception.
            result = "int"
            for statement in nodes(node, ast.Return):
                statement.value = statement.value or ast.Constant(0)
        errors = "" if result == "object" else "except? -1" if "long" in result else "except -1"
        if node.name in self.infallible:
            errors = "noexcept"
        if variables := self.local_types(node):
            self.lines.append(f"{indent}@cython.locals({', '.join(variables)})")
        keyword = "cpdef" if indent or node.name in EXPORTED else "cdef"
        inline = (
            "inline "
            if node.name in self.hot or (node.name in self.infallible and is_tiny(node))
            else ""
        )
        self.lines.append(
            f"{indent}{keyword} {inline}{result} {node.name}({', '.join(arguments)}) {errors}"
        )

    def local_types(self, function):
        """A local variable is a C integer unless it is annotated as something else."""
        stored = (name.id for name in nodes(function, ast.Name) if isinstance(name.ctx, ast.Store))
        kinds = dict.fromkeys(stored, "int")
        kinds |= {a.target.id: kind_of(a.annotation) for a in nodes(function, ast.AnnAssign)}
        for argument in function.args.args:
            kinds.pop(argument.arg, None)
        return [f"{name}={LOCAL_TYPES.get(kind, 'object')}" for name, kind in kinds.items()]


def infallible_functions(tree):
    """The functions that use only C values and call only each other, and so cannot raise."""
    calls = {
        function.name: {name_of(call.func) for call in nodes(function, ast.Call)} - {"cast"}
        for function in nodes(tree, ast.FunctionDef)
        if not nodes(function, ast.Raise)
        and kind_of(function.returns) in ("int", "bool", "None")
        and "Number" not in ast.unparse(function)
    }
    while fallible := [
        name for name, called in calls.items() if called - HARMLESS_CALLS - {*calls}
    ]:
        for name in fallible:
            del calls[name]
    return set(calls)


def is_tiny(function):
    """Straight-line code is worth inlining anywhere."""
    return len(function.body) < 8 and not nodes(function, ast.For | ast.While | ast.Match)


def hot_functions(tree):
    """Those that are inlined into the run loop: all that it reaches, short of a rare one."""
    functions = {function.name: function for function in nodes(tree, ast.FunctionDef)}
    hot, reached = set(), ["run"]
    while reached:
        for call in nodes(functions[reached.pop()], ast.Call):
            name = name_of(call.func)
            if name in functions and name not in hot and not RARE.search(name):
                hot.add(name)
                reached.append(name)
    return hot


def joined_modules(names):
    """One tree that holds all the modules, without their imports of each other."""
    body, defined = [], set()
    for name in names:
        module = importlib.import_module(name)
        for node in ast.parse(Path(module.__file__).read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.module in names:
                continue
            if new := getattr(node, "name", None) or name_of(getattr(node, "target", None)):
                assert new not in defined, f"{new} is defined in two of the processor's modules"
                defined.add(new)
            body.append(Constants(vars(module)).visit(node))
    return ast.Module(body, type_ignores=[])


def translate(folder):
    """Write the module and its .pxd under `folder`. Return the extension's name and source."""
    sys.path.insert(0, str(Path(__file__).parent.parent))
    sources = importlib.import_module("simulator.cpu.manifest")
    tree = joined_modules([f"simulator.cpu.{name}" for name in sources.MODULES])
    tree = Indexes(tree).visit(tree)
    declarations = "\n".join(Declarations(tree).lines)
    source = Path(folder, *sources.EXTENSION.split(".")).with_suffix(".py")
    source.parent.mkdir(parents=True, exist_ok=True)
    code = f"import cython\n{ast.unparse(tree)}\nCHECKSUM = {sources.checksum()}\n"
    source.write_text(code, encoding="utf-8")
    source.with_suffix(".pxd").write_text(declarations + "\n", encoding="utf-8")
    return sources.EXTENSION, source
