"""The elementary functions, and the error function."""

from operator import truediv

from flint import arb, arb_series

from verify.kernel.algebra import powers
from verify.kernel.algebra.forms import HALF, PI, UNITY, odd_atom
from verify.kernel.algebra.trigonometry import inverse, rotation
from verify.kernel.germs import expansions
from verify.kernel.numbers import balls, ranges, series, spans
from verify.kernel.numbers.balls import by_ends
from verify.kernel.terms import building as f
from verify.kernel.terms.building import ONE, ZERO, oo
from verify.kernel.terms.derivatives import chain
from verify.kernel.terms.domains import NONNEGATIVES, POSITIVES, REALS, Interval
from verify.kernel.terms.records import (
    ANALYTIC,
    ANY_SIZE,
    DERIVED,
    EVERYWHERE,
    MODERATE,
    NO_LAWS,
    NO_LIMITS,
    UNKNOWN,
    Analytic,
    Decay,
    Domain,
    Equal,
    Expansion,
    Growth,
    Laws,
    Libraries,
    Name,
    Numerics,
    Operation,
    Shape,
    Trend,
)
from verify.kernel.terms.sorts import UNARY
from verify.kernel.terms.tree import Expr

_UNIT, _OPEN_UNIT = Interval(-ONE, ONE), Interval(-ONE, ONE, lower_open=True, upper_open=True)
_RIGHT_ANGLES = Interval(-f.pi / 2, f.pi / 2)
_WITHIN_ONE = Domain(lambda u: [u >= -1, u <= 1], "an arcsine or arccosine outside [-1, 1]")


def _arc(u: Expr) -> Expr:
    """The arccosine, with its branch point at 1 in a square root."""
    return 2 * f.asin(f.sqrt((1 - u) / 2))


RECORDS = (
    Operation(
        Name("sin", UNARY, r"\sin", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(UNKNOWN, _UNIT, limits=NO_LIMITS, period=2 * f.pi),
        derivative=chain(f.cos),
        laws=Laws(UNKNOWN, lambda value: [f.asin(value), f.pi - f.asin(value)]),
        numerics=Numerics(arb.sin, arb_series.sin, ranges.sin, spans.sin),
        expansion=Expansion(expansions.sin, UNKNOWN, UNKNOWN),
        form=lambda known, u: rotation(known, u)[1],
        libraries=Libraries("sin", "sin", "sin", quick=MODERATE),
    ),
    Operation(
        Name("cos", UNARY, r"\cos", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(UNKNOWN, _UNIT, limits=NO_LIMITS, period=2 * f.pi),
        derivative=chain(lambda u: -f.sin(u)),
        laws=Laws(UNKNOWN, lambda value: [f.acos(value), -f.acos(value)]),
        numerics=Numerics(arb.cos, arb_series.cos, ranges.cos, spans.cos),
        expansion=Expansion(expansions.cos, UNKNOWN, UNKNOWN),
        form=lambda known, u: rotation(known, u)[0],
        libraries=Libraries("cos", "cos", "cos", quick=MODERATE),
    ),
    Operation(
        Name("tan", UNARY, r"\tan", spellings=()),
        domain=Domain(lambda u: [f.Ne(f.cos(u), 0)], "a pole of the tangent"),
        smoothness=ANALYTIC,
        shape=Shape(UNKNOWN, REALS, limits=NO_LIMITS, period=f.pi),
        derivative=chain(lambda u: 1 / f.cos(u) ** 2),
        laws=Laws(UNKNOWN, lambda value: [f.atan(value)]),
        numerics=Numerics(arb.tan, arb_series.tan, ranges.tan, lambda u: spans.sin(u) / spans.cos(u)),
        expansion=Expansion(expansions.tan, UNKNOWN, lambda u, side: f.sin(u) / f.cos(u)),
        form=lambda known, u: truediv(*reversed(rotation(known, u))),
        libraries=Libraries("tan", "tan", "tan", quick=MODERATE),
    ),
    Operation(
        Name("asin", UNARY, r"\arcsin", spellings=("arcsin",)),
        domain=_WITHIN_ONE,
        smoothness=Analytic(except_at=(-ONE, ONE)),
        shape=Shape(Trend.RISING, _RIGHT_ANGLES, limits=NO_LIMITS, period=UNKNOWN),
        derivative=chain(lambda u: 1 / f.sqrt(1 - u**2)),
        laws=Laws(UNKNOWN, lambda value: [f.sin(value)]),
        numerics=Numerics(by_ends(arb.asin), series.asin, DERIVED, DERIVED),
        expansion=Expansion(expansions.asin, UNKNOWN, lambda u, side: side * (f.pi / 2 - _arc(side * u))),
        form=lambda known, u: inverse(known, "asin", u),
        libraries=Libraries("asin", "asin", "asin", quick=ANY_SIZE),
    ),
    Operation(
        Name("acos", UNARY, r"\arccos", spellings=("arccos",)),
        domain=_WITHIN_ONE,
        smoothness=Analytic(except_at=(-ONE, ONE)),
        shape=Shape(Trend.FALLING, Interval(ZERO, f.pi), limits=NO_LIMITS, period=UNKNOWN),
        derivative=chain(lambda u: -1 / f.sqrt(1 - u**2)),
        laws=Laws(UNKNOWN, lambda value: [f.cos(value)]),
        numerics=Numerics(by_ends(arb.acos), lambda u: -series.asin(u), DERIVED, spans.acos),
        expansion=Expansion(expansions.acos, UNKNOWN, lambda u, side: _arc(u) if side > 0 else f.pi - _arc(-u)),
        form=lambda known, u: PI * HALF - inverse(known, "asin", u),
        libraries=Libraries("acos", "acos", "acos", quick=ANY_SIZE),
    ),
    Operation(
        Name("atan", UNARY, r"\arctan", spellings=("arctan",)),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, _RIGHT_ANGLES, limits=(-f.pi / 2, f.pi / 2), period=UNKNOWN),
        derivative=chain(lambda u: 1 / (1 + u**2)),
        laws=Laws(UNKNOWN, lambda value: [f.tan(value)]),
        numerics=Numerics(arb.atan, series.atan, DERIVED, DERIVED),
        expansion=Expansion(expansions.atan, Equal(lambda u, side: side * f.pi / 2 - f.atan(1 / u)), UNKNOWN),
        form=lambda known, u: inverse(known, "atan", u),
        libraries=Libraries("atan", "atan", "atan", quick=ANY_SIZE),
    ),
    Operation(
        Name("sinh", UNARY, r"\sinh", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, REALS, limits=(-oo, oo), period=UNKNOWN),
        derivative=chain(f.cosh),
        laws=Laws(UNKNOWN, lambda value: [f.asinh(value)]),
        numerics=Numerics(arb.sinh, lambda u: (u.exp() - (-u).exp()) / 2, DERIVED, DERIVED),
        expansion=Expansion(expansions.sinh, Growth(lambda g, side: side * (1 - f.exp(-2 * g)) / 2), UNKNOWN),
        form=lambda known, u: powers.hyperbolic(known, u)[1] * HALF,
        libraries=Libraries("sinh", "sinh", "sinh", quick=MODERATE),
    ),
    Operation(
        Name("cosh", UNARY, r"\cosh", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(UNKNOWN, Interval(ONE, None), limits=(oo, oo), period=UNKNOWN),
        derivative=chain(f.sinh),
        laws=Laws(UNKNOWN, lambda value: [f.acosh(value), -f.acosh(value)]),
        numerics=Numerics(arb.cosh, lambda u: (u.exp() + (-u).exp()) / 2, ranges.cosh, spans.cosh),
        expansion=Expansion(expansions.cosh, Growth(lambda g, side: (1 + f.exp(-2 * g)) / 2), UNKNOWN),
        form=lambda known, u: powers.hyperbolic(known, u)[0] * HALF,
        libraries=Libraries("cosh", "cosh", "cosh", quick=MODERATE),
    ),
    Operation(
        Name("tanh", UNARY, r"\tanh", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, _OPEN_UNIT, limits=(-ONE, ONE), period=UNKNOWN),
        derivative=chain(lambda u: 1 / f.cosh(u) ** 2),
        laws=Laws(UNKNOWN, lambda value: [f.atanh(value)]),
        numerics=Numerics(arb.tanh, series.tanh, DERIVED, DERIVED),
        expansion=Expansion(expansions.tanh, Equal(lambda u, s: s * (2 / (1 + f.exp(-2 * s * u)) - 1)), UNKNOWN),
        form=lambda known, u: truediv(*reversed(powers.hyperbolic(known, u))),
        libraries=Libraries("tanh", "tanh", "tanh", quick=MODERATE),
    ),
    Operation(
        Name("asinh", UNARY, r"\operatorname{asinh}", spellings=("arcsinh", "arsinh")),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, REALS, limits=(-oo, oo), period=UNKNOWN),
        derivative=chain(lambda u: 1 / f.sqrt(1 + u**2)),
        laws=Laws(UNKNOWN, lambda value: [f.sinh(value)]),
        numerics=Numerics(arb.asinh, series.asinh, DERIVED, DERIVED),
        expansion=Expansion(expansions.asinh, Equal(lambda u, s: s * f.log(s * u + f.sqrt(1 + u**2))), UNKNOWN),
        form=lambda known, u: -powers.area(known, -u, 1) if u.leads_negative else powers.area(known, u, 1),
        libraries=Libraries("asinh", "asinh", "asinh", quick=ANY_SIZE),
    ),
    Operation(
        Name("acosh", UNARY, r"\operatorname{acosh}", spellings=("arccosh", "arcosh")),
        domain=Domain(lambda u: [u >= 1], "an inverse hyperbolic cosine below 1"),
        smoothness=Analytic(except_at=(ONE,)),
        shape=Shape(Trend.RISING, NONNEGATIVES, limits=(UNKNOWN, oo), period=UNKNOWN),
        derivative=chain(lambda u: 1 / f.sqrt(u**2 - 1)),
        laws=Laws(UNKNOWN, lambda value: [f.cosh(value)]),
        numerics=Numerics(by_ends(arb.acosh), series.acosh, DERIVED, DERIVED),
        expansion=Expansion(expansions.acosh, UNKNOWN, lambda u, side: f.log(u + f.sqrt((u - 1) * (u + 1)))),
        form=lambda known, u: powers.area(known, u, -1),
        libraries=Libraries("acosh", "acosh", "acosh", quick=ANY_SIZE),
    ),
    Operation(
        Name("atanh", UNARY, r"\operatorname{atanh}", spellings=("arctanh", "artanh")),
        domain=Domain(lambda u: [u > -1, u < 1], "an inverse hyperbolic tangent outside (-1, 1)"),
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, REALS, limits=NO_LIMITS, period=UNKNOWN),
        derivative=chain(lambda u: 1 / (1 - u**2)),
        laws=Laws(UNKNOWN, lambda value: [f.tanh(value)]),
        numerics=Numerics(by_ends(arb.atanh), series.atanh, DERIVED, DERIVED),
        expansion=Expansion(expansions.atanh, UNKNOWN, lambda u, side: (f.log(1 + u) - f.log(1 - u)) / 2),
        form=lambda known, u: (powers.logarithm(known, UNITY + u) - powers.logarithm(known, UNITY - u)) * HALF,
        libraries=Libraries("atanh", "atanh", "atanh", quick=ANY_SIZE),
    ),
    Operation(
        Name("exp", UNARY, r"\exp", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, POSITIVES, limits=(ZERO, oo), period=UNKNOWN),
        derivative=chain(f.exp),
        laws=Laws(lambda value, u: [value >= 1 + u], lambda value: [f.log(value)]),
        numerics=Numerics(arb.exp, arb_series.exp, DERIVED, DERIVED),
        expansion=Expansion(expansions.exp, UNKNOWN, UNKNOWN),
        form=powers.exponential,
        libraries=Libraries("exp", "exp", "exp", quick=MODERATE),
    ),
    Operation(
        Name("log", UNARY, r"\log", spellings=("ln",)),
        domain=Domain(lambda u: [u > 0], "the logarithm of a number that is not positive"),
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, REALS, limits=(UNKNOWN, oo), period=UNKNOWN),
        derivative=chain(lambda u: 1 / u),
        laws=Laws(lambda value, u: [value <= u - 1], lambda value: [f.exp(value)]),
        numerics=Numerics(arb.log, arb_series.log, DERIVED, DERIVED),
        expansion=Expansion(expansions.log, UNKNOWN, UNKNOWN),
        form=powers.logarithm,
        libraries=Libraries("log", "log", "log", quick=ANY_SIZE),
    ),
    Operation(
        Name("sqrt", UNARY, r"\sqrt{#1}", spellings=()),
        domain=Domain(lambda u: [u >= 0], "the square root of a negative number"),
        smoothness=Analytic(except_at=(ZERO,)),
        shape=Shape(Trend.RISING, NONNEGATIVES, limits=(UNKNOWN, oo), period=UNKNOWN),
        derivative=chain(lambda u: 1 / (2 * f.sqrt(u))),
        laws=Laws(UNKNOWN, lambda value: [value**2]),
        numerics=Numerics(balls.sqrt, lambda u: series.nonzero(u).sqrt(), DERIVED, DERIVED),
        expansion=Expansion(lambda germs, u: germs.power(u, expansions.HALF), UNKNOWN, UNKNOWN),
        form=lambda known, u: powers.power(known, u, HALF),
        libraries=Libraries("sqrt", "sqrt", "sqrt", quick=ANY_SIZE),
    ),
    Operation(
        Name("cbrt", UNARY, r"\sqrt[3]{#1}", spellings=()),
        domain=EVERYWHERE,
        smoothness=Analytic(except_at=(ZERO,)),
        shape=Shape(Trend.RISING, REALS, limits=(-oo, oo), period=UNKNOWN),
        derivative=chain(lambda u: 1 / (3 * f.cbrt(u) ** 2)),
        laws=Laws(UNKNOWN, lambda value: [value**3]),
        numerics=Numerics(by_ends(balls.cube_root), series.cbrt, DERIVED, spans.cbrt),
        expansion=Expansion(expansions.cbrt, UNKNOWN, UNKNOWN),
        form=powers.cube_root,
        libraries=Libraries(
            "verify.arithmetic.multiprecision:cbrt", "cbrt", "verify.formula.symbolic:cbrt", quick=ANY_SIZE
        ),
    ),
    Operation(
        Name("erf", UNARY, r"\operatorname{erf}", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(Trend.RISING, _OPEN_UNIT, limits=(-ONE, ONE), period=UNKNOWN),
        derivative=chain(lambda u: 2 / f.sqrt(f.pi) * f.exp(-(u**2))),
        laws=NO_LAWS,
        numerics=Numerics(arb.erf, arb_series.erf, DERIVED, DERIVED),
        expansion=Expansion(expansions.erf, Decay(power=2), UNKNOWN),
        form=lambda known, u: odd_atom("erf", u),
        libraries=Libraries("erf", "verify.arithmetic.doubles:erf", "erf", quick=MODERATE),
    ),
)
