"""Running FORTRAN II-D, SPS II-D and job decks under IBM's Monitor I. It has no user interface.

`job` makes a deck from what `fortran_source`, `sps_source` and `job_deck` have read. `runner` runs
it. Meanwhile `listener` tells the program's output from Monitor's, and `outcome` reads Monitor's.
"""
