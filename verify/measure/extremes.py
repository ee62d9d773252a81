"""The largest value of a model, and the measure of the set where it exceeds a level."""

import heapq
from itertools import count

from flint import arb, ctx

from verify.arithmetic import hull
from verify.measure.model import Model, Panel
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
    heap = sorted((-_above(panel), next(tickets), panel) for panel in model.panels)
    reached = ceiling = max(_attained(panel) for panel in model.panels)
    while heap and (top := -heap[0][0]) > reached:
        panel = heapq.heappop(heap)[2]
        if panel.variation() <= panel.remainder + noise or top - reached <= share * abs(reached):
            ceiling = max(ceiling, top)
            continue
        for half in panel.halves():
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
    pending, noise = list(model.panels), _noise(model) + level.rad()
    while pending:
        panel = pending.pop()
        values, length = panel.range(), arb(panel.right - panel.left)
        if values > level:
            certain += length
        elif not values <= level:
            if panel.variation() > panel.remainder + noise:
                pending += panel.halves()
            else:
                doubtful += length
    return hull(certain, certain + doubtful)


def _noise(model: Model) -> arb:
    """The size below which a variation is only rounding."""
    return (model.bound() * arb(2) ** -ctx.prec).upper()


def _above(panel: Panel) -> arb:
    return (panel.poly[0] + panel.variation() + panel.remainder).upper()


def _attained(panel: Panel) -> arb:
    """A value that the function certainly reaches, or tends to."""
    return max((panel.poly(t) - panel.remainder).lower() for t in _ENDS_AND_CENTRE)
