"""Polynomials on a simplex, as homogeneous forms in its barycentric coordinates.

Divided by the multinomial numbers, a form's coefficients are its Bernstein coefficients: the polynomial's values
are weighted means of them, and its mean over the simplex is their plain mean.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from operator import add, truediv

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx


@cache
def ring(size: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("v", size), "deglex")


def linear_form(values: Sequence[fmpq]) -> fmpq_mpoly:
    """The affine function with these values at the vertices."""
    return ring(len(values)).from_dict(dict(zip(exponents(len(values), 1), values, strict=True)))


@cache
def one(size: int, degree: int) -> fmpq_mpoly:
    """The constant 1 as a form of this degree. Its coefficients are the multinomial numbers."""
    return linear_form([fmpq(1)] * size) ** degree


@cache
def exponents(size: int, degree: int) -> list[tuple[int, ...]]:
    """In the order of a form's terms."""
    return [tuple(map(picks.count, range(size))) for picks in combinations_with_replacement(range(size), degree)]


def degree_of(polynomial: fmpq_mpoly) -> int:
    return max(int(polynomial.total_degree()), 0)


def raised(form: fmpq_mpoly, degree: int) -> fmpq_mpoly:
    return form * one(form.context().nvars(), degree - degree_of(form))


def difference(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    degree = max(degree_of(left), degree_of(right))
    return raised(left, degree) - raised(right, degree)


@cache
def _multinomials(size: int, degree: int) -> list[fmpq]:
    return one(size, degree).coeffs()


def _dense(form: fmpq_mpoly) -> list[fmpq]:
    powers = exponents(form.context().nvars(), degree_of(form))
    return form.coeffs() if len(form) == len(powers) else [form[power] for power in powers]


def coefficients(form: fmpq_mpoly) -> list[fmpq]:
    """The Bernstein coefficients, in the order of `exponents`."""
    return list(map(truediv, _dense(form), _multinomials(form.context().nvars(), degree_of(form))))


def term_count(size: int, degree: int) -> int:
    return math.comb(degree + size - 1, degree)


@cache
def _gram(size: int, degree: int) -> fmpq_mat:
    """The means of the products of two monomials."""
    powers = exponents(size, degree)
    factorials = [[math.prod(map(math.factorial, map(add, a, b))) for b in powers] for a in powers]
    return fmpq_mat(factorials) / math.perm(2 * degree + size - 1, 2 * degree)


def mean_square(form: fmpq_mpoly) -> fmpq:
    """
    >>> mean_square(linear_form([fmpq(0), fmpq(1)]))
    1/3
    """
    row = fmpq_mat([_dense(form)])
    return (row * _gram(form.context().nvars(), degree_of(form)) * row.transpose())[0, 0]


def halves(dimension: int) -> Iterator[list[tuple[int, int]]]:
    """Freudenthal's 2^d equal parts of a simplex; the pair (i, j) is the midpoint of vertices i and j."""
    for steps in product((0, 1), repeat=dimension):
        path = [(0, sum(steps))]
        for step in steps:
            path.append((path[-1][0] + step, path[-1][1] + 1 - step))
        yield path
