"""What is known of signs, ranges and wholeness: from assumptions, from factors and from Arb."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import accumulate
from operator import and_

from flint import arb, fmpq, fmpz

from verify.kernel.algebra.forms import HALF, PI, Form
from verify.kernel.algebra.polynomials import UNIT, Atom, Exponent, Monomial, Polynomial
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.numbers.balls import Balls
from verify.kernel.numbers.evaluation import evaluate
from verify.kernel.numbers.spans import (
    ANY_SIGN,
    LINE,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    Span,
    image,
    product_signs,
)
from verify.kernel.terms.tree import Expr

QUICK_BITS = (64, 256)
PATIENT_BITS = (1024, 4096, 16384)


def numeric_sign(constant: Expr, precisions: Iterable[int]) -> int | None:
    """The sign of a constant, if Arb sees it at one of these precisions."""
    for bits in precisions:
        try:
            value: arb = evaluate(constant, Balls(bits))
        except Unresolved:
            continue
        if value.is_zero() or value != 0:
            return int(value > 0) - int(value < 0)
    return None


class Knowledge(ABC):
    """Facts about one unknown point. Questions may be asked only of forms that are defined there."""

    def __init__(self, integers: Iterable[str] = ()) -> None:
        self._integers = frozenset(integers)
        self._bounds: dict[Polynomial, Span] = {}
        self._nonzero: set[Polynomial] = set()
        self._signs: dict[Form, Signs] = {}
        self._spans: dict[Atom, Span] = {}

    @abstractmethod
    def vanishes(self, form: Form) -> bool:
        """The thorough zero test."""

    def learn(self, form: Form, signs: Signs) -> None:
        """Record that the form has one of these signs."""
        if form.rational is not None:
            return
        self._nonzero.update(piece for piece, power in form.factors[1] if power < 0 or 0 not in signs)
        self._signs.clear()
        flip, rest = self._undetermined(form, nonzero=0 not in signs)
        self._bound(rest, product_signs(signs, flip))
        below = self.signs(Form(form.bottom)) - NULL
        if len(below) == 1:
            self._bound(form.top, product_signs(signs, below))
        self._signs.clear()
        self._spans.clear()

    def signs(self, form: Form) -> Signs:
        """The signs that the form may have."""
        if (value := form.top.rational) is not None and form.is_polynomial:
            return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL
        if form not in self._signs:
            found = ANY_SIGN
            for signs in self._evidence(form):
                found = found & signs or found  # an empty set would mean that there is no such point
                if len(found) == 1:
                    break
            self._signs[form] = found
        return self._signs[form]

    def excludes(self, form: Form, signs: Signs) -> bool:
        """Whether the form cannot have any of these signs, even if that was assumed."""
        if form.rational is not None:
            return not signs & self.signs(form)
        return not all(accumulate(self._evidence(form), and_, initial=signs))

    def span(self, form: Form) -> Span:
        """An interval that holds the form's value."""
        span = self._polynomial_span(form.top)
        return span if form.is_polynomial else span / self._polynomial_span(form.bottom)

    def is_whole(self, form: Form) -> bool:
        terms = form.top.terms.items()
        return form.is_polynomial and all(c.q == 1 and all(self._is_whole(*pair) for pair in m) for m, c in terms)

    def _is_whole(self, atom: Atom, power: Exponent) -> bool:
        match atom.kind if power.denominator == 1 or atom.kind == "exp" else None:
            case "variable":
                return atom.variables <= self._integers
            case "abs":
                return self.is_whole(atom.arguments[0])
            case "pow":
                base, exponent = atom.arguments
                return self.is_whole(base) and self.is_whole(exponent) and self.signs(exponent) <= NONNEGATIVE
            case "exp":
                growth = atom.arguments[0].scaled(power)
                logs = [a for a in growth.top.common_monomial if a.kind == "log" and self.is_whole(a.arguments[0])]
                counts = (growth / Form(Polynomial.of(log)) for log in logs if not log.variables)
                return any(self.is_whole(count) and self.signs(count) <= NONNEGATIVE for count in counts)
        return atom.kind in ("floor", "sign", "parity")

    def _evidence(self, form: Form) -> Iterator[Signs]:
        if not form.variables:
            yield self._constant_signs(form)
        yield self.span(form).signs
        content, factors = form.factors
        if len(factors) == 1 and factors[0][1] == 1:
            yield NONZERO if factors[0][0] in self._nonzero else ANY_SIGN
            if lone := Form(factors[0][0]).lone_atom:
                yield product_signs(self._atom_signs(lone[0]), POSITIVE if content > 0 else NEGATIVE)
            return
        each = [_power_signs(self.signs(Form(piece)), power) for piece, power in factors]
        yield reduce(product_signs, each, POSITIVE if content > 0 else NEGATIVE)
        flip, rest = self._undetermined(form, nonzero=False)
        yield product_signs(flip, self._polynomial_span(rest).signs)

    def _constant_signs(self, form: Form) -> Signs:
        try:
            found = numeric_sign(form.to_expr(), QUICK_BITS)
            if found is None:
                found = 0 if self.vanishes(form) else numeric_sign(form.to_expr(), PATIENT_BITS)
        except Undefined:
            return ANY_SIGN
        return ANY_SIGN if found is None else frozenset([found])

    def _undetermined(self, form: Form, *, nonzero: bool) -> tuple[Signs, Polynomial]:
        """A sign, and the product of those factors that leave the form's sign open."""
        content, factors = form.factors
        flip, rest = POSITIVE if content > 0 else NEGATIVE, UNIT
        for piece, power in factors:
            signs = _power_signs(self.signs(Form(piece)), power)
            if signs in (POSITIVE, NEGATIVE):
                flip = product_signs(flip, signs)
            elif power % 2 or not nonzero:
                rest *= piece ** (2 - power % 2)
        return flip, rest

    def _bound(self, polynomial: Polynomial, signs: Signs) -> None:
        for offset, scale, shape in _splits(polynomial):
            found = (Span.with_signs(signs) - self._termwise(offset)) / scale
            self._bounds[shape] = self._bounds.get(shape, LINE) & found

    def _polynomial_span(self, polynomial: Polynomial) -> Span:
        span = self._termwise(polynomial)
        if self._bounds:
            for offset, scale, shape in _splits(polynomial):
                if shape in self._bounds:
                    span &= self._termwise(offset) + scale * self._bounds[shape]
        return span.whole() if self.is_whole(Form(polynomial)) else span

    def _termwise(self, polynomial: Polynomial) -> Span:
        terms = [self._term_span(monomial, value) for monomial, value in polynomial.terms.items()]
        return reduce(Span.__add__, terms) if terms else Span.of(0)

    def _term_span(self, monomial: Monomial, coefficient: fmpq) -> Span:
        span = _point(coefficient.p, coefficient.q)
        for atom, power in monomial:
            span *= self._atom_span(atom) if power == 1 else self._atom_span(atom) ** Span.of(power)
        return span

    def _atom_span(self, atom: Atom) -> Span:
        if atom not in self._spans:
            span = self._own_span(atom) & Span.with_signs(self._atom_signs(atom))
            if atom.kind != "root":
                span &= self._bounds.get(Polynomial.of(atom), LINE)
            self._spans[atom] = span.whole() if self._is_whole(atom, 1) else span
        return self._spans[atom]

    def _own_span(self, atom: Atom) -> Span:
        match atom.kind:
            case "written" if atom.arguments[0].op == "enclosed":
                return Span.of(*atom.arguments[0].payload.bounds)
            case "variable" | "written":
                return LINE
            case "parity":
                return Span.of(-1, 1)
        spans = [self.span(argument) & Span.with_signs(self.signs(argument)) for argument in atom.arguments]
        return spans[0] & Span.with_signs(NONNEGATIVE) if atom.kind == "root" else image(atom.kind, *spans)

    def _atom_signs(self, atom: Atom) -> Signs:
        """The signs that spans would miss, by rounding or for want of a gap."""
        match atom.kind:
            case "parity":
                return NONZERO
            case "sign" | "cbrt":
                return self.signs(atom.arguments[0])
            case "abs":
                return _power_signs(self.signs(atom.arguments[0]), 2)
            case "pow" if 0 not in self.signs(atom.arguments[0]):
                return NONZERO
            case "sin":
                angle = atom.arguments[0]
                return self._arch(angle) & product_signs(self._arch(-angle), NEGATIVE)
            case "cos":
                return self._arch(atom.arguments[0] + PI * HALF)
        return ANY_SIGN

    def _arch(self, angle: Form) -> Signs:
        """The signs of the sine, if the angle is within [0, pi]."""
        if not angle.variables or -1 in (rising := self.signs(angle)):
            return ANY_SIGN
        return ANY_SIGN if -1 in (falling := self.signs(PI - angle)) else product_signs(rising, falling)


def _power_signs(signs: Signs, power: int) -> Signs:
    return frozenset(sign ** abs(power) for sign in signs if sign or power > 0) or NONZERO


@lru_cache(maxsize=4096)
def _point(top: fmpz, bottom: fmpz) -> Span:
    return Span.of(Fraction(int(top), int(bottom)))


@lru_cache(maxsize=10_000)
def _splits(polynomial: Polynomial) -> list[tuple[Polynomial, Span, Polynomial]]:
    """Ways to write it as offset + scale * shape: with a rational offset, and with all that is constant."""
    constant = [m for m in polynomial.terms if not any(atom.variables for atom, _ in m)]
    found = []
    for taken in ([()], constant) if any(constant) else ([()],):
        scale, shape = Polynomial({m: c for m, c in polynomial.terms.items() if m not in taken}).primitive
        if scale:
            offset = Polynomial({m: c for m, c in polynomial.terms.items() if m in taken})
            found.append((offset, _point(scale.p, scale.q), shape))
    return found
