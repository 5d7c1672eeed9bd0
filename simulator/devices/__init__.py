"""The devices. Each is plain data with one method, `perform`, which is handed a whole operation."""
