"""Planted errors that no seed can miss."""

from verify import ExprLike, Interval, closed


def only(**values: ExprLike) -> dict[str, Interval]:
    """One-point domains, for a planted error so near the truth that samples would find it only by luck."""
    return {name: closed(value, value) for name, value in values.items()}
