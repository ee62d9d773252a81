"""One real variable: expand at the ends and wherever the sides touch, and subdivide the rest."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain

from verify.arithmetic import precision, to_fraction
from verify.arithmetic.exact import simplify
from verify.formula import Expr, number
from verify.prover.checker.case_rules import split
from verify.prover.checker.cells import Cell
from verify.prover.checker.expansions import expand
from verify.prover.checker.germs import Cancelled, Germs
from verify.prover.checker.goals import Goal, Rejected
from verify.prover.checker.numeric_rules import end, end_of
from verify.prover.checker.ranges import exactly
from verify.prover.search.engine import Fails, Search, Step, Stuck, size
from verify.prover.search.guesses import closed_forms, landmarks
from verify.prover.search.points import (
    BITS,
    PRECISIONS,
    fails_at,
    lies_in,
    lies_strictly_in,
    rational_ends,
    sign_at,
    value_at,
)
from verify.prover.search.subdivision import Subdivision, narrowness

_LENGTHS = (3, 6, 12, 24)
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
        if clear is not None:
            bits = max(bits, clear)
        elif (options := search.once(_expansion, search, goal, inward, min(depth, 1))) is not None:
            return search.by(end, goal, depth, inward=inward, **options)
        else:
            stubborn = ("-oo" if inward > 0 else "oo") if point is None else str(point)
    inside = [
        p[name] for p in search.survey(goal).zeros if p[name] is not interval.lower and p[name] is not interval.upper
    ]
    try:
        if inside and len(inside) < 4 and sign_at(goal.literals[0].expr, {name: inside[0]}) != 1:
            raise _Touches(inside[0])
        cells = (60 if stubborn else 1500) * 4**depth
        return Subdivision(search, goal, _Watch(search, goal)).run(cells=cells, finest=100 * 3**depth, bits=bits)
    except _Touches as touch:
        where = touch.point
    except Stuck as stuck:
        if stubborn is None:
            raise
        raise Stuck(
            goal, f"the expansion at {name} = {stubborn} has no leading term of known sign", stuck.near
        ) from None
    return search.by(split, goal, depth, name=name, parts=[where], apart=True)


def _bits_to_clear(goal: Goal, point: dict[str, Expr]) -> int | None:
    """The precision at which a literal is clearly true at the point, if it is."""
    for bits in PRECISIONS:
        values = [value_at(expr, point, bits) for expr, _ in goal.literals]
        if any(value is not None and value > 0 and value.rel_accuracy_bits() > 8 for value in values):
            return bits
        if bits > BITS and all(sign_at(expr, point) != 1 for expr, _ in goal.literals):
            break
    return None


def _expansion(search: Search, goal: Goal, inward: int, depth: int) -> dict[str, object] | None:
    """The options with which the `end` rule applies, if there are any."""
    lower, upper = rational_ends(goal.domains[0][1])
    point = end_of(goal.domains[0][1], inward)[0]
    far = upper if inward > 0 else lower
    room = Fraction(1)
    if far is not None:
        room = 1 / max(-inward * far, Fraction(1)) if point is None else (upper or 0) - (lower or 0)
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
) -> tuple[int | None, dict[str, object]]:
    """The sign near the end, on the first width that shows it. Raises `Cancelled` if more terms might help."""
    bits, cancelled = 2 * BITS + 2 * start, 0
    for halvings in _HALVINGS:
        width = Fraction(1, 2 ** (start + halvings))
        search.spend(size(expr) * (10 + length * length))
        try:
            with precision(bits):
                germs = Germs(exactly(width), length)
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
    for digits in (*range(1, 6), *range(6, 50, 4), 60, 80, 120, 200, 400, 1000):
        scale = number(10) ** (first + digits) if first + digits > 6 else number(10 ** (first + digits))
        if point is None:
            near = scale if inward < 0 else -scale
        elif point is number(0):
            near = inward / scale
        else:
            near = point + 1 / scale if inward > 0 else point - 1 / scale
        if first + digits <= 6:
            near = simplify(near)
        if fails_at(goal, {name: near}) and lies_in({name: near}, goal):
            raise Fails({name: near})


class _Watch:
    """Looks for a closed form in the cells that resist, each time they have become much narrower."""

    def __init__(self, search: Search, goal: Goal) -> None:
        self._search, self._goal = search, goal
        self._looked: dict[int, list[Fraction]] = {}

    def __call__(self, cell: Cell) -> None:
        ((name, side),) = cell.items()
        level = (narrowness(side) // 10).bit_length()
        if not level or narrowness(side) > 2**16:
            return
        lower, upper = to_fraction(side.lower), to_fraction(side.upper)
        width, earlier = upper - lower, self._looked.setdefault(level, [])
        if any(
            abs(lower - place) < Fraction(max(1, abs(place)), 2 ** (10 * 2 ** (level - 1) - 3)) for place in earlier
        ):
            return
        earlier.append(lower)
        self._search.spend(1000)
        for point in self._candidates(name, lower - 2 * width, upper + 2 * width):
            if self._touches(name, point):
                raise _Touches(point)

    def _candidates(self, name: str, lower: Fraction, upper: Fraction) -> Iterator[Expr]:
        marks = (mark for expr, _ in self._goal.literals for mark in landmarks(expr, name))
        for point in chain(closed_forms(lower, upper), marks):
            value = value_at(point, {}, 1024)
            if value is not None and lower <= to_fraction(value) <= upper:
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
