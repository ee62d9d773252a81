"""`build`: the checks of its arguments, and the choice among its three ways."""

from fractions import Fraction

from verify.errors import InputError
from verify.formula import Interval, parse, rational_value
from verify.fourier.building.built import Built
from verify.fourier.building.papers import papers_network
from verify.fourier.building.to_tolerance import to_tolerance, to_width
from verify.limits import DIGITS, Limit
from verify.targets import TargetLike, as_target

Amount = float | Fraction | str

DEFAULT_OVERSHOOT = Fraction(1, 20)
LAST_LAYER = Limit("the number of neurons in the last layer", 1_000, least=1)
_LEAST_OVERSHOOT = Fraction(1, 10**9)


def build(
    target: TargetLike,
    *,
    tol: Amount | None = None,
    width: int | None = None,
    m: int | None = None,
    W: int | None = None,
    L: int | None = None,
    on: Interval | str | None = None,
    overshoot: Amount | None = None,
    digits: int = 15,
) -> Built:
    """A network for a piecewise function, with its certified L2 error.

    With ``tol`` it is the smallest one found with that error; if there is none, ``ToleranceNotMet`` holds the best.
    With ``width`` it is the most accurate one found with that many neurons in its last layer. Both keep the overshoot
    under the fraction ``overshoot`` of the target's range, by default 5%. With ``m``, ``W`` and ``L`` it is the
    paper's construction.

    >>> built = build("sign(cos(3*x)) * exp(-x)", tol=1e-8, on="[0, 3]")
    >>> built.error.upper < 1e-8, built.network.neurons < 80
    (True, True)
    >>> built.network([0, 1]).round(6)
    array([ 1.      , -0.367879])
    """
    DIGITS.check(digits)
    is_papers = (m, W, L) != (None, None, None)
    if (tol is not None) + (width is not None) + is_papers != 1:
        raise InputError("give one of a tolerance (--tol 1e-10), a last layer's size (--width 20), or -m, -W and -L")
    if is_papers:
        if overshoot is not None:
            raise InputError("the paper's construction has no control of overshoot; use --tol with --overshoot")
        return papers_network(as_target(target, on), m=m, W=W, L=L, digits=digits)
    allowed = DEFAULT_OVERSHOOT if overshoot is None else positive_amount(overshoot, "the overshoot", "0.01")
    if not _LEAST_OVERSHOOT <= allowed <= 1000:
        raise InputError("the overshoot is a fraction of the target's range, such as 0.01, and at least 1e-9")
    if tol is not None:
        tolerance = positive_amount(tol, "the tolerance", "1e-10")
        return to_tolerance(as_target(target, on), tolerance, allowed, digits, insist=overshoot is not None)
    return to_width(as_target(target, on), LAST_LAYER.check(width or 0), allowed, digits, insist=overshoot is not None)


def positive_amount(amount: Amount, what: str, example: str) -> Fraction:
    try:
        value = rational_value(parse(str(amount), []))
    except InputError:
        value = None
    if value is None or value <= 0:
        raise InputError(f"{what} is {str(amount).strip()[:40]}; it must be a positive number, such as {example}")
    return value
