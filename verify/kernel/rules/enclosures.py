"""Bounds on integrals, limits and infinite sums, which the other arithmetics cannot evaluate."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from verify.errors import InputError
from verify.kernel.algebra.normal import is_infinite, operands
from verify.kernel.numbers.spans import NONNEGATIVE, NONPOSITIVE, POSITIVE, SIGNS_OF, Span, image
from verify.kernel.rules.statements import asserted, conjuncts, ruled_out
from verify.kernel.terms.building import Eq
from verify.kernel.terms.conditions import own_conditions
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.records import Analytic, smoothness_of
from verify.kernel.terms.rewriting import opened
from verify.kernel.terms.sorts import BINDERS, RELATIONS
from verify.kernel.terms.tree import Expr, Statement, fold, postorder

Spans = Mapping[str, Span]

_TAIL = 1000  # a limit lies among the terms from this one on
_MOST_STEPS = 200
_SHORT_ORBIT = 10


class Enclosures:
    """Spans that hold a formula's value if it is defined. An integral is bounded on so many equal pieces."""

    def __init__(self, pieces: int) -> None:
        self._pieces = pieces
        self._constants: dict[Expr, Span] = {}

    def failure(self, statement: Statement) -> tuple[Span, ...] | None:
        """If a statement without variables is certainly false or undefined, the sides that show it, where bounded."""
        claimed = asserted(statement)
        for part in conjuncts(claimed):
            if self._excludes(part, {}):
                last = part.args[-1] if part.op == "or" and part.args else part
                sides = [self.span(side, {}) for side in last.args] if last.op in RELATIONS else []
                return tuple(side for side in sides if side.is_bounded)
        return None

    def _excludes(self, claimed: Statement, values: Spans) -> bool:
        def impossible(relation: Statement) -> bool:
            return not self.span(relation.args[0] - relation.args[1], values).signs & SIGNS_OF[relation.op]

        return ruled_out(claimed, impossible)

    def span(self, formula: Expr, values: Spans) -> Span:
        def combine(node: Expr, args: list[Span]) -> Span:
            match node.op:
                case "number":
                    return Span.of(node.payload)
                case "variable":
                    return values[node.payload]
                case "enclosed":
                    return Span.of(*node.payload.bounds)
                case "infinity":
                    return Span()
                case "if":
                    cases = ((asserted(node.args[0], true=true), node.args[2 - true]) for true in (True, False))
                    spans = [self.span(piece, values) for test, piece in cases if not self._excludes(test, values)]
                    return spans[0] | spans[-1] if spans else Span()
            if node.op in BINDERS and not node.variables:
                if node not in self._constants:
                    self._constants[node] = self._bound(node, args, values)
                return self._constants[node]
            return self._bound(node, args, values) if node.op in BINDERS else image(node.op, *args)

        return fold(formula, combine, operands)

    def _bound(self, node: Expr, ends: list[Span], values: Spans) -> Span:
        def body(at: Span) -> Span:
            return self._direct_step(node, at, values)

        if node.op == "limit":
            if any(part.op == "integral" for part in postorder(node)):
                return Span()
            tail = body(Span(Fraction(_TAIL), lower_open=False))
            return Span(tail.lower, tail.upper, isinstance(tail.lower, float), isinstance(tail.upper, float))
        if node.op == "iterate":
            return self._orbit(node, ends[0], ends[1].whole(), values)
        if is_infinite(node.args[1]) or not ends[0].is_bounded:
            return Span()
        if node.op == "sum":
            first, last = ends[0].whole(), ends[1].whole() if len(ends) > 1 else Span(Fraction(10**9))
            if first.lower != first.upper or isinstance(last.lower, float) or node.args[2].op == "neg":
                return Span()
            stop = int(min(last.lower, first.lower + _MOST_STEPS)) + 1
            known = sum((body(Span.of(k)) for k in range(int(first.lower), stop)), Span.of(0))
            rest = body(Span(Fraction(stop), lower_open=False)).signs if last.upper >= stop else frozenset([0])
            return known + Span.with_signs(rest | {0}) if rest <= NONNEGATIVE or rest <= NONPOSITIVE else Span()
        if len(ends) < 2 or not ends[1].is_bounded:
            return Span()
        width = (ends[1] - ends[0]) / Span.of(self._pieces)
        return width * self._total(lambda piece: body(ends[0] + width * piece))

    def _total(self, height: Callable[[Span], Span]) -> Span:
        return sum((height(Span.of(k, k + 1)) for k in range(self._pieces)), Span.of(0))

    def _orbit(self, node: Expr, state: Span, times: Span, values: Spans) -> Span:
        """The state after a known number of steps, or an interval that the steps never leave."""
        step = self._step if times.lower > _SHORT_ORBIT else self._direct_step
        for done in range(_MOST_STEPS):
            if times.lower == times.upper == done:
                return state
            if done < times.lower and state.is_bounded and done % _SHORT_ORBIT == _SHORT_ORBIT - 1:
                trap = state + Span.of(-1, 1) * Span.of(Fraction(state.upper - state.lower) + Fraction(1, 10**9))
                if trap.holds(step(node, trap, values)):
                    return trap
            state = step(node, state, values)
        return Span()

    def _direct_step(self, node: Expr, state: Span, values: Spans) -> Span:
        name, body = opened(node)
        return self.span(body, {**values, name: state})

    def _step(self, node: Expr, state: Span, values: Spans) -> Span:
        """One step, tightened by the mean value theorem if the step is smooth throughout the state."""
        (name, body), direct = opened(node), self._direct_step(node, state, values)
        within = {**values, name: state}
        moving = (part for part in postorder(body, operands) if name in part.variables)
        if not state.is_bounded or not all(self._is_smooth(part, within) for part in moving):
            return direct
        try:
            slope = self.span(formal_derivative(body, name), within)
        except InputError:
            return direct
        middle = Span.of(Fraction(state.lower + state.upper) / 2)
        return direct & (self._direct_step(node, middle, values) + slope * (state - middle))

    def _is_smooth(self, node: Expr, values: Spans) -> bool:
        if node.op == "pow":
            is_whole = node.args[1].op == "number" and node.args[1].payload == abs(int(node.args[1].payload))
            return is_whole or self.span(node.args[0], values).signs == POSITIVE
        if not isinstance(smoothness := smoothness_of(node), Analytic):
            return node.op == "variable"
        singular = [Eq(argument, point) for argument in node.args for point in smoothness.except_at]
        outside = [asserted(condition, true=False) for condition in own_conditions(node)]
        return all(self._excludes(case, values) for case in singular + outside)
