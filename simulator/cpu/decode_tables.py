"""The tables that the processor uses to decode op codes and addresses."""

from typing import Final

from cards.code import VALUE
from simulator.isa import INDEX_OPERATIONS, OPERATIONS, STANDARD, Use

# The bits of a form, which says how to decode an op code's P and Q. Form 0 is an invalid op code.
VALID: Final = 1
P_ADDRESS: Final = 2
P_BRANCH: Final = 4  # An address that is checked only if the branch is taken.
Q_ADDRESS: Final = 8
Q_IMMEDIATE: Final = 16


def decoding_forms(model: int, features: frozenset[str]) -> list[int]:
    """Return the form of each op code, on a machine of this model with these features."""
    forms = [0] * 256
    p_forms = {Use.NONE: 0, Use.BRANCH: P_BRANCH}
    q_forms = {Use.NONE: 0, Use.CODE: 0, Use.MASKED: 0, Use.IMMEDIATE: Q_IMMEDIATE}
    for code, operation in OPERATIONS.items():
        if (operation.model_1 if model == 1 else operation.model_2) in {STANDARD, *features}:
            q_form = 0 if code in INDEX_OPERATIONS else q_forms.get(operation.q, Q_ADDRESS)
            forms[code] = VALID | p_forms.get(operation.p, P_ADDRESS) | q_form
    return forms


def place_values(place: int, non_digit: int) -> list[int]:
    """Return what each byte is worth in one place of an address, such as the hundreds."""
    return [(byte & VALUE) * place if byte & VALUE < 10 else non_digit for byte in range(256)]
