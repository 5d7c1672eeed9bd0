"""The trials of `ibm1620 ttt verify`, in this process, and ending at the first difference."""

from cards.deck_files import as_deck
from programs.ttt.lab.rules import SHIPPED_RULES
from programs.ttt.lessons import SHIPPED_DECKS, shipped_deck
from programs.ttt.proof.lockstep import Disagreement, Lockstep
from programs.ttt.proof.subject import subject_of
from programs.ttt.proof.trials import trials_with

DECKS = [(), *(tuple(as_deck(shipped_deck(name))) for name in SHIPPED_DECKS)]


def check(program):
    subject = subject_of(program)
    for trial, deck in trials_with(DECKS):
        if not (trial.tape and isinstance(subject.on_tape, str)):
            try:
                trial.run(Lockstep(SHIPPED_RULES, subject, trial.tape), deck)
            except Disagreement as disagreement:
                raise AssertionError(disagreement.difference) from None
