"""Rules that add up inequalities to a contradiction."""
