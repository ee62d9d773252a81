"""Fourier residual networks fitted to samples: the paper's sampler, and a method built on its construction."""
