"""Exact points of the line: a closed form, or the one root of an equation in an interval."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb

from verify.arithmetic import (
    Balls,
    Enclosure,
    Unresolved,
    ball,
    decimal_text,
    evaluate,
    factors,
    precision,
    to_fraction,
)
from verify.arithmetic.images import image_signs
from verify.errors import InputError
from verify.formula import ONE, Expr, ExprLike, as_expr, cos, pi, sin, substitute
from verify.kernel import algebra
from verify.kernel.caching import cached_property
from verify.kernel.numbers.balls import vanishes_at_zero
from verify.kernel.terms.records import OPERATIONS, Trend, is_call
from verify.targets.taylor import FAILURES, log2, plus_minus, taylor, value_at

MOST_BITS = 2**14


@dataclass(frozen=True)
class Point:
    """``exact`` is the closed form, if there is one. Otherwise ``equation`` has a simple root, its only one in
    ``bracket``, and that is the point.

    >>> from verify.targets import as_target
    >>> print(*as_target("sign(cos(3*x)) + abs(x - cos(x))", on="[0, 1]").break_points, sep="\\n")
    pi/6
    0.739085133215... (the root of cos(x) - x)
    """

    exact: Expr | None
    equation: Expr | None = None
    bracket: Enclosure | None = None

    @classmethod
    def at(cls, value: Point | ExprLike) -> Point:
        return value if isinstance(value, Point) else cls(as_expr(value))

    def ball(self, bits: int) -> arb:
        """An enclosure of radius under 2^-bits."""
        return _enclose(self, bits)

    def compare(self, other: Point) -> int:
        """The sign of the difference."""
        if self == other:
            return 0
        for bits in (128, 4096):
            one, two = self.ball(bits), other.ball(bits)
            if not one.overlaps(two):
                return 1 if one > two else -1
            order = None if self.exact is None or other.exact is None else algebra.sign(self.exact - other.exact)
            if order is not None:
                return order
        raise InputError(f"cannot tell whether the points {self} and {other} are the same; write them alike")

    def is_zero_of(self, formula: Expr) -> bool:
        """True only if the formula, which is continuous at the point, is certainly 0 there."""
        if self.equation is not None and self.equation in vanishing_factors(formula):
            return True
        try:
            return self.exact is not None and algebra.sign(substitute(formula, {"x": self.exact})) == 0
        except FAILURES:
            return False

    def __float__(self) -> float:
        return float(self.ball(128))

    def __str__(self) -> str:
        if self.exact is not None:
            return str(self.exact)
        return f"{decimal_text(to_fraction(self.ball(128)), 12)}... (the root of {self.equation})"


@dataclass(frozen=True)
class Stretch:
    """The open interval between two points."""

    left: Point
    right: Point

    @cached_property
    def bits(self) -> int:
        """A precision that resolves the interval, with 64 bits or more to spare."""
        bits = 128
        while bits <= MOST_BITS:
            low, high = self.left.ball(bits), self.right.ball(bits)
            with precision(bits):
                if (high - low).abs_lower() > (1 + abs(low)) * arb(2) ** (64 - bits):
                    return bits
            bits *= 2
        raise InputError(f"the piece at x = {self.left} is too short to resolve")

    @cached_property
    def inner(self) -> Enclosure:
        """Rational points inside, each within 2^-20 of the length from its end."""
        low, high = to_fraction(self.left.ball(self.bits)), to_fraction(self.right.ball(self.bits))
        slack = (high - low) / 2**21
        return Enclosure(low + slack, high - slack)

    @property
    def reach(self) -> Fraction:
        """A power of two, no more than a quarter of the length."""
        return Fraction(2) ** (log2(ball(self.inner.width)) - 4)

    def closure(self) -> arb:
        """A ball around the interval and its ends, at the precision in force."""
        return self.left.ball(self.bits).union(self.right.ball(self.bits))

    def end(self, side: int) -> Point:
        """The end from which the interval lies to this side: 1 for its left end, -1 for its right."""
        return self.left if side > 0 else self.right


@lru_cache(maxsize=4096)
def vanishing_factors(formula: Expr) -> tuple[Expr, ...]:
    """Formulas in x whose zeros together are those of this one, unless that is zero throughout."""
    if not formula.variables or (is_call(formula.op) and 0 not in image_signs(formula.op)):
        return ()
    if _is_zero_with_its_argument(formula.op) or formula.op in ("div", "pow"):
        return vanishing_factors(formula.args[0]) if formula.op != "pow" or _is_power_of_base(formula) else ()
    if formula.op == "mul":
        parts = formula.args
    else:
        parts = tuple(part for part, power in factors.factor(formula)[1] if power > 0)
        if formula in parts:
            return (_half_angle(formula),)
    return tuple(dict.fromkeys(factor for part in parts for factor in vanishing_factors(part)))


def _is_zero_with_its_argument(op: str) -> bool:
    return op in OPERATIONS and OPERATIONS[op].shape.trend in (Trend.RISING, Trend.FALLING) and vanishes_at_zero(op)


def _half_angle(factor: Expr) -> Expr:
    """1 + cos(u) and its like touch zero where a wave of u/2 crosses it, which is far easier to find."""
    wave = next((arg for arg in factor.args if arg.op in ("sin", "cos")), None)
    if factor.op not in ("add", "sub") or wave is None or ONE not in factor.args:
        return factor
    half = wave.args[0] / 2 if wave.op == "cos" else wave.args[0] / 2 - pi / 4
    return cos(half) if factor.op == "add" else sin(half)


def _is_power_of_base(power: Expr) -> bool:
    """Whether the power is 0 where its base is, as it is unless the exponent may be 0 there."""
    exponent = power.args[1]
    return not exponent.variables and algebra.sign(exponent) == 1


@lru_cache(maxsize=8192)
def _enclose(point: Point, bits: int) -> arb:
    extra = 32
    while extra <= 4 * MOST_BITS:
        try:
            with precision(bits + extra):
                found = _newton(point) if point.exact is None else evaluate(point.exact, Balls(bits + extra))
            if log2(found.rad()) < -bits:
                # A midpoint such as exp(-1e12) could not be written as a fraction.
                return found if log2(found) > -bits - 8 * MOST_BITS else plus_minus(found)
        except Unresolved:
            pass
        extra *= 4
    raise InputError(f"cannot locate the point {point.equation if point.exact is None else point.exact}")


def _newton(point: Point) -> arb:
    """Interval Newton steps, until rounding stops them. The slope on the whole bracket keeps clear of 0."""
    assert point.equation is not None and point.bracket is not None
    root = point.bracket.to_arb()
    slope = taylor(point.equation, root, 1)[1]
    while slope != 0:
        step = root.mid() - value_at(point.equation, root.mid()) / slope
        narrower = root.intersection(step)
        if not narrower.rad() < root.rad() * 0.9:
            break
        root, tighter = narrower, taylor(point.equation, narrower, 1)[1]
        slope = tighter if tighter != 0 else slope
    return root
