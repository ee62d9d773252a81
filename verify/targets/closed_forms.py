"""A closed form for a root that has been isolated, where one can be had."""

from fractions import Fraction

from flint import arb

from verify.arithmetic import Enclosure, factors
from verify.formula import ZERO, Expr, apply, log, number, pi, sqrt
from verify.kernel import algebra
from verify.kernel.terms.records import ARITHMETIC, UNKNOWN, record_of
from verify.targets.points import Point
from verify.targets.taylor import FAILURES, X, nearest_integer, value_at


def solved(equation: Expr, root: arb) -> Expr | None:
    """The root in this narrow ball, found by undoing one operation at a time.

    Each step lists every value that the inner part could have, and goes on only if just one of them fits.

    >>> from verify.formula import parse
    >>> solved(parse("cos(3*x)"), arb.pi() / 2)
    pi/2
    """
    part, value = equation, ZERO
    try:
        while part is not X:
            part, options = _undo(part, value, root)
            fitting = [option for option in options if value_at(option, root).overlaps(value_at(part, root))]
            if len(fitting) != 1:
                return None
            value = algebra.simplify(fitting[0])
    except FAILURES:
        return None
    return value


def guessed(equation: Expr, within: Enclosure) -> Point | None:
    """The simplest fraction or fraction of pi in the interval, if it is exactly a root."""
    for unit, size in ((number(1), arb(1)), (pi, arb.pi())):
        scaled = Enclosure.from_arb(within.to_arb() / size)
        guess = algebra.simplify(number(simplest_fraction(scaled.lower, scaled.upper)) * unit)
        place = Enclosure.from_arb(value_at(guess, size))
        if place.lower in within and place.upper in within and Point(guess).is_zero_of(equation):
            return Point(guess, equation)
    return None


def simplest_fraction(low: Fraction, high: Fraction) -> Fraction:
    """
    >>> simplest_fraction(Fraction("-0.34"), Fraction("-0.32"))
    Fraction(-1, 3)
    """
    if low <= 0:
        return Fraction(0) if high >= 0 else -simplest_fraction(-high, -low)
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while (whole := -(-low // 1)) > high:
        p, q, earlier_p, earlier_q = (whole - 1) * p + earlier_p, (whole - 1) * q + earlier_q, p, q
        low, high = 1 / (high - whole + 1), 1 / (low - whole + 1)
    return Fraction(whole * p + earlier_p, whole * q + earlier_q)


def _undo(part: Expr, value: Expr, root: arb) -> tuple[Expr, list[Expr]]:
    """The one argument that holds x, and the values near its own that would give ``part`` this value."""
    varying = [arg for arg in part.args if arg.variables]
    if len(varying) > 1:
        return X, _quadratic_roots(part - value)
    inner, record = varying[0], record_of(part.op)
    if part.op in ARITHMETIC and len(part.args) == 2:
        return inner, _undo_binary(part, value)
    if record.laws.inverse is UNKNOWN:
        return inner, []
    options, period = list(record.laws.inverse(value)), record.shape.period
    if period is UNKNOWN:
        return inner, options
    turns = nearest_integer(value_at(inner, root) / value_at(period, root))
    return inner, [option + k * period for option in options for k in range(turns - 1, turns + 2)]


def _undo_binary(part: Expr, value: Expr) -> list[Expr]:
    first, second = part.args
    if part.op == "pow" and first.variables:
        size = abs(value) ** (1 / second)
        return [size, -size]
    if first.variables:
        return [apply({"add": "sub", "sub": "add", "mul": "div", "div": "mul"}[part.op], value, second)]
    options = {"add": value - first, "sub": first - value, "mul": value / first, "div": first / value}
    return [log(value) / log(first) if part.op == "pow" else options[part.op]]


def _quadratic_roots(formula: Expr) -> list[Expr]:
    coefficients = factors.coefficients(formula, "x") or []
    if len(coefficients) != 3:
        return [-coefficients[0] / coefficients[1]] if len(coefficients) == 2 else []
    c, b, a = coefficients
    return [(side * sqrt(b**2 - 4 * a * c) - b) / (2 * a) for side in (1, -1)]
