"""Exact geometry of hyperplanes in a box: cells, strips and convex polytopes."""
