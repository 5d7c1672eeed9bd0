"""Each game again in plain Python, written from its rules, as an oracle for the SPS."""
