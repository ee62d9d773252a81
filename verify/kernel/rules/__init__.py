"""The rules of proof. Each takes a goal, checks its own conditions, and returns the goals that remain."""
