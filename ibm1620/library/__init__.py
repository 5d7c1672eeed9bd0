"""Surviving software: its catalogue, getting its files, and running it."""
