"""Piecewise functions of x: exact break points, analytic pieces and one-sided derivatives."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
