"""Running a file of test cases on many programs, and reporting which pass."""
