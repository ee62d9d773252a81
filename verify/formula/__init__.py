"""Formulas and statements as written, from text or Python; their domains; conversion to SymPy."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
