"""The learner's laboratory: analyse its rules, train it, and verify it against its port."""
