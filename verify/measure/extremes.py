"""The largest value of a model, and the measure of the set where it exceeds a level."""

import heapq
from itertools import count

from flint import arb, ctx

from verify.arithmetic import hull
from verify.measure.model import Model, Segment
from verify.typed import typed

_ENDS_AND_CENTRE = (arb(-1), arb(0), arb(1))


@typed
def maximum(model: Model, bits: int) -> arb:
    """The supremum, to this many bits or as closely as the remainders allow, by branch and bound.

    >>> x = Model.line(0, 1)
    >>> maximum(x - x * x * x, 40).str(10, radius=False)
    '0.3849001795'
    """
    tickets, share, noise = count(), arb(2) ** -bits, _noise(model)
    if not noise.is_finite():
        return noise
    heap = sorted((-_above(segment), next(tickets), segment) for segment in model.segments)
    reached = ceiling = max(_attained(segment) for segment in model.segments)
    while heap and (top := -heap[0][0]) > reached:
        segment = heapq.heappop(heap)[2]
        if segment.variation() <= segment.remainder + noise or top - reached <= share * abs(reached):
            ceiling = max(ceiling, top)
            continue
        for half in segment.halves():
            reached = max(reached, _attained(half))
            heapq.heappush(heap, (-_above(half), next(tickets), half))
    return hull(reached, max(reached, ceiling))


@typed
def measure_above(model: Model, level: arb) -> arb:
    """The length of the set where the function exceeds the level.

    >>> x = Model.line(0, 1)
    >>> measure_above(x * x, arb(1) / 4).str(10, radius=False)
    '1.000000000'
    """
    certain = doubtful = arb(0)
    pending, noise = list(model.segments), _noise(model) + level.rad()
    while pending:
        segment = pending.pop()
        values, length = segment.range(), arb(segment.right - segment.left)
        if values > level:
            certain += length
        elif not values <= level:
            if segment.variation() > segment.remainder + noise:
                pending += segment.halves()
            else:
                doubtful += length
    return hull(certain, certain + doubtful)


def _noise(model: Model) -> arb:
    """The size below which a variation is only rounding."""
    return (model.bound() * arb(2) ** -ctx.prec).upper()


def _above(segment: Segment) -> arb:
    return (segment.poly[0] + segment.variation() + segment.remainder).upper()


def _attained(segment: Segment) -> arb:
    """A value that the function certainly reaches, or tends to."""
    return max((segment.poly(t) - segment.remainder).lower() for t in _ENDS_AND_CENTRE)
