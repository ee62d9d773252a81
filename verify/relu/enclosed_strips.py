"""Strips about planes with any real coefficients: the exact volume for rational planes nearby, plus what that moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.arithmetic import Enclosure, decimal_text, enclose
from verify.errors import InputError, NotReached
from verify.formula import ZERO, Expr, Min, as_expr, rational_value, sqrt, total
from verify.limits import DIGITS
from verify.relu.geometry.arrangement import Arrangement, digit_limit, listed_planes, read_delta
from verify.relu.geometry.planes import DIMENSION, Coefficients, Plane, PlaneLike, read_coefficients, read_constant
from verify.relu.geometry.real_cells import count_cells, distinct_planes
from verify.relu.geometry.surds import Surd
from verify.relu.strip_volumes import VOLUMES
from verify.typed import typed

_WORKING_DIGITS = 110  # more than any rounded plane keeps


@dataclass(frozen=True)
class EnclosedStrips:
    """The counts are exact. ``arrangement`` and ``delta`` are the rational ones nearby, for drawing."""

    volume: Enclosure
    strip_sum: Enclosure
    union_bound: Enclosure
    sharp_bound: Enclosure
    cells: int
    planes: int
    arrangement: Arrangement = field(repr=False)
    delta: Fraction = field(repr=False)

    def to_json(self, digits: int = 15) -> dict[str, Any]:
        counts = {"cells": self.cells, "dimension": self.arrangement.dimension, "planes": self.planes}
        return {**{name: getattr(self, name).to_json(digits) for name in VOLUMES}, **counts}


@typed
def enclose_strips(
    planes: Iterable[PlaneLike], delta: object, *, dimension: int | None = None, radius: object = 1, digits: int = 15
) -> EnclosedStrips:
    """`strips` for planes, delta and radius that may be irrational.

    >>> result = enclose_strips(["x1 + sqrt(3)*x2 = 0", "x1 = pi/4"], "1/20")
    >>> result.volume.text(12), result.cells
    ('0.419393102292', 4)
    """
    DIGITS.check(digits)
    width, half_side = read_constant(delta, "delta"), read_constant(radius, "the radius")
    for what, length in (("delta", width), ("the radius", half_side)):
        if _value(length) <= 0:
            raise InputError(f"{what} must be positive, not {str(length)[:40]}")
    typed = list(map(read_coefficients, listed_planes(planes)))
    longest = max(map(len, typed), default=2)
    distinct = distinct_planes([(*plane, *[ZERO] * (longest - len(plane))) for plane in typed])
    columns = [k for k in range(longest) if not k or any(rational_value(plane[k]) != 0 for plane in distinct)]
    places = digit_limit(len(columns) - 1 if len(distinct) > 1 else 1).most
    rounded = [_rounded(plane, places) for plane in distinct]
    near_width = read_delta(_value(width))
    size = DIMENSION.check(longest - 1 if dimension is None else dimension)
    if columns[-1] > size:
        raise InputError(f"a plane has the coordinate x{columns[-1]}, beyond x{size}; raise the dimension")
    nearby = Arrangement.of(rounded, dimension=size, radius=_short(_value(half_side), places))

    # Two strips differ only within the shift of their two edges, and no section of a unit cube exceeds sqrt(d).
    side = 2 * max(enclose(half_side).upper, nearby.radius)
    shifts = [_shift(*pair, side / 2) + abs(width - near_width) for pair in zip(distinct, rounded, strict=True)]
    box, section = (2 * half_side) ** size, sqrt(size) * side ** (size - 1)
    moved = abs(box - nearby.box_volume)
    unseen = Fraction(1, 10 ** (3 * _WORKING_DIGITS))  # so that a shift of zero is not refined in vain
    slack = sum((enclose(4 * (s + unseen) * section + moved, digits=3).upper for s in shifts), Fraction(0))

    def widened(value: Surd) -> Enclosure:
        near = value.enclosure(_WORKING_DIGITS)
        result = Enclosure(max(near.lower - slack, Fraction(0)), near.upper + slack)
        if value.terms and not result.has_digits(digits):
            raise NotReached(
                f"irrational planes are held to {places} digits here, which gives only {result.text(digits)} for a "
                "volume; ask for fewer digits, or write the coefficients as decimals"
            )
        return result

    def bound(square: int) -> Enclosure:
        strips = 2 * len(distinct) * width * sqrt(square) * (2 * half_side) ** (size - 1)
        return enclose(Min(box, strips), digits=digits)

    singles = (Arrangement((plane.padded(size),), size, nearby.radius) for plane in rounded)
    return EnclosedStrips(
        widened(nearby.strip_volume(near_width)),
        widened(Surd.total(single.strip_volume(near_width) for single in singles)),
        bound(size),
        bound(min(size, 2)),
        count_cells([tuple(plane[k] for k in columns) for plane in distinct], half_side),
        len(distinct),
        nearby,
        near_width,
    )


def _value(constant: Expr) -> Fraction:
    known = rational_value(constant)
    return enclose(constant, digits=_WORKING_DIGITS).midpoint if known is None else known


def _short(value: Fraction, places: int) -> Fraction:
    """A close fraction of at most so many digits; the value itself if it is too small for one."""
    return value.limit_denominator(max(10 ** (places - 1) // (int(abs(value)) + 1), 1)) or value


def _rounded(plane: Coefficients, places: int) -> Plane:
    """Scaled by a power of ten, so that short decimals among the coefficients stay exact."""
    values = list(map(_value, plane))
    scale = Fraction(10) ** (places - 1 - Decimal(decimal_text(max(map(abs, values)), 1)).adjusted())
    constant, *normal = (round(value * scale) for value in values)
    if not any(normal):
        raise InputError(f"a plane's distance from the origin exceeds the limit here, 1e{places - 1}")
    return Plane.of(normal, -constant)


def _shift(plane: Coefficients, rounded: Plane, radius: Fraction) -> Expr:
    """How far the signed distances to the two planes can differ, within the box."""
    gaps = [a - b for a, b in zip(_unit(plane), _unit((-rounded.offset, *rounded.normal)), strict=True)]
    return abs(gaps[0]) + radius * total(list(map(abs, gaps[1:])))


def _unit(coefficients: Sequence[Expr | int]) -> list[Expr]:
    entries = list(map(as_expr, coefficients))
    norm = sqrt(total([entry * entry for entry in entries[1:]]))
    return [entry / norm for entry in entries]
