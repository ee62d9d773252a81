"""A sum of sines and cosines of a model: one branch of one layer of a Fourier network."""

import math
from collections.abc import Sequence
from functools import partial

from flint import arb, arb_mat, arb_poly, arb_series, ctx

from verify.arithmetic import precision
from verify.measure.model import Model, Segment, check_panel_count, longest_series
from verify.targets.taylor import log2
from verify.typed import typed

Wave = tuple[arb, arb, arb]  # (w, a, b) is a sin(w y) + b cos(w y)

# Radii of the discs on which Cauchy's estimate is tried, with their logarithms.
RADII = [(arb(r), math.log2(r)) for r in (2, 3, 4, 6, 8, 12, 16, 32, 64, 256, *(2**2**k for k in range(4, 13)))]


@typed
def apply_waves(waves: Sequence[Wave], inner: Model, tolerance: arb, *, residual: bool = False) -> Model:
    """The sum of the waves at ``inner``, plus ``inner`` itself if ``residual``. Panels are halved as needed.

    >>> sine = apply_waves([(arb.pi(), arb(1), arb(0))], Model.line(0, 1, 0, 1), arb("1e-12"))
    >>> (sine.integral() * arb.pi()).str(10, radius=False)
    '2.000000000'
    """
    amplitude = sum((abs(a) + abs(b) for _, a, b in waves), arb(0))
    frequency = max((w.abs_upper() for w, _, _ in waves), default=arb(0))
    pending, most = list(reversed(inner.segments)), longest_series()
    few = len(waves) <= 2 or 3 * len(waves) ** 2 <= most  # then a series for each is cheaper than one composition
    compose = partial(_composed, waves) if few else _Expansions(waves).composed
    segments: list[Segment] = []
    while pending:
        segment = pending.pop()
        terms, tail = _truncation(segment, frequency, amplitude, tolerance)
        if terms > most:
            pending += reversed(segment.halves())
            check_panel_count(len(segments) + len(pending) - len(inner.segments))
        else:
            segments.append(compose(segment, int(terms), tail, residual=residual).trimmed(tolerance))
    return Model(tuple(segments))


def wave_series(waves: Sequence[Wave], inner: Sequence[arb], terms: int) -> arb_poly:
    """The first terms of the sum of the waves at a power series."""
    with precision(ctx.prec, terms):
        series, total = arb_series(list(inner[:terms]), prec=terms), arb_series([], prec=terms)
        for w, a, b in waves:
            sine, cosine = (series * w).sin_cos()
            total += sine * a + cosine * b
        return arb_poly(total.coeffs())


def slopes(waves: Sequence[Wave]) -> list[Wave]:
    """The waves of the derivative."""
    return [(w, -w * b, w * a) for w, a, b in waves]


def majorant(poly: arb_poly) -> arb_poly:
    """At r, a bound on how far the polynomial moves from its constant term on the disc of radius r."""
    return arb_poly([0, *map(arb.abs_upper, poly.coeffs()[1:])])


def _truncation(segment: Segment, frequency: arb, amplitude: arb, tolerance: arb) -> tuple[float, arb]:
    """How many Taylor terms are needed, and a bound on the others.

    On a disc of radius r the sum is at most M = amplitude cosh(frequency majorant(r)), so the terms from n on add up
    to at most 2 M r^-n.
    """
    if segment.poly.degree() < 1:
        return 1, arb(0)
    spread, wanted = majorant(segment.poly) * frequency, max(log2(4 * amplitude / tolerance), 1)
    least, best = math.inf, RADII[0][0]
    for radius, log_radius in RADII:
        terms = (wanted + float(spread(radius)) / math.log(2)) / log_radius
        if terms >= least:
            break
        least, best = terms, radius
    if least > longest_series():
        return math.inf, arb(0)
    return math.ceil(least), 2 * amplitude * spread(best).cosh() / best ** math.ceil(least)


def _composed(waves: Sequence[Wave], segment: Segment, terms: int, tail: arb, *, residual: bool) -> Segment:
    poly = wave_series(waves, segment.poly.coeffs(), terms)
    if not segment.remainder.is_zero():
        slope = wave_series(slopes(waves), [segment.range()], 1)[0] + int(residual)
        tail += abs(slope) * segment.remainder
    return segment.holding(poly + segment.poly if residual else poly, tail)


class _Expansions:
    """Many waves at once: their sum's Taylor coefficients at any point are one matrix product."""

    def __init__(self, waves: Sequence[Wave]) -> None:
        self._frequencies = [w for w, _, _ in waves]
        self._rows: list[list[arb]] = []  # row j multiplies the sines and cosines at the point
        self._next = list(waves)
        self._matrices: dict[int, arb_mat] = {}
        self._steepest = sum((abs(w) * (abs(a) + abs(b)) for w, a, b in waves), arb(0))
        self._fastest = max(map(arb.abs_upper, self._frequencies))

    def _at(self, point: arb, terms: int) -> list[arb]:
        """At least this many coefficients."""
        terms += 8 - terms % 8
        if terms not in self._matrices:
            while len(self._rows) < terms:
                self._rows.append([amplitude for _, a, b in self._next for amplitude in (a, b)])
                self._next = [(w, a / len(self._rows), b / len(self._rows)) for w, a, b in slopes(self._next)]
            self._matrices[terms] = arb_mat(self._rows[:terms])
        phases = [value for w in self._frequencies for value in (w * point).sin_cos()]
        return list((self._matrices[terms] * arb_mat(len(phases), 1, phases)).entries())

    def composed(self, segment: Segment, terms: int, tail: arb, *, residual: bool) -> Segment:
        outer = self._at(segment.poly[0], terms)
        with precision(ctx.prec, terms):
            inner = arb_series([0, *segment.poly.coeffs()[1:terms]], prec=terms)
            poly = arb_poly(arb_series(outer[:terms], prec=terms)(inner).coeffs() if inner.coeffs() else outer[:1])
        if not segment.remainder.is_zero():
            tail += self._slope(outer, segment.variation() + segment.remainder, residual=residual) * segment.remainder
        return segment.holding(poly + segment.poly if residual else poly, tail)

    def _slope(self, outer: list[arb], reach: arb, *, residual: bool) -> arb:
        """A bound within reach of the point. The coefficients show any cancellation among the waves."""
        derivative, order = arb_poly(outer).derivative() + int(residual), len(outer) - 1
        rest = self._steepest * (self._fastest * reach) ** order / arb.fac_ui(order)
        return (abs(derivative[0]) + majorant(derivative)(reach) + rest).min(self._steepest + int(residual))
