"""Worked examples, the cases on which simulators disagree, check stops and instruction times."""

import pytest

from ibm1620.files.machine_file import decode_machine, encode_machine
from simulator.isa import OPERATIONS
from tests.machines import build, digits, field, holds, prepared, ran

HP, EZ, OVER, EXP = 11, 12, 14, 15
BAND_1 = "60 00512 00001 "
POWERS = "~512~64~08~01|"

# Each case: code, core before, core after, and the indicators that are on.
# fmt: off
BOTH_MODELS = {
    "add": ("21 01002 01011", {1000: "~123", 1010: "~45"}, {1000: "~168"}, [HP]),
    "recomplement": ("22 01002 01012", {1000: "~123", 1010: "~500"}, {1000: "~37~7"}, []),
    "zero keeps its sign": ("21 01001 01003", {1000: "~2~5~25"}, {1000: "~0~0"}, [EZ]),
    "lost carry": ("21 01001 01003", {1000: "~50~50"}, {1000: "~00"}, [EZ, OVER]),
    "long Q": ("21 01001 01004", {1000: "~12~934"}, {1000: "~46"}, [HP, OVER]),
    "long Q, recomplemented": ("22 01001 01004", {1000: "~12~934"}, {1000: "~2~2"}, [OVER]),
    "plus zero is minus zero": ("24 01001 01003", {1000: "~00~0~0"}, {}, [EZ]),
    "compare stops short of marks": ("24 01002 01005", {1000: "||1||~0"}, {}, [HP]),
    "multiply": ("23 01002 01004", {1000: "~123~4~5"}, {95: "~0553~5"}, []),
    "long product adds on": ("23 01018 01020", {79: "3", 1000: "~1" + "0" * 18 + "~10"},
                             {79: "~31" + "0" * 19}, [HP]),
    "divide": ("28 00099 01003 29 00096 01005", {1000: "~4906~23"}, {94: "~0213~07"}, [HP]),
    "divide, one quotient digit": ("18 00099 000~49 19 00099 000~23", {}, {97: "~2~03"}, [HP]),
    "divide above 00099": ("29 01096 01201", {1096: "~4906", 1200: "~23"},
                           {1094: "~0213~07"}, [HP]),
    "TDM stores one digit": ("15 01000 12345", {}, {996: "000050"}, []),
    "immediate runs on into P": ("26 01007 00523 41 000~12 34567", {}, {1000: "0~1234567"}, []),
    "TNS": ("72 01007 01013", {1000: "71727354", 1010: "~0000"}, {1010: "~123~4"}, []),
    "TNS copies a units flag": ("72 01003 01011", {1000: "717~2", 1010: "~00"}, {1010: "~1~2"}, []),
    "TNF": ("73 01007 01013", {1010: "~123~4"}, {1000: "71727354"}, []),
    "MF onto itself": ("71 01000 01000", {1000: "~5"}, {1000: "~5"}, []),
    "FADD": ("01 01004 01009", {1000: "~123~02~789~01"}, {1000: "~201~02"}, [HP]),
    "FMUL": ("03 01004 01009", {1000: "~123~02~456~04"}, {1000: "~560~05", 94: "~0~56088"}, [HP]),
    "FDIV": ("09 01004 01009", {1000: "~789~04~123~01"}, {1000: "~641~04", 94: "~641~057"}, [HP]),
    "FSL": ("05 01000 01004", {1000: "00~12~3~02"}, {1000: "~1230~0~02"}, []),
    "FSR": ("08 01004 01002", {1000: "~1234~5~02"}, {1000: "00~12~3~02"}, []),
    "FSUB, Q replaces P": ("02 01009 01029", {1000: "~10000000~01", 1020: "~50000000~20"},
                           {1000: "~5000000~0~20"}, []),
    "FADD, Q replaces P": ("01 01003 01007", {1000: "~1~2~01~34~09"}, {1000: "~34~09"}, [HP]),
    "FADD aligns to a zero": ("01 01004 01009", {1000: "~123~01~000~02"}, {1000: "~120~01"}, [HP]),
    "FADD of a huge zero": ("01 01004 01009", {1000: "~123~01~000~50"}, {1000: "~000~50"}, [HP]),
    "exponent rises to minus zero": ("01 01003 01007", {1000: "~60~0~1~60~0~1"},
                                     {1000: "~12~0~0"}, [HP]),
    "FADD, negative with a carry": ("01 01003 01007", {1000: "~6~0~01~6~0~01"},
                                    {1000: "~1~2~02"}, []),
    "FADD, one negative digit left": ("01 01004 01009", {1000: "~12~4~05~123~05"},
                                      {1000: "~10~0~03"}, []),
    "FMUL by zero clears the product": ("03 01003 01007", {96: "7777", 1000: "~12~01~00~01"},
                                        {96: "~0000", 1000: "~00~9~9"}, [EZ]),
    "FDIV leaves signs": ("09 01004 01009", {1000: "~78~9~04~123~01"}, {94: "~64~1~05~7"}, []),
    "FDIV by zero": ("09 01003 01007", {1000: "~12~05~00~02"}, {1000: "~12~03"}, [EZ, OVER]),
    "FDIV by zero, out of range": ("09 01003 01007", {1000: "~12~05~00~9~9"},
                                   {1000: "~12~04"}, [EZ, OVER, EXP]),
    "FADD of a short zero": ("01 01009 01023", {1000: "~50000000~00", 1020: "~00~9~9"},
                             {1000: "~50000000~00"}, [HP]),
    "FADD, short Q": ("01 01005 01023", {1000: "~1234~01", 1020: "~56~00"},
                      {1000: "~1239~01"}, [HP]),
    "FADD, short Q shifted away": ("01 01005 01023", {1000: "~0123~02", 1020: "~56~00"},
                                   {1000: "~0123~02"}, [HP]),
    "FADD, long Q": ("01 01003 01025", {1000: "~12~01", 1020: "~3456~00"}, {1000: "~57~01"}, [HP]),
    "FSUB, short Q replaces P": ("02 01005 01023", {1000: "~1234~01", 1020: "~56~05"},
                                 {1000: "~12~5~6~05"}, []),
    "FADD, long Q replaces P": ("01 01003 01025", {997: "777~12~01", 1020: "~3456~03"},
                                {997: "7~3456~03"}, [HP]),
    "FMUL, short Q": ("03 01005 01023", {1000: "~1234~01", 1020: "~56~02"},
                      {1000: "~6910~02", 94: "~0~69104"}, [HP]),
    "FMUL, long Q": ("03 01003 01025", {1000: "~56~01", 1020: "~4321~02"},
                     {1000: "~24~03", 94: "~241976"}, [HP]),
    "FDIV, short Q": ("09 01005 01023", {1000: "~0012~03", 1020: "~56~02"},
                      {1000: "~2142~01"}, [HP]),
    "FDIV, short Q misses a digit": ("09 01005 01023", {1000: "~1234~03", 1020: "~56~02"},
                                     {1000: "~4178~02"}, [HP]),
    "FDIV, short Q overflows": ("09 01005 01023", {1000: "~1834~03", 1020: "~56~02"},
                                {1000: "~1834~01"}, [EZ, OVER]),
    "FDIV, long Q": ("09 01003 01024", {1000: "~84~03", 1020: "~210~02"}, {1000: "~04~02"}, [HP]),
    "exponent overflow": ("03 01003 01007", {1000: "~5~0~60~50~60"}, {1000: "~9~9~99"}, [EXP]),
    "exponent underflow": ("03 01003 01007", {1000: "~5~0~6~0~50~6~0"},
                           {1000: "~00~9~9"}, [EZ, EXP]),
    "bad P, not taken": ("46 99999 00100 43 ||||| 01000 15 01001 00001", {}, {1001: "1"}, []),
    "non-digit indicator": ("46 00524 0||00 15 01001 00001", {}, {1001: "1"}, []),
    "unassigned indicators": ("46 00536 00800 46 00536 01800 15 01001 00001", {}, {1001: "1"}, []),
    "deep indirect chain": ("15 0200~4 00007",
                            {2000: "".join(f"0{2009 + 5 * n}"[:4] + f"~{(9 + 5 * n) % 10}"
                                           for n in range(40)) + "01000"}, {1000: "7"}, []),
}
MODEL_1 = {
    "divide overflow adds nothing back": ("28 00099 01003 29 00098 01005", {1000: "~4906~23"},
                                          {96: "2606"}, [HP, EZ, OVER]),
    "divide by zero": ("18 00099 000~49 19 00098 000~00", {}, {96: "0049"}, [HP, EZ, OVER]),
    "record mark in Q is zero": ("21 01001 01011", {1000: "~23", 1010: "~1|"}, {1000: "~33"}, [HP]),
    "TNF with an even P": ("73 01008 01013", {1010: "~123~4"}, {1000: "0717273540"}, []),
    "TNF wraps below 00000": ("73 00002 01011", {1010: "~12"}, {19999: "7", 0: "172"}, []),
    "overlap repeats": ("26 01002 01003", {1000: "~12~3~4"}, {1000: "~1~4~4~4"}, []),
    "the add table is used": ("15 00323 00009 11 01001 000~03", {1000: "~02"}, {1000: "~09"}, [HP]),
}
MODEL_2 = {
    "divide overflow adds nothing back": ("28 00099 01003 29 00098 01005", {1000: "~4906~23"},
                                          {96: "2606"}, [EZ, OVER]),
    "divide by zero": ("18 00099 000~49 19 00098 000~00", {}, {96: "0049"}, [EZ, OVER]),
    "overlap goes by pairs": ("26 01002 01003", {1000: "~12~3~4"}, {1000: "~1~3~4~4"}, []),
    "record overlap goes by pairs": ("31 01001 01000", {1000: "1|"}, {1000: "11|"}, []),
    "no add table": ("15 00323 00009 11 01001 000~03", {1000: "~02"}, {1000: "~05"}, [HP]),
    "a non-digit does not stop": ("24 01001 01003 15 01010 00001", {1000: "~9@~1@"},
                                  {1010: "1"}, [HP]),
    "a mark in P stays": ("11 01002 000~01", {1000: "~1|0"}, {1000: "~1|1"}, [HP]),
    "a carry into a mark": ("11 01002 000~01", {1000: "~1|9"}, {1000: "~1B0"}, [HP]),
    "a blank in P": ("11 01001 000~02", {1000: "~1@"}, {1000: "~20"}, [HP]),
    "a mark in Q": ("21 01001 01003", {1000: "~12~0|"}, {1000: "~24"}, [HP]),
    "a mark in Q, with a carry": ("21 01002 01004", {1000: "~105~|5"}, {1000: "~250"}, [HP]),
    "subtract a group mark": ("22 01001 01003", {1000: "~59~0}"}, {1000: "~52"}, [HP]),
    "recomplement a mark": ("22 01002 01005", {1000: "~1|0~200"}, {1000: "~04~0"}, []),
    "compare with a mark": ("24 01001 01003", {1000: "~18~2|"}, {}, []),
    "undefined BS": ("60 00512 00005 46 00536 03000 48 00000 00000 15 01000 00001", {},
                     {1000: "1"}, []),
    "indirect off": ("60 00512 00008 15 0100~4 00007", {1000: "02000"}, {1004: "7", 2000: "0"}, []),
    "add after indexing": (BAND_1 + "21 010~11 01003", {305: "~0001~0", 1000: "~11~22"},
                           {1000: "~33"}, [HP]),
    "indexing wraps": (BAND_1 + "15 990~00 00007", {305: "~02000"}, {1000: "7"}, []),
    "BX is never indirect": (BAND_1 + "61 00524 010~0~4", {305: "~00001", 1000: "~02000"},
                             {305: "~02001"}, [HP]),
    "BLX is never indirect": (BAND_1 + "65 00524 010~0~4", {305: "00000", 1000: "~02000"},
                              {305: "~02000"}, []),
    "BXM needs no flag": (BAND_1 + "62 00524 000~12", {305: "~00001"}, {305: "~00013"}, [HP]),
    "BCXM needs no flag": (BAND_1 + "64 00524 000~1~2", {305: "~00012"}, {305: "~00000"}, [EZ]),
    "BLX keeps middle flags": (BAND_1 + "65 00524 010~04", {305: "0~0~0~00", 1000: "1234~5"},
                               {305: "~1~2~3~4~5"}, []),
    "BSX keeps middle flags": (BAND_1 + "67 00524 010~04", {305: "~12345", 1000: "0~00~0~0"},
                               {1000: "~1~23~45"}, []),
    "BBT counts the flag": ("90 00524 ~01000 15 01001 00001", {1000: "~0"}, {1001: "0"}, []),
    "ORF ends at a units flag": ("92 01001 01003", {1000: "~11~2~2"}, {1000: "~13"}, []),
    "ANDF ends at a units flag": ("93 01001 01003", {1000: "~13~2~2"}, {1000: "~12"}, []),
    "EORF to zero clears H/P": ("14 01001 000~00 95 01001 01003", {1000: "~12~12"},
                                {1000: "~00"}, [EZ]),
    "OTD of a negative field": ("96 02008 01002", {1000: "~12~3", 2000: POWERS}, {97: "~08~3"}, []),
    "DTO leaves a field": ("18 00099 000~8~3 97 01000 02004", {2000: POWERS},
                           {1000: "~12~3", 98: "~0~0"}, []),
    "DTO overflow": ("18 00099 000~83 97 01000 02006", {2000: POWERS},
                     {1000: "0", 97: "019"}, [EZ, OVER]),
}
# fmt: on
CASES = {
    f"{name}, Model {model}": (model, *case)
    for model, own in ((1, MODEL_1), (2, MODEL_2))
    for name, case in (BOTH_MODELS | own).items()
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    model, code, before, after, lit = CASES[name]
    for how in ({}, {"shortcuts": False}, {"interpreted": True}):
        machine = ran(code, before, model=model, **how)
        for address, text in after.items():
            holds(machine, address, text)
        assert machine.indicators.on() == lit
        assert machine.stop.address == 500 + len(digits(code))


@pytest.mark.parametrize(
    ("models", "code", "data", "words"),
    [
        ([1], "21 01001 01011", {1000: "~1|", 1010: "~23"}, "record mark at 01001"),
        ([1], "21 01001 01011", {1000: "~12", 1010: "~2@"}, "numeric blank at 01011"),
        ([1], "23 01001 01011", {1000: "~12", 1010: "~2|"}, "record mark at 01011"),
        ([1, 2], "25 20000 01000", {}, "P address 20000 is beyond"),
        ([1, 2], "25 01000 99999", {}, "Q address 99999 is beyond"),
        ([1, 2], "49 20000 00000", {}, "P address 20000 is beyond"),
        ([1, 2], "38 20000 00100", {}, "P address 20000 is beyond"),
        ([1, 2], "32 2000~0 00000", {}, "indirect address 20000 is beyond"),
        ([1, 2], "32 0100~4 00000", {1000: "30000"}, "P address 30000 is beyond"),
        ([1, 2], "32 01|00 00000", {}, "P address holds a mark"),
        ([1, 2], "49 01001 00000", {}, "even address"),
        ([1, 2], "4| 00000 00000", {}, "op code holds a mark"),
        ([1, 2], "27 01000 00511 42", {1000: "42"}, "each BT allows one BB"),
        ([1, 2], "72 01000 01010", {}, "01000 is even"),
        ([2], "73 01000 01010", {}, "01000 is even"),
        ([1, 2], "01 01102 01203", {1000: "~" + "1" * 101 + "~00", 1200: "~10~00"}, "has 101"),
        ([1, 2], "03 01203 01102", {1000: "~" + "1" * 101 + "~00", 1200: "~10~00"}, "has 101"),
        ([2], "62 00512 000~01", {}, "no band"),
    ],
)
def test_a_check_stop_names_its_cause_and_holds_until_reset(models, code, data, words):
    for model in models:
        machine = ran(code, data, "check", model=model)
        stop = machine.stop
        assert words in stop.message
        assert machine.run(limit=5) == stop
        machine.press_reset()
        machine.core.write(3000, digits("48"))
        machine.ic = 3000
        assert machine.run(limit=5).reason == "halt"


def test_after_a_bad_operand_address_the_counter_is_at_the_next_instruction():
    machine = ran("25 20000 01000", reason="check")
    assert (machine.stop.address, machine.ic) == (500, 512)


@pytest.mark.parametrize("memory", [20000, 40000, 60000])
def test_the_top_of_core(memory):
    holds(ran(f"15 {memory - 1} 00007", memory=memory), memory - 1, "7")
    ran(f"15 {memory} 00007", reason="check", memory=memory)


COMMON = {*range(11, 17), 17, *range(21, 28), *range(31, 40), *range(41, 50)}
OPTIONS = {
    1: {
        "divide": {18, 19, 28, 29},
        "additional": {71, 72, 73},
        "floating": {1, 2, 3, 5, 6, 7, 8, 9},
        "disk": {55},
    },
    2: {
        "floating": {1, 2, 3, 5, 8, 9},
        "index": {*range(61, 68), 70},
        "binary": set(range(90, 98)),
        "disk": {55},
    },
}
STANDARD = {1: COMMON, 2: COMMON | {6, 7, 10, 18, 19, 20, 28, 29, 30, 60, 71, 72, 73}}


@pytest.mark.parametrize(
    ("model", "missing"), [(model, name) for model in (1, 2) for name in (None, *OPTIONS[model])]
)
def test_which_op_codes_exist(model, missing):
    options = [codes for name, codes in OPTIONS[model].items() if name != missing]
    refused = {}
    for code in range(1, 100):
        machine = prepared(
            f"{code:02d} 01009 01019",
            {1000: "~1~2" * 20 + "|"},
            model=model,
            without=[missing] * bool(missing),
        )
        stop = machine.run(limit=1)
        if stop.reason == "check" and "op code" in stop.message:
            refused[code] = stop.message
    assert set(range(1, 100)) - set(refused) == STANDARD[model].union(*options)
    for code, message in refused.items():
        if code in OPTIONS[model].get(missing, ()):
            assert f"needs the {missing} feature" in message
        else:
            assert ("needs a Model 2" if code in OPERATIONS else "is not an op code") in message


def test_op_code_00():
    ran("00", reason="check", model=1)
    assert ran("00", reason="halt", model=2).run(limit=1).reason == "check"


def test_op_code_00_on_a_model_2_is_only_a_halt_until_start_is_pressed():
    machine = ran("00", reason="halt", model=2)
    machine.press_insert()
    machine.type("48")
    machine.press_release()
    assert machine.run(limit=1).reason == "halt"


def test_features_that_are_not_op_codes():
    holds(ran("15 0100~4 00007", {1000: "02000"}, without=["indirect"]), 1004, "7")
    holds(ran(BAND_1 + "15 010~00 00007", model=2, without=["index"]), 1000, "7")
    assert "no device 33" in str(
        ran("37 01001 03300", {}, "no-feed", model=2, without=["binary"]).stop
    )


@pytest.mark.parametrize("arguments", [(3,), (1, 30000), (1, 20000, ["index"])])
def test_a_machine_that_was_never_built(arguments):
    with pytest.raises(ValueError, match=r"Model|core"):
        build(*arguments)


# Five digits at 01004, three at 01007, -3 at 01010, and two floating numbers of four digits.
OPERANDS = {1000: "~12345~607~00~3", 1020: "~1234~02~5600~02", 1040: "123|", 2000: POWERS}
# fmt: off
TIMES = [  # IBM's formulas, for the Model 1 and the Model 2.
    ("21 01004 01007", 160 + 80 * 5, 65 + 5 * 3 + 10 * 5),
    ("22 01010 01010", 160 + 80 * 3, 65 + 5 * 3 + 10 * 3),
    ("12 01007 00~999", 160 + 160 * 3, 65 + 5 * 3 + 20 * 3),
    ("24 01004 01007", 160 + 80 * 5, 65 + 5 * 3 + 10 * 5),
    ("14 01023 00~00~0", 200 + 80, 80 + 15),
    ("14 01029 00~00~0", 200 + 80 * 3, 80 + 15 * 3),
    ("23 01004 01007", 560 + 40 * 3 + 168 * 15, 160 + 10 * 3 + 40 + 40 * 5 * 2),
    ("28 00099 01004", 400 + 40 * 5, 175 + 15 * 5),
    ("29 00096 01007", 160 + 520 * 12 + 740 * 4, 60 + 97.5 * 12 + 135 * 4),
    ("25 03000 01000", 200, 80),
    ("26 03000 01004", 160 + 40 * 5, 65 + 15 * 5),
    ("31 03000 01040", 160 + 40 * 4, 65 + 15 * 4),
    ("30 03000 01040", None, 65 + 15 * 4),
    ("27 03000 01004", 200 + 40 * 5, 75 + 15 * 5),
    ("20 03000 01004", None, 75 + 15 * 5),
    ("32 03000 00000", 200, 70), ("33 03000 00000", 200, 70), ("71 03000 01000", 240, 80),
    ("72 03001 01007", 160 + 40 * 6, 60 + 10 * 6), ("73 03001 01007", 160 + 40 * 6, 60 + 10 * 6),
    ("41 00000 00000", 160, 60), ("48 00000 00000", 160, 60), ("49 03000 00000", 200, 40),
    ("27 00512 00~511 42", 200, 20),
    ("43 03000 01006", 200, 70), ("43 03000 01001", 240, 70), ("44 03000 01000", 200, 70),
    ("45 03000 01000", 240, 70), ("55 03000 01000", 240, 70),
    ("46 03000 00100", 160, 60), ("47 03000 00100", 200, 60),
    ("01 01025 01031", 400 + 100 * 4, 150 + 22 * 4),
    ("02 01025 01031", 400 + 180 * 4, 150 + 32 * 4),
    ("03 01025 01031", 1120 + 80 * 4 + 168 * 16, 280 + 30 * 4 + 40 * 2 + 40 * 4 * 2),
    ("09 01025 01031", 880 + 940 * 4 + 520 * 16, 345 + 270 * 4 + 97.5 * 16),
    ("05 01018 01023", 200 + 40 * 4 + 40 * 2, 70 + 20 * 4 + 20 * 2),
    ("08 01023 01021", 200 + 40 * 4, 70 + 20 * 4),
    ("06 03000 01025", 240 + 40 * 4, 95 + 15 * 4), ("07 03000 01025", 240 + 40 * 4, 95 + 15 * 4),
    ("32 0300~4 00000", 200 + 80, 70 + 30), (BAND_1 + "32 030~00 00000", None, 70 + 50),
    ("60 03000 00001", None, 60), ("90 03000 11000", None, 70), ("91 03000 11000", None, 70),
    (BAND_1 + "61 03000 010~07", None, 65 + 5 * 3 + 10 * 5),
    (BAND_1 + "63 03000 010~07", None, 65 + 5 * 3 + 10 * 5),
    *((BAND_1 + f"{op} 03000 010~04", None, 140) for op in (62, 64, 65, 66, 67)),
    ("70 03000 01004", None, 140),
    *((f"{op} 03000 01007", None, 60 + 20 * 3) for op in (92, 93, 94, 95)),
    ("96 02008 01007", None, 280 + 10 * 3 * 5),
    ("97 03000 02004", None, 310 + 10 * 3 + 41.25 * 3 * 4),
]
# fmt: on


@pytest.mark.parametrize(("code", "model_1", "model_2"), TIMES)
def test_the_time_of_the_last_instruction(code, model_1, model_2):
    for model, time in ((1, model_1), (2, model_2)):
        for shortcuts in (True, False) if time else ():
            data = OPERANDS | ({305: "~00000"} if model == 2 else {})
            machine = prepared(code, data, model=model, shortcuts=shortcuts)
            machine.run(limit=(len(digits(code)) - 1) // 12)
            before = machine.microseconds
            assert machine.run(limit=1).reason != "check"
            assert machine.microseconds - before == time


@pytest.mark.parametrize("op", ["37", "39"])
def test_alphameric_io_at_an_even_address_stops_as_a_parity_check_does(op):
    machine = ran(f"{op} 01000 00100", reason="check")
    assert "01000 is even" in machine.stop.message and machine.indicators.on() == [16]
    assert (machine.run(limit=5).reason, machine.paper) == ("halt", "")


@pytest.mark.parametrize("model", [1, 2])
def test_a_vast_multiply_yields_and_can_be_resumed_elsewhere(model):
    a, b = -(7**820), 3**1450
    machine = prepared("23 01699 02699", {1000: field(a, 700), 2000: field(b, 700)}, model=model)
    assert (machine.run(limit=1).reason, machine.unfinished) == ("limit", 500)
    machine, _ = decode_machine(encode_machine(machine, None), "saved")
    assert (machine.run(limit=9).reason, machine.instructions) == ("halt", 2)
    holds(machine, 100 - 1400, field(a * b, 1400))
    if model == 1:
        assert machine.microseconds == 560 + 40 * 700 + 168 * 700 * 700 + 160


def test_a_table_of_powers_cannot_go_round_core():
    machine = ran("97 10000 09999", model=2, reason="check")
    assert "goes all round core" in machine.stop.message


def test_a_divide_ends_only_at_an_address_of_the_form_0xx99():
    machine = ran("29 19999 00650", {649: "~02", 19999: "~1"})
    holds(machine, 19997, "~0500")
    holds(machine, 98, "~00")
    assert machine.indicators.on() == [11]


def test_a_divide_finds_the_dividends_sign_at_its_last_position():
    machine = ran("29 01098 00650", {649: "~02", 1098: "~1~3"})
    holds(machine, 1096, "~0~6~0~1")
    assert machine.indicators.on() == []


@pytest.mark.parametrize(("model", "lit"), [(1, [11, 12, 14]), (2, [12, 14])])
def test_a_model_1s_divide_overflow_leaves_high_and_equal_as_they_stand(model, lit):
    assert ran("29 00097 00650", {649: "~21", 95: "~21200"}, model=model).indicators.on() == lit


def test_the_flagged_digit_that_ends_a_shift_left_of_a_negative_mantissa_becomes_zero():
    holds(ran("05 01590 01601", {1590: "000000~50~123~4~02"}), 1596, "~0")


@pytest.mark.parametrize("code", ["18 00099 00~012", "19 00099 000~12"])
def test_loading_a_dividend_and_dividing_destroy_a_save(code):
    machine = prepared(f"{code} 42")
    machine.press_save()
    assert "has destroyed the address" in machine.run(10).message


def test_a_compare_of_unlike_signs_looks_up_its_units():
    ran("24 01001 01011", {1000: "~0|", 1010: "~0~1"}, reason="check")
