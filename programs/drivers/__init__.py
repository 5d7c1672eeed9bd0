"""Drivers work the console for a player. The rules of each game are in its SPS."""
