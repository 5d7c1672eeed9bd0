"""Reading assembly listings, ours and other assemblers'. It is text in, values out.

Importing this package loads only what `detect_layout` needs.
"""

from assembler.listings.layouts import Layout, detect_layout, is_fortran_listing

__all__ = ["Layout", "detect_layout", "is_fortran_listing"]
