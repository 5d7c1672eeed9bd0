"""Finding out what an old file is, and getting its program back, patched or converted."""
