"""The debugger's run loop. It observes every instruction, and changes nothing in core."""

from typing import Final

from cards.code import FLAG
from simulator.cpu.addressing import read_address
from simulator.cpu.c_types import (
    ALARM,
    AT_BREAKPOINT,
    BUFFER,
    EMPTY,
    NO_EVENT,
    Digits,
    Table,
    Tally,
    exported,
)
from simulator.cpu.cycle import run
from simulator.cpu.state import Cpu, offset
from simulator.isa import INSTRUCTION_LENGTH

BRANCHES_KEPT: Final = 256


class Probe:
    """The debugger's records: breakpoints, a profile by address, and the latest branches."""

    def __init__(self) -> None:
        self.breakpoint_bytes: bytearray = bytearray(BUFFER)
        self.breakpoints: Digits = self.breakpoint_bytes

        self.profiling: bool = False
        self.counts: Tally = list(bytes(0x10000))
        self.times: Tally = list(bytes(0x10000))
        self.jumps: Tally = list(bytes(0x10000))  # How many of the executions branched.

        # What happens in one of these routines counts for the instruction that led into them.
        self.routine_bytes: bytearray = bytearray(BUFFER)
        self.routines: Digits = self.routine_bytes
        self.caller: int = 0

        self.first_limit: Tally = list(bytes(0x10000))  # By address, where its first row is; or 0.
        self.limits: Tally = list(bytes(0x10000))  # A row is a `Limit`, and where the next is.
        self.alarm_step: int = EMPTY  # The alarm at this step has been heard.

        self.branches: int = 0  # The count of branches taken. The tables keep the latest.
        self.branch_steps: Table = list(bytes(BRANCHES_KEPT))  # Step 0 is an unused slot.
        self.branch_sources: Table = list(bytes(BRANCHES_KEPT))
        self.branch_targets: Table = list(bytes(BRANCHES_KEPT))

    def charge(self, address: int, count: int, microseconds: int) -> None:
        """Add executions and time to the profile of an address, if profiling is on."""
        if not self.routines[address]:
            self.caller = address
        if self.profiling:
            self.counts[self.caller] += count
            self.times[self.caller] += microseconds

    def forget_branches_after(self, step: int) -> None:
        """Drop the branches that were taken after a step, when the machine goes back to it."""
        while self.branch_steps[(self.branches - 1) % BRANCHES_KEPT] > step:
            self.branches -= 1
            self.branch_steps[self.branches % BRANCHES_KEPT] = 0


def is_past_a_limit(cpu: Cpu, probe: Probe, row: int) -> bool:
    """Return whether any of the fields in a chain of limits is out of its range."""
    while row:
        units = probe.limits[row]
        if probe.limits[row + 2]:
            units = read_address(cpu, units, 5) % cpu.size
        value = read_address(cpu, units, probe.limits[row + 1])
        if cpu.core[units] & FLAG:
            value = -value
        if value < probe.limits[row + 3] or value > probe.limits[row + 4]:
            return True
        row = probe.limits[row + 5]
    return False


@exported
def run_probed(cpu: Cpu, probe: Probe, last_step: int, deadline: int, resumed_step: int) -> None:
    """Run as `run` does, but end before a breakpoint or an alarm, or after a watched store.

    A breakpoint is ignored at `resumed_step`, so that a run can go on from it.
    """
    while cpu.event == NO_EVENT and cpu.touched == EMPTY:
        if cpu.steps >= last_step or cpu.clock >= deadline:
            break
        if probe.breakpoints[cpu.ic] and cpu.steps != resumed_step and not cpu.moving:
            cpu.event = AT_BREAKPOINT
            break
        row = probe.first_limit[cpu.ic]
        is_new_step = cpu.steps != probe.alarm_step and not cpu.moving
        if row and is_new_step and is_past_a_limit(cpu, probe, row):
            cpu.event = ALARM
            break
        clock, stalls = cpu.clock, cpu.stalls
        run(cpu, cpu.steps + 1, deadline)
        probe.charge(cpu.current, 1 if cpu.stalls == stalls else 0, cpu.clock - clock)
        if probe.routines[cpu.current]:
            continue
        if cpu.stalls == stalls and cpu.ic != offset(cpu, cpu.current, INSTRUCTION_LENGTH):
            slot = probe.branches % BRANCHES_KEPT
            probe.branch_steps[slot] = cpu.steps
            probe.branch_sources[slot] = cpu.current
            probe.branch_targets[slot] = cpu.ic
            probe.branches += 1
            if probe.profiling:
                probe.jumps[cpu.current] += 1
