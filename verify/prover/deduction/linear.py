"""The search for rows that add up to a contradiction, with each product of atoms as an unknown of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, combinations_with_replacement, product
from typing import Any, NamedTuple

from flint import fmpq

from verify.kernel.algebra.forms import UNITY, Form
from verify.kernel.algebra.normal import Normalizer
from verify.kernel.rules.linear.rows import Recipe, Row, bounded, exact_quotient, signed, times
from verify.kernel.terms.rationals import from_fmpq, to_fmpq
from verify.prover.deduction.simplex import CONSTANT, Inequality, Tableau

Terms = list[list[Any]]

_MAX_ROWS = 400  # added by one round of products


_product = lru_cache(maxsize=50_000)(Form.__mul__)


class Derived(NamedTuple):
    row: Row
    recipe: Recipe


class Relaxation:
    """The rows so far, and a point that satisfies them if their unknowns are taken as independent."""

    def __init__(self, known: Normalizer, tick: Callable[[], None]) -> None:
        self._known, self._tick = known, tick
        self._tableau = Tableau(tick)
        self._rows: dict[Row, Recipe] = {}
        self._recipes: list[Recipe] = []  # one for each row of the tableau
        self._unknowns: dict[Form, int] = {UNITY: CONSTANT}
        self._parts: dict[Form, Recipe] = {UNITY: ("one",)}
        self._given: list[Derived] = []
        self._latest: list[Derived] = []

    def assume(self, rows: Sequence[Row]) -> Terms | None:
        """Add given rows. The result is a contradiction, if one is found."""
        given = [Derived(row, ("given", len(self._given) + place)) for place, row in enumerate(rows)]
        self._given = [*self._given, *given]
        return self._add(given)

    def trial(self, rows: Sequence[Row]) -> Terms | None:
        """A contradiction with these further rows, which are not kept."""
        other = Relaxation(self._known, self._tick)
        other._tableau, other._given, other._recipes = self._tableau.copy(), self._given, list(self._recipes)
        other._rows, other._parts, other._unknowns = dict(self._rows), dict(self._parts), self._unknowns
        return other.assume(rows)

    def satisfies(self, row: Row) -> bool:
        self._tick()
        return self._tableau.satisfies(Inequality(self._linear([row.form]), row.strict))

    def value(self, form: Form) -> Fraction:
        """The form at the point, with a small number for the margin by which strict rows hold."""
        finite, margin = self._tableau.value(self._linear([form]))
        return from_fmpq(finite + margin / 1024)

    @property
    def is_linear(self) -> bool:
        """Whether products of rows have nothing to add."""
        atoms = (part.lone_atom for part in self._parts if part != UNITY)
        return all(lone and lone[1] == 1 and not lone[0].cycle for lone in atoms)

    def multiply(self) -> Terms | None:
        """Add one round of products that reach terms which are there already."""
        first_round = not self._latest
        base = [it for it in self._given if len(it.row.form.parts) > 1]
        if first_round:
            signs = [it for it in self._given if len(it.row.form.parts) == 1]
            pairs = chain(combinations_with_replacement(base, 2), product(base, signs))
            products = [*self._scalings(base), *self._pairs(pairs), *self._ratios()]
        else:
            latest = self._latest[: _MAX_ROWS // 4]
            products = [*self._pairs((a, b) for a in latest for b in base), *self._scalings([*base, *latest])]
        fresh = {it.row: it for it in products if it.row not in self._rows and not it.row.is_trivial}
        self._latest = sorted(fresh.values(), key=lambda it: self._novelty(it.row.form))[:_MAX_ROWS]
        return self._add(self._latest)

    def _add(self, derived: Sequence[Derived]) -> Terms | None:
        found = list(derived)
        for row, recipe in derived:
            for place, (_, part) in enumerate(row.form.parts):
                self._tick()
                if part not in self._parts:
                    self._parts[part] = ("part", recipe, place)
                    found += self._bounds(part, self._parts[part])
        inequalities = []
        for row, recipe in found:
            self._tick()
            if row not in self._rows:
                self._rows[row] = recipe
                for summands in filter(None, ([row.form], row.summands)):
                    inequalities.append(Inequality(self._linear(summands), row.strict))
                    self._recipes.append(recipe)
        weights = self._tableau.conflict(inequalities)
        if weights is None:
            return None
        return [[f"{int(w.p):x}", f"{int(w.q):x}", self._recipes[place]] for place, w in weights.items()]

    def _linear(self, summands: Iterable[Form]) -> dict[int, fmpq]:
        coefficients: dict[int, fmpq] = {}
        for ratio, part in (pair for form in summands for pair in form.parts):
            unknown = self._unknowns.setdefault(part, len(self._unknowns))
            coefficients[unknown] = coefficients.get(unknown, fmpq(0)) + to_fmpq(ratio)
        return coefficients

    def _bounds(self, value: Form, recipe: Recipe) -> Iterator[Derived]:
        for side in ("above", "below", "signed"):
            row = signed(self._known, value) if side == "signed" else bounded(self._known, value, side)
            if row is not None:
                yield Derived(row, (side, recipe))

    def _novelty(self, form: Form) -> int:
        self._tick()
        return sum(part not in self._parts for _, part in form.parts)

    def _is_present(self, one: Form, other: Form) -> bool:
        self._tick()
        return _product(one, other) in self._parts

    def _pairs(self, pairs: Iterable[tuple[Derived, Derived]]) -> Iterator[Derived]:
        for one, other in pairs:
            left, right = ([part for _, part in it.row.form.parts if part != UNITY] for it in (one, other))
            if any(self._is_present(a, b) for a in left for b in right):
                yield Derived(times(one.row, other.row), ("times", one.recipe, other.recipe))

    def _scalings(self, rows: Sequence[Derived]) -> Iterator[Derived]:
        """Each row, times whatever takes one of its terms to another term, and times each denominator."""
        bottoms = {
            Form(row.form.bottom): ("bottom", recipe) for row, recipe in self._given if not row.form.is_polynomial
        }
        for row, recipe in rows:
            factors: dict[Form, Recipe] = dict(bottoms)
            for place, (_, part) in enumerate(row.form.parts):
                for factor, source in self._quotients(part, ("part", recipe, place)) if part != UNITY else ():
                    if sum(not self._is_present(factor, other) for _, other in row.form.parts) <= 1:
                        factors.setdefault(factor, source)
            opposite = self._rows.get(Row(-row.form, False))
            for factor, source in factors.items():
                self._tick()
                if opposite is not None:
                    yield Derived(Row(row.form * factor, False), ("multiple", recipe, opposite, source))
                elif (sign := signed(self._known, factor)) is not None:
                    yield Derived(times(row, sign), ("times", recipe, ("signed", source)))

    def _quotients(self, part: Form, source: Recipe) -> Iterator[tuple[Form, Recipe]]:
        for target, recipe in list(self._parts.items()):
            self._tick()
            if target != part and (factor := exact_quotient(self._known, target, part)) is not None:
                yield factor, ("over", recipe, source)

    def _ratios(self) -> Iterator[Derived]:
        """Where one term is a bounded multiple of another."""
        for part, source in list(self._parts.items()):
            if part != UNITY and (sign := signed(self._known, part)) is not None:
                for factor, recipe in self._quotients(part, source):
                    if not factor.bottom.variables:
                        for bound in self._bounds(factor, recipe):
                            yield Derived(times(bound.row, sign), ("times", bound.recipe, ("signed", source)))
