"""Interval arithmetic by end points, which unlike balls can be infinite and can stop exactly at zero."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.numbers.arithmetic import ORDERINGS, Undefined, Unresolved
from verify.kernel.numbers.balls import Balls, finite, to_fraction, vanishes_at_zero
from verify.kernel.terms.building import FALSE, ZERO, And
from verify.kernel.terms.conditions import own_conditions
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.rationals import rational_value, to_fmpq
from verify.kernel.terms.records import DERIVED, UNKNOWN, Trend, interval_domain, may_break, record_of
from verify.kernel.terms.tree import Expr, Statement, postorder

INFINITY, MINUS_INFINITY, NOUGHT, UNIT = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)
_MOST_BINARY_DIGITS = 2**17
_LARGE = arb(2**16)


class Range(NamedTuple):
    """Exact ends, so that comparisons are decided. ``punctured`` leaves out zero."""

    lower: arb
    upper: arb
    punctured: bool = False

    @property
    def nonzero(self) -> bool:
        return self.punctured or self.lower > 0 or self.upper < 0

    @property
    def bounded(self) -> bool:
        return self.lower.is_finite() and self.upper.is_finite()

    @property
    def ball(self) -> arb:
        return self.lower.union(self.upper)

    def is_positive(self, *, strict: bool) -> bool:
        return self.lower >= 0 and (not strict or self.nonzero)


Cell = Mapping[str, Range]
EVERYTHING = Range(MINUS_INFINITY, INFINITY)


def down(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else MINUS_INFINITY


def up(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else INFINITY


def around(ball: arb) -> Range:
    return Range(down(ball), up(ball))


def fraction_of(ball: arb) -> Fraction:
    """The midpoint, unless writing it out would take more memory than it can be worth."""
    if not ball.is_finite() or abs(ball.mid().man_exp()[1]) > _MOST_BINARY_DIGITS:
        raise Unresolved("a number is too large or too small to write down")
    return to_fraction(ball)


def negate(a: Range) -> Range:
    return Range(a.upper.neg(exact=True), a.lower.neg(exact=True), a.punctured)


def add(a: Range, b: Range) -> Range:
    one_sign = (a.punctured or b.punctured) and (min(a.lower, b.lower) >= 0 or max(a.upper, b.upper) <= 0)
    return Range(down(a.lower + b.lower), up(a.upper + b.upper), one_sign)


def subtract(a: Range, b: Range) -> Range:
    return add(a, negate(b))


def multiply(a: Range, b: Range) -> Range:
    if a.lower < 0 and b.lower >= 0:
        a, b = b, a
    if a.lower >= 0:
        lower = down((a.lower if b.lower >= 0 else a.upper) * b.lower)
        upper = up((a.lower if b.upper <= 0 else a.upper) * b.upper)
    elif a.upper <= 0:
        return negate(multiply(negate(a), b))
    elif b.upper <= 0:
        return negate(multiply(a, negate(b)))
    else:
        lower = min(down(a.lower * b.upper), down(a.upper * b.lower))
        upper = max(up(a.lower * b.lower), up(a.upper * b.upper))
    return Range(lower, upper, (a.punctured or b.punctured) and a.nonzero and b.nonzero)


def _invert(a: Range) -> Range:
    if a.lower >= 0:
        return Range(max(NOUGHT, down(1 / a.upper)), up(1 / a.lower), True)
    return negate(_invert(negate(a))) if a.upper <= 0 else Range(MINUS_INFINITY, INFINITY, True)


def divide(a: Range, b: Range) -> Range:
    return multiply(a, _invert(b))


def magnitude(a: Range) -> Range:
    if a.lower >= 0:
        return a
    mirror = negate(a)
    return mirror if a.upper <= 0 else Range(NOUGHT, max(a.upper, mirror.upper), a.punctured)


def _whole_power(a: Range, exponent: int) -> Range:
    if exponent == 0:
        return Range(UNIT, UNIT)
    if exponent % 2 == 0:
        a = magnitude(a)
    return Range(down(a.lower**exponent), up(a.upper**exponent), a.nonzero)


def power(base: Range, exponent: Range, *, known: Fraction | None = None) -> Range:
    if known is not None and known.denominator == 1:
        return _whole_power(_invert(base) if known < 0 else base, abs(known.numerator))
    if known is None and base.lower < 0:
        return EVERYTHING
    result = range_function("exp", ctx.prec)(multiply(exponent, range_function("log", ctx.prec)(base)))
    return Range(result.lower, result.upper, base.nonzero)


def _wave(function: Callable[[arb], arb], crest: fmpq, a: Range) -> Range:
    """The range of sin or cos, which is 1 at ``crest`` half turns."""
    if not a.bounded:
        return Range(-UNIT, UNIT)
    first, last = down(a.lower / arb.pi() - crest), up(a.upper / arb.pi() - crest)

    def passes(offset: int) -> bool:
        return not up((last - offset) / 2).floor() < down((first - offset) / 2)

    ends = function(a.lower), function(a.upper)
    lower = -UNIT if passes(1) else max(-UNIT, min(map(down, ends)))
    upper = UNIT if passes(0) else min(UNIT, max(map(up, ends)))
    return Range(lower, upper, crest != 0 and a.nonzero and a.lower > -3 and a.upper < 3)


sin, cos = partial(_wave, arb.sin, fmpq(1, 2)), partial(_wave, arb.cos, fmpq(0))


def tan(a: Range) -> Range:
    if a.bounded and cos(a).nonzero:
        return Range(down(a.lower.tan()), up(a.upper.tan()), a.nonzero and a.lower > -3 and a.upper < 3)
    return EVERYTHING


def cosh(a: Range) -> Range:
    size = magnitude(a)
    return Range(max(UNIT, down(size.lower.cosh())), up(size.upper.cosh()))


def sign(a: Range) -> Range:
    return Range(a.lower.sgn(), a.upper.sgn(), a.nonzero)


def pick(choose: Callable[[arb, arb], arb], a: Range, b: Range) -> Range:
    return Range(choose(a.lower, b.lower), choose(a.upper, b.upper), a.nonzero and b.nonzero)


def by_ball(op: str, *arguments: Range) -> Range:
    """An operation's range, from one ball around each argument."""
    try:
        return around(Balls().operation(op)(*(finite(a.ball) for a in arguments)))
    except (Undefined, Unresolved):
        return EVERYTHING


def _monotone(function: Callable[[arb], arb], falls: bool, keeps_sign: bool, domain: Range, a: Range) -> Range:
    first, last = (min(max(end, domain.lower), domain.upper) for end in (a.lower, a.upper))
    start, stop = function(first), function(last)
    if first > _LARGE and not start.is_finite():  # an overflow
        start = function(_LARGE)
    return Range(down(stop if falls else start), up(start if falls else stop), keeps_sign and a.nonzero)


def _within(image: Range, function: Callable[..., Range], *arguments: Range) -> Range:
    found = function(*arguments)
    return Range(max(found.lower, image.lower), min(found.upper, image.upper), found.punctured or image.punctured)


@lru_cache(maxsize=1024)
def range_function(op: str, bits: int) -> Callable[..., Range]:
    """For the precision in force, which is ``bits``."""
    record = record_of(op)
    function, own, trend = record.numerics.ball, record.numerics.range, record.shape.trend
    if own is not DERIVED and own is not UNKNOWN:
        return own
    image = hull(record.shape.image)
    if own is UNKNOWN or function is UNKNOWN:
        return lambda *arguments: image
    if trend is UNKNOWN or (domain := interval_domain(op)) is None:
        return partial(_within, image, partial(by_ball, op))
    keeps_sign = trend is not Trend.STAIRS and vanishes_at_zero(op)
    return partial(_within, image, partial(_monotone, function, trend is Trend.FALLING, keeps_sign, hull(domain)))


class Ranges:
    """Ranges of formulas over the points where they are defined.

    ``regular`` stays true while every formula so far is certainly defined, and free of kinks, on all of the cell.
    """

    def __init__(self) -> None:
        self.regular = True

    def of(self, exprs: tuple[Expr, ...], cell: Cell) -> list[Range]:
        conditions, sides = _requirements(exprs)
        values = _compile((*exprs, *sides), ctx.prec).run(cell)
        known = dict(zip(sides, values[len(exprs) :], strict=True))
        self.regular &= _is_certain(conditions, known)
        return values[: len(exprs)]


@lru_cache(maxsize=512)
def _requirements(exprs: tuple[Expr, ...]) -> tuple[Statement, list[Expr]]:
    """The conditions for being regular, and the sides of their relations."""
    nodes = [node for node in postorder(And(*(expr >= 0 for expr in exprs))) if isinstance(node, Expr)]
    conditions = FALSE if any(map(may_break, nodes)) else And(*(c for node in nodes for c in own_conditions(node)))
    parts = postorder(conditions, lambda node: node.args if isinstance(node, Statement) else ())
    return conditions, [part for part in parts if isinstance(part, Expr)]


def _is_certain(condition: Statement, known: Mapping[Expr, Range]) -> bool:
    if condition.op in ("and", "or"):
        return (all if condition.op == "and" else any)(_is_certain(part, known) for part in condition.args)
    if condition.op not in ("lt", "le", "gt", "ge", "ne"):
        return False
    left, right = known[condition.args[0]], known[condition.args[1]]
    if condition.op == "ne":
        return left.nonzero if condition.args[1] is ZERO else left.upper < right.lower or left.lower > right.upper
    ends = (left.upper, right.lower) if condition.op in ("lt", "le") else (left.lower, right.upper)
    return bool(ORDERINGS[condition.op](*ends))


class _Program(NamedTuple):
    """Formulas as a flat list of steps, with their constant parts worked out."""

    constants: Sequence[Range]
    inputs: Sequence[tuple[int, str]]
    steps: Sequence[tuple[int, Callable[..., Range], Sequence[int]]]
    outputs: Sequence[int]

    def run(self, cell: Cell) -> list[Range]:
        values = list(self.constants)
        for place, name in self.inputs:
            values[place] = cell[name]
        for place, operation, operands in self.steps:
            values[place] = operation(*[values[operand] for operand in operands])
        return [values[place] for place in self.outputs]


@lru_cache(maxsize=512)
def _compile(exprs: tuple[Expr, ...], bits: int) -> _Program:
    def operands(node: Expr) -> tuple[Expr, ...]:
        return node.args[1:] if node.op == "if" else node.args

    places: dict[Expr, int] = {}
    constants, inputs, steps = list[Range](), [], []
    for node in (node for expr in exprs for node in postorder(expr, lambda n: () if n in places else operands(n))):
        if node in places:
            continue
        place = places[node] = len(places)
        value, sources = EVERYTHING, [places[operand] for operand in operands(node)]
        if node.op == "variable":
            inputs.append((place, node.payload))
        elif node.op == "number":
            value = around(arb(to_fmpq(node.payload)))
        elif node.variables:
            steps.append((place, _operation(node), sources))
        else:
            value = _operation(node)(*[constants[source] for source in sources])
        constants.append(value)
    return _Program(constants, inputs, steps, [places[expr] for expr in exprs])


def _operation(node: Expr) -> Callable[..., Range]:
    if node.op == "if":
        return lambda a, b: Range(min(a.lower, b.lower), max(a.upper, b.upper), a.nonzero and b.nonzero)
    if node.op == "pow":
        return partial(power, known=rational_value(node.args[1]))
    if node.op == "mul" and node.args[0] is node.args[1]:
        return lambda a, b: _whole_power(a, 2)
    return range_function(node.op, ctx.prec)


def range_of(expr: Expr, cell: Cell) -> Range:
    return _compile((expr,), ctx.prec).run(cell)[0]


def hull(interval: Interval) -> Range:
    """A range that holds the interval."""
    lower = MINUS_INFINITY if interval.lower is None else range_of(interval.lower, {}).lower
    upper = INFINITY if interval.upper is None else range_of(interval.upper, {}).upper
    return Range(lower, upper, (interval.lower_open and lower >= 0) or (interval.upper_open and upper <= 0))
