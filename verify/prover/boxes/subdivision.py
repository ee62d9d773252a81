"""Covering a box with cells on which a literal is bounded away from zero, the most doubtful cell first."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from flint import arb

from verify.arithmetic import precision
from verify.certificates.writing import Step
from verify.formula import number, postorder
from verify.kernel.numbers.ranges import Cell, Range, Ranges, fraction_of, negate
from verify.kernel.rules.boxes.bernstein import homogeneous
from verify.kernel.rules.boxes.cells import gradient, halves, holds_on
from verify.kernel.rules.boxes.numeric_rules import Bound, Cut, cover, enclosing_cell
from verify.kernel.rules.goals import Goal
from verify.prover.boxes.engine import Fails, Search, Stuck, size, weight
from verify.prover.boxes.points import BITS, fails_at, lies_in, simplest_between, value_at

_FIRST_ORDER, _LAST_ORDER = 6, 60
_FARTHEST = 2**256


@dataclass(eq=False)
class _Piece:
    cell: Cell
    bits: int
    entry: Cut | Bound | None = None
    children: list[_Piece] = field(default_factory=list)


def by_ranges(goal: Goal, bits: int = BITS, *, order: int = 0) -> Step | None:
    """A proof with one cell, if plain ranges or the form of this order give one."""
    with precision(bits):
        cell = enclosing_cell(goal)
        index = next((i for i, literal in enumerate(goal.literals) if holds_on(literal, cell, order)), None)
    return None if index is None else Step(cover, {"cells": [(index, order, bits)], "bits": bits})


def narrowness(side: Range) -> int:
    """How many leading bits the two ends share, counting from the units at least."""
    if not side.bounded:
        return 0
    return max(0, _log2(side.lower)) - _log2(side.upper - side.lower) if side.lower < side.upper else 2**20


def _log2(value: arb) -> int:
    mantissa, exponent = value.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def middle(side: Range) -> arb:
    """A short exact point well inside, halfway in magnitude if the side spans many."""
    lower, upper = side[:2]
    if upper <= 0 and lower < upper:
        return middle(negate(side)).neg(exact=True)
    if lower < 0 and (not side.bounded or (-lower < 8 * upper and upper < -8 * lower)):
        return arb(0)
    if not side.bounded:
        return arb((1, _log2(lower) * 3 // 2 if lower >= 1 else 0))
    if lower > 0 and upper > 32 * lower:
        return arb((1, (_log2(lower) + _log2(upper)) // 2 - 1))
    grain = _log2(upper - lower) - 4
    with precision(BITS + max(0, _log2(upper) - grain)):
        return ((lower + upper) * arb((1, -grain - 1)) + 0.5).mid().floor() * arb((1, grain))


class Subdivision:
    """``watch`` sees each narrow cell that resists, and may end the search by raising."""

    def __init__(self, search: Search, goal: Goal, watch: Callable[[Cell], None] | None = None) -> None:
        self._search, self._goal, self._watch = search, goal, watch
        self._count = 0
        self._polynomials = [homogeneous(expr) if len(expr.variables) > 1 else None for expr, _ in goal.literals]
        self._waiting: list[tuple[float, int, _Piece]] = []

    def run(self, *, cells: int, finest: int, bits: int = BITS) -> Step:
        with precision(bits + BITS):
            root = _Piece(enclosing_cell(self._goal), bits)
        self._settle(root)
        while self._waiting:
            piece = heapq.heappop(self._waiting)[2]
            name = self._axis(piece)
            point, fineness = middle(piece.cell[name]), narrowness(piece.cell[name])
            if self._watch is not None:
                self._watch(piece.cell)
            if self._count > cells or fineness > finest or abs(point) > _FARTHEST:
                raise Stuck(self._goal, "the two sides come too close to be told apart", piece.cell)
            piece.entry = (name, fraction_of(point))
            needed = max(piece.bits, BITS * (1 + (fineness + 24) // BITS))
            piece.children = [_Piece(half, needed) for half in halves(piece.cell, name, point)]
            for child in piece.children:
                self._settle(child)
        pieces = reversed(list(postorder(root, lambda piece: tuple(reversed(piece.children)))))  # type: ignore[arg-type]
        return Step(cover, {"cells": [piece.entry for piece in pieces], "bits": bits + BITS})

    def _settle(self, piece: _Piece) -> None:
        """Bound a literal on the cell, or queue it."""
        self._count += 1
        self._search.spend((40 + 3 * weight(self._goal)) * (1 + piece.bits // 256))
        centre = {name: middle(side) for name, side in piece.cell.items()}
        values = self._values(piece, centre)
        promising = [i for i, value in enumerate(values) if value is None or not value < 0]
        with precision(piece.bits):
            for index, order in self._forms(promising, piece.bits):
                if holds_on(self._goal.literals[index], piece.cell, order):
                    piece.entry = (index, order, piece.bits)
                    return
        if not promising:
            self._report(piece.cell, centre)
        doubt = max((float(value) for value in values if value is not None), default=0.0)
        if not all(side.bounded for side in piece.cell.values()):
            doubt = math.inf
        heapq.heappush(self._waiting, (doubt, -self._count, piece))

    def _forms(self, literals: list[int], bits: int) -> Iterator[tuple[int, int]]:
        """Each literal with the order of a form to try on it, the cheap ones first."""
        yield from ((index, 0) for index in literals)
        for index in literals:
            expr, polynomial = self._goal.literals[index].expr, self._polynomials[index]
            if polynomial is not None:
                order, work = 2, 30 + polynomial.coefficients * 3
            elif len(expr.variables) > 1:
                order, work = 1, size(expr) * 2 * len(expr.variables)
            else:
                order = min(_FIRST_ORDER + self._count // 24, _LAST_ORDER)
                work = size(expr) * (2 + order // 3)
            self._search.spend(work * (1 + bits // 256))
            yield index, order

    def _values(self, piece: _Piece, centre: dict[str, arb]) -> list[arb | None]:
        """The literals at the centre, raising the piece's precision while none stands clear of the rounding."""
        for bits in (piece.bits, 2 * piece.bits, 4 * piece.bits):
            values = [value_at(expr, centre, bits) for expr, _ in self._goal.literals]
            clear = [value for value in values if value is not None and value.rel_accuracy_bits() > 16]
            if len(clear) == len(values) or any(value > 0 for value in clear):
                piece.bits = bits
                break
        return values

    def _report(self, cell: Cell, centre: dict[str, arb]) -> None:
        """Every literal is false at the centre: offer the simplest such point nearby."""
        for shrink in (2, 8, 64, 2**12, 2**30, None):
            point = {}
            for name, side in cell.items():
                value = fraction_of(centre[name])
                width = fraction_of(side.upper) - fraction_of(side.lower) if side.bounded else Fraction(1)
                reach = abs(width) / shrink if shrink else 0
                whole = self._goal.box[name].integer
                point[name] = number(round(value) if whole else simplest_between(value - reach, value + reach))
            if lies_in(point, self._goal) and fails_at(self._goal, point):
                raise Fails(point)

    def _axis(self, piece: _Piece) -> str:
        """The variable that contributes most to the width of the bound."""
        cell, names = piece.cell, tuple(piece.cell)
        if len(names) == 1:
            return names[0]
        if unbounded := [name for name in names if not cell[name].bounded]:
            return min(unbounded, key=lambda name: float(abs(middle(cell[name]))))
        widths = {name: float(side.upper - side.lower) for name, side in cell.items()}
        if self._polynomials[0] is not None:
            return max(names, key=widths.__getitem__)
        with precision(piece.bits):
            ranges = Ranges()
            slopes = ranges.of(gradient(self._goal.literals[0].expr, names), cell)
        if len(self._goal.literals) > 1 or not (ranges.regular and all(slope.bounded for slope in slopes)):
            return max(names, key=widths.__getitem__)
        spread = {name: float(s.upper - s.lower) * widths[name] for name, s in zip(names, slopes, strict=True)}
        return max(names, key=lambda name: (spread[name], widths[name]))
