"""A network's values at exact points, as enclosures."""

from collections.abc import Callable, Iterable
from decimal import Context
from fractions import Fraction
from functools import cache
from typing import Protocol

from flint import arb

from verify.arithmetic import Balls, Enclosure, Undefined, Unresolved, bits_for, enclose
from verify.errors import InputError, NotReached
from verify.formula import Expr, ExprLike, as_expr, parse, rational_value
from verify.limits import DIGITS

Point = ExprLike | str

_MOST_EXTRA_BITS = 2**15
ZERO_PLACES = 1_000  # beyond the digits asked for; a value that is still not told from 0 there is given as a bound


class Evaluable(Protocol):
    @property
    def depth(self) -> int: ...

    @property
    def domain(self) -> tuple[Expr, Expr]: ...

    def evaluator(self, arithmetic: Balls) -> Callable[[Expr], arb]: ...


def enclose_values(network: Evaluable, points: Iterable[Point], *, digits: int = 15) -> list[Enclosure]:
    """Enclosures of relative width under 10^-digits, or tiny ones around a value that cannot be told from 0."""
    return refined_values(network, inside(network, points), digits, lambda value: value.has_digits(digits))


def refined_values(
    network: Evaluable, points: Iterable[Expr], digits: int, is_settled: Callable[[Enclosure], bool]
) -> list[Enclosure]:
    """Enclosures at any real points, each with its precision raised until it is settled."""
    floor = Fraction(1, 2 * 10 ** (DIGITS.check(digits) + ZERO_PLACES))

    @cache
    def evaluator(extra_bits: int) -> Callable[[Expr], arb]:
        return network.evaluator(Balls(bits_for(digits) + extra_bits))

    def at(x: Expr) -> Enclosure:
        extra_bits = 32 + 2 * network.depth  # a ball widens by a bit or two in each layer
        while extra_bits <= _MOST_EXTRA_BITS:
            try:
                value = Enclosure.from_arb(evaluator(extra_bits)(x))
                if is_settled(value) or (0 in value and value.width < floor):
                    return value
            except Unresolved:
                pass
            except Undefined as failure:
                raise InputError(f"the point {x} is not a real number: {failure}") from failure
            extra_bits *= 2
        raise NotReached(f"no {digits} digits at {str(x)[:40]}: the point is too large, or a weight too uncertain")

    return [at(x) for x in points]


def inside(network: Evaluable, points: Iterable[Point]) -> list[Expr]:
    if isinstance(points, str) or not isinstance(points, Iterable):
        raise InputError(f'the points go in a list, such as ["0.25", "pi/4"]; got {repr(points)[:40]}')
    lower, upper = network.domain
    exact = [_exact(point) for point in points]
    for x in exact:
        if _is_beyond(x, lower, -1) or _is_beyond(x, upper, 1):
            raise InputError(
                f"the point {_shown(x)} is outside the network's domain [{_shown(lower)}, {_shown(upper)}], "
                "where alone its values mean anything"
            )
    return exact


def _is_beyond(x: Expr, end: Expr, side: int) -> bool:
    """A point that cannot be told from the end is not beyond it."""
    point, edge = rational_value(x), rational_value(end)
    if point is not None and edge is not None:
        return side * (point - edge) > 0 and not _spell_one_double(point, edge)
    try:
        return enclose(side * (x - end), digits=1).lower > 0
    except Undefined as failure:
        raise InputError(f"the point {x} is not a real number: {failure}") from failure


def _spell_one_double(point: Fraction, edge: Fraction) -> bool:
    """A trained network ends at a sample's shortest decimal, and the table may spell that sample with more digits."""
    if max(abs(point), abs(edge)) > 10**300:
        return False
    return float(point) == float(edge) != edge == Fraction(repr(float(edge)))


def _shown(x: Expr) -> str:
    """A decimal as a decimal, and any other number as a formula."""
    value = rational_value(x)
    if value is None or 10**40 % value.denominator or abs(value) > 10**20:
        return str(x)[:60]
    return format(Context(60).divide(value.numerator, value.denominator), "f")


def _exact(point: Point) -> Expr:
    x = parse(point) if isinstance(point, str) else as_expr(point)
    if x.variables:
        raise InputError(f"the point {x} is not a number; write one such as 0.25, -1/3 or pi/4")
    return x
