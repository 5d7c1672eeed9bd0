"""The debugger, which runs a machine backward, finds fields by name, and reports on them."""
