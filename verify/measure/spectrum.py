"""Between a model on [-1, 1] and Fourier coefficients, c_k = 1/2 integral of f(s) exp(-i k pi s).

A polynomial times a wave has an exact integral, so a coefficient costs the same whatever k is. Long panels are
integrated by parts. Runs of panels too short for that, where the boundary terms would cancel, act as one, through
their moments.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from flint import acb, acb_poly, arb, arb_poly, ctx, fmpq

from verify.arithmetic import precision
from verify.measure.model import Model, Segment
from verify.targets.taylor import log2, plus_minus
from verify.typed import typed

_BAND_RATIO = 8  # modes from 8^n up to 8^(n + 1) share one way of grouping the panels
_SHORT = 2  # a run is short if its half length times the band's highest k is at most this


class Spectrum:
    """The coefficients of one model, computed once each, at the precision in force when it is made.

    >>> (Spectrum(Model.line(0, 1)).upto(2)[2].imag * arb.pi()).str(8, radius=False)
    '0.50000000'
    """

    def __init__(self, model: Model) -> None:
        self._bits = ctx.prec
        self._segments = model.tidied().segments
        self._error = sum((segment.remainder * segment.half for segment in self._segments), arb(0))
        self._known = [acb(model.integral() / 2)]
        self._band: _Band | None = None

    def upto(self, highest: int) -> list[acb]:
        """c_0, ..., c_highest. Those with negative k are their conjugates."""
        while (first := len(self._known)) <= highest:
            if self._band is None or first >= self._band.stop:
                with precision(self._bits):
                    self._band = _Band(self._segments, first, self._error)
            self._known += self._band.coefficients(range(first, min(highest + 1, self._band.stop)))
        return self._known[: highest + 1]


@dataclass(frozen=True)
class _Run:
    """Adds exp(-i k pi centre) moments(-i k pi half) to c_k."""

    centre: fmpq
    half: arb
    moments: acb_poly


class _Band:
    def __init__(self, segments: Sequence[Segment], first: int, error: arb) -> None:
        self.stop, self._runs = first * _BAND_RATIO, []
        segments = [segment for segment in segments if segment.poly.length()]
        short = [segment for segment in segments if segment.half * self.stop <= _SHORT]
        long = [segment for segment in segments if segment.half * self.stop > _SHORT]
        for run in _runs(short, fmpq(2 * _SHORT, self.stop)):
            moments, tail = _moments(run, self.stop)
            self._runs.append(moments)
            error += tail
        self._bits = ctx.prec + max((_cancellation(segment, first) for segment in long), default=0)
        with precision(self._bits):
            slack, self._knots = error / (len(long) + 1), []
            for place, jumps in _jumps(long).items():
                kept, dropped = _shortened(jumps, 1 / (arb.pi() * first), slack)
                self._knots += [(place, acb_poly(kept))] if kept else []
                error += dropped
        self._error = acb(plus_minus(error), plus_minus(error))

    def coefficients(self, modes: range) -> list[acb]:
        with precision(self._bits):
            minus_i_pi, found = acb(0, -arb.pi()), []
            for k in modes:
                rate, total = minus_i_pi * k, self._error
                inverse = -1 / rate
                for place, jumps in self._knots:
                    total += _phase(-k * place) * jumps(inverse)
                for run in self._runs:
                    total += _phase(-k * run.centre) * run.moments(rate * run.half)
                found.append(total)
        return found


def _phase(half_turns: fmpq) -> acb:
    sine, cosine = arb.sin_cos_pi_fmpq(half_turns) if half_turns.height_bits() < 12 else arb(half_turns).sin_cos_pi()
    return acb(cosine, sine)


def _cancellation(segment: Segment, lowest: int) -> int:
    """Bits lost among the boundary terms, which are as large as P^(j)(1) / (k pi half)^j."""
    angle, sizes = math.log2(math.pi * lowest) + log2(arb(segment.half)) - 1, [*map(log2, segment.poly.coeffs())]
    terms = (size + math.lgamma(j + 1) / math.log(2) - j * angle for j, size in enumerate(sizes))
    return max(math.ceil(max(terms) - max(sizes) + 2 ** (min(angle, 10) + 1) * 1.5), 0)


def _jumps(segments: Sequence[Segment]) -> dict[fmpq, arb_poly]:
    """At each end of a panel, half the jump in the derivative of order j, as the coefficient of (i k pi)^-(j + 1)."""
    knots: dict[fmpq, arb_poly] = defaultdict(arb_poly)
    for segment in segments:
        for place, side in ((segment.left, 1), (segment.right, -1)):
            around = segment.poly(arb_poly([-side, arb(1 / segment.half)])).coeffs()
            knots[place] += arb_poly([0, *(c * arb.fac_ui(j) * side / 2 for j, c in enumerate(around))])
    return knots


def _shortened(poly: arb_poly, radius: arb, slack: arb) -> tuple[list[arb], arb]:
    """The coefficients without the highest ones, which add up to no more than the slack on a disc; and that sum.

    For high k this empties the knots within an analytic piece, and only the break points are left to pay for.
    """
    kept, dropped = poly.coeffs(), arb(0)
    while kept and (more := dropped + abs(kept[-1]) * radius ** (len(kept) - 1)) <= slack:
        kept.pop()
        dropped = more
    return kept, dropped


def _runs(segments: Sequence[Segment], longest: fmpq) -> Iterator[list[Segment]]:
    run: list[Segment] = []
    for segment in segments:
        if run and segment.right - run[0].left > longest:
            yield run
            run = []
        run.append(segment)
    if run:
        yield run


def _moments(run: Sequence[Segment], highest: int) -> tuple[_Run, arb]:
    """The series in z of 1/2 integral of f(s) exp(z (s - centre)/half), and a bound on its tail over the band."""
    centre, half = (run[0].left + run[-1].right) / 2, (run[-1].right - run[0].left) / 2
    angle = arb.pi() * highest * half
    terms, tail = _exponential_terms(angle)
    total, error = arb_poly(), arb(0)
    for segment in run:
        degree, ratio = segment.poly.degree(), arb(segment.half / half)
        own_terms, own_tail = _exponential_terms(angle * ratio)
        # The moments in t are a correlation of the coefficients with the integrals of the powers of t.
        local = (arb_poly(segment.poly.coeffs()[::-1]) * _power_means(degree + own_terms, ctx.prec)).right_shift(degree)
        weights = _exponential(ratio, own_terms)
        scaled = arb_poly([moment * weight for moment, weight in zip(local.coeffs(), weights, strict=False)])
        shift = arb_poly(_exponential(arb((segment.centre - centre) / half), terms))
        total += (scaled * shift).truncate(terms) * arb(segment.half)
        error += segment.bound() * segment.half * (tail + own_tail * angle.exp())
    return _Run(centre, arb(half), acb_poly(total)), error


@lru_cache(maxsize=512)
def _power_means(length: int, bits: int) -> arb_poly:
    with precision(bits):
        return arb_poly([0 if j % 2 else arb(1) / (j + 1) for j in range(length)])


def _exponential(rate: arb, terms: int) -> list[arb]:
    coefficients = [arb(1)]
    for j in range(1, terms):
        coefficients.append(coefficients[-1] * rate / j)
    return coefficients


def _exponential_terms(angle: arb) -> tuple[int, arb]:
    """How many terms give exp(i a) to the precision in force for real |a| <= angle, and the bound on the others."""
    terms, tail, tolerance = 1, angle, arb(2) ** -ctx.prec
    while not tail <= tolerance:
        terms += 1
        tail = tail * angle / terms
    return terms, tail


@typed
def fourier_sum(coefficients: Sequence[acb], tolerance: arb) -> Model:
    """The real function with these c_0, c_1, ..., on equal panels. One DFT gives each Taylor term on all of them.

    >>> cosine = fourier_sum([acb(0), acb("0.5")], arb("1e-12"))
    >>> cosine(fmpq(1, 3)).str(10, radius=False)
    '0.5000000000'
    """
    cells = 1 << (len(coefficients) - 1).bit_length()
    unknown = 2 * sum((c.real.rad() + c.imag.rad() for c in coefficients), arb(0))
    rates = [acb(0, -arb.pi() * k / cells) for k in range(len(coefficients))]
    term = [
        (2 if k else 1) * c.mid().conjugate() * _phase(fmpq(k * (cells - 1), cells)) for k, c in enumerate(coefficients)
    ]
    padding, columns = [acb(0)] * (cells - len(term)), []
    while not (tail := sum(map(abs, term), arb(0))) <= tolerance:
        columns.append(arb_poly([value.real for value in acb.dft([*term, *padding])]))  # more compact than a list
        term = [value * rate / len(columns) for value, rate in zip(term, rates, strict=True)]
    remainder = (tail + unknown).upper()
    ends = [fmpq(2 * j, cells) - 1 for j in range(cells + 1)]
    polys = (arb_poly([column[j] for column in columns]) for j in range(cells))
    return Model(tuple(Segment(ends[j], ends[j + 1], poly, remainder) for j, poly in enumerate(polys)))
