"""Rules for inequalities on a box."""
