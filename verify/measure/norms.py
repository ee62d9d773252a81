"""The L^p norm of a model, for any p > 0.

|f|^p is not smooth at a zero of f. So a panel is halved until its polynomial is u^k Q(u), with k = 0 or 1 and a Q that
keeps clear of zero on a complex disc; the series of |Q|^p is then integrated against |u|^(kp) term by term.
"""

import heapq
import math
from fractions import Fraction
from itertools import count
from typing import TypeAlias

from flint import arb, arb_poly, arb_series, ctx

from verify.arithmetic import ball, hull, precision
from verify.errors import InputError
from verify.formula import Expr, parse, rational_value
from verify.formula.vocabulary import INFINITIES
from verify.measure.extremes import maximum
from verify.measure.model import Model, Segment
from verify.measure.refinement import GUARD_BITS
from verify.measure.waves import RADII, majorant
from verify.targets.taylor import log2, plus_minus
from verify.typed import typed

Exponent: TypeAlias = Fraction | float  # the only float is infinity
ExponentLike: TypeAlias = int | float | Fraction | str | Expr

LEAST_P, MOST_P = Fraction(1, 1000), 1_000_000


def as_exponent(p: ExponentLike) -> Exponent:
    """The p of an L^p norm, from a number or from text.

    >>> as_exponent("1/2"), as_exponent(1.5), as_exponent("inf")
    (Fraction(1, 2), Fraction(3, 2), inf)
    """
    text = str(p).strip()
    if text in (*INFINITIES, "∞", "sup", "max"):
        return math.inf
    try:
        value = rational_value(parse(text, []))
    except InputError:
        value = None
    if value is None or value <= 0:
        raise InputError(f"p is {text[:40]}; it must be a positive fraction or decimal, or inf")
    if not LEAST_P <= value <= MOST_P:
        raise InputError(f"p is {text[:40]}; the limits are {LEAST_P} and {MOST_P:,}, besides inf")
    return value


@typed
def norm(model: Model, p: Exponent | int, bits: int) -> arb:
    """The norm, to about this many bits or as closely as the remainders allow.

    >>> norm(Model.line(0, 1), Fraction(1, 2), 40).str(10, radius=False)
    '1.777777778'
    """
    if p == math.inf:
        return maximum(model, bits).max(maximum(-model, bits)).nonnegative_part()
    exponent = Fraction(p)
    return power(power_integral(model, exponent, bits + exponent.denominator.bit_length()), 1 / exponent)


def power(value: arb, exponent: Fraction) -> arb:
    """A positive power of a quantity that is known not to be negative."""
    if not value.is_finite():
        return value
    low, high = (end ** ball(exponent) if end > 0 else arb(0) for end in (value.lower(), value.upper()))
    return hull(low, high)


def over_length(value: arb, half_width: arb, p: Exponent) -> arb:
    """A norm over s in [-1, 1], as one over an interval of this half width."""
    return value if p == math.inf else value * power(half_width, 1 / Fraction(p))


def power_integral(model: Model, p: Fraction, bits: int) -> arb:
    """The integral of |f|^p. Panels are taken from the largest down, until the rest cannot matter."""
    if p == 2:
        return (model * model).integral()
    tickets, share, total = count(), arb(2) ** -bits, arb(0)

    def entry(segment: Segment) -> tuple[arb, int, Segment, arb]:
        size = power(segment.bound(), p) * 2 * segment.half
        return -size.mid(), next(tickets), segment, size

    heap = sorted(map(entry, model.tidied().segments))
    while heap and not -heap[0][0] * len(heap) <= share * total.lower():
        segment = heapq.heappop(heap)[2]
        if (part := _segment_integral(segment, p, bits)) is not None:
            total += part * segment.half
        else:
            for half in segment.halves():
                heapq.heappush(heap, entry(half))
    return total + hull(arb(0), sum((size for *_, size in heap), arb(0)))


def _segment_integral(segment: Segment, p: Fraction, bits: int) -> arb | None:
    """The integral over t from -1 to 1; None if the panel has to be halved."""
    if segment.variation() <= segment.remainder:
        return 2 * power(abs(segment.poly[0]) + plus_minus(2 * segment.remainder), p)
    segment = segment.trimmed(segment.bound() * arb(2) ** -bits)
    found = _factored_integral(segment.poly, 0, arb(-1), arb(1), segment.remainder, p, bits)
    if found is None and (root := _nearby_root(segment.poly)) is not None:
        reach = (1 + abs(root)).upper()
        shifted = segment.poly(arb_poly([root, reach]))
        low, high, remainder = (-1 - root) / reach, (1 - root) / reach, segment.remainder + abs(shifted[0])
        found = _factored_integral(shifted.right_shift(1), 1, low, high, remainder, p, bits)
        return None if found is None else found * reach
    return found


def _nearby_root(poly: arb_poly) -> arb | None:
    """An approximate root in or beside [-1, 1], if the polynomial is close enough to a line. Any error is paid for."""
    if not 2 * majorant(poly.right_shift(1))(arb(1)) < abs(poly[1]):
        return None
    root, slope = arb(0), poly.derivative()
    for _ in range(ctx.prec.bit_length() + 2):
        root = (root - poly(root) / slope(root)).mid()
        if not abs(root) < 2:
            return None
    return root


def _factored_integral(
    factor: arb_poly, k: int, low: arb, high: arb, remainder: arb, p: Fraction, bits: int
) -> arb | None:
    """The integral of |f|^p from low to high, within [-1, 1], for an f within the remainder of u^k factor(u)."""
    lead, exponent = factor[0], ball(p)
    if lead.contains(0):
        return None
    unit = factor * (1 / lead)
    spread = majorant(unit)
    if p == 1 and spread(arb(1)) < 1:
        series, tail = unit, arb(0)
    else:
        terms, tail = _truncation(spread, exponent, bits)
        if terms is None:
            return None
        with precision(min(ctx.prec, bits + GUARD_BITS), terms):
            series = arb_poly((arb_series(unit.coeffs()[:terms], prec=terms).log() * exponent).exp().coeffs())
    offset = k * exponent + 1
    weighted = (
        arb_poly([c / (offset + j) for j, c in enumerate(series.coeffs())]) if k else series.integral().right_shift(1)
    )
    main = _odd_power(high, k * p + 1) * weighted(high) - _odd_power(low, k * p + 1) * weighted(low)
    # |a^p - b^p| <= |a - b| times p max(a, b)^(p - 1) if p >= 1, and times a^(p - 1) if p < 1.
    slack = remainder / abs(lead)
    if p >= 1:
        effect = 2 * exponent * (1 + spread(arb(1)) + slack) ** (exponent - 1)
    else:
        effect = 2 * (1 - spread(arb(1))) ** (exponent - 1) / (exponent if k else 1)
    return abs(lead) ** exponent * (main + plus_minus(2 * tail + slack * effect))


def _truncation(spread: arb_poly, p: arb, bits: int) -> tuple[int | None, arb]:
    """How many terms of (1 + v)^p are needed, where ``spread`` bounds v, and Cauchy's bound on the others."""
    least, tail = None, arb(0)
    for radius, log_radius in RADII:
        if not (size := spread(radius)) < 1:
            break
        largest = 2 * (1 + size) ** p
        terms = math.ceil((bits + log2(largest)) / log_radius)
        if terms > (least or 2 * bits + 16):
            break
        least, tail = terms, largest / radius**terms
    return least, tail


def _odd_power(value: arb, exponent: Fraction) -> arb:
    return power(value, exponent) - power(-value, exponent)
