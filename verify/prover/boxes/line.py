"""One real variable: expand at the ends and wherever the sides touch, and subdivide the rest."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

from flint import arb

from verify.arithmetic import precision
from verify.certificates.writing import Step
from verify.formula import ZERO, Expr, number, to_fmpq
from verify.kernel.algebra import simplify
from verify.kernel.germs.expansions import expand
from verify.kernel.germs.germs import Cancelled, Germs
from verify.kernel.numbers.ranges import Cell, fraction_of
from verify.kernel.rejection import Rejected
from verify.kernel.rules.boxes.case_rules import split
from verify.kernel.rules.boxes.cells import coefficients_at
from verify.kernel.rules.boxes.numeric_rules import end, end_of
from verify.kernel.rules.goals import Goal
from verify.prover.boxes.engine import Fails, Search, Stuck, size
from verify.prover.boxes.guesses import closed_forms, landmarks, suggested_points
from verify.prover.boxes.points import (
    BITS,
    PRECISIONS,
    fails_at,
    lies_in,
    lies_strictly_in,
    rational_ends,
    sign_at,
    value_at,
)
from verify.prover.boxes.subdivision import Subdivision, narrowness

_LENGTHS = (3, 6, 12, 24, 48)
_HALVINGS = (2, 3, 5, 8, 12, 18, 28, 44, 70, 110, 180, 300, 500, 1000)  # of the width, for each try


class _Touches(Exception):
    def __init__(self, point: Expr) -> None:
        self.point = point


def on_a_line(search: Search, goal: Goal, depth: int) -> Step:
    ((name, interval),) = goal.domains
    bits, stubborn = BITS, None
    for inward in (1, -1):
        point = end_of(interval, inward)[0]
        clear = None if point is None else _bits_to_clear(goal, {name: point})
        if point is None or clear is None or not _is_analytic(goal, point, clear):
            options = search.once(_expansion, search, goal, inward, min(depth, 2))
            if options is not None:
                return search.by(end, goal, depth, inward=inward, **options)
        if clear is None:
            stubborn = ("-oo" if inward > 0 else "oo") if point is None else str(point)
        bits = max(bits, clear or 0)
    for zero in (point[name] for point in search.survey(goal).zeros):
        if _bits_to_clear(goal, {name: zero}) is None and lies_strictly_in(zero, interval):
            return search.by(split, goal, depth, name=name, parts=[zero], apart=True)
    try:
        subdivision = Subdivision(search, goal, _Watch(search, goal, cuts=stubborn is None))
        return subdivision.run(cells=(60 if stubborn else 1500) * 4**depth, finest=100 * 3**depth, bits=bits)
    except _Touches as touch:
        where = touch.point
    except Stuck as stuck:
        if stubborn is None:
            raise
        raise Stuck(goal, f"the series at {name} = {stubborn} has no first term of known sign", stuck.near) from None
    return search.by(split, goal, depth, name=name, parts=[where], apart=True)


def _is_analytic(goal: Goal, point: Expr, bits: int) -> bool:
    name, centre = goal.domains[0][0], value_at(point, {}, bits)
    with precision(bits):
        return centre is not None and any(
            (found := coefficients_at(expr, name, centre, 1)) is not None and found[0] > 0 for expr, _ in goal.literals
        )


def _bits_to_clear(goal: Goal, point: dict[str, Expr]) -> int | None:
    """The precision at which a literal is clearly true at the point, if it is."""
    for bits in PRECISIONS:
        values = [value_at(expr, point, bits) for expr, _ in goal.literals]
        if any(value is not None and value > 0 and value.rel_accuracy_bits() > 8 for value in values):
            return bits
        if bits > BITS and all(sign_at(expr, point) != 1 for expr, _ in goal.literals):
            break
    return None


def _expansion(search: Search, goal: Goal, inward: int, depth: int) -> dict[str, Any] | None:
    """The options with which the `end` rule applies, if there are any."""
    lower, upper = rational_ends(goal.domains[0][1])
    point = end_of(goal.domains[0][1], inward)[0]
    far = upper if inward > 0 else lower
    room = Fraction(1)
    if far is not None:
        room = 1 / max(-inward * far, Fraction(1)) if point is None else Fraction((upper or 0) - (lower or 0))
    start = max(0, room.denominator.bit_length() - room.numerator.bit_length())
    undecided = list(range(len(goal.literals)))
    negative = 0
    for length in _LENGTHS[: 3 + depth]:
        for index in list(undecided):
            try:
                sign, options = _leading_sign(search, goal.literals[index].expr, point, inward, length, start)
            except Cancelled:
                continue
            if sign == 1 or (sign == 0 and not goal.literals[index].strict):
                return {"literal": index, **options}
            undecided.remove(index)
            negative += sign is not None
    if negative == len(goal.literals) or undecided:
        _approach(goal, point, inward, start)
    return None


def _leading_sign(
    search: Search, expr: Expr, point: Expr | None, inward: int, length: int, start: int
) -> tuple[int | None, dict[str, Any]]:
    """The sign near the end, on the first width that shows it. Raises `Cancelled` if more terms might help."""
    bits, cancelled = 2 * BITS + 2 * start, 0
    for halvings in _HALVINGS:
        width = Fraction(1, 2 ** (start + halvings))
        search.spend(size(expr) * (10 + length**2 + length**3 // 16))
        try:
            with precision(bits):
                germs = Germs(to_fmpq(width), length)
                germ = expand(germs, expr, point, inward)
                sign = -1 if germ and germs.leading_sign(germ) < 0 else germs.sign(germ)
            return sign, {"width": width, "length": length, "bits": bits}
        except Cancelled as failure:
            if failure.exact and bits < PRECISIONS[-1]:
                bits *= 4
            elif (cancelled := cancelled + 1) > (length >= _LENGTHS[2]) * 3:
                raise
        except Rejected:
            bits = max(bits, 2 * BITS + 2 * halvings)
    return None, {}


def _approach(goal: Goal, point: Expr | None, inward: int, start: int) -> None:
    """Look for a failure ever closer to the end."""
    name, first = goal.domains[0][0], start * 3 // 10
    short = [number(lead * 10**digits) for digits in range(first, 6) for lead in (1, 2, 3, 5)]
    long = [number(10) ** (first + digits) for digits in (*range(6, 50, 2), 60, 80, 120, 200, 400, 1000)]
    for scale in (*short, *long):
        if point is None:
            near = scale if inward < 0 else -scale
        elif point is ZERO:
            near = inward / scale
        else:
            near = point + 1 / scale if inward > 0 else point - 1 / scale
        if fails_at(goal, {name: near}) and lies_in({name: near}, goal):
            raise Fails({name: simplify(near) if scale in short and near.depth < 3 else near})


class _Watch:
    """Looks for a closed form in the cells that resist, each time they have become much narrower."""

    def __init__(self, search: Search, goal: Goal, *, cuts: bool) -> None:
        self._search, self._goal, self._cuts = search, goal, cuts
        self._looked: dict[int, list[tuple[arb, arb]]] = {}

    def __call__(self, cell: Cell) -> None:
        ((name, side),) = cell.items()
        level = (narrowness(side) // 10).bit_length()
        earlier = self._looked.setdefault(level, [])
        if not 0 < level < 12 or any(abs(side.lower - place) < reach for place, reach in earlier):
            return
        earlier.append((side.lower, 16 * (side.upper - side.lower)))
        lower, upper = fraction_of(side.lower), fraction_of(side.upper)
        width = upper - lower
        self._search.spend(500 * level)
        with precision(1024):
            candidates = list(self._candidates(name, lower - 2 * width, upper + 2 * width, level))
        for point in candidates:
            if self._touches(name, point) and self._cuts:
                raise _Touches(point)

    def _candidates(self, name: str, lower: Fraction, upper: Fraction, level: int) -> Iterator[Expr]:
        sources = [expr for expr, _ in self._goal.literals]
        find = landmarks if level < 3 else suggested_points  # the costlier ideas wait until the cell is very narrow
        marks = (mark for expr in sources for mark in self._search.once(find, expr, name, work=40 * size(expr)))
        for point in chain(closed_forms(lower, upper), marks):
            value = value_at(point, {}, 1024)
            if value is not None and to_fmpq(lower) <= value <= to_fmpq(upper):
                yield point

    def _touches(self, name: str, point: Expr) -> bool:
        values = [value_at(expr, {name: point}, 1024) for expr, _ in self._goal.literals]
        if any(value is not None and value > 0 for value in values):
            return False
        if not lies_strictly_in(point, self._goal.box[name]):
            return False
        if fails_at(self._goal, {name: point}):
            raise Fails({name: point})
        return True
