"""Certified integrals of |network - target|^p over polytopes."""
