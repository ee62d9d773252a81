"""One strip, in any dimension: the box cut by a half-space has a volume in closed form."""

import math
from collections import Counter
from fractions import Fraction

from verify.limits import Limit
from verify.relu.geometry.planes import Plane
from verify.relu.geometry.strip_polynomial import Crossing
from verify.relu.geometry.surds import Surd

_LEVELS = Limit("the number of values that the plane's equation takes at the box's corners", 70_000)


class Slab:
    """The strip about one plane."""

    def __init__(self, plane: Plane, radius: Fraction) -> None:
        self._plane, self._radius = plane, radius
        self._sizes = [abs(entry) for entry in plane.normal if entry]
        signed_counts = Counter({0: 1})
        for size in self._sizes:
            signed_counts.subtract({level + size: count for level, count in signed_counts.items()})
            _LEVELS.check(len(signed_counts))
        # vol{normal . x <= offset + t} is proportional to the sum of count * max(gap + t, 0)^k.
        self._unit = radius.denominator
        top = plane.offset * self._unit + radius.numerator * sum(self._sizes)
        self._gaps = [(top - 2 * radius.numerator * level, count) for level, count in signed_counts.items() if count]

    def _reached(self, gap: int, delta: Fraction) -> bool:
        return (gap * delta.denominator) ** 2 <= (delta.numerator * self._unit) ** 2 * self._plane.norm_squared

    def coefficients(self, start: Fraction) -> tuple[Surd, ...]:
        """The volume as a polynomial in delta, just above ``start``."""
        k = len(self._sizes)
        moments = [0] * (k + 1)
        for gap, count in self._gaps:
            inside = self._reached(gap, start)
            if inside or gap > 0:
                for power in range(k, -1, -1):
                    moments[power] += count if inside else 2 * count * (power % 2)
                    count *= gap
        scale = (2 * self._radius) ** (len(self._plane.normal) - k) / (math.factorial(k) * math.prod(self._sizes))
        return tuple(
            Surd.of(scale * math.comb(k, power) * moment * self._plane.norm_squared ** (power // 2))
            * Fraction(1, self._unit ** (k - power))
            * (self._plane.norm if power % 2 else 1)
            for power, moment in enumerate(moments)
        )

    def next_crossing(self, start: Fraction) -> Crossing | None:
        gaps = [abs(gap) for gap, _ in self._gaps if not self._reached(gap, start)]
        return Crossing(Surd.of(min(gaps)), self._plane.norm * self._unit) if gaps else None

    def cells(self) -> list[tuple[int, ...]]:
        reach = self._radius * sum(self._sizes)
        return [(side,) for side in (-1, 1) if side * self._plane.offset < reach]
