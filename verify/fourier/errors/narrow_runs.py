"""A model pushed through a run of one-neuron layers that do not read x, such as the steps of the sign network.

Such a run is constant to any accuracy except across a few narrow transitions. Balls cannot show that, since they
widen at every step, but the exact image of an interval can. Polynomials are then needed in the transitions alone.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import arb

from verify.kernel.caching import cached_property
from verify.measure import Model, Segment, Wave, apply_waves
from verify.measure.model import check_panel_count
from verify.measure.waves import majorant

Bounds = tuple[arb, arb]  # exact ends

_GENTLE_ANGLE = 1  # a panel over which no step turns further than this is carried as a polynomial
_NEARLY_INCREASING = arb(2) ** -30
_MOST_TURNS = 4
_STREAK = 8


@dataclass(frozen=True)
class RepeatedNeuron:
    """y + a sin(w y) + b cos(w y), so many times over."""

    wave: Wave
    repeats: int

    @cached_property
    def _amplitude(self) -> arb:
        _, a, b = self.wave
        return (a * a + b * b).nonnegative_part().sqrt()

    @cached_property
    def rate(self) -> arb:
        return self.wave[0].abs_upper()

    @cached_property
    def gain(self) -> arb:
        """The slope lies within this of 1."""
        return self._amplitude * abs(self.wave[0])

    @cached_property
    def _turning_points(self) -> tuple[arb, list[tuple[arb, arb]]]:
        """The period, and in one period the two points of slope 0, each with the step's increment there."""
        w, a, b = self.wave
        phase, angle = arb.atan2(b, a), (-1 / (self._amplitude * w)).acos()
        places = [(side * angle - phase) / w for side in (-1, 1)]
        return 2 * arb.pi() / abs(w), [(place, self._at(place) - place) for place in places]

    def _at(self, y: arb) -> arb:
        w, a, b = self.wave
        sine, cosine = (w * y).sin_cos()
        return y + a * sine + b * cosine

    def image(self, low: arb, high: arb) -> Bounds:
        """Of an interval, under one repeat."""
        first, last = self._at(low), self._at(high)
        if self.gain < 1 + _NEARLY_INCREASING:
            dip = ((self.gain - 1) * (high - low)).nonnegative_part()
            return (first - dip).lower(), (last + dip).upper()
        values = self._turning_values(low, high)
        if values is None:
            return (low - self._amplitude).lower(), (high + self._amplitude).upper()
        return min(map(arb.lower, (first, last, *values))), max(map(arb.upper, (first, last, *values)))

    def _turning_values(self, low: arb, high: arb) -> list[arb] | None:
        """At every point of slope 0 that may lie in the interval; None if they cannot be listed."""
        period, turns = self._turning_points
        values = []
        for place, increment in turns:
            start, stop = ((low - place) / period).lower(), ((high - place) / period).upper()
            if not (stop - start < _MOST_TURNS and abs(start) < 2**50 and increment.is_finite()):
                return None
            candidates = range(math.floor(start), math.ceil(stop) + 1)
            values += [place + k * period + increment for k in candidates if start <= k <= stop]
        return values


def amplification(steps: Sequence[RepeatedNeuron]) -> arb:
    """By how much the run can magnify an error in its input."""
    return math.prod(((1 + step.gain) ** step.repeats for step in steps), start=arb(1)).upper()


def through_run(steps: Sequence[RepeatedNeuron], inner: Model, tolerance: arb) -> Model:
    """The run's output, given its input."""
    segments: list[Segment] = []
    for segment, is_output in list(_sorted_out(steps, inner, tolerance)):  # a hopeless run is refused before any series
        if is_output:
            _append_constant(segments, segment, tolerance)
        else:
            segments += _as_polynomials(steps, segment, tolerance)
    return Model(tuple(segments))


def _sorted_out(steps: Sequence[RepeatedNeuron], inner: Model, tolerance: arb) -> Iterator[tuple[Segment, bool]]:
    """From left to right: the output where it is constant, and elsewhere the input on short panels."""
    pending, splits = [(segment, 0) for segment in reversed(inner.segments)], 0
    while pending:
        segment, lean = pending.pop()
        (low, high), is_gentle = _image(steps, _bounds(segment))
        if high - low <= tolerance or segment.variation() <= segment.remainder:
            yield Segment.within(segment.left, segment.right, low.union(high)), True
        elif is_gentle:
            yield segment, False
        else:
            pending += reversed(_split(segment, lean))
            check_panel_count(splits := splits + 1)


def _split(segment: Segment, lean: int) -> list[tuple[Segment, int]]:
    """``lean`` counts the halvings in a row that went right (+) or left (-). After many, the transition is likely to
    be at that very end, and the cut is made ever closer to it."""
    halvings = max(abs(lean) // 2, 1) if abs(lean) > _STREAK else 1
    short = (segment.right - segment.left) / 2**halvings
    cut, slack = segment.right - short if lean > 0 else segment.left + short, segment.remainder / 64
    left, right = (
        segment.restricted(segment.left, cut).trimmed(slack),
        segment.restricted(cut, segment.right).trimmed(slack),
    )
    return [(left, lean - halvings if lean < 0 else -1), (right, lean + halvings if lean > 0 else 1)]


def _bounds(segment: Segment) -> Bounds:
    """Tight where the polynomial is monotone, which matters beside a point that the run repels."""
    slope = segment.poly.derivative()
    if not majorant(slope)(arb(1)) < abs(slope[0]):
        return segment.range().lower(), segment.range().upper()
    ends = [segment.poly(arb(t)) for t in (-1, 1)]
    return min((end - segment.remainder).lower() for end in ends), max(
        (end + segment.remainder).upper() for end in ends
    )


def _image(steps: Sequence[RepeatedNeuron], bounds: Bounds) -> tuple[Bounds, bool]:
    """The image under the run, and whether the interval stayed short on the way."""
    (low, high), is_gentle = bounds, True
    for step in steps:
        for _ in range(step.repeats):
            is_gentle = is_gentle and (high - low) * step.rate <= _GENTLE_ANGLE
            (before_low, before_high), (low, high) = (low, high), step.image(low, high)
            if low == before_low and high == before_high:
                break
    return (low, high), is_gentle


def _as_polynomials(steps: Sequence[RepeatedNeuron], segment: Segment, tolerance: arb) -> tuple[Segment, ...]:
    """Each step is held to the accuracy that the steps after it can magnify to the tolerance."""
    model, allowed = Model((segment,)), tolerance / amplification(steps)
    for step in steps:
        for _ in range(step.repeats):
            allowed = (allowed * (1 + step.gain)).mid()
            model = apply_waves([step.wave], model, allowed, residual=True)
    return model.segments


def _append_constant(segments: list[Segment], segment: Segment, tolerance: arb) -> None:
    if (
        segments
        and segments[-1].poly.degree() < 1
        and (both := segments[-1].range().union(segment.range())).rad() <= tolerance
    ):
        segment = Segment.within(segments.pop().left, segment.right, both)
    segments.append(segment)
