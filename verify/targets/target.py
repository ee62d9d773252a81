"""A bounded, piecewise analytic function on an interval."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb

from verify.arithmetic import evaluate, precision, require_nonempty
from verify.errors import InputError
from verify.formula import Expr, ExprLike, Interval, as_expr, closed, parse, parse_domain, parse_interval, plain
from verify.kernel import algebra
from verify.kernel.caching import cached_property
from verify.targets.continuity import agree, possible_order
from verify.targets.one_sided import End
from verify.targets.points import Point, Stretch
from verify.targets.splitting import Piece, split
from verify.typed import typed


@dataclass(frozen=True)
class Target:
    """Made by ``as_target``. Values at single points play no part: norms and limits do not see them.

    >>> target = as_target("1 + x if x <= 0 else 1 + cos(pi*x)")
    >>> [piece.formula for piece in target.pieces]
    [1 + x, 1 + cos(pi*x)]
    >>> [round(float(value), 4) for value in target.derivatives(0, side=1, order=2)]
    [2.0, 0.0, -9.8696]
    """

    formula: Expr
    domain: Interval
    pieces: tuple[Piece, ...] = field(compare=False, repr=False)

    @property
    def text(self) -> str:
        return str(self.formula)

    @property
    def ends(self) -> tuple[Expr, Expr]:
        assert self.domain.lower is not None and self.domain.upper is not None
        return self.domain.lower, self.domain.upper

    @cached_property
    def centre(self) -> Expr:
        return algebra.simplify((self.ends[0] + self.ends[1]) / 2)

    @cached_property
    def half_width(self) -> Expr:
        return algebra.simplify((self.ends[1] - self.ends[0]) / 2)

    @property
    def break_points(self) -> tuple[Point, ...]:
        return tuple(piece.left for piece in self.pieces[1:])

    @typed
    def derivatives(self, point: Point | ExprLike, side: int, order: int, bits: int = 64) -> list[arb]:
        """The limits of f, f', ..., f^(order) from the right (side 1) or the left (side -1) of a point."""
        piece, end = self._beside(Point.at(point), side)
        with precision(max(bits, piece.bits)):
            return end.derivatives(order)

    def smoothness(self, point: Point | ExprLike, order: int, *, certain: bool = False) -> int:
        """How many derivatives, up to ``order``, are continuous across a point; -1 for a jump in value.

        The answer is never too low: it stops at limits that are seen to differ. With ``certain`` it is never too high:
        it stops at limits that are not shown to be equal.

        >>> as_target("max(x - 1/3, 0)^3").smoothness(as_expr(1) / 3, 5)
        2
        """
        (earlier, before), (later, after) = (self._beside(Point.at(point), side) for side in (-1, 1))
        with precision(max(earlier.bits, later.bits)):
            order = possible_order(before, after, order)
            return next((s for s in range(order, -1, -1) if not certain or agree(before, after, s)), -1)

    def sample(self, points: Any) -> Any:
        """The formula as written, in doubles. NaN marks a point where that is undefined, such as 0 for sin(x)/x."""
        import numpy as np

        from verify.arithmetic.doubles import Doubles

        return evaluate(self.formula, Doubles(), {"x": points}) + np.zeros(np.shape(points))

    def _beside(self, point: Point, side: int) -> tuple[Piece, End]:
        if side not in (-1, 1):
            raise InputError(f"a side is -1 (left) or 1 (right), not {side!r}")
        ordered = self.pieces[::side]
        passed = bisect_left(ordered, True, key=lambda piece: side * point.compare(piece.end(-side)) < 0)
        if passed < len(ordered) and side * point.compare((piece := ordered[passed]).end(side)) >= 0:
            return piece, End(piece.formula, point, side, piece.reach)
        raise InputError(f"the {'right' if side > 0 else 'left'} of x = {point} is outside {self.domain}")


TargetLike: TypeAlias = Target | str | ExprLike


def as_target(formula: TargetLike, on: Interval | str | None = None) -> Target:
    """A formula in x on an interval, by default [-1, 1], cut into its pieces.

    >>> print(*as_target("floor(x^2)", on="[0, 2]").break_points)
    1 sqrt(2) sqrt(3)
    >>> as_target("1/(3x - 1)")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    verify.errors.InputError: the target is unbounded just left of x = 1/3: ...
    """
    if isinstance(formula, Target):
        return formula if on is None else as_target(formula.formula, on)
    expr = parse(formula, ["x"]) if isinstance(formula, str) else as_expr(formula)
    if others := sorted(expr.variables - {"x"}):
        raise InputError(f"a target is a formula in x alone, but this one has {', '.join(others)}")
    return _target(expr, _interval(on))


def _interval(on: Interval | str | None) -> Interval:
    if on is None:
        return closed(-1, 1)
    if isinstance(on, str):
        typed = parse_domain(on) if re.search(r" in |<|\bx\b", on) else {"x": parse_interval(on)}
        if list(typed) != ["x"]:
            raise InputError(f'a target has the one variable x; write its interval as "[0, 3]", not "{on}"')
        on = typed["x"]
    if not isinstance(on, Interval) or on.lower is None or on.upper is None or on.integer:
        raise InputError(f'a target lives on a bounded interval of reals, such as "[0, 3]", not on {on}')
    require_nonempty("x", Interval(on.lower, on.upper, lower_open=True))
    return closed(on.lower, on.upper)


@lru_cache(maxsize=64)
def _target(formula: Expr, domain: Interval) -> Target:
    pieces = split(plain(formula), Stretch(Point(domain.lower), Point(domain.upper)))
    for piece in pieces:
        with precision(piece.bits):
            piece.near(1).require_bounded()
            piece.near(-1).require_bounded()
    return Target(formula, domain, pieces)
