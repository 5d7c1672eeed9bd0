"""Help with editing SPS and FORTRAN: hover text; and for SPS, completion, renaming and formatting.

Only `server` knows the Language Server Protocol, and only it needs pygls. The other modules take
text and return values, whether or not the source has errors.
"""
