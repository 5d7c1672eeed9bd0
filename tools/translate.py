"""Turn the processor's Python modules into one module and a .pxd, for Cython to compile.

Nothing in this folder knows the 1620. The modules are joined so that the C compiler can inline
across them.

    dialect        the types and marks, and the type of each expression
    checks         refuses source that would behave differently when compiled
    rewriting      writes constants in place, and keeps each index inside its array
    declarations   writes the .pxd from the annotations, and chooses what is inlined
"""

import ast
import importlib
import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tools import checks
from tools.declarations import Declarations
from tools.dialect import Module, Program
from tools.rewriting import ConstantWriter, FunctionRewriter

#: The first lines of the joined module. Cython reads its settings from the comments.
HEADER = """\
# cython: language_level=3, annotation_typing=False, auto_pickle=False
# cython: binding=False, initializedcheck=False
import cython"""


class Translation(NamedTuple):
    """The text of the joined module, and of its .pxd."""

    code: str
    declarations: str

    def write(self, source: Path) -> None:
        """Write the module to a .py file, and the .pxd beside it."""
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(self.code, encoding="utf-8")
        source.with_suffix(".pxd").write_text(self.declarations, encoding="utf-8")


def load_module(name: str) -> Module:
    """Import a module, and parse its source."""
    module = importlib.import_module(name)
    file = inspect.getfile(module)
    return Module(name, file, ast.parse(Path(file).read_text(encoding="utf-8")), vars(module))


def translate(names: Sequence[str], constant_modules: Sequence[str] = ()) -> Translation:
    """Translate the named modules, or raise a `TranslationError` with the file, line and cause.

    Each module must come after those that it imports. They may take constants only from each other
    and from `constant_modules`.
    """
    modules = [load_module(name) for name in names]
    checks.check_constants_are_listed([*modules, *map(load_module, constant_modules)])
    checks.check_global_names(modules)
    for module in modules:
        checks.check_global_arrays(module)
        ConstantWriter(module).visit(module.tree)

    program = Program(modules)
    for function in program.functions.values():
        checks.FunctionChecker(program, function).check()
    declarations = Declarations(program).text()
    for function in program.functions.values():
        FunctionRewriter(program, function).visit(function.node)

    statements = [
        ast.unparse(node)
        for module in modules
        for node in module.tree.body
        if not (isinstance(node, ast.ImportFrom) and node.module in names)
    ]
    return Translation("\n".join([HEADER, *statements, ""]), declarations)
