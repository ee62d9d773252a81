"""Hermite interpolation and the chain rule, which give a network its jumps."""
