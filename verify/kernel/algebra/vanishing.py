"""The thorough zero test, for relations that the normal form leaves alone so as to stay readable."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from flint import fmpq

from verify.kernel.algebra.algebraic import is_algebraic, is_algebraic_zero
from verify.kernel.algebra.forms import NOUGHT, PI, UNITY, Form
from verify.kernel.algebra.knowledge import Knowledge
from verify.kernel.algebra.polynomials import MAX_PRODUCT, Atom, Monomial, Polynomial, TooLarge
from verify.kernel.algebra.trigonometry import rotation
from verify.kernel.numbers.spans import NONPOSITIVE, POSITIVE, product_signs

Waves = dict[tuple[Form, int], fmpq]  # (phase, k) stands for i^k exp(i phase), with k = 0 or 1

_MAX_COMPARED_ATOMS = 16
_MAX_WAVE_POWER = 100


def vanishes(known: Knowledge, polynomial: Polynomial) -> bool:
    """True only if the polynomial is certainly zero."""
    if len(polynomial.terms) < 2:
        return not polynomial.terms
    rest = polynomial.without(polynomial.common_monomial)
    return _by_exponentials(known, rest) or any(known.vanishes(form) for form in _sufficient(known, rest))


def _sufficient(known: Knowledge, polynomial: Polynomial) -> Iterator[Form]:
    """Simpler forms, any one of which is zero only if the polynomial is."""
    yield from _with_equal_atoms_merged(known, polynomial)
    yield from _without_logarithms(polynomial)
    yield from _without_angles(known, polynomial)
    yield from _without_square_root(known, polynomial)


def _by_exponentials(known: Knowledge, polynomial: Polynomial) -> bool:
    """Write sines and cosines as complex exponentials, and see whether each exponential's coefficient is zero."""
    groups: dict[tuple[object, ...], list[tuple[Monomial, fmpq]]] = {}
    growths: dict[Form, None] = {}
    work = 0
    for monomial, coefficient in polynomial.terms.items():
        growth = Form.sum(atom.arguments[0].scaled(n) for atom, n in monomial if atom.kind == "exp")
        if growth not in growths and len(growths) < _MAX_COMPARED_ATOMS:
            growth = next((other for other in growths if known.vanishes(growth - other)), growth)
            growths[growth] = None
        numbers = tuple(pair for pair in monomial if is_algebraic(pair[0]))
        periodic = tuple(pair for pair in monomial if pair[0].kind in ("sin", "cos") and pair not in numbers)
        others = tuple(pair for pair in monomial if pair[0].kind != "exp" and pair not in numbers + periodic)
        waves = _waves(periodic)
        if (work := work + len(waves)) > MAX_PRODUCT:
            raise TooLarge("too many sines and cosines")
        for wave, weight in waves.items():
            groups.setdefault((wave, growth, others), []).append((numbers, coefficient * weight))
    return all(is_algebraic_zero(Polynomial.sum(terms)) for terms in groups.values())


@lru_cache(maxsize=2048)
def _waves(monomial: Monomial) -> Waves:
    if not monomial:
        return {(NOUGHT, 0): fmpq(1)}
    atom, power = monomial[-1]
    earlier = _waves(monomial[:-1])
    if power > _MAX_WAVE_POWER or len(earlier) * power > MAX_PRODUCT // 10:
        raise TooLarge("too many sines and cosines")
    result: Waves = {}
    count = int(power)
    for falling in range(count + 1):
        # cos = (z + 1/z)/2 and sin = i^3 (z - 1/z)/2
        weight = fmpq(math.comb(count, falling), 2**count)
        quarters = 3 * count + 2 * falling if atom.kind == "sin" else 0
        shift = atom.arguments[0].scaled(count - 2 * falling)
        for (phase, turned), value in earlier.items():
            halves, imaginary = divmod(turned + quarters, 2)
            key = (phase + shift, imaginary)
            result[key] = result.get(key, fmpq(0)) + value * weight * (-1) ** halves
    return result


def _with_equal_atoms_merged(known: Knowledge, polynomial: Polynomial) -> Iterator[Form]:
    functions = [atom for atom in polynomial.atoms if atom.kind not in ("variable", "pi", "written")]
    for kept, dropped in combinations(functions[:_MAX_COMPARED_ATOMS], 2):
        pairs = zip(kept.arguments, dropped.arguments, strict=False)
        if kept.kind == dropped.kind and all(known.vanishes(one - other) for one, other in pairs):
            groups = polynomial.by_powers_of(dropped).items()
            yield Form.sum(Form(rest * Polynomial.of(kept, n)) for n, rest in groups)
            return


def _multiples(polynomial: Polynomial, kinds: tuple[str, ...]) -> list[tuple[int, Atom]]:
    """The polynomial, up to a factor, as whole multiples of such atoms; empty if it is not one."""
    terms = polynomial.primitive[1].terms.items()
    if all(len(m) == 1 and m[0][1] == 1 and m[0][0].kind in kinds for m, _ in terms):
        return [(int(value.p), monomial[0][0]) for monomial, value in terms]
    return []


def _without_logarithms(polynomial: Polynomial) -> Iterator[Form]:
    if terms := _multiples(polynomial, ("log",)):
        yield Form.product(atom.arguments[0] ** count for count, atom in terms) - UNITY


def _without_angles(known: Knowledge, polynomial: Polynomial) -> Iterator[Form]:
    """An angle within (-pi, pi) is zero if its sine is."""
    if counts := [count for count, atom in _multiples(polynomial, ("asin", "atan", "pi")) if atom.kind != "pi"]:
        angle = Form(polynomial.primitive[1]).scaled(Fraction(1, math.gcd(*counts)))
        if known.signs(PI - angle) == known.signs(PI + angle) == POSITIVE:
            yield rotation(known, angle)[1]


def _without_square_root(known: Knowledge, polynomial: Polynomial) -> Iterator[Form]:
    """a + b sqrt(u) is zero if a and b differ in sign and a^2 = b^2 u."""
    for atom in reversed(polynomial.atoms):
        half = Fraction(1, 2) if atom.kind == "root" else 1
        groups = polynomial.by_powers_of(atom)
        if atom.cycle and atom.cycle[0] == 2 * half and set(groups) == {0, half} and not is_algebraic(atom):
            free, weight = Form(groups[0]), Form(groups[half])
            if atom.kind != "parity" and product_signs(known.signs(free), known.signs(weight)) <= NONPOSITIVE:
                yield free * free - weight * weight * Form(atom.cycle[1])
                return
