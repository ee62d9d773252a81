"""Identities and inequalities: the search for proofs and witnesses, certificates, and their replay."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
