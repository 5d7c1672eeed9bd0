"""Tools that compute tables for the JOTTO program."""
