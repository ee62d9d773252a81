"""Hypothesis strategies for property tests of your own: points of domains, targets, Hermite data, arrangements."""

from verify.claims.strategies import points, values_in
from verify.fourier.strategies import hermite_data
from verify.relu.strategies import arrangements
from verify.targets.strategies import piecewise_targets

__all__ = ["arrangements", "hermite_data", "piecewise_targets", "points", "values_in"]
