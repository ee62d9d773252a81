"""A polynomial on each piece of the target, with a certified error."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from flint import arb, arb_poly

from verify.classical.target_data import TargetData, sampler
from verify.kernel.caching import cached_property
from verify.measure import Model, Segment

_BELOW_FLOOR = 2.0**-40


@dataclass(frozen=True)
class PiecewisePolynomial:
    model: Model
    parameters: int
    choices: tuple[tuple[int, int], ...] = ()
    certified: ClassVar[bool] = True

    @classmethod
    def on_pieces(cls, problem: TargetData, polynomials: list[arb_poly], parameters: int) -> "PiecewisePolynomial":
        """Each polynomial is in the variable that runs from -1 to 1 on its piece. Its midpoints define it."""
        exact = (arb_poly([c.mid() for c in polynomial.coeffs()]) for polynomial in polynomials)
        segments = (Segment(*ends, polynomial, arb(0)) for ends, polynomial in zip(problem.pieces, exact, strict=True))
        return cls(Model(tuple(segments)), parameters)

    def __call__(self, s: arb) -> arb:
        return self._value(s)

    @cached_property
    def _value(self) -> Callable[[arb], arb]:
        return sampler(self.model)

    def distance(self, problem: TargetData) -> arb:
        negligible = problem.floor * _BELOW_FLOOR  # on a short panel, that is most of a polynomial of high degree
        difference = Model(tuple(segment.trimmed(negligible) for segment in (problem.model - self.model).segments))
        return (difference * difference).integral().nonnegative_part().sqrt()
