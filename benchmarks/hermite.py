"""The exact Hermite system and chain-rule matrix, against SymPy's general methods."""

from collections.abc import Callable, Iterator

import sympy
from sympy.core.cache import clear_cache

from benchmarks.timing import Comparison, cpu_seconds
from verify.fourier import chain_rule_matrix, hermite_solution, hermite_system, one_sided_matrix
from verify.fourier.jumps import chain_rule, derivations


def _cold(work: Callable[[], object]) -> float:
    clear_cache()
    hermite_system.__wrapped__.cache_clear()
    derivations.composite_derivative.cache_clear()
    chain_rule._general_rows.cache_clear()
    return cpu_seconds(work)


def _by_elimination(m: int) -> object:
    system = hermite_system(m)
    matrix = system.matrix.applyfunc(sympy.expand_complex)
    return sympy.linsolve((matrix, system.data), list(system.unknowns))


def _by_bell_polynomials(m: int) -> object:
    x = sympy.Symbol("x", real=True)
    slopes = [sympy.Function("z")(x).diff(x, s) for s in range(1, m + 1)]
    return sympy.Matrix(m + 1, m + 1, lambda s, j: sympy.bell(s, j, slopes))


def comparisons() -> Iterator[Comparison]:
    hermite_solution(0), chain_rule_matrix(1), _by_elimination(0)  # imports are not timed
    ours, theirs = _cold(lambda: hermite_solution(2)), _cold(lambda: _by_elimination(2))
    yield Comparison("Hermite solution, m = 2", "SymPy linsolve", ours, theirs, 2)
    ours, theirs = _cold(lambda: chain_rule_matrix(12)), _cold(lambda: _by_bell_polynomials(12))
    yield Comparison("A(x), m = 12", "SymPy bell", ours, theirs, 2)
    both = _cold(lambda: (hermite_system(12), hermite_solution(12)))
    yield Comparison("Hermite system and solution, m = 12", None, both, target=2)
    limits = _cold(lambda: [one_sided_matrix(12, side) for side in (-1, 1)])
    yield Comparison("A(0-) and A(0+), m = 12", None, limits, target=2)
