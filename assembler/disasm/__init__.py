"""Turning digits back into SPS."""
