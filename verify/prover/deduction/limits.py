"""Limits of sequences: by the monotone convergence theorem, and by squeezing."""

from collections.abc import Iterable

from verify.errors import InputError
from verify.formula import And, Eq, Expr, ExprLike, Statement, as_expr, between, integers, oo, plain, substitute
from verify.kernel.algebra import is_zero
from verify.kernel.algebra.normal import is_infinite
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.arguments.definedness import require_continuous
from verify.kernel.rules.arguments.trends import trend_of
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
        if trend_of(late, plain(distance), index.payload) != 0:
            raise Unproved(f"cannot see that {distance} tends to 0")

    return Argument(statement, "squeezing", steps, derive)
