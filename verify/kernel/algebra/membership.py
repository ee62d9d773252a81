"""Questions about intervals whose ends may be irrational."""

from verify.errors import InputError
from verify.kernel.algebra.checked import sign
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.terms.building import floor
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.tree import Expr


def _ordered(low: Expr | None, high: Expr | None, *, strict: bool) -> bool | None:
    if low is None or high is None:
        return True
    order = sign(high - low)
    return None if order is None else order > 0 or (order == 0 and not strict)


def contains(interval: Interval, point: Expr) -> bool | None:
    """Whether the constant lies in the interval; None if that cannot be told.

    >>> from verify.formula import parse, parse_interval
    >>> contains(parse_interval("[0, pi/2)"), parse("asin(1)"))
    False
    """
    answers = [
        _ordered(interval.lower, point, strict=interval.lower_open),
        _ordered(point, interval.upper, strict=interval.upper_open),
        _ordered(point, floor(point), strict=False) if interval.integer else True,
    ]
    return False if False in answers else None if None in answers else True


def require_nonempty(name: str, interval: Interval) -> None:
    """Anything holds on an empty set, so an interval has to be shown to have a point."""
    try:
        for end in (interval.lower, interval.upper):
            if end is not None and sign(0 * end) is None:
                raise Unresolved("it cannot be evaluated")
        has_point = _ordered(interval.lower, interval.upper, strict=not interval.is_closed)
    except (Undefined, Unresolved) as failure:
        raise InputError(f"an end of {name} in {interval} is not a real number: {failure}") from None
    if not has_point:
        raise InputError(f"the interval {interval} of {name} {'may be' if has_point is None else 'is'} empty")
