"""A network for any piecewise function, to a tolerance: a staircase through its jumps, then one fitted layer."""
