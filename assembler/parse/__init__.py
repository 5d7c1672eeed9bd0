"""Reading a source: its lines, the fields of each card, and the syntax of the operands."""
