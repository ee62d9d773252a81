"""Writing arguments in Python. These only arrange steps; the kernel's rules accept or reject them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
