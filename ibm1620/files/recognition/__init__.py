"""Telling what a file is from its content, quickly and without running it."""

from ibm1620.files.recognition.kinds import Kind, Recognition
from ibm1620.files.recognition.recogniser import recognise

__all__ = ["Kind", "Recognition", "recognise"]
