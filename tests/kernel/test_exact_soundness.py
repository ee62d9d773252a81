"""Random formulas: the normal form, its signs and its spans must agree with Arb wherever the formula is defined."""

import os
import random
from fractions import Fraction

import pytest

from verify.arithmetic import Balls, Undefined, Unresolved, evaluate, precision
from verify.arithmetic.factors import known_sign
from verify.formula import UNARY_FUNCTIONS, apply, number, parse_interval, pi, substitute, symbols, where
from verify.kernel.algebra import Exact, is_zero, simplify
from verify.kernel.algebra.questions import normalizer_for
from verify.kernel.numbers.balls import ball

CASES = int(os.environ.get("SOUNDNESS_CASES", 400))
VARIABLES = symbols("x y n")
POINTS = [Fraction(k, 2) for k in (-6, -4, -2, -1, 0, 0, 1, 2, 2, 4, 6)] + [Fraction(-7, 5), Fraction(2, 7)]
INTERVALS = {
    "R": lambda v: True,
    "[0, oo)": lambda v: v >= 0,
    "(0, 1]": lambda v: 0 < v <= 1,
    "[-1, 1]": lambda v: -1 <= v <= 1,
    "(-oo, 0)": lambda v: v < 0,
    "Z": lambda v: v.denominator == 1,
    "1..oo": lambda v: v.denominator == 1 and v >= 1,
}


def formula(draw, depth):
    if depth == 0 or draw.random() < 0.1:
        return draw.choice([*VARIABLES, *VARIABLES, pi, pi / draw.randint(2, 8), number(draw.choice(POINTS))])
    left, right, kind = formula(draw, depth - 1), formula(draw, depth - 1), draw.random()
    if kind < 0.35:
        return apply(draw.choice([*UNARY_FUNCTIONS, "sqrt", "abs", "log", "exp", "sin", "cos"]), left)
    if kind < 0.47:
        return left ** draw.choice([*POINTS, Fraction(1, 3), *VARIABLES, right])
    if kind < 0.5:
        return where(left <= draw.choice(POINTS), right, formula(draw, depth - 1))
    return apply(draw.choice(["add", "sub", "mul", "mul", "mul", "div", "min", "max"]), left, right)


def value_at(expression, point):
    try:
        return evaluate(expression, Balls(200), point)
    except Unresolved:
        return None


def check(seed):
    draw = random.Random(seed)
    original = formula(draw, draw.randint(2, 4))
    texts = {name: draw.choice(list(INTERVALS)) for name in "xyn"}
    domains = {name: parse_interval(text) for name, text in texts.items()}
    simple, signs, zero = simplify(original, domains), known_sign(original, domains), is_zero(original, domains)
    compared = 0
    for _ in range(6):
        point = {name: draw.choice(list(filter(INTERVALS[text], POINTS))) for name, text in texts.items()}
        try:
            value = value_at(original, point)
        except Undefined:
            continue
        if value is None or not abs(value) < 10**30:
            continue
        compared += 1
        others = [value_at(simple, point), value_at(simplify(substitute(original, point)), {})]
        assert all(other is None or other.overlaps(value) for other in others), (original, simple, point)
        assert not (zero and value != 0), (original, point)
        assert not (value > 0 and 1 not in signs) and not (value < 0 and -1 not in signs), (original, point)
        assert not (value.is_zero() and 0 not in signs), (original, point)
        try:
            known = normalizer_for(original, domains)
            span, exact = known.span(known.form(original)), evaluate(original, Exact(), point).to_expr()
        except Unresolved:
            continue
        assert (other := value_at(exact, {})) is None or other.overlaps(value), (original, point)
        with precision(200):
            for gap, end, is_open in ((1, span.lower, span.lower_open), (-1, span.upper, span.upper_open)):
                if isinstance(end, Fraction):
                    room = gap * (value - ball(end))
                    assert not (room < 0 or (is_open and room.is_zero())), (original, point, span)
    return compared


@pytest.mark.parametrize("part", range(4))
def test_forms_agree_with_balls(part):
    assert sum(check(seed) for seed in range(part, CASES, 4)) > CASES / 2
