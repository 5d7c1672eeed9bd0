"""Telling what a file is from its content, quickly and without running it.

Every command and the page ask here, so that a wrong file gets the same advice anywhere.
"""

from ibm1620.identification.kinds import Kind, Recognition
from ibm1620.identification.recogniser import is_source, recognise

__all__ = ["Kind", "Recognition", "is_source", "recognise"]
