"""Running FORTRAN II-D, SPS II-D and job decks under IBM's Monitor I. It has no user interface.

`planning` chooses the kind of `job` that the files make, and `supervisor` sees it through.
`listener` tells the program's output from Monitor's, and `outcome` reads Monitor's.
"""
