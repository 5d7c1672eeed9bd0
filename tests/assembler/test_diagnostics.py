"""Each mistake gives one error or warning, in the right place, with its likely fix."""

import pickle

import pytest

from assembler import assemble
from assembler.diagnostics import AssemblyError
from tests.assembler.helpers import build, cards, errors

END = cards(" DEND 402")


def test_the_printed_form():
    text = cards("FETCH H", " BP FECTH") + END
    with pytest.raises(AssemblyError) as raised:
        assemble(text, name="tally.sps")
    assert str(raised.value) == (
        "tally.sps:2:16: error[undefined-symbol]: FECTH is not defined\n"
        "   2 |            BP  FECTH\n"
        "     |                ^^^^^ did you mean FETCH (line 1)?"
    )
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


@pytest.mark.parametrize(
    ("statement", "code", "column", "says"),
    [
        (" B 1+", "bad-operand", 18, "must follow +"),
        (" B 1+-2", "bad-operand", 18, "must follow +"),
        (" B 2*(3+4)", "bad-operand", 18, "must follow *"),
        (" B 500(8)", "bad-operand", 19, "index register"),
        (" B 123456", "value-too-large", 16, "five digits"),
        (" B 99999*99999*2", "value-too-large", 16, "ten digits"),
        (" B A$SHARED", "bad-symbol", 16, "no region"),
        (" B AB$C", "bad-symbol", 16, "$"),
        (" B 10/2", "undefined-symbol", 16, "cannot divide"),
        (" TF 1,2,COPY", "bad-flags", 20, "put , before"),
        (" TF 1,2  COPY IT", "remark-without-commas", 21, "put ,, before"),
        (" H  GO ON", "undefined-symbol", 17, "put ,,, before"),
        (" H ; DONE", "bad-character", 16, "put ,,, before"),
        (" DC 2,1 ONE", "bad-constant", 22, "put ,, before"),
        (" DAC 2,A@  NOTE", "remark-without-commas", 22, "put ,, before"),
        (" DAC 9,A@,,A REMARK", "text-length", 18, "make the length 2"),
        (" DAC 4,IT’S", "bad-character", 20, "U+2019"),
        (" DAC 2,A|", "bad-character", 19, "final @"),
        (" DAC 1,ß", "bad-character", 18, "column 18"),
        (" DC 2,±1", "bad-character", 18, "PLUS-MINUS SIGN"),
        (" DC 2", "missing-operand", 12, "no value"),
        (" DC 2,12@", "constant-too-long", 18, "counting the @"),
        (" DSB 2", "missing-operand", 12, "no count"),
        (" DVLC ,2", "missing-operand", 17, "a length and a value"),
        (" DVLC ,30,1,30,1", "out-of-range", 22, "60"),
        (" DS -1", "out-of-range", 16, "-1"),
        (" DORG -1", "out-of-range", 16, "-1"),
        (" SKIP ,13", "out-of-range", 17, "1 to 12"),
        (" BBT 1,10000,1", "out-of-range", 18, "10000"),
        (" TFM 1,2(3)", "bad-index", 18, "is data"),
        (" DS 2(3)", "bad-index", 16, "index register"),
        (" DC 5,1,2", "outside-core", 12, "-2"),
        (" DC 5,1,60000", "outside-core", 12, "59999"),
        (" FA 1", "missing-operand", 12, "2 operands"),
        (" CALL LINK", "unsupported", 16, "Monitor"),
        (" DMES ,,HI", "unsupported", 12, "II-D"),
        (" WATT 1", "unknown-operation", 12, "did you mean WA"),
        ("123 H", "bad-label", 6, "number"),
    ],
)
def test_error(statement, code, column, says):
    (error,) = errors(cards(statement) + END)
    assert (error.code, error.line, error.column) == (code, 1, column)
    assert says in f"{error.message} {error.hint}"


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("     LOOP   RCTY", "RCTY starts in column 13"),
        ("     LOOP   WATYLOOP+1", "WATY starts in column 13"),
        ("    LOOP  TFM 500,1", "TFM starts in column 11"),
        ("     LOOP  B LOOP", "operands start in column 14"),
        ("LOOP    RCTY", "RCTY starts in column 9"),
        ("     LOOP  H\n          TD   1,2", "TD starts in column 11"),
        ("     LOOP  H\n     COUNTERDS  5", "runs into column 12"),
    ],
)
def test_a_field_out_of_its_columns_is_one_error(line, says):
    (error,) = errors(line + "\n" + cards(" B LOOP", " H", " DEND LOOP"))
    assert error.code == "wrong-column"
    assert says in error.message


@pytest.mark.parametrize("line", ["rcty", "  go rcty"])
def test_free_form_fields_are_told_by_indentation(line):
    (error,) = errors(f"{line}\n h\n dend\n")
    assert (error.code, error.line) == ("wrong-column", 1)


def test_an_endless_line_is_one_error():
    assert [error.code for error in errors(" b " + "x  +" * 2_000 + "1\n dend")] == ["bad-operand"]


def test_every_error_in_source_order_without_cascades():
    text = cards(
        " TF ONE,TWO", "N DS SIZE", "K DC N,1", "L JMP", " B L,K", " SKIP ,N", " B 1+", " END"
    )
    assert [(error.line, error.column, error.code) for error in errors(text)] == [
        (1, 16, "undefined-symbol"),
        (1, 20, "undefined-symbol"),
        (2, 16, "undefined-symbol"),
        (4, 12, "unknown-operation"),
        (7, 18, "bad-operand"),
        (8, 12, "unknown-operation"),
    ]


def test_a_region_does_not_fall_back_on_the_unheaded_one():
    (error,) = errors(cards("GO H", " HEAD A", " B GO") + END)
    assert (error.message, error.hint) == (
        "GO is not defined in region A",
        "did you mean $GO (line 1)?",
    )


@pytest.mark.parametrize("statement", [" BSIA 402", " B 402(1)"])
def test_model_1_refuses_what_it_lacks(statement):
    assert [error.code for error in errors(cards(statement) + END, model=1)] == ["needs-model-2"]
    assert build(statement).model == 2


def test_running_out_of_core_is_said_once():
    text = cards(" DORG 19988", " H", " H", " H") + END
    (error,) = errors(text, memory=20000)
    assert (error.line, error.code, error.hint) == (
        3,
        "outside-core",
        "it would fit in 40000 digits",
    )


@pytest.mark.parametrize(
    ("statements", "code"),
    [
        ([" AM 500,1  0"], "remark-without-commas"),
        ([" DC 5,1 OK"], "remark-without-commas"),
        (["GO2 B GO  2"], "remark-without-commas"),
        ([" WATY T-1", "T DAC 2,A@"], "even-address"),
        ([" RACD 1000"], "even-address"),
        ([" WATY T", "T DAC 2,HI"], "no-record-mark"),
        ([" WATY T", "T DAC 2,HI", " DAC 2,HO", " H"], "no-record-mark"),
        ([" DORG 280", " H", " H", " H"], "overwrites-tables"),
        ([" DORG 390", " DS 5"], "overwrites-tables"),
        ([" RNCD 100"], "overwrites-tables"),
        ([" DAC 5,HI@"], "short-text"),
    ],
)
def test_warning(statements, code):
    program = build(*statements)
    assert [(warning.severity, warning.code) for warning in program.warnings] == [("warning", code)]
    assert f"warning[{code}]" in program.listing()


@pytest.mark.parametrize("line", ["      GO   H", "    XGO    H", "     GO     H"])
def test_a_field_that_strays_but_can_be_read_is_a_warning(line):
    program = assemble(line + "\n" + cards(" H", " DEND GO"))
    assert [warning.code for warning in program.warnings] == ["wrong-column"]


@pytest.mark.parametrize(
    "statements",
    [
        [" WATY *-*"],
        [" WATY -1000"],
        [" AM *+18,1", " WATY 1000"],
        [" WATY T", "T DAC 2,HI", " DAC 1,@"],
        [" WATY T", "T DAC 2,HI", " DAS 5"],
        [" TD T+4,400", " WATY T", "T DAC 2,HI"],
        [" WACD T", "T DAC 2,HI"],
        [" TF 309,500", " B 402(1)"],
        [" TD 399,400", " TDM 399,8,11"],
        [" DSC 3,012,300"],
        ["TABLE DSS 100,300"],
    ],
)
def test_no_false_alarm(statements):
    assert not build(*statements).warnings


@pytest.mark.parametrize(
    ("statement", "hint"), [("T DAC HI YOU@", "write DAC 7,HI YOU@"), (" CM 99,#5", "leave it out")]
)
def test_a_beginners_slip_gets_its_own_hint(statement, hint):
    [error] = errors(f"{statement}\n DEND")
    assert error.hint.startswith(hint)
