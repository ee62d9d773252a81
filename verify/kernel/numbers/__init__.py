"""Rigorous arithmetics: balls, Taylor series and intervals."""
