"""Sparse polynomials over Q in atoms. The only relations applied here are those of roots, such as sqrt(u)^2 = u."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import Any, Self
from weakref import WeakValueDictionary

from flint import fmpq

from verify.kernel.caching import cached_property
from verify.kernel.numbers.arithmetic import Unresolved
from verify.kernel.terms.rationals import to_fmpq
from verify.kernel.terms.tree import INTERNING, Node, fold

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]  # positive exponents, in the atoms' order

MAX_PRODUCT = 40_000  # pairs of terms in one multiplication
MAX_BITS = 200_000  # of one coefficient
_MAX_WORK = 4_000_000  # pairs times bits
_MAX_EXPANDED_POWER = 300
_MAX_NESTING = 64  # about twice the number of functions within each other

_atoms: WeakValueDictionary[tuple[Any, ...], Atom] = WeakValueDictionary()
_serials = count()


class TooLarge(Unresolved):
    """The exact form would be too large to be worth computing."""


class Atom:
    """A value that is treated as an unknown. Equal atoms are one object.

    Their order depends on content alone, but for atoms that print alike, such as two measurements with one name.

    Attributes:
        kind: "variable", "pi", "root", a function's name, and so on.
        arguments: Forms, or one formula for a variable and for what is kept as written.
        cycle: A pair (n, p) with atom^n = p, by which higher powers are lowered.
    """

    kind: str
    arguments: tuple[Any, ...]
    cycle: tuple[int, Polynomial] | None
    variables: frozenset[str]
    order: tuple[int, str, int]

    def __new__(cls, kind: str, *arguments: Any, cycle: tuple[int, Polynomial] | None = None) -> Self:
        atom = _atoms.get((kind, *arguments))
        if atom is None:
            depth = max((argument.depth for argument in arguments), default=0)
            if depth > _MAX_NESTING and kind != "written":
                raise TooLarge("the exact form is nested too deeply")
            atom = object.__new__(cls)
            atom.kind, atom.arguments, atom.cycle = kind, arguments, cycle
            atom.variables = frozenset().union(*(argument.variables for argument in arguments))
            atom.order = depth, f"{kind} {_shortened(' '.join(map(_description, arguments)))}", next(_serials)
            with INTERNING:
                atom = _atoms.setdefault((kind, *arguments), atom)
        return atom  # type: ignore[return-value]

    def __repr__(self) -> str:
        return f"<{self.order[1]}>"

    def __lt__(self, other: Atom) -> bool:
        return self.order < other.order


def _shortened(text: str) -> str:
    return text if len(text) < 80 else blake2b(text.encode()).hexdigest()[:32]


def _description(argument: object) -> str:
    """Written out in full, a formula with shared parts could be exponentially long."""
    if not isinstance(argument, Node):
        return repr(argument)
    return fold(argument, lambda node, parts: _shortened(f"{node.op} None {parts}" if parts else _leaf(node)))


def _leaf(node: Node) -> str:
    """Stored proofs number their rows in the order that these words give."""
    if node.op in ("number", "enclosed"):
        return " ".join(str(to_fmpq(end)) for end in ([node.payload] if node.op == "number" else node.payload.bounds))
    return {"e": "E", "and": "True", "or": "False"}.get(node.op, str(node.op if node.payload is None else node.payload))


class Polynomial:
    """An immutable sum of terms."""

    def __init__(self, terms: Mapping[Monomial, fmpq]) -> None:
        self.terms = terms

    @staticmethod
    def constant(value: fmpq | int) -> Polynomial:
        return Polynomial({(): fmpq(value)} if value else {})

    @staticmethod
    def of(atom: Atom, exponent: Exponent = 1) -> Polynomial:
        return lowered({atom: exponent})

    @staticmethod
    def sum(terms: Iterable[tuple[Monomial, fmpq]]) -> Polynomial:
        total: dict[Monomial, fmpq] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        return Polynomial({monomial: coefficient for monomial, coefficient in total.items() if coefficient})

    @cached_property
    def sorted_terms(self) -> list[tuple[Monomial, fmpq]]:
        """The leading term first."""
        return sorted(self.terms.items(), key=lambda term: term[0][::-1], reverse=True)

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for monomial in self.terms for atom, _ in monomial})

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @property
    def rational(self) -> fmpq | None:
        return fmpq(0) if not self.terms else self.terms.get(()) if len(self.terms) == 1 else None

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset((monomial, value.p, value.q) for monomial, value in self.terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __repr__(self) -> str:
        return repr(self.sorted_terms)

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial.sum([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return Polynomial({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def scaled(self, factor: fmpq) -> Polynomial:
        if factor == 1:
            return self
        return Polynomial({monomial: factor * value for monomial, value in self.terms.items()} if factor else {})

    def __mul__(self, other: Polynomial) -> Polynomial:
        pairs, bits = len(self.terms) * len(other.terms), self.bits + other.bits
        if pairs > MAX_PRODUCT or bits > MAX_BITS or pairs * bits > _MAX_WORK:
            raise TooLarge("the exact form grows too large")
        for one, rest in ((self, other), (other, self)):
            if (factor := one.rational) is not None:
                return rest.scaled(factor)
        return Polynomial.sum(
            (monomial, a * b * c)
            for left, a in self.terms.items()
            for right, b in other.terms.items()
            for monomial, c in _monomial_product(left, right).terms.items()
        )

    def __pow__(self, exponent: int) -> Polynomial:
        if exponent < 2:
            return self if exponent else UNIT
        if exponent.bit_length() > 64 or (len(self.terms) > 1 and self.variables and exponent > _MAX_EXPANDED_POWER):
            raise TooLarge("the exponent is too large to expand")
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @cached_property
    def bits(self) -> int:
        return max((value.height_bits() for value in self.terms.values()), default=0)

    @cached_property
    def primitive(self) -> tuple[fmpq, Polynomial]:
        """A rational, times a polynomial with coprime whole coefficients and a positive leading one."""
        if not self.terms:
            return fmpq(0), UNIT
        content = fmpq(0)
        for value in self.terms.values():
            content = content.gcd(value)
        content *= 1 if self.sorted_terms[0][1] > 0 else -1
        return content, self.scaled(1 / content)

    @cached_property
    def common_monomial(self) -> dict[Atom, Exponent]:
        first, *rest = (dict(monomial) for monomial in self.terms or [()])
        lowest = {atom: min([power, *(other.get(atom, 0) for other in rest)]) for atom, power in first.items()}
        return {atom: power for atom, power in lowest.items() if power}

    def without(self, common: Mapping[Atom, Exponent]) -> Polynomial:
        """The quotient by a monomial that divides every term."""
        return Polynomial(
            {monomial_of({a: n - common.get(a, 0) for a, n in m}): value for m, value in self.terms.items()}
        )

    def by_powers_of(self, atom: Atom) -> dict[Exponent, Polynomial]:
        groups: dict[Exponent, dict[Monomial, fmpq]] = {}
        for monomial, value in self.terms.items():
            powers = dict(monomial)
            groups.setdefault(powers.pop(atom, 0), {})[tuple(powers.items())] = value
        return {power: Polynomial(terms) for power, terms in groups.items()}


NOTHING, UNIT = Polynomial.constant(0), Polynomial.constant(1)


def monomial_of(powers: Mapping[Atom, Exponent]) -> Monomial:
    return tuple(sorted((atom, int(n) if n.denominator == 1 else n) for atom, n in powers.items() if n))


@lru_cache(maxsize=50_000)
def _monomial_product(left: Monomial, right: Monomial) -> Polynomial:
    powers = dict(left)
    for atom, power in right:
        powers[atom] = powers.get(atom, 0) + power
    return lowered(powers)


def lowered(powers: dict[Atom, Exponent]) -> Polynomial:
    released = []
    for atom, power in powers.items():
        if atom.cycle and power >= atom.cycle[0]:
            turns, powers[atom] = divmod(power, atom.cycle[0])
            released.append(atom.cycle[1] ** int(turns))
    return math.prod(released, start=Polynomial({monomial_of(powers): fmpq(1)}))
