"""Operating a machine, with no user interface: starting it, running it, and commands."""
