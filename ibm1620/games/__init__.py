"""The user's lesson files and word lists."""
