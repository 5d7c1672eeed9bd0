"""The 1620 character code, and the files that hold cards, tapes and core images."""
