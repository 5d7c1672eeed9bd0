"""What the Makefile runs before any library is installed."""
