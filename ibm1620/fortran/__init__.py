"""FORTRAN II: reading a source, checking it, and the compiler's messages."""
