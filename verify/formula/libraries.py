"""The counterparts of operations in mpmath, NumPy and SymPy, which the kernel's records name by strings."""

from pkgutil import resolve_name
from typing import Any

from verify.kernel.terms.records import UNKNOWN, Unknown


def counterpart(name: str | Unknown, library: Any) -> Any:
    """None if there is none.

    >>> import math
    >>> counterpart("tau", math), counterpart("operator:neg", math)(1), counterpart(UNKNOWN, math)
    (6.283185307179586, -1, None)
    """
    return None if name is UNKNOWN else resolve_name(name) if ":" in name else getattr(library, name)
