"""Reading assembly listings, ours and other assemblers'. It is text in, values out.

Importing this package loads only what `detect_layout` needs. Each part imports only those below it:

    check        `check_listing`: finds the slips, and tells a cause from its consequences
    source       `listing_source`: the source and its origin
    draft        the source with repairs, assembled and compared with the listing
    causes       the likely slip behind a difference
    expected     what a listing should print for a statement
    reading      from text to lines of source and rows of numbers
    layouts      the layouts, as data
"""

from assembler.listings.layouts import Layout, detect_layout, is_fortran_listing

__all__ = ["Layout", "detect_layout", "is_fortran_listing"]
