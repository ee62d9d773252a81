"""The zeros of a formula on an open interval where it is analytic."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from flint import arb, arb_poly

from verify.arithmetic import Enclosure, Unresolved, ball, decimal_text, factors, precision, to_fraction
from verify.errors import InputError
from verify.formula import Expr, closed, formal_derivative
from verify.kernel import algebra
from verify.limits import Limit
from verify.targets.closed_forms import guessed, solved
from verify.targets.one_sided import End
from verify.targets.points import Point, Stretch, vanishing_factors
from verify.targets.taylor import FAILURES, log2, plus_minus, sign_of, taylor, value_at

PIECES = Limit("the number of the target's pieces", 1_000)

_ORDER = 8
_GUESS_EVERY = 24  # halvings between looks for a multiple root
_MOST_HALVINGS = 600
_MOST_INTERVALS = 40_000
_SHARES = (Fraction(33, 64), Fraction(29, 64), Fraction(39, 64))  # off the middle, where roots like to sit


def sample_sign(formula: Expr, span: Stretch) -> int:
    """The sign at some point of the span where it is not 0; 0 if the formula vanishes throughout."""
    for extra, share in product((0, 512, 8192), _SHARES):
        if sign := _sign_at(formula, span.inner.lower + share * span.inner.width, span.bits + extra):
            return sign
        if algebra.is_zero(formula, {"x": closed(span.inner.lower, span.inner.upper)}):
            return 0
    raise InputError(f"cannot tell whether {formula} is zero between x = {span.left} and {span.right}; simplify it")


def some_zeros(formula: Expr, span: Stretch) -> list[Point]:
    """Zeros inside the span, in order: at least one if there is any. The formula must not vanish throughout."""
    with precision(span.bits):
        if _keeps_sign(formula, span.closure()):
            return []
        for factor in vanishing_factors(formula):
            if zeros := _zeros_of_factor(factor, span):
                return zeros
    return []


def _keeps_sign(formula: Expr, on: arb) -> bool:
    try:
        return value_at(formula, on) != 0
    except FAILURES:
        return False


def _sign_at(formula: Expr, x: Fraction, bits: int) -> int | None:
    try:
        with precision(bits):
            return sign_of(value_at(formula, ball(x)))
    except Unresolved:
        return None


def _zeros_of_factor(factor: Expr, span: Stretch) -> list[Point]:
    coefficients = factors.coefficients(factor, "x") or []
    if len(coefficients) == 2 and algebra.sign(coefficients[1]):
        root = Point(algebra.simplify(-coefficients[0] / coefficients[1]), factor)
        return [root] if span.left.compare(root) < 0 < span.right.compare(root) else []
    if _keeps_sign(factor, span.closure()) or 0 not in factors.known_sign(factor, {}):
        return []
    found: list[Point] = []
    for zero in _isolate(factor, span):
        found.append(zero)
        if len(found) >= PIECES.most:
            raise too_many_pieces(span)
    return [zero if zero.exact is not None else _named(zero, span.bits) for zero in found]


def too_many_pieces(span: Stretch) -> InputError:
    return InputError(
        f"the target has more than {PIECES.most:,} pieces between x = {span.left} and {span.right}; "
        "choose a shorter interval"
    )


def _clear_of_end(factor: Expr, span: Stretch, side: int) -> tuple[Fraction, int]:
    """A rational point inside the span with no zero between it and the end, and the sign there."""
    end, doubt = End(factor, span.end(side), side, span.reach), ""
    try:
        for germ in end.germs(for_sign=True):
            if sign := germ.sign():
                place = end.point.ball(max(span.bits, 8 - log2(ball(germ.reach))))
                return to_fraction(place) + side * germ.reach / 2, sign
            doubt = germ.doubt
    except Unresolved as failure:
        doubt = str(failure)
    if doubt:
        raise InputError(f"the target may have infinitely many pieces {end}: {factor} holds {doubt}")
    raise InputError(f"cannot tell whether {factor} is zero at x = {end.point}; write equal break points alike")


def _isolate(factor: Expr, span: Stretch) -> Iterator[Point]:
    """Simple roots from left to right, by bisection. It stops at a multiple root, which has to have a closed form."""
    (start, start_sign), (stop, stop_sign) = (_clear_of_end(factor, span, side) for side in (1, -1))
    stack = [(start, start_sign, stop, stop_sign, 0)]
    for _ in range(_MOST_INTERVALS):
        if not stack:
            return
        low, low_sign, high, high_sign, depth = stack.pop()
        bracket, bits = Enclosure(low, high), span.bits + 64 * (depth // 16)
        with precision(bits):
            at_most = _most_roots(factor, bracket)
            due = at_most is None and depth and depth % _GUESS_EVERY == 0
            ahead = Enclosure(low, min(stop, high + 64 * bracket.width))
            multiple = _multiple_root(factor, ahead, bits) if due else None
        if multiple is not None:
            yield multiple
            return
        if at_most == 1 and low_sign != high_sign:
            yield Point(None, factor, bracket)
        if at_most is None:
            cuts = (low + share * bracket.width for share in _SHARES)
            cut, sign = next(((x, sign) for x in cuts if (sign := _sign_at(factor, x, 2 * bits))), (low, 0))
            if not sign or depth > _MOST_HALVINGS:
                break
            stack += [(cut, sign, high, high_sign, depth + 1), (low, low_sign, cut, sign, depth + 1)]
    raise InputError(f"cannot separate the zeros of {factor} near x = {decimal_text(low, 12)}; write it in factors")


def _multiple_root(factor: Expr, within: Enclosure, bits: int) -> Point | None:
    """A simple fraction, or a root of the derivative with a closed form, that is exactly a root."""
    if (point := guessed(factor, within)) is not None:
        return point
    for part in vanishing_factors(formal_derivative(factor, "x")):
        signs = {_sign_at(part, end, bits) for end in (within.lower, within.upper)}
        if signs == {-1, 1} and _most_roots(part, within) == 1:
            critical = _named(Point(None, part, within), bits)
            if critical.is_zero_of(factor):
                return critical
    return None


def _most_roots(factor: Expr, bracket: Enclosure) -> int | None:
    """0 or 1 if the interval certainly holds no more roots than that."""
    on = bracket.to_arb()
    try:
        over = taylor(factor, on, _ORDER)
        if over[0] != 0:
            return 0
        if over[1].abs_lower() > over[1].rad():  # firmly monotone, so that Newton's steps contract
            return 1
        around = arb_poly([*taylor(factor, on.mid(), _ORDER - 1), over[-1]])
    except FAILURES:
        return None
    return 0 if around(plus_minus(on.rad())) != 0 else None


def _named(root: Point, bits: int) -> Point:
    assert root.equation is not None and root.bracket is not None
    place = root.ball(bits + 64)
    with precision(bits + 128):
        if (form := solved(root.equation, place)) is not None:
            return Point(form, root.equation, root.bracket)
        near = Enclosure.from_arb(place + plus_minus(arb(2) ** -bits))
        inside = Enclosure(max(near.lower, root.bracket.lower), min(near.upper, root.bracket.upper))
        return guessed(root.equation, inside) or root
