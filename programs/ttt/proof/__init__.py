"""The check that a tic-tac-toe program does all that its port does, and nothing else."""
