"""Sweeps over the parameters of the construction, and comparisons with the classical methods."""
