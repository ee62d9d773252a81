"""Derivatives, integrals and limits."""

from collections.abc import Callable

from verify.errors import InputError
from verify.formula import Expr, ExprLike, Node, Statement, as_expr, fresh_name, plain, variable
from verify.kernel.rules.arguments import integrals, limits
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.rules.arguments.integrals import binder_of
from verify.kernel.terms.rewriting import letter_of, opened
from verify.prover.arguments.argument import Argument, ReasonAt, inferences_of, require_statement
from verify.prover.deduction.pieces import piece_by_piece

Function = Callable[[Expr], ExprLike] | ExprLike  # of the bound variable


def _own_variable(binder: Expr, *around: Node) -> Expr:
    """The binder's own letter, so that reasons can mention it, unless that name is also free nearby."""
    return variable(fresh_name(letter_of(binder), binder.variables.union(*(node.variables for node in around))))


def _index(limit: Expr, *around: Node) -> Expr:
    node = binder_of(limit, "limit", "sum")
    if node.op == "limit":
        return _own_variable(node, limit, *around)
    return variable(fresh_name("n", opened(node)[1].variables.union(*(it.variables for it in (limit, *around)))))


def _applied(function: Function, point: Expr) -> Expr:
    return as_expr(function(point) if callable(function) else function)


def increasing(
    function: Callable[[Expr], ExprLike], a: ExprLike, b: ExprLike, *reasons: ReasonAt, strictly: bool = True
) -> Argument:
    """``a < b`` implies ``function(a) < function(b)``, since the derivative is positive between them.

    >>> from verify import exp, positive, symbols
    >>> a, b = symbols("a b")
    >>> increasing(lambda t: t * exp(t), a, b).decide({"a": positive(), "b": positive()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    if not callable(function):
        raise InputError(f"increasing() takes a function, such as lambda t: t * exp(t), not {function!r}")
    ends = as_expr(a), as_expr(b)
    name = fresh_name("t", _applied(function, variable("#")).variables.union(*(end.variables for end in ends)))
    formula, steps = _applied(function, variable(name)), inferences_of(reasons, variable(name))
    options = {"over": name, "formula": formula, "points": ends, "strict": bool(strictly), "reasons": steps}
    return Argument(integrals.rise(name, formula, ends, strictly), "rising", options)


def by_antiderivative(integral: Expr, antiderivative: Function, *reasons: ReasonAt) -> Argument:
    """The integral equals F(b) - F(a). F has to be continuous, and have the integrand as its derivative inside.

    >>> from verify import Eq, because, integral, positive, symbols
    >>> p, x = symbols("p x")
    >>> area = integral(x**p, x, 0, 1)
    >>> step = by_antiderivative(area, x ** (p + 1) / (p + 1))
    >>> because(Eq(area, 1 / (p + 1)), step).decide({"p": positive()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    point = _own_variable(binder_of(integral, "integral"))
    formula = _applied(antiderivative, point)
    options = {"over": point.payload, "formula": formula, "reasons": inferences_of(reasons, point)}
    return Argument(integrals.difference_at_ends(integral, point.payload, formula), "antiderivative", options)


def split_at(integral: Expr, *points: ExprLike) -> Argument:
    """The integral is the sum of its parts between these points, which have to be in order.

    >>> from verify import integral, variable
    >>> x = variable("x")
    >>> split_at(integral(abs(x), x, -1, 1), 0).statement
    integral(abs(x), x, -1, 1) = integral(abs(x), x, -1, 0) + integral(abs(x), x, 0, 1)
    """
    exact = [as_expr(point) for point in points]
    return Argument(integrals.sum_of_parts(integral, exact), "additivity", {"points": exact})


def by_pieces(integral: Expr, *breaks: ExprLike) -> Inference:
    """The value of an integral whose pieces are polynomials. Breaks at zeros of linear formulas are found unaided.

    >>> from verify import Eq, Max, because, integral, left_open, symbols
    >>> d, x = symbols("d x")
    >>> area = integral(Max(1 - abs(x) / d, 0), x, -1, 1)
    >>> because(Eq(area, d), by_pieces(area)).decide({"d": left_open(0, 1)}).verdict
    <Verdict.PROVED: 'proved'>
    """
    return piece_by_piece(binder_of(integral, "integral"), [as_expr(point) for point in breaks])


def pointwise(statement: Statement, *reasons: ReasonAt) -> Argument:
    """A linear relation between integrals, or sums, over one range holds because it does for their terms.

    >>> from verify import integers, integral, symbols
    >>> n, x = symbols("n x")
    >>> pointwise(integral(x ** (n + 1), x, 0, 1) <= integral(x**n, x, 0, 1)).decide({"n": integers(0)}).verdict
    <Verdict.PROVED: 'proved'>
    """
    point = _own_variable(integrals.compared(plain(require_statement(statement)))[1][0], statement)
    return Argument(statement, "pointwise", {"over": point.payload, "reasons": inferences_of(reasons, point)})


def by_substitution(statement: Statement, change: Function, *reasons: ReasonAt) -> Argument:
    """``Eq(I, c * J)``, where a monotone change of variable gives the variable of I in terms of that of J.

    >>> from verify import Eq, cos, integral, variable
    >>> x = variable("x")
    >>> by_substitution(Eq(integral(cos(x**2), x, -1, 0), integral(cos(x**2), x, 0, 1)), -x).decide({}).verdict
    <Verdict.PROVED: 'proved'>
    """
    point = _own_variable(integrals.transformed(plain(require_statement(statement)))[2], statement)
    options = {"over": point.payload, "formula": _applied(change, point), "reasons": inferences_of(reasons, point)}
    return Argument(statement, "substitution", options)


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
    index = _index(limit, edge, first)
    options = {"limit": limit, "over": index.payload, "start": first, "bound": edge, "falling": bool(falling)}
    statement = limits.located(limit, index, first, edge, falling)
    return Argument(statement, "monotone_limit", {**options, "reasons": inferences_of(reasons, index)})


def squeeze(statement: Statement, bound: Function, *reasons: ReasonAt, start: ExprLike = 1) -> Argument:
    """``Eq(limit, value)``, as from ``start`` on the terms are within a bound of the value, and the bound tends to 0.

    >>> from verify import Eq, limit, sin, variable
    >>> n = variable("n")
    >>> squeeze(Eq(limit(sin(n) / n, n), 0), 1 / n).decide({}).verdict
    <Verdict.PROVED: 'proved'>
    """
    limit, first = limits.limit_equation(require_statement(statement)).args[0], as_expr(start)
    index = _index(limit, statement, first)
    limits.term_of(limit, index)  # refuses a sum that is not infinite
    options = {"over": index.payload, "start": first, "bound": _applied(bound, index)}
    return Argument(statement, "squeeze", {**options, "reasons": inferences_of(reasons, index)})
