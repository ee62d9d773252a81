"""Everything about the strips of one arrangement at one width."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.kernel.caching import cached_property
from verify.limits import DIGITS
from verify.relu.geometry.arrangement import Arrangement, read_delta
from verify.relu.geometry.planes import PlaneLike
from verify.relu.geometry.strip_polynomial import StripPolynomial
from verify.relu.geometry.surds import Surd
from verify.typed import typed

VOLUMES = ("volume", "strip_sum", "union_bound", "sharp_bound")
_MOST_TERMS = 60
_MOST_BITS = 1000


def is_short(*values: Surd) -> bool:
    """Whether the exact numbers are worth printing."""
    terms = [term for value in values for term in value.terms]
    return len(terms) <= _MOST_TERMS * len(values) and all(c.height_bits() <= _MOST_BITS for _, c in terms)


@dataclass(frozen=True)
class Strips:
    """All values are exact. Each but the volume is computed when it is first asked for."""

    arrangement: Arrangement
    delta: Fraction
    volume: Surd

    @property
    def cells(self) -> int:
        return self.arrangement.cell_count

    @property
    def planes(self) -> int:
        return len(self.arrangement.planes)

    @cached_property
    def strip_sum(self) -> Surd:
        return self.arrangement.strip_sum(self.delta)

    @property
    def union_bound(self) -> Surd:
        return self.arrangement.union_bound(self.delta)

    @property
    def sharp_bound(self) -> Surd:
        return self.arrangement.sharp_bound(self.delta)

    @cached_property
    def polynomial(self) -> StripPolynomial:
        """The volume for small delta, which may not reach as far as this delta."""
        return self.arrangement.polynomial()

    @cached_property
    def polynomial_at_delta(self) -> StripPolynomial:
        """A polynomial whose range includes this delta."""
        return self.polynomial if self.polynomial.holds_at(self.delta) else self.arrangement.polynomial(self.delta)

    def __repr__(self) -> str:
        return f"Strips(volume={self.volume if is_short(self.volume) else self.volume.enclosure().text(15)})"

    def to_json(self, digits: int = 15) -> dict[str, Any]:
        DIGITS.check(digits)
        return {
            **{name: getattr(self, name).enclosure(digits).to_json(digits) for name in VOLUMES},
            **({"exact": str(self.volume)} if is_short(self.volume) else {}),
            "cells": self.cells,
            "dimension": self.arrangement.dimension,
            "planes": self.planes,
            "polynomial": _described(self.polynomial),
            "polynomial_at_delta": _described(self.polynomial_at_delta),
        }


def _described(polynomial: StripPolynomial) -> dict[str, str]:
    end = polynomial.valid_to
    return {
        "expression": str(polynomial),
        "from": str(polynomial.start),
        "to": "oo" if end is None else str(end),
    }


@typed
def strips(planes: Iterable[PlaneLike], delta: object, *, dimension: int | None = None, radius: object = 1) -> Strips:
    """The points of [-radius, radius]^dimension within delta of some plane. For irrational input, see `enclose_strips`.

    >>> result = strips(["x1 = 0", "x1 + x2 = 0"], "1/10")
    >>> result.volume, result.cells, result.union_bound
    (19/50 + 9*sqrt(2)/25, 4, 4*sqrt(2)/5)
    """
    width = read_delta(delta)
    arrangement = Arrangement.of(planes, dimension=dimension, radius=radius)
    return Strips(arrangement, width, arrangement.strip_volume(width))
