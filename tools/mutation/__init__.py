"""Checks a check: changes an SPS program one step at a time, to see whether the check notices."""
