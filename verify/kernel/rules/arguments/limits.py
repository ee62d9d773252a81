"""Limits of sequences: by the monotone convergence theorem, and by squeezing."""

from verify.errors import InputError
from verify.kernel.algebra.normal import is_infinite
from verify.kernel.algebra.questions import is_zero
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.arguments.definedness import require_continuous
from verify.kernel.rules.arguments.integrals import binder_of, new_variable, require_same
from verify.kernel.rules.arguments.logic import Reasons, because, under_hypotheses
from verify.kernel.rules.arguments.trends import trend_of
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.building import ZERO, And, Eq, between, oo
from verify.kernel.terms.domains import INTEGERS
from verify.kernel.terms.rewriting import bare, body_at, substitute
from verify.kernel.terms.tree import Expr, Statement


def term_of(limit: Expr, index: Expr) -> Expr:
    """The term or partial sum whose limit the formula is."""
    node = binder_of(limit, "limit", "sum")
    if node.op == "limit":
        return body_at(node, index)
    if node.args[2] is not oo or is_infinite(node.args[1]):
        raise InputError(f"{limit} is not a limit, or a sum from a whole number to infinity")
    return node.with_args(*node.args[:2], index)


def _from(context: Context, index: Expr, start: Expr) -> Context:
    context.define(start)
    context.confirm_whole(start)
    return context.introduce(**{index.payload: INTEGERS}).assume(index >= start)


def _ordered(falling: bool, *terms: Expr) -> Statement:
    return between(*terms[:: -1 if falling else 1])


def located(limit: Expr, index: Expr, start: Expr, bound: Expr, falling: bool) -> Statement:
    """The limit lies between the term at the start and the bound, and that of an iteration is a fixed point."""
    term = term_of(limit, index)
    place = _ordered(falling, substitute(term, {index.payload: start}), limit, bound)
    return place & Eq(body_at(term, limit), limit) if _is_orbit(term, index) else place


def monotone_limit(
    context: Context,
    statement: Statement,
    *,
    limit: Expr,
    over: str,
    start: Expr,
    bound: Expr,
    falling: bool,
    reasons: Reasons,
) -> None:
    """A sequence that is monotone from the start on, and stays on one side of the bound, converges."""
    index = new_variable(over, limit, start, bound)
    require_same(statement, located(limit, index, start, bound, falling))
    term = term_of(limit, index)
    first, following = (substitute(term, {over: value}) for value in (start, index + 1))
    context.define(bound)
    steps = And(_ordered(falling, term, bound), _ordered(falling, term, following))
    because(_from(context, index, start), steps, reasons=reasons)
    if _is_orbit(term, index):
        near, point = context.assume(_ordered(falling, first, limit, bound)).fresh(term)
        near = near.assume(_ordered(falling, first, point, bound))
        require_continuous(near, bare(body_at(term, point)), point.payload)


def _is_orbit(term: Expr, index: Expr) -> bool:
    """Whether each term is one step on from the last."""
    if term.op != "iterate" or index.payload in term.with_args(*term.args[:2], ZERO).variables:
        return False
    return is_zero(substitute(term.args[2], {index.payload: index + 1}) - term.args[2] - 1)


def limit_equation(statement: Statement) -> Statement:
    equation = statement
    while equation.op == "implies":
        equation = equation.args[1]
    if equation.op != "eq":
        raise InputError(f"{statement} is not of the form Eq(limit(...), value)")
    return equation


def squeeze(context: Context, statement: Statement, *, over: str, start: Expr, bound: Expr, reasons: Reasons) -> None:
    """From the start on, the terms are within the bound of the value, and the bound tends to 0."""
    (limit, value), index = limit_equation(statement).args, new_variable(over, statement, start)
    context = under_hypotheses(context, statement)[0]
    context.define(value)
    late = _from(context, index, start)
    because(late, abs(term_of(limit, index) - value) <= bound, reasons=reasons)
    if trend_of(late, bare(bound), over) != 0:
        raise Unproved(f"cannot see that {bound} tends to 0")
