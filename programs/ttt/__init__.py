"""Tic-tac-toe, the game that learns: its driver, its port, its lessons and its laboratory."""
