"""Singular Fourier-Padé approximation, after Driscoll and Fornberg. It needs the coefficients and the break points.

With z = exp(i pi s), the target is twice the real part of c_0/2 + c_1 z + c_2 z^2 + ..., which has a logarithm at
each singularity z_j. That series is matched, as far as it is known, by (p + sum of r_j log(1 - z/z_j))/q with
polynomials p, q and r_j. The logarithms and the poles near them keep its error from being certified here.
"""

import cmath
import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from flint import acb, acb_mat, acb_poly, arb, fmpq

from verify.arithmetic import precision
from verify.classical.quadrature import graded_integral
from verify.classical.target_data import DATA_BITS, TargetData, highest_mode

_NEAR_THE_CIRCLE = 0.02
_MOST_MODES = 200  # the work grows with the cube of their number


@dataclass(frozen=True)
class SingularPade:
    numerator: acb_poly
    denominator: acb_poly
    logarithms: tuple[tuple[acb, acb_poly], ...]  # 1/z_j and r_j
    parameters: int
    choices: tuple[()] = ()
    certified: ClassVar[bool] = False

    def __call__(self, s: arb) -> arb:
        z = acb(s).exp_pi_i()
        top = sum((factor(z) * (1 - z * turn).log() for turn, factor in self.logarithms), self.numerator(z))
        return 2 * (top.mid() / self.denominator(z).mid()).real

    def distance(self, problem: TargetData) -> arb:
        def squared_error(s: arb) -> float:
            return float((self(s) - problem.value(s)) / problem.size) ** 2

        poles = np.roots([complex(c) for c in reversed(self.denominator.coeffs())])
        near = [cmath.log(pole) / (1j * math.pi) for pole in poles if abs(abs(pole) - 1) < _NEAR_THE_CIRCLE]
        negligible = float(problem.floor / problem.size) ** 2
        with precision(DATA_BITS + 56):
            squared = sum(graded_integral(squared_error, *ends, near, negligible) for ends in problem.pieces)
        return problem.size * arb(squared).sqrt()


def singular_pade(problem: TargetData, budget: int) -> SingularPade | None:
    places, breaks = problem.singularities, len(problem.pieces) - 1
    highest = min(highest_mode(budget - breaks), max(_MOST_MODES, 2 * len(places)))
    if highest < max(len(places), 1):
        return None
    # The authors' split of the degrees, which favours the denominator.
    free = highest - len(places)
    q_degree = math.ceil(free / (len(places) + 1.5))
    r_degree = (free - q_degree) // (len(places) + 1)
    p_degree = free - q_degree - len(places) * r_degree

    series = [(c / problem.size).mid() / (1 if k else 2) for k, c in enumerate(problem.coefficients[: highest + 1])]
    logarithms = [_logarithm(place, highest) for place in places]
    # With q(0) = 1, the terms of q * series - sum of r_j * log_j beyond the degree of p have to vanish.
    orders = range(p_degree + 1, highest + 1)
    columns = [_shifted(series, shift, orders) for shift in range(1, q_degree + 1)]
    columns += [_shifted(terms, shift, orders) for terms in logarithms for shift in range(r_degree + 1)]
    with precision(2 * DATA_BITS + 100):
        unknowns = _least_norm_solution(columns, [-series[k] for k in orders], problem.noise)

    denominator = acb_poly([1, *unknowns[:q_degree]])
    factors = [-acb_poly(unknowns[at : at + r_degree + 1]) for at in range(q_degree, len(unknowns), r_degree + 1)]
    rest = denominator * acb_poly(series)
    for factor, terms in zip(factors, logarithms, strict=True):
        rest -= factor * acb_poly(terms)
    return SingularPade(
        acb_poly([c.mid() for c in rest.coeffs()[: p_degree + 1]]) * problem.size,
        denominator,
        tuple((acb(-place).exp_pi_i(), factor * problem.size) for place, factor in zip(places, factors, strict=True)),
        2 * highest + 1 + breaks,
    )


def _logarithm(place: fmpq, degree: int) -> list[acb]:
    """The series of log(1 - z/z_j)."""
    return [acb(0), *((-acb(-k * place).exp_pi_i() / k).mid() for k in range(1, degree + 1))]


def _shifted(terms: list[acb], shift: int, orders: range) -> list[acb]:
    return [terms[k - shift] if k >= shift else acb(0) for k in orders]


def _least_norm_solution(columns: list[list[acb]], right_side: list[acb], noise: arb) -> list[acb]:
    """Damped at the level of the noise, since the system is singular whenever fewer terms already match exactly."""
    if not columns:
        return []
    adjoint = acb_mat(columns).conjugate()
    normal = (adjoint * adjoint.conjugate().transpose()).mid()
    for index in range(len(columns)):
        normal[index, index] += noise * noise
    # No enclosure is needed: whatever comes out defines the approximant, whose error is then measured.
    solution = normal.solve((adjoint * acb_mat([[term] for term in right_side])).mid(), algorithm="approx")
    return [term.mid() for term in solution.entries()]
