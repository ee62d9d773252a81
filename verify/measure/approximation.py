"""Models from Taylor's theorem. The remainder is bounded over the whole panel, so no narrow feature can be missed."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import perm

from flint import arb, arb_poly, ctx, fmpq

from verify.arithmetic import Unresolved, ball, hull, precision, to_fraction
from verify.errors import InputError, NotReached
from verify.formula import formal_derivative, number, to_fmpq
from verify.kernel import algebra
from verify.measure.model import MOST_PANELS, Model, Segment, check_panel_count, longest_series
from verify.targets import Piece, Point, Target
from verify.targets.growth import tamed
from verify.targets.one_sided import End
from verify.targets.taylor import FAILURES, log2, plus_minus, taylor, value_at
from verify.typed import typed

Expansion = Callable[[arb, int, arb], list[arb]]  # (centre, order, step) to Taylor coefficients, as `taylor` gives

_MOST_HALVINGS = 20_000
_MOST_GERM_TERMS = 16
_PROBE_AFTER = 200  # panels
_PROBE_ZOOMS = 8
_SURVEY_PANELS = 2_000
_SURVEY_ORDER = 6
_MOST_SIZE_BITS = 99_660
_FASTEST_BITS = 10  # sin(1/t) is followed until it is 2^this times as fast as at the piece's reach
_REFERENCE = (number(-1), number(1))


@typed
def approximate(expand: Expansion, left: fmpq, right: fmpq, tolerance: arb) -> Model:
    """A model of an analytic function, with remainders under the tolerance.

    >>> from functools import partial
    >>> from verify.formula import parse
    >>> model = approximate(partial(taylor, parse("1/x")), fmpq(1), fmpq(2), arb("1e-12"))
    >>> model.integral().str(10, radius=False)
    '0.6931471806'
    """
    segments: list[Segment] = []
    pending, most = [(left, right, 0)], longest_series()
    while pending:
        low, high, depth = pending.pop()
        with precision(_resolving(high - low)):
            segment = _taylor_segment(expand, low, high, tolerance, most)
        if segment is not None:
            segments.append(segment)
            check_panel_count(len(segments))
            if len(segments) == _PROBE_AFTER and pending and _is_hopeless(expand, high, right, tolerance):
                check_panel_count(2 * MOST_PANELS)
        elif depth > _MOST_HALVINGS:
            raise NotReached("the function has a feature too narrow to resolve")
        else:
            pending += [((low + high) / 2, high, depth + 1), (low, (low + high) / 2, depth + 1)]
    return Model(tuple(segments))


def _is_hopeless(expand: Expansion, left: fmpq, right: fmpq, tolerance: arb) -> bool:
    """Whether some stretch needs too many panels all along, so that the limit can be met at once. The search closes
    in on the place where the function is roughest."""

    def roughness(s: fmpq) -> arb:
        try:
            return expand(arb(s), _SURVEY_ORDER, arb(1))[-1].abs_upper()
        except Unresolved:
            return arb(0)

    for _ in range(_PROBE_ZOOMS):
        spacing, length = (right - left) / 17, (right - left) / (2 * MOST_PANELS)
        starts = [left + spacing * j for j in range(1, 17)]
        with precision(_resolving(length)):
            if all(_taylor_segment(expand, s, s + length, tolerance, longest_series()) is None for s in starts):
                return True
            roughest = max(starts, key=roughness)
        left, right = roughest - spacing, roughest + spacing
    return False


def differentiated(expand: Expansion, times: int) -> Expansion:
    def expand_derivative(centre: arb, order: int, step: arb) -> list[arb]:
        coefficients, scale = expand(centre, order + times, step), step**times
        return [coefficients[j + times] * perm(j + times, times) / scale for j in range(order + 1)]

    return expand_derivative if times else expand


@typed
def model_of(target: Target, tolerance: arb, *, derivative: int = 0) -> Model:
    """The target, or a derivative by s of its pieces, as a function of s in [-1, 1], where x = centre + half_width s.

    An irrational break point gets a sliver of a panel, on which only the range of the two sides is used.

    >>> from verify.targets import as_target
    >>> model_of(as_target("sign(cos(3*x))"), arb("1e-12")).integral().str(8, radius=False)
    '0.094395102'
    """
    segments: list[Segment] = []
    reached, beside = fmpq(-1), arb(0)
    resolution = max(piece.bits for piece in target.pieces) + max(log2(Point(target.half_width).ball(0)), 0)
    for piece in target.pieces:
        frame = _Frame(target, piece, derivative, resolution)
        first, last = frame.edge(1, tolerance), frame.edge(-1, tolerance)
        if reached < first.outer:
            segments.append(Segment.within(reached, first.outer, first.values, beside))
        segments += [
            *first.segments,
            *approximate(frame.expand, first.inner, last.inner, tolerance).segments,
            *last.segments,
        ]
        reached, beside = last.outer, last.values
    return Model(tuple(segments))


@typed
@lru_cache(maxsize=64)
def magnitude(target: Target) -> arb:
    """About the largest size of the target, to scale tolerances by; 1 for zero. No result's truth rests on it."""
    with precision(128):
        seen, tickets = arb(0), count()
        heap = [(arb.neg_inf(), next(tickets), piece, piece.inner.lower, piece.inner.upper) for piece in target.pieces]
        for _ in range(_SURVEY_PANELS + len(heap)):
            if -heap[0][0] <= 16 * seen:
                break
            _, _, piece, low, high = heapq.heappop(heap)
            for start, stop in ((low, (low + high) / 2), ((low + high) / 2, high)):
                size, bound = _survey(piece, start, stop)
                seen = max(seen, size)
                heapq.heappush(heap, (-bound, next(tickets), piece, start, stop))
        exponent = log2(seen) if seen > 0 else 0
    if abs(exponent) > _MOST_SIZE_BITS:
        raise InputError("the target's size is outside 1e-30000 to 1e30000; rescale it")
    return arb(2) ** exponent


def _survey(piece: Piece, low: Fraction, high: Fraction) -> tuple[arb, arb]:
    """The size in the middle, and a bound throughout."""
    size = arb(0)
    with precision(max(_resolving(high - low), piece.bits)):
        centre, half = ball((low + high) / 2), ball((high - low) / 2)
        whole = centre + plus_minus(half)
        try:
            size, formula = value_at(piece.formula, centre).abs_upper(), tamed(piece.formula, whole)
            over = taylor(formula, whole, _SURVEY_ORDER, half)
            terms = [*taylor(formula, centre, _SURVEY_ORDER - 1, half), over[-1]]
        except FAILURES:
            return size, arb.pos_inf()
        return size, min(over[0].abs_upper(), sum(map(abs, terms), arb(0)).upper())


def _resolving(length: fmpq | Fraction) -> int:
    """The precision in force, and as much more as a short panel needs to tell its points apart."""
    return ctx.prec + 64 * max((16 - log2(arb(to_fmpq(length)))) // 64, 0)


def _taylor_segment(expand: Expansion, left: fmpq, right: fmpq, tolerance: arb, most: int) -> Segment | None:
    centre, half = arb((left + right) / 2), arb((right - left) / 2)
    try:
        over = expand(centre + plus_minus(half), most, half)
        terms = next((n for n, coefficient in enumerate(over) if abs(coefficient) <= tolerance), None)
        if terms is None:
            return None
        poly = arb_poly(expand(centre, terms - 1, half) if terms else [])
    except Unresolved:
        return None
    return Segment(left, right, poly, over[terms].abs_upper()).trimmed(tolerance)


@dataclass(frozen=True)
class _Edge:
    """One end of a piece. ``values`` holds its range from the end itself to the rational ``outer``; from there
    ``segments`` reach to ``inner``, past which the formula is analytic."""

    outer: fmpq
    inner: fmpq
    values: arb
    segments: tuple[Segment, ...] = ()


class _Frame:
    """One piece, as a function of s."""

    def __init__(self, target: Target, piece: Piece, derivative: int, resolution: int) -> None:
        self._target, self._piece, self._derivative, self._resolution = target, piece, derivative, resolution
        self._centre, self._half = Point(target.centre), Point(target.half_width)
        # Bits lost between x and s on an interval that is short, or far from 0.
        self._lost = 0 if target.ends == _REFERENCE else resolution
        self.expand = differentiated(self._expand, derivative)

    def _expand(self, centre: arb, order: int, step: arb) -> list[arb]:
        with precision(ctx.prec + self._lost):
            half = self._half.ball(ctx.prec)
            x = self._centre.ball(ctx.prec) + half * centre
            return taylor(tamed(self._piece.formula, x), x, order, half * step)

    def edge(self, side: int, tolerance: arb) -> _Edge:
        end, bits = self._piece.near(side), ctx.prec + self._resolution
        with precision(bits):
            regular = end.is_regular()
        if regular:
            place, outer = self._locate(end, bits)
            with precision(2 * bits):
                return _Edge(outer, outer, self.expand(place.union(arb(outer)), 0, arb(1))[0])
        with precision(bits):
            scale, size = self._half.ball(bits) ** self._derivative, magnitude(self._target)
            reach, poly, remainder = _near_singular(end, self._derivative, tolerance, scale, size)
        bits += max(-log2(ball(reach)), 0)
        place, outer = self._locate(end, bits)
        with precision(2 * bits):
            half = self._half.ball(2 * bits)
            inner = outer + side * _dyadic((ball(reach) / half / 2).lower(), 8)
            left, right = sorted((outer, inner))
            distance = arb_poly(
                [side * half * (arb((left + right) / 2) - place), side * half * arb((right - left) / 2)]
            )
            values = poly(hull(arb(0), half * abs(arb(outer) - place))) + plus_minus(remainder)
            return _Edge(outer, inner, values, (Segment(left, right, poly(distance), remainder).trimmed(tolerance),))

    def _locate(self, end: End, bits: int) -> tuple[arb, fmpq]:
        """The end's s, and a rational s that is the same or just inside the piece."""
        point, target = end.point, self._target
        with precision(2 * bits):
            known = Fraction(-end.side) if point.exact in target.ends else None
            if known is None and point.exact is not None:
                known = algebra.rational_value((point.exact - target.centre) / target.half_width)
            if known is not None:
                return ball(known), to_fmpq(known)
            place = (point.ball(2 * bits) - self._centre.ball(2 * bits)) / self._half.ball(2 * bits)
            return place, _dyadic(place + end.side * (arb(2) ** -bits + 4 * place.rad()), bits + 8)


def _dyadic(value: arb, bits: int) -> fmpq:
    with precision(bits):
        rounded = to_fraction(+value.mid())
    return to_fmpq(rounded)


def _near_singular(end: End, derivative: int, tolerance: arb, scale: arb, size: arb) -> tuple[Fraction, arb_poly, arb]:
    """A distance from the end within which ``scale`` times a derivative is a polynomial in it, and the remainder."""
    if derivative:
        end.derivatives(derivative)  # raises unless it has a limit
    terms = min(ctx.prec // 32, _MOST_GERM_TERMS) + derivative
    try:
        for found in replace(end, formula=formal_derivative(end.formula, "x", derivative)).germs(terms):
            # The function is known to be bounded, so any negative powers are rounding.
            germ = replace(found, terms={a: c for a, c in found.terms.items() if a >= 0})
            # What holds on a reach holds on a shorter one, so it is enough to lump the same terms again.
            shrinking = 0
            while germ.order > 0 and shrinking < _MOST_HALVINGS:
                shorter = replace(germ, reach=germ.reach / 2**shrinking)
                poly, remainder = shorter.polynomial()
                remainder = (remainder * scale).upper()
                is_last = germ.loss > 1 and (germ.loss - 1) * log2(ball(end.reach / shorter.reach)) >= _FASTEST_BITS
                # What is left of an oscillation may still be short enough for the digits asked for.
                if remainder <= tolerance or (is_last and remainder**4 <= tolerance * size**3):
                    return shorter.reach, poly * scale, remainder
                if is_last:
                    raise NotReached(f"the target has {germ.doubt} {end}, which polynomials cannot follow so far")
                shrinking += 1 + shrinking // 8
    except Unresolved:
        pass
    raise NotReached(f"the target settles too slowly {end} to be enclosed there")
