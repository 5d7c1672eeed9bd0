"""The screen of each game in the terminal."""
