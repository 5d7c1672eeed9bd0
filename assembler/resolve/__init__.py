"""Giving each statement its address and its digits, and warning of likely mistakes."""
