"""Certified errors against the fastest uncertified method, Gauss-Legendre quadrature on graded panels.

The baseline is handed the Hermite coefficients. It sizes its panels for each cell, and gets the same 15 digits.
"""

import math
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import mpmath
from flint import acb, acb_poly, arb

from benchmarks.timing import Comparison, command_seconds, cpu_seconds
from verify import precision
from verify.fourier import construct

TARGET = "1 + x if x <= 0 else 1 + cos(pi*x)"
FIGURE_7 = [(m, 10 * 2**j, 20) for m in (1, 2, 3, 4) for j in range(7)]

_BITS = 100
_NODES = 24
_MODES_PER_PANEL = 3  # on each side of 0, so that a panel holds three periods of the squared error

Cell = tuple[int, int, int]


@dataclass(frozen=True)
class _Library:
    real: Callable[[arb], Any]
    sin_cos: Callable[[Any], tuple[Any, Any]]
    complex: Callable[[Any, Any], Any]
    polynomial: Callable[[list[Any]], Callable[[Any], Any]]
    plain: Callable[[Any], Any]  # drops a radius, which the recursion would inflate


_LIBRARIES = {
    "arb": _Library(arb.mid, arb.sin_cos, acb, acb_poly, arb.mid),
    "mpmath": _Library(
        lambda value: mpmath.mpf(value.mid()),
        lambda value: mpmath.cos_sin(value)[::-1],
        mpmath.mpc,
        lambda terms: lambda z: mpmath.polyval(terms[::-1], z),
        lambda value: value,
    ),
}


def gauss_legendre_errors(cells: Sequence[Cell], *, library: str = "arb") -> list[float]:
    """Uncertified L^2 errors for target (29), in Arb's midpoints or in mpmath."""
    with precision(_BITS), mpmath.workprec(_BITS):
        return [_cell_error(cell, _LIBRARIES[library]) for cell in cells]


def _cell_error(cell: Cell, library: _Library) -> float:
    m, W, L = cell
    built, pi = construct(TARGET, m=m, W=W, L=L), library.real(arb.pi())
    jump, ends = ([[*map(library.real, w)] for w in waves(_BITS)] for waves in (built.jump_waves, built.end_waves))

    def waves_at(waves: list[list[Any]], y: Any) -> Any:
        return sum(a * s + b * c for w, a, b in waves for s, c in [library.sin_cos(w * y)])

    def without(x: Any, step: Any) -> Any:
        z = step + library.sin_cos(x)[0]
        return (1 + x if x < 0 else 1 + library.sin_cos(pi * x)[1]) - z - waves_at(jump, z) - waves_at(ends, x)

    def turn(x: Any) -> Any:
        return library.complex(*library.sin_cos(pi * x)[::-1])

    panels = math.ceil(W / 2 / _MODES_PER_PANEL)
    even = [arb(j) / panels for j in range(panels + 1)]
    coefficients = [0] * (W // 2 + 1)
    for x, weight in _nodes(even, library):
        term, back = weight * without(x, 1 if x > 0 else -1), turn(-x)
        for k in range(len(coefficients)):
            coefficients[k] += term
            term *= back
    series = library.polynomial([coefficients[0] / 2, *coefficients[1:]])
    graded = [arb(2) ** -j for j in range(L + 1, 0, -1) if 2**j > panels]
    total = 0
    for x, weight in _nodes([even[0], *graded, *even[1:]], library):
        y = library.sin_cos(pi * x / 2)[0]
        for _ in range(L - 1):
            y = library.plain(y + library.sin_cos(pi * y)[0] / pi)
        error = library.plain(without(x, y) - series(turn(x)).real)
        total += weight * error * error
    return math.sqrt(total)


def _nodes(ends: list[arb], library: _Library) -> Iterator[tuple[Any, Any]]:
    rule = [arb.legendre_p_root(_NODES, k, weight=True) for k in range(_NODES)]
    for low, high in pairwise(ends):
        for node, weight in rule:
            x = (low + high + node * (high - low)) / 2
            yield from ((library.real(side * x), library.real(weight * (high - low) / 2)) for side in (-1, 1))


def _cold(statement: str) -> float:
    """CPU seconds for a statement in a new process, after its imports, so that no cache helps."""
    program = (
        "import time, verify; from benchmarks.errors import *; verify.error, verify.fourier_coefficients\n"
        f"start = time.process_time(); {statement}; print(time.process_time() - start)"
    )
    return float(subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout)


def _arb_coefficients(highest: int) -> list[acb]:
    """Of exp(-x^2) sign(x), one piece at a time, by Arb's own certified integrator."""

    def coefficient(k: int) -> acb:
        def integrand(x: acb, _: bool) -> acb:
            return (-x * x).exp() * (-k * x).exp_pi_i()

        return (acb.integral(integrand, 0, 1) - acb.integral(integrand, -1, 0)) / 2

    with precision(64):
        return [coefficient(k) for k in range(highest + 1)]


def comparisons() -> Iterator[Comparison]:
    figure = _cold("[verify.error(TARGET, m=m, W=W, L=L) for m, W, L in FIGURE_7]")
    job, narrow = "Figure 7's 28 errors to 15 digits, in one process", [cell for cell in FIGURE_7 if cell[1] <= 160]
    in_arb = cpu_seconds(lambda: gauss_legendre_errors(FIGURE_7))
    yield Comparison(job, "Gauss-Legendre in Arb midpoints, uncertified", figure, in_arb, 4)
    in_mpmath = cpu_seconds(lambda: gauss_legendre_errors(narrow, library="mpmath"))
    yield Comparison(job, "the same in mpmath, for the 20 cells with W <= 160 only", figure, in_mpmath, 50)

    sign = command_seconds(["error", "sign(x)", "-L", "200", "--digits", "50"])
    yield Comparison("`verify error`: sign network, L = 200, 50 digits", None, sign, target=1)
    narrower, wide, wider = (
        command_seconds(["error", TARGET, "-m", "8", "-W", str(W), "-L", "300", "--digits", "30"])
        for W in (1_024, 10_240, 102_400)
    )
    yield Comparison("`verify error`: target (29), m = 8, W = 10,240, L = 300, 30 digits", None, wide, target=20)
    yield Comparison("the same, against 15 times the time for W = 1,024", None, wide, target=15 * narrower)
    yield Comparison("W = 102,400, against 15 times the time for W = 10,240", None, wider, target=15 * wide)

    ours = _cold("verify.fourier_coefficients('exp(-x^2)*sign(x)', 500)")
    theirs = cpu_seconds(lambda: _arb_coefficients(500))
    yield Comparison("501 certified Fourier coefficients to 15 digits", "Arb's acb.integral", ours, theirs, 2)
