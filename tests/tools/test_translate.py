"""The translator, on small modules. A line that ends in `# refused` is where it must object."""

import importlib
import os
import shutil
import subprocess
import sys
import sysconfig
import textwrap

import pytest

from simulator.cpu import manifest
from tools.dialect import TranslationError
from tools.translate import translate

CONSTANT_MODULES = ("simulator.cpu.c_types", "simulator.isa", "cards.code")
IMPORTS = """\
from simulator.cpu.c_types import BUFFER, Digits, Number, Table, exported, inlines_calls
from simulator.cpu.c_types import Tally, never_inlined
from simulator.isa import Indicator, Op
"""
BOX = """
class Box:
    def __init__(self) -> None:
        self.buffer: bytearray = bytearray(BUFFER)
        self.digits: Digits = self.buffer
        self.small: bytearray = bytearray(100)
        self.table: Table = list(bytes(256))
        self.count: int = 0
"""


@pytest.fixture
def translated(tmp_path, monkeypatch):
    """A function that writes its sources as the modules small_0, small_1... and translates them."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def write_and_translate(*sources):
        for number, source in enumerate(sources):
            names.append(f"small_{number}")
            (tmp_path / f"small_{number}.py").write_text(IMPORTS + textwrap.dedent(source))
        importlib.invalidate_caches()
        return translate(names, CONSTANT_MODULES)

    yield write_and_translate
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def refusal(translated, tmp_path):
    """A function that returns why sources are refused, after checking the file and the line."""

    def cause(*sources):
        with pytest.raises(TranslationError) as error:
            translated(*sources)
        file = tmp_path / f"small_{len(sources) - 1}.py"
        lines = file.read_text().splitlines()
        [line] = [n for n, text in enumerate(lines, 1) if text.endswith("# refused")]
        assert str(error.value).startswith(f"{file}:{line}: ")
        return str(error.value)

    return cause


def inlined(translation):
    headers = [line for line in translation.declarations.splitlines() if " inline " in line]
    return {header.partition("(")[0].split()[-1] for header in headers} - {"*pointer"}


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("x = big", "x is a 64-bit C integer, but is given a Number"),
        ("x = big * n + 1", "given a Number"),
        ("x = n if n else -big", "given a Number"),
        ("x = max(n, big)", "given a Number"),
        ("x = n % big", "given a Number"),
        ("x = 99999999999999999999", "given a Number"),
        ("x = int('9' * 20)", "given a Python object"),
        ("x = n / 2", "given a Python object"),
        ("x = 'text'", "given a Python object"),
        ("x: int = big", "given a Number"),
        ("x, y = n, big", "y is a 64-bit C integer"),
        ("x, y = divmod(big, n)", "x is a 64-bit C integer"),
        ("x, y = sorted([n, big])", "given a Python object"),
        ("print(x := big)", "given a Number"),
        ("for x in [big]: pass", "given a Python object"),
        ("print([x for x in [big]])", "given a Python object"),
        ("n += big", "n is a 64-bit C integer"),
        ("box.count = big", "box.count is a 64-bit C integer"),
        ("box.table[0] = big", "box.table[0] is a 64-bit C integer"),
        ("f(box, big, big)", "n of f is a 64-bit C integer"),
        ("f(box, big=big, n=big)", "n of f is a 64-bit C integer"),
        ("return big", "the result is a 64-bit C integer"),
        ("big = 10**n", "a power of a C integer may overflow"),
        ("box.digits[1_000_000] = 1", "index 1,000,000 is outside a Digits"),
        ("box.digits[BUFFER] = 1", "index 65,552 is outside a Digits"),
        ("x = box.digits[-1]", "index -1 is outside a Digits"),
        ("x = box.table[2 * 128]", "index 256 is outside a Table"),
        ("x = box.digits[n + 100_000]", "offset 100,000 is outside a Digits"),
        ("x = box.digits[big]", "must be one C integer"),
        ("print(box.digits[1:5])", "must be one C integer"),
        ("x: Digits = bytearray(2_000_000)", "declared as bytearray(BUFFER)"),
        ("x: Digits = bytearray(BUFFER)", "must point to a field"),
        ("box.digits = box.small", "declared as bytearray(BUFFER)"),
        ("box.buffer = bytearray(5)", "box.buffer cannot be replaced"),
        ("x = len(box.digits)", "box.digits is a C array"),
        ("x: list[int] = box.table", "box.table is a C array"),
        ("x = Op.NONSENSE", "Op has no integer named NONSENSE"),
        ("print(lambda: n)", "not supported"),
    ],
)
def test_a_statement_is_refused(refusal, statement, cause):
    function = f"def f(box: Box, n: int, big: Number) -> int:\n    {statement}  # refused\n"
    assert cause in refusal(BOX + function)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def f(n) -> int: ...  # refused", "must have an annotation"),
        ("def f(n: int): ...  # refused", "must have an annotation"),
        ("def f(n: int = 1) -> int: ...  # refused", "cannot have a default"),
        ("def f(table: Table) -> int: ...  # refused", "must be a field or a global"),
        ("def f(BUFFER: int) -> int: ...  # refused", "has the name of a constant"),
        ("def f(d: Digits) -> Digits: ...  # refused", "cannot return a Digits"),
        ("@exported\ndef f(d: Digits) -> int: ...  # refused", "Python cannot pass a Digits"),
        ("@staticmethod\ndef f() -> int: ...  # refused", "@staticmethod is not one of the marks"),
        ("CORE: Digits = bytearray(BUFFER)  # refused", "cannot be a global"),
        ("SQUARES: Table = [0, 1, 4]  # refused", "must have 256 items"),
        ("from os import SEEK_END  # refused", "the manifest must list os"),
        ("from http import HTTPStatus  # refused", "the manifest must list http"),
    ],
)
def test_a_definition_is_refused(refusal, source, cause):
    assert cause in refusal(source)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("def f() -> int: ...", "def f() -> int: ...", "f means something else in"),
        ("T: Table = [0] * 256", "T: Tally = [0] * 65536", "T means something else in"),
        ("NAMES = 'ab'", "NAMES = 'cd'", "NAMES means something else in"),
        ("from math import sqrt", "from cmath import sqrt", "sqrt means something else in"),
        ("def f() -> int: ...", "from small_0 import f as g", "cannot be renamed"),
    ],
)
def test_a_name_cannot_have_two_meanings(refusal, first, second, cause):
    assert cause in refusal(first, second + "  # refused")


def test_an_array_is_known_by_its_own_declaration(translated):
    code = translated(
        BOX + "def f(table: Digits, n: int) -> int: return table[n]",
        """
        from small_0 import Box
        def g(box: Box, n: int) -> int: return box.table[n]
        def h(table: list[int], n: int) -> Number: return table[n]
        """,
    ).code
    assert "pointer(table, n & 65535)[0]" in code
    assert "box.table[n & 255]" in code
    assert "return table[n]" in code
    assert "import Box" not in code


def test_constants_are_written_in_place(translated):
    code = translated("""
        LIMIT = 3 * 4
        def f(op: int) -> int:
            match op:
                case Op.TF | Op.TFM:
                    return LIMIT + Indicator.OVERFLOW
            return 0
        """).code
    assert "if op in (26, 16):" in code
    assert "return 12 + 14" in code


def test_marks_choose_what_is_inlined_and_names_do_not(translated):
    translation = translated("""
        def behind_the_mark() -> None: raise ValueError
        @never_inlined
        def marked() -> None: behind_the_mark()
        def indirect() -> None: raise ValueError
        def rare_long_move() -> None: indirect()
        def tiny() -> int: return 1
        @never_inlined
        def tiny_but_marked() -> int: return 1
        @inlines_calls
        def loop() -> None:
            marked()
            rare_long_move()
        """)
    assert inlined(translation) == {"rare_long_move", "indirect", "tiny"}
    assert "@" not in translation.code


def test_only_pure_c_functions_are_declared_not_to_raise(translated):
    declarations = translated("""
        NAMES = ["a"]
        def pure(n: int) -> int: return abs(n)
        def calls_pure(n: int) -> int: return pure(n)
        def asserts(n: int) -> None: assert n
        def calls_asserts(n: int) -> None: asserts(n)
        def indexes_a_list(n: int) -> bool: return NAMES[n] == "a"
        """).declarations.splitlines()
    safe = [
        line.partition("(")[0].split()[-1] for line in declarations if line.endswith("noexcept")
    ]
    assert safe == ["pure", "calls_pure"]


def test_the_processor_is_accepted():
    translation = translate(manifest.MODULES, manifest.CONSTANT_MODULES)
    assert {"step", "execute", "copy_field"} <= inlined(translation)
    assert "execute_rare" not in inlined(translation)


SAMPLE = """
@exported
def nines_modulo(count: int, divisor: int) -> int:
    nines: Number = 0
    for _ in range(count):
        nines = nines * 10 + 9
    return nines % divisor + int(nines // nines) - 1

def subtract(a: int, b: int) -> int:
    return a - b

@exported
def arithmetic(a: int, b: int) -> int:
    return (1 << b) + a // b + a % b + subtract(b=a, a=b) + 0x123456789A

@exported
def store_and_load(box: Box, address: int) -> int:
    box.digits[address + 1] = Op.TF
    return box.digits[address + 1] << 40

@exported
def fail(n: int) -> None:
    if n:
        raise KeyError(n)
"""


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_compiled_code_gives_what_interpreted_code_gives(translated, tmp_path):
    translated(BOX + SAMPLE).write(tmp_path / "small_compiled.py")
    subprocess.run(
        [sys.executable, "-m", "Cython.Build.Cythonize", "--inplace", "small_compiled.py"],
        cwd=tmp_path,
        env=os.environ | {"CFLAGS": "-O0 -g0"},
        check=True,
    )
    importlib.invalidate_caches()
    compiled, interpreted = map(importlib.import_module, ("small_compiled", "small_0"))
    assert compiled.__file__.endswith(sysconfig.get_config_var("EXT_SUFFIX"))
    for module in compiled, interpreted:
        assert module.nines_modulo(20, 7) == 1
        assert module.arithmetic(-7, 40) == 2**40 - 1 + 33 + 47 + 0x123456789A
        box = module.Box()
        assert module.store_and_load(box, 59_998) == 26 << 40
        assert box.buffer[59_999] == 26
        with pytest.raises(KeyError):
            module.fail(1)
