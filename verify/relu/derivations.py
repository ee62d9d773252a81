"""SymPy integrates the strips of an interval or a square, slice by slice, with delta as a symbol.

The ends of the slices are affine in delta, so their order holds over a range of widths, which is found along the way.
Nothing here is shared with the corner sums in `geometry`, so each checks the other.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cmp_to_key
from itertools import combinations, groupby, pairwise
from typing import Any

import sympy

from verify.formula import from_sympy
from verify.limits import Limit
from verify.relu.geometry.arrangement import Arrangement, read_delta
from verify.relu.geometry.planes import PlaneLike, constant_sign
from verify.typed import typed

Symbolic = Any  # a SymPy expression
Ends = tuple[Symbolic, Symbolic]

DELTA, X1, X2 = sympy.symbols("delta x_1 x_2")
_DIMENSION = Limit("the dimension of a derivation", 2, least=1)
_PLANES = Limit("the number of planes in a derivation", 8)


@dataclass(frozen=True)
class Band:
    """The strips' part between two values of x_1, where each slice has the same form. On a line a slice is a point."""

    left: Symbolic
    right: Symbolic
    spans: tuple[Ends, ...]  # the slice's intervals of x_2, from the bottom up
    slice_integral: Symbolic  # not yet evaluated
    slice_length: Symbolic
    antiderivative: Symbolic
    volume: Symbolic

    @staticmethod
    def integrated(left: Symbolic, right: Symbolic, spans: tuple[Ends, ...], dimension: int) -> Band:
        slice_integral = sympy.Add(*(sympy.Integral(1, (X2, *ends)) if dimension == 2 else 1 for ends in spans))
        length = sympy.expand(slice_integral.doit())
        antiderivative = sympy.integrate(length, X1)
        volume = sympy.expand(antiderivative.subs(X1, right) - antiderivative.subs(X1, left))
        return Band(left, right, spans, slice_integral, length, antiderivative, volume)

    def steps(self) -> list[str]:
        """Equal expressions in LaTeX, from the integral to its value."""
        left, right = map(sympy.latex, (self.left, self.right))
        integrands = dict.fromkeys([self.slice_integral, self.slice_length])
        return [
            *(sympy.latex(sympy.Integral(integrand, (X1, self.left, self.right))) for integrand in integrands),
            rf"\left[{sympy.latex(self.antiderivative)}\right]_{{{left}}}^{{{right}}}",
            sympy.latex(self.volume),
        ]


@dataclass(frozen=True)
class StripDerivation:
    """The volume for start < delta <= valid_to, in ``Symbol("delta")``. The bands run from -radius to radius."""

    arrangement: Arrangement
    bands: tuple[Band, ...]
    start: Symbolic
    valid_to: Symbolic

    @property
    def volume(self) -> Symbolic:
        return sympy.Add(*(band.volume for band in self.bands))

    def latex(self, name: str = r"|A_\delta|") -> str:
        """A line for each band that meets the strips, then their sum and its range."""
        steps = [band.steps() for band in self.bands if band.slice_length != 0]
        parts = [f"I_{{{k}}}" for k in range(1, len(steps) + 1)]
        lines = [" = ".join([part, *chain]) for part, chain in zip(parts, steps, strict=True)]
        end = "" if self.valid_to == sympy.oo else rf" \le {sympy.latex(self.valid_to)}"
        result = f"{name} = {' + '.join(parts)} = {sympy.latex(self.volume)}" if parts else f"{name} = 0"
        lines.append(rf"{result}, \qquad {sympy.latex(self.start)} < \delta{end}")
        return r"\begin{array}{l} " + r" \\ ".join(rf"\displaystyle {line}" for line in lines) + r" \end{array}"


@typed
def derive_strips(
    planes: Iterable[PlaneLike], *, dimension: int | None = None, radius: object = 1, start: object = 0
) -> StripDerivation:
    """The strips' length or area as a formula, for the widths from ``start`` up to where the slices next change.

    >>> cross = derive_strips(["x1 = 0", "x2 = 0"])
    >>> [band.volume for band in cross.bands], cross.volume, cross.valid_to
    ([-2*delta**2 + 2*delta, 4*delta, -2*delta**2 + 2*delta], -4*delta**2 + 8*delta, 1)
    """
    arrangement = Arrangement.of(planes, dimension=dimension, radius=radius)
    _DIMENSION.check(arrangement.dimension)
    _PLANES.check(len(arrangement.planes))
    order = _Order(sympy.Rational(0 if start == 0 else read_delta(start)))
    slicer = _Slicer(arrangement, order)
    slices = [(a, b, slicer.slice_at((a + b) / 2)) for a, b in pairwise(slicer.breaks())]
    runs = (list(run) for _, run in groupby(slices, key=lambda entry: entry[2]))
    bands = tuple(Band.integrated(run[0][0], run[-1][1], run[0][2], arrangement.dimension) for run in runs)
    return StripDerivation(arrangement, bands, order.start, sympy.expand(sympy.radsimp(order.valid_to)))


@cache
def _sign(constant: Symbolic) -> int:
    """SymPy's own comparisons can be wrong near zero."""
    return constant_sign(from_sympy(constant))


class _Order:
    """Compares affine functions of delta just above ``start``. All its answers so far hold up to ``valid_to``."""

    def __init__(self, start: Symbolic) -> None:
        self.start, self.valid_to = start, sympy.oo

    def compare(self, first: Symbolic, second: Symbolic) -> int:
        gap = sympy.expand(first - second)
        level, slope = gap.coeff(DELTA, 0), gap.coeff(DELTA, 1)
        sign = _sign(level + slope * self.start) or _sign(slope)
        if sign * _sign(slope) < 0 and (self.valid_to == sympy.oo or _sign(-level / slope - self.valid_to) < 0):
            self.valid_to = -level / slope
        return sign

    def sorted(self, values: Iterable[Symbolic]) -> list[Symbolic]:
        """Without repeats."""
        key = cmp_to_key(self.compare)
        return [next(equal) for _, equal in groupby(sorted(dict.fromkeys(values), key=key), key=key)]


class _Slicer:
    """Each strip is upright, between two values of x_1, or else lies between two graphs over x_1."""

    def __init__(self, arrangement: Arrangement, order: _Order) -> None:
        self._order, self._radius = order, sympy.Rational(arrangement.radius)
        self._upright: list[Ends] = []
        self._slanted: list[Ends] = []
        for plane in arrangement.planes:
            a, b = plane.padded(2).normal
            middle = (plane.offset - a * X1) / b if b else sympy.Rational(plane.offset, a)
            reach = DELTA * sympy.sqrt(a * a + b * b) / abs(b or a)
            (self._slanted if b else self._upright).append((middle - reach, middle + reach))

    def breaks(self) -> list[Symbolic]:
        """The values of x_1 at which a slice may change its form, in order."""
        places = [*(end for ends in self._upright for end in ends), *self._crossings()]
        return self._order.sorted([-self._radius, self._radius, *filter(self._is_in_box, places)])

    def _crossings(self) -> Iterator[Symbolic]:
        edges = [-self._radius, self._radius, *(edge for edges in self._slanted for edge in edges)]
        for first, second in combinations(edges, 2):
            if slope := (first - second).diff(X1):
                place = sympy.expand((second - first).subs(X1, 0) / slope)
                if self._is_in_box(first.subs(X1, place)):
                    yield place

    def _is_in_box(self, value: Symbolic) -> bool:
        return self._order.compare(-self._radius, value) <= 0 <= self._order.compare(self._radius, value)

    def slice_at(self, place: Symbolic) -> tuple[Ends, ...]:
        """The intervals of x_2 in the slices around this x_1, which is not a break."""

        def compare(first: Symbolic, second: Symbolic) -> int:
            return self._order.compare(first.subs(X1, place), second.subs(X1, place))

        bottom, top, key = -self._radius, self._radius, cmp_to_key(compare)
        if any(compare(low, X1) < 0 < compare(high, X1) for low, high in self._upright):
            return ((bottom, top),)
        clipped = [(max(bottom, low, key=key), min(top, high, key=key)) for low, high in self._slanted]
        union: list[Ends] = []
        for low, high in sorted((ends for ends in clipped if compare(*ends) < 0), key=lambda ends: key(ends[0])):
            if union and compare(low, union[-1][1]) <= 0:
                union[-1] = union[-1][0], max(union[-1][1], high, key=key)
            else:
                union.append((low, high))
        return tuple(union)
