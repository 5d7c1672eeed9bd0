"""The debugger: running backward, naming places in core, and reporting what it sees."""
