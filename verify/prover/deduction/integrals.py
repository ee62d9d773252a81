"""Rules of calculus: the mean value theorem, antiderivatives, and comparing, splitting and transforming integrals."""

from collections.abc import Callable, Collection, Mapping
from itertools import pairwise

from verify.errors import InputError
from verify.formula import (
    RELATIONS,
    ZERO,
    And,
    Eq,
    Expr,
    ExprLike,
    Implies,
    Node,
    Statement,
    as_expr,
    between,
    fold,
    fresh_name,
    integers,
    plain,
    postorder,
    reals,
    substitute,
    total,
    variable,
)
from verify.kernel.algebra import is_zero
from verify.kernel.algebra.normal import is_infinite, operands
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.arguments.definedness import derivative, require_continuous
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.rewriting import body_at, letter_of
from verify.prover.deduction.arguments import (
    Argument,
    ReasonAt,
    follow,
    require_statement,
    steps_of,
    under_hypotheses,
)

Function = Callable[[Expr], ExprLike] | ExprLike  # of the bound variable


def binder_of(formula: Expr, *kinds: str) -> Expr:
    """The integral, sum or limit that a formula is, under any display name."""
    if not isinstance(formula, Expr) or (node := plain(formula)).op not in kinds:
        raise InputError(f"{formula!r} is not a single {' or '.join(kinds)}")
    return node


def bound_variable(binder: Expr, *around: Node) -> Expr:
    """The binder's own variable, renamed if the name is also free nearby."""
    return variable(fresh_name(letter_of(binder), binder.variables.union(*(node.variables for node in around))))


def applied(function: Function, point: Expr) -> Expr:
    return as_expr(function(point) if callable(function) else function)


def _slope_inside(context: Context, formula: Expr, point: Expr, ends: tuple[Expr, Expr]) -> tuple[Context, Expr]:
    """For a formula that is continuous between the ends: a point strictly between them, and the derivative there."""
    name, free = point.payload, context.introduce(**{point.payload: reals()})
    require_continuous(free.assume(between(ends[0], point, ends[1])), plain(formula), name)
    inside = free.assume(between(ends[0], point, ends[1], strict=True))
    return inside, derivative(inside, plain(formula), name)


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
    low, high = as_expr(a), as_expr(b)
    point = variable(fresh_name("t", low.variables | high.variables | as_expr(function(variable("#"))).variables))
    formula, steps = as_expr(function(point)), steps_of(reasons, point)
    before, after = (substitute(formula, {point.payload: end}) for end in (low, high))
    statement = Implies(low < high, before < after) if strictly else Implies(low <= high, before <= after)

    def derive(context: Context) -> None:
        inside, slope = _slope_inside(context.suppose(statement.args[0]), formula, point, (low, high))
        follow(inside, slope > 0 if strictly else slope >= 0, steps)

    return Argument(statement, "the sign of the derivative", steps, derive)


def by_antiderivative(integral: Expr, antiderivative: Function, *reasons: ReasonAt) -> Argument:
    """The integral equals F(b) - F(a). F has to be continuous, and have the integrand as its derivative inside.

    >>> from verify import Eq, because, integral, positive, symbols
    >>> p, x = symbols("p x")
    >>> area = integral(x**p, x, 0, 1)
    >>> step = by_antiderivative(area, x ** (p + 1) / (p + 1))
    >>> because(Eq(area, 1 / (p + 1)), step).decide({"p": positive()}).verdict
    <Verdict.PROVED: 'proved'>
    """
    node = binder_of(integral, "integral")
    point = bound_variable(node)
    formula, steps, ends = applied(antiderivative, point), steps_of(reasons, point), (node.args[1], node.args[2])
    below, above = (substitute(formula, {point.payload: end}) for end in ends)

    def derive(context: Context) -> None:
        _require_finite(node)
        context.define(node)
        inside, slope = _slope_inside(context, formula, point, ends)
        follow(inside, Eq(slope, body_at(node, point)), steps)

    return Argument(Eq(integral, above - below), "an antiderivative", steps, derive)


def _require_finite(node: Expr) -> None:
    if any(map(is_infinite, node.args[1:])):
        raise Unproved(f"{node} has an infinite end")


def split_at(integral: Expr, *points: ExprLike) -> Argument:
    """The integral is the sum of its parts between these points, which have to be in order.

    >>> from verify import integral, variable
    >>> x = variable("x")
    >>> split_at(integral(abs(x), x, -1, 1), 0).statement
    integral(x -> abs(x), -1, 1) = integral(x -> abs(x), -1, 0) + integral(x -> abs(x), 0, 1)
    """
    node = binder_of(integral, "integral")
    ends = [node.args[1], *map(as_expr, points), node.args[2]]
    shown = integral if integral.op == "integral" else node
    statement = Eq(integral, total(shown.with_args(shown.args[0], a, b) for a, b in pairwise(ends)))
    return Argument(statement, "additivity", (), lambda context: context.show(And(Eq(node, node), between(*ends))))


def _linear_in(side: Expr, chosen: Collection[Expr]) -> bool:
    """Whether the formula is an affine function of the chosen parts."""

    def degree(node: Expr, parts: list[int]) -> int:
        if node in chosen or not any(parts):
            return int(node in chosen)
        if node.op in ("add", "sub", "neg", "mul") or (node.op == "div" and not parts[1]):
            return sum(parts) if node.op == "mul" else max(parts)
        return 2

    return fold(side, degree, lambda node: () if node in chosen else operands(node)) <= 1


def _replaced(relation: Statement, values: Mapping[Expr, Expr]) -> Statement:
    def combine(node: Node, args: list[Node]) -> Node:
        return values[node] if node in values else node.with_args(*args) if args else node  # type: ignore[index]

    def children(node: Node) -> tuple[Node, ...]:
        return node.args if node.op in (*RELATIONS, "add", "sub", "neg", "mul", "div") else ()

    return fold(relation, combine, children)  # type: ignore[return-value]


def _linear_relation(statement: Statement, *kinds: str) -> tuple[Statement, list[Expr]]:
    """The conclusion of a statement, and its integrals or sums in order."""
    require_statement(statement)
    relation = plain(statement)
    while relation.op == "implies":
        relation = relation.args[1]
    binders = [node for node in postorder(relation, operands) if node.op in kinds]
    if relation.op not in RELATIONS or relation.op == "ne" or not binders:
        raise InputError(f"{statement} is not one equation or inequality with an {' or a '.join(kinds)} in it")
    return relation, binders


def pointwise(statement: Statement, *reasons: ReasonAt) -> Argument:
    """A linear relation between integrals, or sums, over one range holds because it does for their terms.

    >>> from verify import integers, integral, symbols
    >>> n, x = symbols("n x")
    >>> pointwise(integral(x ** (n + 1), x, 0, 1) <= integral(x**n, x, 0, 1)).decide({"n": integers(0)}).verdict
    <Verdict.PROVED: 'proved'>
    """
    relation, binders = _linear_relation(statement, "integral", "sum")
    first = binders[0]
    _, low, high = first.args
    chosen = [b for b in binders if b.op == first.op and all(map(_same_end, b.args[1:], first.args[1:]))]
    if not all(_linear_in(side, chosen) for side in relation.args):
        raise InputError(f"{statement} is not linear in its integrals or sums")
    point = bound_variable(first, statement)
    steps, empty = steps_of(reasons, point), _replaced(relation, dict.fromkeys(chosen, ZERO))

    def derive(context: Context) -> None:
        context = under_hypotheses(context, statement)[0]
        context.define(relation)
        is_sum, is_homogeneous = first.op == "sum", is_zero(empty.args[0] - empty.args[1])
        if not (is_sum and is_homogeneous):
            _require_finite(first)
        size = high - low + 1 if is_sum else high - low
        if not any(map(is_infinite, (low, high))):
            context.show(Implies(size <= 0, empty))
        # An affine relation that holds for each value holds for their mean.
        values = {b: body_at(b, point) if is_homogeneous else size * body_at(b, point) for b in chosen}
        inside = context.introduce(**{point.payload: integers() if is_sum else reals()})
        for a, b in ((low, point), (point, high)):
            if not (is_infinite(a) or is_infinite(b)):
                inside = inside.assume(a <= b if is_sum else a < b)
        follow(inside, _replaced(relation, values), steps)

    return Argument(statement, f"comparing {'terms' if first.op == 'sum' else 'integrands'}", steps, derive)


def _same_end(one: Expr, other: Expr) -> bool:
    return one is other or is_zero(one - other)


def by_substitution(statement: Statement, change: Function, *reasons: ReasonAt) -> Argument:
    """``Eq(I, c * J)``, where a monotone change of variable gives the variable of I in terms of that of J.

    >>> from verify import Eq, cos, integral, variable
    >>> x = variable("x")
    >>> by_substitution(Eq(integral(cos(x**2), x, -1, 0), integral(cos(x**2), x, 0, 1)), -x).decide({}).verdict
    <Verdict.PROVED: 'proved'>
    """
    relation, binders = _linear_relation(statement, "integral")
    old, new = relation.args[0], binders[-1]
    if relation.op != "eq" or old.op != "integral" or not _linear_in(relation.args[1], [new]):
        raise InputError(f"{statement} does not equate an integral with a multiple of another")
    point = bound_variable(new, statement)
    formula, steps, ends = applied(change, point), steps_of(reasons, point), (new.args[1], new.args[2])

    def derive(context: Context) -> None:
        _require_finite(old)
        _require_finite(new)
        context = under_hypotheses(context, statement)[0]
        context.define(relation)
        multiple = Eq(0, relation.args[1])
        context.show(_replaced(multiple, {new: ZERO}))
        start, end = (substitute(formula, {point.payload: at}) for at in ends)
        rises = context.can_show(Eq(start, old.args[1]) & Eq(end, old.args[2]))
        if not rises:
            context.show(Eq(end, old.args[1]) & Eq(start, old.args[2]))
        inside, slope = _slope_inside(context, formula, point, ends)
        stretch = slope if rises else -slope
        scaled = _replaced(multiple, {new: body_at(new, point)}).args[1]
        follow(inside, (stretch >= 0) & Eq(body_at(old, formula) * stretch, scaled), steps)

    return Argument(statement, "a change of variable", steps, derive)
