"""Arguments: implications, induction, integrals and limits, each step checked by a small kernel."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
