"""The user's files: reading each once, recognising it, and writing so that nothing is lost."""
