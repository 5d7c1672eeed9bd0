"""The learner's laboratory: explain its lessons, train it, and compare it with others."""
