"""Turning one medium into another, and getting a program out of a deck or a tape."""
