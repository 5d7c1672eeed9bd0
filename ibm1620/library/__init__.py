"""Surviving software: its catalogue, and getting its files."""
