"""The special functions. A declared variable shadows any of their names."""

from functools import partial
from math import factorial

from flint import acb, arb, arb_series, fmpq

from verify.kernel.algebra import powers
from verify.kernel.algebra.forms import HALF, PI, UNITY, Form
from verify.kernel.algebra.knowledge import Knowledge
from verify.kernel.germs.coefficients import Coefficient, call
from verify.kernel.germs.germs import Germ, Germs, lifted, parts, scaled
from verify.kernel.numbers import series
from verify.kernel.numbers.arithmetic import Unresolved
from verify.kernel.numbers.balls import by_ends, small_integer
from verify.kernel.numbers.ranges import NOUGHT, Range, around, by_ball
from verify.kernel.rejection import require
from verify.kernel.terms.building import ONE, Eq, Ne, floor, function, oo, pi, sin
from verify.kernel.terms.derivatives import chain, plus
from verify.kernel.terms.records import (
    ANALYTIC,
    DERIVED,
    MODERATE,
    NO_LAWS,
    NO_SHAPE,
    UNKNOWN,
    Domain,
    Expansion,
    Libraries,
    Name,
    Numerics,
    Operation,
)
from verify.kernel.terms.sorts import BINARY, UNARY
from verify.kernel.terms.tree import Expr, Statement

gamma, polygamma = function("gamma"), function("polygamma")

_HIGHEST_ORDER = 1000
_MOST_SHIFTS = 200  # by the recurrence
_LEAST_GAMMA = arb(0.8856)  # on the positive numbers; the minimum is 0.885603..., at 1.4616...


def _off_the_poles(u: Expr) -> Statement:
    return (u > 0) | Ne(floor(u), u)


def _polygamma_conditions(n: Expr, u: Expr) -> list[Statement]:
    is_natural = n.op == "number" and n.payload == abs(int(n.payload))
    return [_off_the_poles(u)] if is_natural else [n >= 0, Eq(floor(n), n), _off_the_poles(u)]


def _rise(n: int) -> int:
    """polygamma(n, u + 1) - polygamma(n, u) is this over u^(n + 1)."""
    return (-1) ** n * factorial(n)


def _polygamma_ball(order: arb, u: arb) -> arb:
    if (n := small_integer(order)) is None or n > _HIGHEST_ORDER:
        raise Unresolved(f"the order of polygamma is above {_HIGHEST_ORDER}")
    if n == 0:  # it rises from each pole to the next
        return by_ends(arb.digamma)(u)
    return by_ends(lambda end: -_rise(n) * arb(n + 1).zeta(end))(u) if u > 0 else acb(u).polygamma(n).real


def _polygamma_series(order: series.Value, u: arb_series) -> arb_series:
    if not isinstance(order, arb):
        raise Unresolved("the order of polygamma varies")
    return series.composed(lambda k: _polygamma_ball(order + k, u[0]) / factorial(k), u)


def _gamma_series(u: arb_series) -> arb_series:
    """Through its logarithm, which on a wide ball is far tighter than Arb's own series."""
    return u[0].gamma() * series.antiderivative(u, _polygamma_series(arb(0), u)).exp()


def _gamma_range(a: Range) -> Range:
    """It is convex on the positive numbers, and nowhere zero."""
    if a.lower < 0:
        return by_ball("gamma", a)._replace(punctured=True)
    first, last = around(a.lower.gamma()), around(a.upper.gamma())
    least = first.lower if a.lower > 1.47 else last.lower if a.upper < 1.46 else _LEAST_GAMMA
    return Range(max(least, _LEAST_GAMMA), max(first.upper, last.upper))


def _polygamma_range(order: Range, a: Range) -> Range:
    """On the positive numbers it rises if the order is even and falls if it is odd; past order 0, towards zero."""
    if a.lower < 0 or (n := small_integer(order.ball)) is None:
        return by_ball("polygamma", order, a)
    first, last = (by_ball("polygamma", order, Range(end, end)) for end in (a.lower, a.upper))
    if n % 2:
        return Range(max(last.lower, NOUGHT), first.upper, punctured=True)
    return Range(first.lower, min(last.upper, NOUGHT) if n else last.upper, punctured=n > 0)


def _polygamma_taylor(n: int, centre: Coefficient, count: int) -> list[Coefficient]:
    return [call("polygamma", fmpq(n + k), centre) * fmpq(1, factorial(k)) for k in range(count)]


def _gamma_taylor(centre: Coefficient, count: int) -> list[Coefficient]:
    """From gamma' = gamma * polygamma(0, .)."""
    slopes, terms = _polygamma_taylor(0, centre, count), [call("gamma", centre)]
    for k in range(1, count):
        terms.append(sum((terms[-1 - j] * slopes[j] for j in range(k)), fmpq(0)) * fmpq(1, k))
    return terms


def _nears_a_pole(u: Germ) -> bool:
    large, centre, _ = parts(u)
    require(not large, "gamma and polygamma have no expansion at infinity")
    return isinstance(centre, fmpq) and centre.q == 1 and -_MOST_SHIFTS <= centre <= 0


def _gamma_germ(germs: Germs, u: Germ) -> Germ:
    if _nears_a_pole(u):
        return germs.divide(_gamma_germ(germs, germs.add(u, lifted(fmpq(1)))), u)
    return germs.compose(_gamma_taylor, *parts(u)[1:])


def _polygamma_germ(germs: Germs, order: Germ, u: Germ) -> Germ:
    large, centre, small = parts(order)
    is_whole = isinstance(centre, fmpq) and centre.q == 1 and not (large or small)
    require(is_whole and 0 <= centre <= _HIGHEST_ORDER, "the order of polygamma is not a small whole number")
    n = int(centre.p)
    if _nears_a_pole(u):
        following = _polygamma_germ(germs, order, germs.add(u, lifted(fmpq(1))))
        return germs.subtract(following, scaled(germs.power(u, -n - 1), _rise(n)))
    return germs.compose(partial(_polygamma_taylor, n), *parts(u)[1:])


def _shifted(known: Knowledge, u: Form) -> tuple[Form, list[tuple[Form, int]]]:
    """The argument with its whole part taken off, and each v that the recurrence passes, with its direction.

    A step up never meets a pole. A step down to v does only if v is 0, so it stops there.
    """
    shift, passed = sum(ratio // 1 for ratio, part in u.parts if part == UNITY), []
    for _ in range(abs(shift) if abs(shift) <= _MOST_SHIFTS else 0):
        if shift > 0 and 0 in known.signs(u - UNITY):
            break
        passed.append((u - UNITY, 1) if shift > 0 else (u, -1))
        u = u - UNITY if shift > 0 else u + UNITY
    return u, passed


def _gamma_form(known: Knowledge, u: Form) -> Form:
    u, passed = _shifted(known, u)
    rest = UNITY if u == UNITY else powers.power(known, PI, HALF) if u == HALF else Form.atom("gamma", u)
    return rest * Form.product(v**direction for v, direction in passed)


def _polygamma_form(known: Knowledge, order: Form, u: Form) -> Form:
    if order.rational not in range(_HIGHEST_ORDER + 1):
        return Form.atom("polygamma", order, u)
    n, (u, passed) = int(order.rational or 0), _shifted(known, u)
    return Form.atom("polygamma", order, u) + Form.sum((v ** (-n - 1)).scaled(way * _rise(n)) for v, way in passed)


RECORDS = (
    Operation(
        Name("gamma", UNARY, r"\Gamma", spellings=("Γ",)),
        domain=Domain(lambda u: [_off_the_poles(u)], "a pole of gamma"),
        smoothness=ANALYTIC,
        shape=NO_SHAPE._replace(limits=(UNKNOWN, oo)),
        derivative=chain(lambda u: gamma(u) * polygamma(0, u)),
        laws=NO_LAWS,
        numerics=Numerics(arb.gamma, _gamma_series, _gamma_range, DERIVED),
        expansion=Expansion(_gamma_germ, UNKNOWN, lambda u, side: pi / (sin(pi * u) * gamma(1 - u))),
        form=_gamma_form,
        libraries=Libraries("gamma", "scipy.special:gamma", "gamma", quick=MODERATE),
    ),
    Operation(
        Name("polygamma", BINARY, r"\psi^{(#1)}", spellings=()),
        domain=Domain(_polygamma_conditions, "a pole of polygamma, or an order that is not one of 0, 1, 2, ..."),
        smoothness=ANALYTIC,
        shape=NO_SHAPE,
        derivative=chain(UNKNOWN, lambda n, u: polygamma(plus(n, ONE), u)),
        laws=NO_LAWS,
        numerics=Numerics(_polygamma_ball, _polygamma_series, _polygamma_range, DERIVED),
        expansion=Expansion(_polygamma_germ, UNKNOWN, UNKNOWN),
        form=_polygamma_form,
        libraries=Libraries("psi", "scipy.special:polygamma", "polygamma", quick=(-1e4, MODERATE[1])),
    ),
)
