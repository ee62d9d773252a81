"""Expansions at the end of an interval, with bounded remainders."""
