"""Games for the 1620: the SPS source of each, its Python port and its driver."""
