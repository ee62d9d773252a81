"""One case of a proof by contradiction: statements that hold at some point, and what plainly follows from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from threading import get_ident

from verify.kernel.algebra.forms import Form
from verify.kernel.algebra.normal import Normalizer, operands
from verify.kernel.caching import cached_property
from verify.kernel.numbers.arithmetic import Undefined
from verify.kernel.numbers.spans import NONNEGATIVE, NONPOSITIVE, SIGNS_OF
from verify.kernel.rules.linear import laws
from verify.kernel.rules.linear.rows import Row, relation_rows, sign_rows
from verify.kernel.rules.statements import alternatives, conjuncts, has_binder, ruled_out, sides_of
from verify.kernel.terms.building import Or
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.records import is_call
from verify.kernel.terms.sorts import RELATIONS
from verify.kernel.terms.tree import Expr, Statement, number, postorder, variable

_MOST_COMPARISONS = 2000  # their number grows as the square of the terms', and no deadline interrupts them


class Branch:
    """Everything here is a function of the hypotheses, so a proof may refer to rows and clauses by number."""

    def __init__(self, hypotheses: tuple[Statement, ...], integers: frozenset[str]) -> None:
        self.hypotheses, self.integers = hypotheses, integers
        self.relations = [part for part in hypotheses if part.op in RELATIONS]

    def extended(self, *statements: Statement) -> Branch:
        return branch_of((*self.hypotheses, *statements), self.integers)

    @cached_property
    def known(self) -> Normalizer:
        """Raises `Undefined` if the relations cannot all be defined."""
        return Normalizer(self.relations, self.integers)

    @cached_property
    def terms(self) -> list[Expr]:
        """Formulas that are defined, since the relations are."""
        everything = postorder(Statement("and", tuple(self.relations)), operands)
        return [node for node in everything if isinstance(node, Expr)]

    @cached_property
    def is_absurd(self) -> bool:
        try:
            return self.known is None or any(map(self.excludes, reversed(self.hypotheses)))
        except Undefined:
            return True

    def excludes(self, statement: Statement) -> bool:
        """Whether signs alone show that an asserted statement does not hold here."""
        return ruled_out(statement, self._excludes_relation)

    def _excludes_relation(self, relation: Statement) -> bool:
        try:
            return self.known.excludes(self.known.difference(relation), SIGNS_OF[relation.op])
        except Undefined:
            return True

    def rows_of(self, statement: Statement) -> list[Row]:
        """The inequalities that an asserted statement gives outright."""
        parts = (part for part in conjuncts(statement) if part.op in RELATIONS)
        return [row for part in parts for row in relation_rows(self.known, part)]

    @cached_property
    def rows(self) -> list[Row]:
        given = [*self.relations, *(bound for term in self.terms for bound in laws.bounds(term))]
        rows = [row for relation in given for row in self.rows_of(relation)]
        for term in self.terms:
            if term.op not in ("add", "sub", "neg", "number"):
                rows += sign_rows(self.known, self.known.form(term))
        return list(dict.fromkeys(row for row in rows if not row.is_trivial))

    @cached_property
    def choices(self) -> list[Statement]:
        """Disjunctions that are worth splitting on, the latest hypotheses first."""
        given = [Or(*sides_of(h)) if h.op == "ne" else h for h in self.hypotheses]
        own = (laws.cases(term, self.known) for term in self.terms)
        return self._open([*(h for h in reversed(given) if h.op == "or"), *(c for c in own if c is not None)])

    @cached_property
    def unfoldings(self) -> list[Statement]:
        return self._open(laws.unfoldings(self.terms, self.known))

    @cached_property
    def laws(self) -> list[Statement]:
        comparisons = islice(laws.comparisons(self.terms, self.known), _MOST_COMPARISONS)
        return self._open([*comparisons, *laws.logarithms(self.relations, self.known)])

    @cached_property
    def questions(self) -> list[Statement]:
        """Open signs of factors and of arguments, which would simplify forms and give signs to products."""
        calls = (term.args[:1] if term.op == "pow" else term.args * is_call(term.op) for term in self.terms)
        forms = [self.known.form(argument) for arguments in calls for argument in arguments]
        forms += [row.form for row in self.rows if sum(bool(piece.variables) for piece, _ in row.form.factors[1]) > 1]
        forms += [part for row in self.rows for _, part in row.form.parts if not part.lone_atom]
        pieces = dict.fromkeys(Form(piece) for form in forms for piece, _ in form.factors[1] if piece.variables)
        return self._open(
            c for piece in pieces if len(self.known.signs(piece)) > 1 for c in _orders(piece.to_expr(), 0)
        )

    @cached_property
    def placements(self) -> list[Statement]:
        """Where each variable lies among the constants, which would narrow its interval."""
        names = (term for term in self.terms if term.op == "variable")
        return self._open(clause for name in names for end in self._constants for clause in _orders(name, end))

    def clauses(self, kind: str) -> list[Statement]:
        """Statements that hold here."""
        return getattr(self, kind) if kind in CLAUSE_KINDS else []

    def _open(self, clauses: Iterable[Statement]) -> list[Statement]:
        present = set(self.hypotheses)
        return [c for c in dict.fromkeys(clauses) if not any(present.issuperset(conjuncts(a)) for a in alternatives(c))]

    @cached_property
    def _constants(self) -> list[Expr]:
        sides = (side for relation in self.relations for side in relation.args if not side.variables)
        return [side for side in dict.fromkeys(sides) if all(n.op != "enclosed" for n in postorder(side))]

    def interval(self, name: str) -> Interval:
        """An interval that holds the variable."""
        value = self.known.form(variable(name))
        span = self.known.span(value)
        candidates = [number(end) for end in (span.lower, span.upper) if not isinstance(end, float)]
        candidates += [end for end in self._constants if not has_binder(end)]
        is_whole = name in self.integers
        ends: list[tuple[Expr | None, bool]] = []
        for side in (NONNEGATIVE, NONPOSITIVE):
            best: tuple[Expr | None, bool] = None, True
            for end in candidates:
                room = self.known.signs(value - self.known.form(end))
                tighter = best[0] is None or self.known.signs(self.known.form(end - best[0])) <= side
                if room <= side and tighter and (end.op == "number" or not is_whole):
                    best = end, 0 not in room
            ends.append(best)
        (lower, lower_open), (upper, upper_open) = ends
        if lower is not None and upper is not None and self.known.truth(lower < upper) is not True:
            return Interval(lower, lower, integer=False) if self.known.truth(lower >= upper) else Interval(lower, None)
        return Interval(lower, upper, lower_open, upper_open, is_whole)


CLAUSE_KINDS = ("unfoldings", "choices", "laws", "questions", "placements")


def _orders(left: Expr, right: Expr | int) -> Iterator[Statement]:
    yield Or(left > right, left <= right)
    yield Or(left >= right, left < right)


def branch_of(statements: Iterable[Statement], integers: frozenset[str]) -> Branch:
    """The branch in which these asserted statements hold."""
    hypotheses = tuple(dict.fromkeys(part for whole in statements for part in conjuncts(whole)))
    return _branch(hypotheses, integers, get_ident())


@lru_cache(maxsize=512)
def _branch(hypotheses: tuple[Statement, ...], integers: frozenset[str], thread: int) -> Branch:
    return Branch(hypotheses, integers)
