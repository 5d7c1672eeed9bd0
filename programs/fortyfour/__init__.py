"""Forty-Four, the number game: its driver and its port."""
