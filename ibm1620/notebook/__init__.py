"""What IPython and Pygments load: the cell magics and the lexers for SPS and FORTRAN."""
