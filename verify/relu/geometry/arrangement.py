"""Hyperplanes in a box: their cells, and the volume within delta of them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from verify.errors import InputError
from verify.kernel.caching import cached_property
from verify.limits import Limit
from verify.relu.geometry.planes import DIMENSION, Plane, PlaneLike, read_plane, read_rational
from verify.relu.geometry.slab import Slab
from verify.relu.geometry.strip_polynomial import StripPolynomial, value_at
from verify.relu.geometry.surds import Surd
from verify.typed import typed

if TYPE_CHECKING:
    from verify.relu.geometry.corners import Corners, Walls

Signs = tuple[int, ...]

PLANES = Limit("the number of planes", 500)
CANDIDATES = Limit("the number of candidate corners, 2^d * binomial(M + d, d),", 1_000_000)
_TOTAL_DIGITS = 200  # products of d + 1 coefficients must fit in a double
NARROWEST, WIDEST = Fraction(1, 10**200), Fraction(10**50)


def digit_limit(axes: int) -> Limit:
    return Limit("the number of digits in the radius, or in a plane cleared of fractions,", _TOTAL_DIGITS // (axes + 1))


def read_delta(value: object) -> Fraction:
    delta = read_rational(value, "delta")
    if delta <= 0:
        raise InputError(f"delta is the half width of each strip and must be positive, not {str(value)[:40]}")
    if not NARROWEST <= delta <= WIDEST:
        raise InputError("delta is outside its limits, 1e-200 to 1e50")
    return delta


def listed_planes(planes: Iterable[PlaneLike]) -> list[PlaneLike]:
    given: list[PlaneLike] = [planes] if isinstance(planes, str) else list(planes)
    PLANES.check(len(given))
    return given


def read_planes(planes: Iterable[PlaneLike]) -> list[Plane]:
    return list(map(read_plane, listed_planes(planes)))


@dataclass(frozen=True)
class Arrangement:
    """Distinct hyperplanes in the box [-radius, radius]^dimension. Build one with `Arrangement.of`.

    >>> cross = Arrangement.of(["x1 = 0", "x2 = 0", "-2*x2 = 0"])
    >>> len(cross.planes), len(cross.cells), cross.strip_volume("0.05")
    (2, 4, 39/100)
    """

    planes: tuple[Plane, ...]
    dimension: int
    radius: Fraction

    @staticmethod
    @typed
    def of(planes: Iterable[PlaneLike], *, dimension: int | None = None, radius: object = 1) -> Arrangement:
        """A repeated plane counts once. The dimension is by default the last coordinate that is named."""
        read = read_planes(planes)
        size = DIMENSION.check(max((len(p.normal) for p in read), default=1) if dimension is None else dimension)
        half_side = read_rational(radius, "the radius")
        if half_side <= 0:
            raise InputError(f"the radius of the box must be positive, not {str(radius)[:40]}")
        distinct: dict[frozenset[Plane], Plane] = {}
        for plane in (plane.padded(size) for plane in read):
            distinct.setdefault(frozenset([plane, -plane]), plane)
        arrangement = Arrangement(tuple(distinct.values()), size, half_side)
        arrangement._check_size()
        return arrangement

    def _check_size(self) -> None:
        d = len(self._axes) if len(self.planes) > 1 else 1
        CANDIDATES.check(math.comb(len(self.planes) + d, d) << d)
        entries = [*self.radius.as_integer_ratio(), *(a for p in self.planes for a in (*p.normal, p.offset))]
        digit_limit(d).check(1 + int(math.log10(max(map(abs, entries)))))

    @property
    def box_volume(self) -> Fraction:
        return (2 * self.radius) ** self.dimension

    @cached_property
    def cells(self) -> tuple[Signs, ...]:
        """For each open cell that meets the box, the side (-1 or 1) of each plane that it lies on."""
        if len(self.planes) < 2:
            return tuple(self._slabs[0].cells()) if self.planes else ((),)
        return tuple(tuple(2 * above - 1 for above in row) for row in sorted(self._cell_rows))

    @property
    def cell_count(self) -> int:
        return len(self.cells if len(self.planes) < 2 else self._cell_rows)

    def strip_volume(self, delta: object) -> Surd:
        """The exact volume of the points of the box within delta of some plane."""
        width = read_delta(delta)
        return value_at(self._coefficients(width), width)

    def strip_sum(self, delta: object) -> Surd:
        """The volumes of the single strips, added."""
        width = read_delta(delta)
        return Surd.total(value_at(slab.coefficients(width), width) for slab in self._slabs)

    def union_bound(self, delta: object) -> Surd:
        """The note's bound, min(|D|, 2 M delta sqrt(d) (2R)^(d-1))."""
        return self._bound(read_delta(delta), self.dimension)

    def sharp_bound(self, delta: object) -> Surd:
        """The same with sqrt(min(d, 2)): by Ball's theorem no section of the unit cube is larger."""
        return self._bound(read_delta(delta), min(self.dimension, 2))

    def polynomial(self, start: object = 0) -> StripPolynomial:
        """The strip volume as a polynomial in delta, from ``start`` up to where the strips' shape next changes."""
        first = Fraction(0) if start == 0 else read_delta(start)
        if len(self.planes) < 2:
            ends = [slab.next_crossing(first) for slab in self._slabs]
        else:
            ends = [batch.next_crossing() for batch in _corners(self._walls, first)]
        return StripPolynomial(self._coefficients(first), first, min(filter(None, ends), default=None))

    def _bound(self, delta: Fraction, square: int) -> Surd:
        each = Surd.root(square) * (2 * delta * (2 * self.radius) ** (self.dimension - 1))
        return min(Surd.of(self.box_volume), each * len(self.planes))

    def _coefficients(self, start: Fraction) -> tuple[Surd, ...]:
        if len(self.planes) < 2:
            return self._slabs[0].coefficients(start) if self.planes else ()
        unused = (2 * self.radius) ** (self.dimension - len(self._axes))
        constant, *rest = (part * -unused for part in _left_over(self._walls, start))
        return (constant + self.box_volume, *rest)

    @cached_property
    def _axes(self) -> list[int]:
        """The coordinates that some plane involves. The others only multiply volumes by 2R."""
        return [k for k in range(self.dimension) if any(plane.normal[k] for plane in self.planes)]

    @cached_property
    def _slabs(self) -> list[Slab]:
        return [Slab(plane, self.radius) for plane in self.planes]

    @cached_property
    def _walls(self) -> Walls:
        from verify.relu.geometry.corners import Walls

        planes = [Plane(tuple(plane.normal[k] for k in self._axes), plane.offset) for plane in self.planes]
        return Walls(planes, len(self._axes), self.radius)

    @cached_property
    def _cell_rows(self) -> set[bytes]:
        return {row.tobytes() for batch in _corners(self._walls, Fraction(0)) for row in batch.cell_signs}


@lru_cache(maxsize=2)  # a report needs two widths: zero and delta
def _corners(walls: Walls, delta: Fraction) -> list[Corners]:
    return walls.corners(delta)


@lru_cache(maxsize=2)
def _left_over(walls: Walls, delta: Fraction) -> list[Surd]:
    from verify.relu.geometry.lawrence import volume_coefficients

    return volume_coefficients(walls, _corners(walls, delta))
