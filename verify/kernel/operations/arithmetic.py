"""The operators and the two constants. Their balls and exact values check their own domains."""

import operator
from collections.abc import Callable
from typing import Any

from flint import arb

from verify.kernel.algebra import powers
from verify.kernel.algebra.forms import PI, UNITY
from verify.kernel.germs import expansions
from verify.kernel.germs.coefficients import constant
from verify.kernel.germs.germs import Germs, lifted, scaled
from verify.kernel.numbers import balls, ranges, series, spans
from verify.kernel.terms.building import ONE, ZERO, And, E, Eq, Ne, Or, floor, log, oo, pi
from verify.kernel.terms.derivatives import chain, minus, over, plus, times
from verify.kernel.terms.domains import REALS
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.records import (
    ANALYTIC,
    ANY_SIZE,
    DERIVED,
    EVERYWHERE,
    MODERATE,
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

Rule = Callable[..., Any]
_OPERATOR = ""  # the printers' grammar sets it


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


def _constant(value: Expr, latex: str, ball: Rule, span: spans.Span, form: Rule, *, sympy: str) -> Operation:
    return Operation(
        Name(value.op, CONSTANT, latex, spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=NO_SHAPE,
        derivative=chain(),
        laws=NO_LAWS,
        numerics=Numerics(ball, ball, DERIVED, lambda: span),
        expansion=Expansion(lambda germs: lifted(constant(value)), UNKNOWN, UNKNOWN),
        form=form,
        libraries=Libraries(value.op, value.op, sympy, quick=ANY_SIZE),
    )


def _ring(op: str, derivative: Rule, on_ranges: Rule, on_germs: Rule) -> Operation:
    """One for which Python's own operator serves on most kinds of number."""
    python, name = getattr(operator, op), f"operator:{op}"
    return Operation(
        Name(op, BINARY, _OPERATOR, spellings=()),
        domain=EVERYWHERE,
        smoothness=ANALYTIC,
        shape=NO_SHAPE,
        derivative=derivative,
        laws=NO_LAWS,
        numerics=Numerics(python, python, on_ranges, python),
        expansion=Expansion(on_germs, UNKNOWN, UNKNOWN),
        form=lambda known, u, v: python(u, v),
        libraries=Libraries(name, name, name, quick=ANY_SIZE),
    )


RECORDS = (
    _constant(pi, r"\pi", arb.pi, spans.PI, lambda known: PI, sympy="pi"),
    _constant(E, r"\mathrm{e}", arb.const_e, spans.E, lambda known: powers.exponential(known, UNITY), sympy="E"),
    _ring("add", lambda u, v, du, dv: plus(du, dv), ranges.add, Germs.add),
    _ring("sub", lambda u, v, du, dv: minus(du, dv), ranges.subtract, Germs.subtract),
    _ring("mul", lambda u, v, du, dv: plus(times(du, v), times(u, dv)), ranges.multiply, Germs.multiply),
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
        libraries=Libraries("operator:neg", "operator:neg", "operator:neg", quick=ANY_SIZE),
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
        libraries=Libraries("operator:truediv", "verify.arithmetic.doubles:divide", "operator:truediv", quick=ANY_SIZE),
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
        libraries=Libraries("power", "verify.arithmetic.doubles:power", "operator:pow", quick=MODERATE),
    ),
)
