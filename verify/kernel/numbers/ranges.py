"""Interval arithmetic by end points, which unlike balls can be infinite and can stop exactly at zero."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.numbers.arithmetic import Unresolved
from verify.kernel.numbers.balls import to_fraction
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.rationals import rational_value, to_fmpq
from verify.kernel.terms.tree import Expr, postorder

INFINITY, MINUS_INFINITY, NOUGHT, UNIT = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)
_MOST_BINARY_DIGITS = 2**17
_LARGE = arb(2**16)
KINKS = frozenset(["abs", "min", "max", "sign", "floor", "ceil", "if"])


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


def _wave(a: Range, function: Callable[[arb], arb], crest: fmpq) -> Range:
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


def _cube_root(ball: arb) -> arb:
    return ball if ball.is_zero() else ball.root(3) if ball > 0 else -((-ball).root(3))


# Each increasing function: its value, the closure of its domain, and whether it has the sign of its argument.
_LINE, _HALF_LINE, _UNIT_SPAN = EVERYTHING, Range(NOUGHT, INFINITY), Range(-UNIT, UNIT)
_INCREASING: dict[str, tuple[Callable[[arb], arb], Range, bool]] = {
    "exp": (arb.exp, _LINE, False),
    "log": (arb.log, _HALF_LINE, False),
    "sqrt": (arb.sqrt, _HALF_LINE, True),
    "cbrt": (_cube_root, _LINE, True),
    "asin": (arb.asin, _UNIT_SPAN, True),
    "atan": (arb.atan, _LINE, True),
    "sinh": (arb.sinh, _LINE, True),
    "tanh": (arb.tanh, _LINE, True),
    "asinh": (arb.asinh, _LINE, True),
    "acosh": (arb.acosh, Range(UNIT, INFINITY), False),
    "atanh": (arb.atanh, _UNIT_SPAN, True),
    "erf": (arb.erf, _LINE, True),
    "floor": (arb.floor, _LINE, False),
    "ceil": (arb.ceil, _LINE, False),
    "sign": (arb.sgn, _LINE, True),
}
_IMAGES = {"exp": _HALF_LINE, "acosh": _HALF_LINE, "tanh": _UNIT_SPAN, "erf": _UNIT_SPAN, "sign": _UNIT_SPAN}


class Ranges:
    """Ranges of formulas over the points where they are defined.

    ``regular`` stays true while every formula so far is certainly defined, and free of kinks, on all of the cell.
    """

    def __init__(self) -> None:
        self.regular = True

    def of(self, exprs: tuple[Expr, ...], cell: Mapping[str, Range]) -> list[Range]:
        program = _compile(exprs, ctx.prec)
        values = list(program.constants)
        self.regular &= program.regular
        for place, name in program.inputs:
            values[place] = cell[name]
        for place, operation, operands in program.steps:
            values[place] = operation(self, *[values[operand] for operand in operands])
        return [values[place] for place in program.outputs]

    def invert(self, a: Range) -> Range:
        self.regular &= a.nonzero
        if a.lower >= 0:
            return Range(max(NOUGHT, down(1 / a.upper)), up(1 / a.lower), True)
        return negate(self.invert(negate(a))) if a.upper <= 0 else Range(MINUS_INFINITY, INFINITY, True)

    def increasing(self, a: Range, *, name: str) -> Range:
        function, domain, keeps_sign = _INCREASING[name]
        if name in ("log", "atanh"):
            self.regular &= a.lower > domain.lower and (name == "log" or a.upper < 1)
        self.regular &= a.lower >= domain.lower and a.upper <= domain.upper
        first, last = (min(max(end, domain.lower), domain.upper) for end in (a.lower, a.upper))
        image = _IMAGES.get(name, _LINE)
        least = function(first)
        if first > _LARGE and not least.is_finite():  # an overflow
            least = function(_LARGE)
        lower, upper = max(down(least), image.lower), min(up(function(last)), image.upper)
        return Range(lower, upper, name == "exp" or (keeps_sign and a.nonzero))

    def power(self, base: Range, exponent: Range, *, known: Fraction | None) -> Range:
        if known is not None and known.denominator == 1:
            return _whole_power(self.invert(base) if known < 0 else base, abs(known.numerator))
        if known is None and base.lower < 0:
            self.regular = False
            return EVERYTHING
        was_regular = self.regular
        logarithm = self.increasing(base, name="log")
        if known is not None and known > 0:
            self.regular = was_regular and base.lower >= 0
        result = self.increasing(multiply(exponent, logarithm), name="exp")
        return Range(result.lower, result.upper, base.nonzero)

    def tan(self, a: Range) -> Range:
        if a.bounded and _wave(a, arb.cos, fmpq(0)).nonzero:
            return Range(down(a.lower.tan()), up(a.upper.tan()), a.nonzero and a.lower > -3 and a.upper < 3)
        self.regular = False
        return EVERYTHING

    def acos(self, a: Range) -> Range:
        self.regular &= a.lower >= -1 and a.upper <= 1
        first, last = (min(max(end, -UNIT), UNIT) for end in (a.lower, a.upper))
        return Range(down(last.acos()), up(first.acos()))


def _cosh(a: Range) -> Range:
    size = magnitude(a)
    return Range(max(UNIT, down(size.lower.cosh())), up(size.upper.cosh()))


def _pick(a: Range, b: Range, choose: Callable[[arb, arb], arb]) -> Range:
    return Range(choose(a.lower, b.lower), choose(a.upper, b.upper), a.nonzero and b.nonzero)


Operation = Callable[..., Range]
_OPERATIONS: dict[str, Operation] = {
    **{name: partial(Ranges.increasing, name=name) for name in _INCREASING},
    "add": lambda _, a, b: add(a, b),
    "sub": lambda _, a, b: add(a, negate(b)),
    "mul": lambda _, a, b: multiply(a, b),
    "div": lambda ranges, a, b: multiply(a, ranges.invert(b)),
    "neg": lambda _, a: negate(a),
    "abs": lambda _, a: magnitude(a),
    "min": lambda _, a, b: _pick(a, b, min),
    "max": lambda _, a, b: _pick(a, b, max),
    "if": lambda _, a, b: Range(min(a.lower, b.lower), max(a.upper, b.upper), a.nonzero and b.nonzero),
    "sin": lambda _, a: _wave(a, arb.sin, fmpq(1, 2)),
    "cos": lambda _, a: _wave(a, arb.cos, fmpq(0)),
    "cosh": lambda _, a: _cosh(a),
    "tan": Ranges.tan,
    "acos": Ranges.acos,
    "pi": lambda _: around(arb.pi()),
    "e": lambda _: around(arb.const_e()),
}


class _Program(NamedTuple):
    """Formulas as a flat list of steps, with their constant parts worked out."""

    constants: Sequence[Range]
    inputs: Sequence[tuple[int, str]]
    steps: Sequence[tuple[int, Operation, Sequence[int]]]
    outputs: Sequence[int]
    regular: bool


@lru_cache(maxsize=512)
def _compile(exprs: tuple[Expr, ...], bits: int) -> _Program:
    def operands(node: Expr) -> tuple[Expr, ...]:
        return node.args[1:] if node.op == "if" else node.args

    places: dict[Expr, int] = {}
    ranges, constants, inputs, steps = Ranges(), list[Range](), [], []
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
            value = _operation(node)(ranges, *[constants[source] for source in sources])
        ranges.regular &= node.op not in KINKS
        constants.append(value)
    return _Program(constants, inputs, steps, [places[expr] for expr in exprs], ranges.regular)


def _operation(node: Expr) -> Operation:
    if node.op == "pow":
        return partial(Ranges.power, known=rational_value(node.args[1]))
    if node.op == "mul" and node.args[0] is node.args[1]:
        return lambda _, a, b: _whole_power(a, 2)
    return _OPERATIONS[node.op]


def range_of(expr: Expr, cell: Mapping[str, Range]) -> Range:
    return Ranges().of((expr,), cell)[0]


def hull(interval: Interval) -> Range:
    """A range that holds the interval."""
    lower = MINUS_INFINITY if interval.lower is None else range_of(interval.lower, {}).lower
    upper = INFINITY if interval.upper is None else range_of(interval.upper, {}).upper
    return Range(lower, upper, (interval.lower_open and lower >= 0) or (interval.upper_open and upper <= 0))
