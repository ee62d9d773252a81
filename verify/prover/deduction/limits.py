"""Limits of sequences: by the monotone convergence theorem, and by squeezing."""

from collections.abc import Iterable

from verify.errors import InputError
from verify.formula import And, Eq, Expr, ExprLike, Statement, as_expr, between, integers, oo, plain, substitute
from verify.kernel.algebra import is_zero
from verify.kernel.algebra.normal import is_infinite
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.arguments.definedness import require_continuous
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.rewriting import body_at
from verify.prover.deduction.arguments import (
    Argument,
    ReasonAt,
    follow,
    require_statement,
    steps_of,
    under_hypotheses,
)
from verify.prover.deduction.integrals import Function, applied, binder_of, bound_variable


def _sequence(formula: Expr, *around: Expr) -> tuple[Expr, Expr]:
    """An index, and the term or partial sum whose limit the formula is."""
    node = binder_of(formula, "limit", "sum")
    if node.op == "limit":
        index = bound_variable(node, *around)
        return index, body_at(node, index)
    if node.args[2] is not oo or is_infinite(node.args[1]):
        raise InputError(f"{formula} is not a limit, or a sum from a whole number to infinity")
    index = bound_variable(Expr("limit", (node,)), node, node.args[0], *around)
    return index, node.with_args(*node.args[:2], index)


def _from(context: Context, index: Expr, start: Expr) -> Context:
    context.define(start)
    context.confirm_whole(start)
    return context.introduce(**{index.payload: integers()}).assume(index >= start)


def monotone_limit(
    limit: Expr, bound: ExprLike, *reasons: ReasonAt, start: ExprLike = 1, falling: bool = False
) -> Argument:
    """A sequence that rises from ``start`` on and stays under the bound has a limit between its first term and that.

    The limit of an iteration is also shown to be a fixed point. An infinite sum is the limit of its partial sums.

    >>> from verify import Eq, because, by_induction, iterate, limit, variable
    >>> n = variable("n")
    >>> y = iterate(lambda t: (t + 1) / 2, 0, n)
    >>> rises = monotone_limit(limit(y, n), 1, by_induction(n, y <= 1, start=0), start=0)
    >>> because(Eq(limit(y, n), 1), rises).decide({}).verdict
    <Verdict.PROVED: 'proved'>
    """
    edge, first = as_expr(bound), as_expr(start)
    index, term = _sequence(limit, edge, first)
    name, steps, is_orbit = index.payload, steps_of(reasons, index), _is_orbit(term, index)

    def ordered(terms: Iterable[Expr]) -> Statement:
        return between(*list(terms)[:: -1 if falling else 1])

    located = ordered([substitute(term, {name: first}), limit, edge])

    def derive(context: Context) -> None:
        context.define(edge)
        following = substitute(term, {name: index + 1})
        follow(_from(context, index, first), And(ordered([term, edge]), ordered([term, following])), steps)
        if is_orbit:
            near, point = context.assume(located).fresh(term)
            near = near.assume(ordered([substitute(term, {name: first}), point, edge]))
            require_continuous(near, body_at(term, point), point.payload)

    statement = located & Eq(body_at(term, limit), limit) if is_orbit else located
    return Argument(statement, "monotone convergence", steps, derive)


def _is_orbit(term: Expr, index: Expr) -> bool:
    """Whether each term is one step on from the last."""
    if term.op != "iterate" or index.payload in term.with_args(*term.args[:2], as_expr(0)).variables:
        return False
    return is_zero(substitute(term.args[2], {index.payload: index + 1}) - term.args[2] - 1)


def squeeze(statement: Statement, bound: Function, *reasons: ReasonAt, start: ExprLike = 1) -> Argument:
    """``Eq(limit, value)``, as from ``start`` on the terms are within a bound of the value, and the bound tends to 0.

    >>> from verify import Eq, limit, sin, variable
    >>> n = variable("n")
    >>> squeeze(Eq(limit(sin(n) / n, n), 0), 1 / n).decide({}).verdict
    <Verdict.PROVED: 'proved'>
    """
    require_statement(statement)
    equation, first = statement, as_expr(start)
    while equation.op == "implies":
        equation = equation.args[1]
    if equation.op != "eq":
        raise InputError(f"{statement} is not of the form Eq(limit(...), value)")
    value = equation.args[1]
    index, term = _sequence(equation.args[0], statement, first)  # type: ignore[arg-type]
    distance, steps = applied(bound, index), steps_of(reasons, index)

    def derive(context: Context) -> None:
        context = under_hypotheses(context, statement)[0]
        context.define(value)
        late = _from(context, index, first)
        follow(late, abs(term - value) <= distance, steps)
        if _trend(late, plain(distance), index.payload) != 0:
            raise Unproved(f"cannot see that {distance} tends to 0")

    return Argument(statement, "squeezing", steps, derive)


def _trend(context: Context, formula: Expr, name: str) -> int | None:
    """For a formula that is defined: 0 if it tends to zero, 1 or -1 if to that infinity, None if neither is seen."""
    if name not in formula.variables:
        return 0 if context.can_show(Eq(formula, 0)) else None
    if formula.op == "variable":
        return 1
    if formula.op in _OF_ONE:
        return _OF_ONE[formula.op].get(_trend(context, formula.args[0], name))
    if formula.op not in ("add", "sub", "mul", "div", "pow"):
        return None
    left, right = formula.args
    if name not in right.variables:
        return _with_constant(context, formula.op, _trend(context, left, name), right)
    second = _trend(context, -right if formula.op == "sub" else right, name)
    if name not in left.variables:
        return _constant_with(context, formula.op, left, second)
    first = _trend(context, left, name)
    if first is None or second is None:
        return None
    if formula.op in ("add", "sub"):
        return first or second if first * second >= 0 else None
    if formula.op == "mul":
        return first * second if abs(first) == abs(second) else None
    return 0 if formula.op == "div" and second and not first else None


_OF_ONE: dict[str, dict[int | None, int]] = {
    "neg": {-1: 1, 0: 0, 1: -1},
    "abs": {-1: 1, 0: 0, 1: 1},
    "sqrt": {0: 0, 1: 1},
    "exp": {-1: 0, 1: 1},
    "log": {1: 1},
    "floor": {-1: -1, 1: 1},
    "ceil": {-1: -1, 1: 1},
}


def _with_constant(context: Context, op: str, trend: int | None, constant: Expr) -> int | None:
    """The trend of a sequence plus, minus, times, over or to the power of a constant."""
    if trend is None or op in ("add", "sub"):
        return trend or None
    if trend == 0 and op != "pow":
        return 0
    side = 1 if context.can_show(constant > 0) else -1 if context.can_show(constant < 0) else None
    if side is None:
        return None
    return side * trend if op != "pow" else {(0, 1): 0, (1, 1): 1, (1, -1): 0}.get((trend, side))


def _constant_with(context: Context, op: str, constant: Expr, trend: int | None) -> int | None:
    if op not in ("div", "pow"):
        return _with_constant(context, op, trend, constant)
    if not trend:
        return None
    if op == "pow" and context.can_show(constant > 1):
        return max(trend, 0)
    return 0 if op == "div" or (trend > 0 and context.can_show(abs(constant) < 1)) else None
