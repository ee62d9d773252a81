"""Points for each record, near the edges of its domain too, and its values there by mpmath at 80 digits."""

from fractions import Fraction
from functools import cache
from itertools import product

import mpmath
import pytest
from flint import arb

from verify.arithmetic import Balls, Undefined, enclose, evaluate, precision, truth
from verify.formula import Expr, number, side_conditions, substitute, symbols
from verify.formula.libraries import counterpart
from verify.kernel.terms.records import OPERATIONS, UNKNOWN, Analytic, interval_domain

mp = mpmath.MPContext()
mp.dps = 80
NEAR = Fraction(1, 2**30)
NAMES = ("w", "z", "y", "x")  # the last argument is x
ORDINARY = [Fraction(text) for text in ("-27/4", "-5/2", "-3/7", "3/7", "5/4", "23/16", "3/2", "7/2", "30")]
LANDMARKS = [Fraction(k) for k in (-2, -1, 0, 1, 2)]  # where functions have their poles, kinks and branch points
RIGHT_ANGLE = [Fraction(344, 219), Fraction(355, 226)]  # on either side
PARAMETERS = [Fraction(text) for text in ("-2", "-1/2", "0", "1", "2", "5/2")]


def records(*wanted):
    """Runs a test on each operation of which all of these hold."""
    return pytest.mark.parametrize("op", [op for op, record in OPERATIONS.items() if all(w(record) for w in wanted)])


def knows(path):
    def known(record):
        for field in path.split("."):
            record = getattr(record, field)
        return record is not UNKNOWN

    return known


def has_arguments(record):
    return bool(record.placeholders)


def names_of(op):
    return NAMES[len(NAMES) - len(OPERATIONS[op].placeholders) :]


def call(op):
    return Expr(op, symbols(" ".join(names_of(op))))


def at(op, point):
    return dict(zip(names_of(op), point, strict=True))


def along(op, parameters):
    """The operation as a formula in x alone."""
    return substitute(call(op), dict(zip(names_of(op)[:-1], map(number, parameters), strict=True)))


@cache
def grid(op):
    smoothness, domain = OPERATIONS[op].smoothness, interval_domain(op)
    own = [*(smoothness.except_at if isinstance(smoothness, Analytic) else ())]
    own += [end for end in (domain.lower, domain.upper) if end is not None] if domain else []
    edges = {*LANDMARKS, *(enclose(edge, digits=20).midpoint for edge in own)}
    if len(names_of(op)) > 1:
        return sorted({*ORDINARY[1:-1:2], *edges, -NEAR, NEAR})
    return sorted({*ORDINARY, *RIGHT_ANGLE, *(edge + side * NEAR for edge in edges for side in (-1, 0, 1))})


def parameters_of(op):
    return list(product(PARAMETERS, repeat=len(names_of(op)) - 1))


def points(op):
    return [(*parameters, x) for parameters in parameters_of(op) for x in grid(op)] if names_of(op) else [()]


def as_mpf(value):
    if isinstance(value, arb):
        mantissa, exponent = value.mid().man_exp()
        return mp.ldexp(int(mantissa), int(exponent))
    return mp.fdiv(value.numerator, value.denominator) if isinstance(value, Fraction) else mp.mpf(value)


def unchecked(op, *arguments):
    """mpmath's own function, with no regard to the record's domain. None where that has no real value."""
    try:
        value = counterpart(OPERATIONS[op].libraries.mpmath, mp)(*map(as_mpf, arguments))
    except (ValueError, ZeroDivisionError):
        return None
    return value if isinstance(value, mp.mpf) and mp.isfinite(value) else None


@cache
def is_defined(op, point):
    return all(truth(condition, Balls(200), at(op, point)) for condition in side_conditions(call(op)))


@cache
def reference(op, point):
    """None outside the domain. A function that mpmath lacks is taken from its balls."""
    if not is_defined(op, point):
        return None
    if OPERATIONS[op].libraries.mpmath is UNKNOWN:
        return as_mpf(evaluate(call(op), Balls(400), at(op, point)))
    value = unchecked(op, *point)
    assert value is not None, f"{op}{point} is in the domain, but is not real"
    return value


def values(op):
    return {point: value for point in points(op) if (value := reference(op, point)) is not None}


def value_of(formula, **point):
    """By balls; None where it is undefined."""
    try:
        return as_mpf(evaluate(formula, Balls(300), point))
    except Undefined:
        return None


def is_close(found, expected, tolerance=1e-50):
    return abs(as_mpf(found) - expected) <= tolerance * (1 + abs(expected))


def lies_in(value, lower, upper):
    """But for the reference's own rounding."""
    slack = abs(value) * mp.mpf(10) ** -70
    low, high = (as_mpf(end if not isinstance(end, arb) or end.is_finite() else float(end)) for end in (lower, upper))
    return low - slack <= value <= high + slack


def holds(ball, value):
    with precision(400):
        return lies_in(value, ball.lower(), ball.upper())
