"""From formulas to forms, under assumptions."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import count

from verify.kernel.algebra.forms import NOUGHT, Form, atom_expr
from verify.kernel.algebra.knowledge import Knowledge
from verify.kernel.algebra.polynomials import Atom, TooLarge
from verify.kernel.algebra.trigonometry import pythagorean
from verify.kernel.algebra.vanishing import vanishes
from verify.kernel.numbers.arithmetic import Undefined
from verify.kernel.numbers.spans import NULL, SIGNS_OF
from verify.kernel.terms.domains import Interval
from verify.kernel.terms.records import UNKNOWN, is_call, record_of
from verify.kernel.terms.rewriting import bind, body_at
from verify.kernel.terms.sorts import BINDERS, RELATIONS
from verify.kernel.terms.tree import Expr, Node, Statement, number, postorder, variable

Domains = Mapping[str, Interval]

MAX_UNROLLED = 64  # steps of an iteration
_MAX_TERMS = 2000  # of a sum
_MAX_ZERO_TESTS = 150  # that one zero test may lead to
_MAX_NESTED_TESTS = 6


def operands(node: Node) -> tuple[Node, ...]:
    """The parts that are defined whenever the node is."""
    if node.op in BINDERS:
        return tuple(end for end in node.args[1:] if not is_infinite(end))
    return () if node.op == "if" else node.args[:1] if node.op == "named" else node.args


def is_infinite(end: Node) -> bool:
    return (end.args[0] if end.op == "neg" else end).op == "infinity"


def stepped(iteration: Expr, state: Expr, times: int) -> Expr:
    """The iteration's step, written out so many times from a state."""
    for _ in range(times):
        state = body_at(iteration, state)
    return state


def domain_relations(domains: Domains) -> list[Statement]:
    bounds = [domains[name].bounds_on(variable(name)) for name in sorted(domains)]
    return [part for bound in bounds for part in (bound.args if bound.op == "and" else [bound])]


class Normalizer(Knowledge):
    """Finds forms at a point where the given relations are defined and true, and the named variables whole.

    `Undefined` from any method means that there is no such point at which the formula is defined.

    >>> from verify.formula import parse, parse_statement
    >>> Normalizer([parse_statement("x < 0")]).form(parse("sqrt(4 x^2) + log(exp(x))")).to_expr()
    -x
    """

    def __init__(self, given: Iterable[Statement] = (), integers: Iterable[str] = ()) -> None:
        super().__init__(integers)
        self._forms: dict[Node, Form] = {}
        self._replacements: dict[Atom, Expr] = {}
        self._nesting = self._zero_tests = 0
        relations = list(given)
        learnt: set[tuple[Form, str]] = set()
        for _ in range(2):  # a later relation may simplify an earlier one
            for relation in relations:
                difference = self.difference(relation)
                if (difference, relation.op) not in learnt:
                    learnt.add((difference, relation.op))
                    self._assume(difference, relation.op)
            self._forget()

    def form(self, formula: Expr) -> Form:
        forms = self._forms
        if formula not in forms:
            for node in postorder(formula, lambda node: () if node in forms else operands(node)):
                if node not in forms:
                    forms[node] = self._form(node, [self.form(part) for part in operands(node)])  # type: ignore[arg-type]
        return forms[formula]

    def difference(self, relation: Statement) -> Form:
        return self.form(relation.args[0]) - self.form(relation.args[1])

    def truth(self, statement: Statement) -> bool | None:
        """Whether a statement that is defined is true; None if that is not evident."""
        if statement.op in RELATIONS:
            signs, wanted = self.signs(self.difference(statement)), SIGNS_OF[statement.op]
            return True if signs <= wanted else None if signs & wanted else False
        for place, part in enumerate(statement.args):
            # Each connective stops at its first deciding part; later parts need not be defined.
            deciding = statement.op == "or" or (statement.op == "implies" and place == 1)
            holds = self.truth(part)
            if holds is None or holds == deciding:
                return holds if holds is None else statement.op != "and"
        return statement.op == "and"

    def vanishes(self, form: Form) -> bool:
        if not self._nesting:
            self._zero_tests = 0
        self._zero_tests += 1
        if self._nesting >= _MAX_NESTED_TESTS or self._zero_tests > _MAX_ZERO_TESTS:
            return form.is_nought
        self._nesting += 1
        try:
            return vanishes(self, form.top)
        except TooLarge:
            return False
        finally:
            self._nesting -= 1

    def apply(self, op: str, *values: Form) -> Form:
        """One of the tree's operations, on arguments for which it is defined."""
        rule = record_of(op).form
        if op == "pow" or is_call(op):
            values = tuple(map(pythagorean, values))
        return Form.atom(op, *values) if rule is UNKNOWN else rule(self, *values)

    def _form(self, node: Expr, values: list[Form]) -> Form:
        match node.op:
            case "number":
                return Form.number(node.payload)
            case "named":
                return values[0]
            case "variable":
                return self._replaced(Atom("variable", node))
            case "enclosed" if node.payload.lower == node.payload.upper:
                return Form.number(node.payload.lower)
            case "if" if (holds := self.truth(node.args[0])) is not None:
                return self.form(node.args[1 if holds else 2])
            case "if" | "enclosed":
                return self._replaced(Atom("written", node))
            case "infinity":
                raise Undefined("infinity is not a real number")
        try:
            return self._binder(node, values) if node.op in BINDERS else self.apply(node.op, *values)
        except TooLarge:
            return Form.atom("written", node)

    def _binder(self, node: Expr, ends: list[Form]) -> Form:
        counts = [int(end.rational) for end in ends if end.rational is not None and end.rational.denominator == 1]
        with suppress(TooLarge):
            if node.op == "iterate" and (times := ends[1].rational) in range(MAX_UNROLLED + 1):
                return self.form(stepped(node, node.args[1], int(times or 0)))
            if node.op == "sum" and len(counts) == 2 and counts[1] - counts[0] < _MAX_TERMS:
                terms = (body_at(node, k) for k in range(counts[0], counts[1] + 1))
                return Form.sum(map(self.form, terms))
        if node.op == "integral" and len(ends) == 2 and ends[0] == ends[1]:
            return NOUGHT
        # No certificate can name "#0", so no assumption mentions it, and the form is right for all its values.
        name = next(name for index in count() if (name := f"#{index}") not in node.variables)
        body = body_at(node, variable(name))
        with suppress(Undefined, TooLarge):
            body = self.form(body).to_expr()
        outer = [end if is_infinite(end) else self.form(end).to_expr() for end in node.args[1:]]
        return self._replaced(Atom("written", bind(node.op, name, body, *outer)))

    def _replaced(self, atom: Atom) -> Form:
        if atom not in self._replacements:
            return Form.atom(atom.kind, *atom.arguments)
        replacement = self._replacements.pop(atom)  # so that a cycle of equations ends
        try:
            return self.form(replacement)
        finally:
            self._replacements[atom] = replacement

    def _assume(self, difference: Form, op: str) -> None:
        self.learn(difference, SIGNS_OF[op])
        if self.signs(difference) == NULL and (solved := self._solved(difference)):
            self._replacements[solved[0]] = solved[1].to_expr()
            self._forms.clear()
        for atom in difference.atoms:
            span = self._atom_span(atom)
            if atom.kind == "variable" and span.lower == span.upper:
                self._replacements[atom] = number(Fraction(span.lower))
                self._forms.clear()

    def _solved(self, zero: Form) -> tuple[Atom, Form] | None:
        """An atom that the equation gives in terms of the others: the most nested, and by preference not whole."""
        for atom in sorted(zero.top.atoms, key=lambda atom: (not self._is_whole(atom, 1), atom.order), reverse=True):
            groups = zero.top.by_powers_of(atom)
            if atom.kind in ("variable", "written") and atom not in self._replacements and set(groups) <= {0, 1}:
                rest, weight = Form(groups.get(0, NOUGHT.top)), Form(groups[1])
                if 0 in self.signs(weight) or atom_expr(atom) in set(postorder((rest / weight).to_expr())):
                    continue
                if self.is_whole(rest / weight) or not self._is_whole(atom, 1):
                    return atom, -rest / weight
        return None

    @property
    def size(self) -> int:
        """How much it remembers."""
        return len(self._forms) + len(self._signs)

    def _forget(self) -> None:
        """Drop the forms that more knowledge may improve."""
        self._forms = {
            node: form for node, form in self._forms.items() if all(a.kind in ("variable", "pi") for a in form.atoms)
        }
