"""JOTTO, the word game: its driver, its port, its vocabulary and its coach."""
