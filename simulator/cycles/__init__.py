"""The Model 1, one memory cycle at a time. It is written to be read beside IBM's manual A26-5706.

A cycle takes 20 microseconds, and is named by the trigger that controls it. It puts one address in
MAR, and may read or store the digits there. This is a second processor, which shares no code with
the fast one in `cpu/`, and works on its own copy of core.

hardware       the registers and gates, and the steps that all cycles share
fetch          the I cycle, with indirect addresses
add, multiply, divide, moves, branches, input_output       the E cycles
sequence       `Cycles`, which chooses among those, and says how the instruction ends
"""
