"""The operators and the two constants. Their balls and exact values check their own domains."""

import operator

from flint import arb

from verify.kernel.algebra import powers
from verify.kernel.algebra.forms import PI, UNITY
from verify.kernel.germs import expansions
from verify.kernel.germs.coefficients import constant
from verify.kernel.germs.germs import Germs, lifted, scaled
from verify.kernel.numbers import balls, ranges, series, spans
from verify.kernel.terms.building import ONE, ZERO, And, E, Eq, Ne, Or, floor, log, oo, pi
from verify.kernel.terms.derivatives import chain, minus, over, plus, times
from verify.kernel.terms.domains import POSITIVES, REALS
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.records import (
    ANALYTIC,
    DERIVED,
    EVERYWHERE,
    NO_LAWS,
    NO_SHAPE,
    UNKNOWN,
    Analytic,
    Domain,
    Expansion,
    Laws,
    Libraries,
    Name,
    Numerics,
    Operation,
    Shape,
    Trend,
)
from verify.kernel.terms.sorts import BINARY, CONSTANT, UNARY
from verify.kernel.terms.tree import Expr, Statement

_OPERATOR = ""


def _power_conditions(base: Expr, exponent: Expr) -> list[Statement]:
    """a^b is defined for a > 0, for a = 0 with b >= 0 (0^0 is 1), and for a < 0 with b a whole number."""
    known_base, known = (None if part.variables else rational_value(part) for part in (base, exponent))
    if base.op in ("e", "pi") or (known_base is not None and known_base > 0):
        return []
    if known is None:
        whole = Eq(floor(exponent), exponent)
        return [Or(base > 0, And(base >= 0, exponent >= 0), And(whole, Or(exponent >= 0, Ne(base, 0))))]
    if known.denominator != 1:
        return [base >= 0 if known > 0 else base > 0]
    return [Ne(base, 0)] if known < 0 else []


def _power_slope(base: Expr, exponent: Expr) -> Expr:
    lowered = minus(exponent, ONE)
    return times(exponent, ONE if lowered is ZERO else base if lowered is ONE else base**lowered)


RECORDS = (
    Operation(
        Name("pi", CONSTANT, r"\pi", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=NO_SHAPE._replace(image=POSITIVES),
        derivative=chain(),
        laws=NO_LAWS,
        numerics=Numerics(arb.pi, arb.pi, DERIVED, lambda: spans.PI),
        expansion=Expansion(lambda germs: lifted(constant(pi)), UNKNOWN, UNKNOWN),
        form=lambda known: PI,
        libraries=Libraries("pi", "pi", "pi", costly=False),
    ),
    Operation(
        Name("e", CONSTANT, r"\mathrm{e}", spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=NO_SHAPE._replace(image=POSITIVES),
        derivative=chain(),
        laws=NO_LAWS,
        numerics=Numerics(arb.const_e, arb.const_e, DERIVED, lambda: spans.E),
        expansion=Expansion(lambda germs: lifted(constant(E)), UNKNOWN, UNKNOWN),
        form=lambda known: powers.exponential(known, UNITY),
        libraries=Libraries("e", "e", "E", costly=False),
    ),
    Operation(
        Name("neg", UNARY, _OPERATOR, spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=Shape(Trend.FALLING, REALS, limits=(oo, -oo), period=UNKNOWN),
        derivative=chain(lambda u: -ONE),
        laws=Laws(UNKNOWN, lambda value: [-value]),
        numerics=Numerics(operator.neg, operator.neg, ranges.negate, operator.neg),
        expansion=Expansion(lambda germs, u: scaled(u, -1), UNKNOWN, UNKNOWN),
        form=lambda known, u: -u,
        libraries=Libraries("operator:neg", "operator:neg", "operator:neg", costly=False),
    ),
    Operation(
        Name("add", BINARY, _OPERATOR, spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=NO_SHAPE,
        derivative=lambda u, v, du, dv: plus(du, dv),
        laws=NO_LAWS,
        numerics=Numerics(operator.add, operator.add, ranges.add, operator.add),
        expansion=Expansion(Germs.add, UNKNOWN, UNKNOWN),
        form=lambda known, u, v: u + v,
        libraries=Libraries("operator:add", "operator:add", "operator:add", costly=False),
    ),
    Operation(
        Name("sub", BINARY, _OPERATOR, spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=NO_SHAPE,
        derivative=lambda u, v, du, dv: minus(du, dv),
        laws=NO_LAWS,
        numerics=Numerics(operator.sub, operator.sub, ranges.subtract, operator.sub),
        expansion=Expansion(Germs.subtract, UNKNOWN, UNKNOWN),
        form=lambda known, u, v: u - v,
        libraries=Libraries("operator:sub", "operator:sub", "operator:sub", costly=False),
    ),
    Operation(
        Name("mul", BINARY, _OPERATOR, spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=NO_SHAPE,
        derivative=lambda u, v, du, dv: plus(times(du, v), times(u, dv)),
        laws=NO_LAWS,
        numerics=Numerics(operator.mul, operator.mul, ranges.multiply, operator.mul),
        expansion=Expansion(Germs.multiply, UNKNOWN, UNKNOWN),
        form=lambda known, u, v: u * v,
        libraries=Libraries("operator:mul", "operator:mul", "operator:mul", costly=False),
    ),
    Operation(
        Name("div", BINARY, _OPERATOR, spellings=()),
        domain=Domain(lambda u, v: [Ne(v, 0)] if v.variables or not rational_value(v) else [], "division by zero"),
        smoothness=ANALYTIC,
        shape=NO_SHAPE,
        derivative=lambda u, v, du, dv: minus(over(du, v), over(times(u, dv), v**2)),
        laws=NO_LAWS,
        numerics=Numerics(balls.divide, operator.truediv, ranges.divide, operator.truediv),
        expansion=Expansion(Germs.divide, UNKNOWN, UNKNOWN),
        form=lambda known, u, v: u / v,
        libraries=Libraries("operator:truediv", "verify.arithmetic.doubles:divide", "operator:truediv", costly=False),
    ),
    Operation(
        Name("pow", BINARY, _OPERATOR, spellings=()),
        domain=Domain(_power_conditions, balls.POWER_FAULT),
        smoothness=Analytic(except_at=(ZERO,)),
        shape=NO_SHAPE,
        derivative=chain(_power_slope, lambda u, v: u**v * log(u)),
        laws=NO_LAWS,
        numerics=Numerics(balls.power, series.power, ranges.power, operator.pow),
        expansion=Expansion(expansions.power, UNKNOWN, UNKNOWN),
        form=powers.power,
        libraries=Libraries("power", "verify.arithmetic.doubles:power", "operator:pow", costly=True),
    ),
)
