"""The functions with kinks or jumps."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from flint import arb

from verify.kernel.algebra.forms import HALF, UNITY, Form, odd_atom
from verify.kernel.algebra.knowledge import Knowledge
from verify.kernel.algebra.powers import absolute
from verify.kernel.numbers import balls, ranges, series, spans
from verify.kernel.terms.building import ONE, ZERO, oo, sign, where
from verify.kernel.terms.derivatives import chain
from verify.kernel.terms.domains import NONNEGATIVES, REALS, Interval
from verify.kernel.terms.records import (
    ANY_SIZE,
    DERIVED,
    EVERYWHERE,
    NO_LAWS,
    NO_SHAPE,
    UNKNOWN,
    Expansion,
    Floor,
    Laws,
    Libraries,
    Name,
    Numerics,
    Operation,
    Pieces,
    Shape,
    Switch,
    Trend,
)
from verify.kernel.terms.sorts import BINARY, UNARY


def _dual(larger: Callable[..., Any]) -> Callable[..., Any]:
    return lambda one, other: -larger(-one, -other)


def _sign(known: Knowledge, value: Form) -> Form:
    signs = known.signs(value)
    return Form.number(min(signs)) if len(signs) == 1 else odd_atom("sign", value)


def _floor(known: Knowledge, value: Form) -> Form:
    def leaves(ratio: Fraction, part: Form) -> bool:
        return part == UNITY or (ratio.denominator == 1 and known.is_whole(part))

    whole = Form.sum(part.scaled(ratio // 1) for ratio, part in value.parts if leaves(ratio, part))
    rest = value - whole
    guesses = spans.image("floor", known.span(rest))
    if guesses.is_bounded and guesses.upper - guesses.lower <= 2:
        for guess in map(Form.number, range(int(guesses.lower), int(guesses.upper) + 1)):
            if known.signs(rest - guess) <= spans.NONNEGATIVE and known.signs(rest - guess - UNITY) == spans.NEGATIVE:
                return whole + guess
    return whole + Form.atom("floor", rest)


RECORDS = (
    Operation(
        Name("abs", UNARY, r"\left| #1 \right|", spellings=()),
        domain=EVERYWHERE,
        smoothness=Pieces(lambda u: Switch(u, ZERO, -u, u, u), continuous=True),
        shape=Shape(UNKNOWN, NONNEGATIVES, limits=(oo, oo), period=UNKNOWN),
        derivative=chain(sign),
        laws=Laws(lambda value, u: [value >= u, value >= -u], UNKNOWN),
        numerics=Numerics(balls.magnitude, lambda u: series.sign_of(u) * u, ranges.magnitude, abs),
        expansion=Expansion(UNKNOWN, UNKNOWN, UNKNOWN),
        form=absolute,
        libraries=Libraries("fabs", "abs", "Abs", quick=ANY_SIZE),
    ),
    Operation(
        Name("sign", UNARY, r"\operatorname{sgn}", spellings=("sgn",)),
        domain=EVERYWHERE,
        smoothness=Pieces(lambda u: Switch(u, ZERO, -ONE, ZERO, ONE), continuous=False),
        shape=Shape(Trend.STAIRS, Interval(-ONE, ONE), limits=(-ONE, ONE), period=UNKNOWN),
        derivative=chain(lambda u: ZERO),
        laws=NO_LAWS,
        numerics=Numerics(arb.sgn, lambda u: arb(series.sign_of(u)), ranges.sign, spans.sign),
        expansion=Expansion(UNKNOWN, UNKNOWN, UNKNOWN),
        form=_sign,
        libraries=Libraries("sign", "sign", "sign", quick=ANY_SIZE),
    ),
    Operation(
        Name("floor", UNARY, r"\left\lfloor #1 \right\rfloor", spellings=()),
        domain=EVERYWHERE,
        smoothness=Floor(side=1),
        shape=Shape(Trend.STAIRS, REALS, limits=(-oo, oo), period=UNKNOWN),
        derivative=chain(lambda u: ZERO),
        laws=Laws(lambda value, u: [value <= u, u < value + 1], UNKNOWN),
        numerics=Numerics(arb.floor, series.step, DERIVED, spans.floor),
        expansion=Expansion(UNKNOWN, UNKNOWN, UNKNOWN),
        form=_floor,
        libraries=Libraries("floor", "floor", "floor", quick=ANY_SIZE),
    ),
    Operation(
        Name("ceil", UNARY, r"\left\lceil #1 \right\rceil", spellings=("ceiling",)),
        domain=EVERYWHERE,
        smoothness=Floor(side=-1),
        shape=Shape(Trend.STAIRS, REALS, limits=(-oo, oo), period=UNKNOWN),
        derivative=chain(lambda u: ZERO),
        laws=Laws(lambda value, u: [value >= u, u > value - 1], UNKNOWN),
        numerics=Numerics(arb.ceil, series.step, DERIVED, lambda u: -spans.floor(-u)),
        expansion=Expansion(UNKNOWN, UNKNOWN, UNKNOWN),
        form=lambda known, u: -_floor(known, -u),
        libraries=Libraries("ceil", "ceil", "ceiling", quick=ANY_SIZE),
    ),
    Operation(
        Name("max", BINARY, r"\max", spellings=()),
        domain=EVERYWHERE,
        smoothness=Pieces(lambda u, v: Switch(u, v, v, u, u), continuous=True),
        shape=NO_SHAPE,
        derivative=lambda u, v, du, dv: where(u >= v, du, dv),
        laws=Laws(lambda value, u, v: [value >= u, value >= v], UNKNOWN),
        numerics=Numerics(balls.larger, series.larger, partial(ranges.pick, max), spans.larger),
        expansion=Expansion(UNKNOWN, UNKNOWN, UNKNOWN),
        form=lambda known, u, v: (u + v + absolute(known, u - v)) * HALF,
        libraries=Libraries("builtins:max", "maximum", "Max", quick=ANY_SIZE),
    ),
    Operation(
        Name("min", BINARY, r"\min", spellings=()),
        domain=EVERYWHERE,
        smoothness=Pieces(lambda u, v: Switch(u, v, u, u, v), continuous=True),
        shape=NO_SHAPE,
        derivative=lambda u, v, du, dv: where(u <= v, du, dv),
        laws=Laws(lambda value, u, v: [value <= u, value <= v], UNKNOWN),
        numerics=Numerics(_dual(balls.larger), _dual(series.larger), partial(ranges.pick, min), _dual(spans.larger)),
        expansion=Expansion(UNKNOWN, UNKNOWN, UNKNOWN),
        form=lambda known, u, v: (u + v - absolute(known, u - v)) * HALF,
        libraries=Libraries("builtins:min", "minimum", "Min", quick=ANY_SIZE),
    ),
)
