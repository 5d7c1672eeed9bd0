"""The version of this release. No other place has it."""

__version__ = "1.2.0"
