"""Rules of calculus: the mean value theorem, antiderivatives, and comparing, splitting and transforming integrals."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from verify.errors import InputError
from verify.kernel.algebra.normal import is_infinite, operands
from verify.kernel.algebra.questions import is_zero
from verify.kernel.rejection import require
from verify.kernel.rules.arguments.context import Context
from verify.kernel.rules.arguments.definedness import derivative, require_continuous
from verify.kernel.rules.arguments.logic import Reasons, because, under_hypotheses
from verify.kernel.rules.statements import Unproved
from verify.kernel.terms.building import ZERO, And, Eq, Implies, between, total
from verify.kernel.terms.domains import INTEGERS, REALS
from verify.kernel.terms.rewriting import bare, body_at, plain, substitute
from verify.kernel.terms.sorts import RELATIONS
from verify.kernel.terms.tree import Expr, Node, Statement, fold, postorder, variable


def binder_of(formula: Expr, *kinds: str) -> Expr:
    """The integral, sum or limit that a formula is, under any display name."""
    if not isinstance(formula, Expr) or (node := plain(formula)).op not in kinds:
        raise InputError(f"{formula!r} is not a single {' or '.join(kinds)}")
    return node


def new_variable(name: str, *around: Node) -> Expr:
    """The variable that stands for a bound one. It must not be free in what it is to be independent of."""
    require(all(name not in node.variables for node in around), f"{name} is not a new variable")
    return variable(name)


def require_same(statement: Statement, shown: Statement) -> None:
    require(bare(statement) is bare(shown), "the rule shows another statement")


def _slope_inside(context: Context, formula: Expr, point: Expr, ends: Sequence[Expr]) -> tuple[Context, Expr]:
    """For a formula that is continuous between the ends: a point strictly between them, and the derivative there."""
    name, free = point.payload, context.introduce(**{point.payload: REALS})
    require_continuous(free.assume(between(ends[0], point, ends[1])), bare(formula), name)
    inside = free.assume(between(ends[0], point, ends[1], strict=True))
    return inside, derivative(inside, bare(formula), name)


def rise(over: str, formula: Expr, ends: Sequence[Expr], strict: bool) -> Statement:
    (low, high), (before, after) = ends, (substitute(formula, {over: end}) for end in ends)
    return Implies(low < high, before < after) if strict else Implies(low <= high, before <= after)


def rising(
    context: Context,
    statement: Statement,
    *,
    over: str,
    formula: Expr,
    points: Sequence[Expr],
    strict: bool,
    reasons: Reasons,
) -> None:
    """The formula is larger at the second point than at the first, as its derivative is positive between them."""
    require_same(statement, rise(over, formula, points, strict))
    inside, slope = _slope_inside(context.suppose(statement.args[0]), formula, new_variable(over, *points), points)
    because(inside, slope > 0 if strict else slope >= 0, reasons=reasons)


def difference_at_ends(integral: Expr, over: str, formula: Expr) -> Statement:
    below, above = (substitute(formula, {over: end}) for end in binder_of(integral, "integral").args[1:])
    return Eq(integral, above - below)


def antiderivative(context: Context, statement: Statement, *, over: str, formula: Expr, reasons: Reasons) -> None:
    """The integral equals F(b) - F(a), for a continuous F that has the integrand as its derivative inside."""
    node = binder_of(statement.args[0], "integral")
    require_same(statement, difference_at_ends(node, over, formula))
    point = new_variable(over, node)
    _require_finite(node)
    context.define(node)
    inside, slope = _slope_inside(context, formula, point, node.args[1:])
    because(inside, Eq(slope, body_at(node, point)), reasons=reasons)


def sum_of_parts(integral: Expr, points: Sequence[Expr]) -> Statement:
    node = binder_of(integral, "integral")
    shown, ends = integral if integral.op == "integral" else node, [node.args[1], *points, node.args[2]]
    return Eq(integral, total(shown.with_args(shown.args[0], a, b) for a, b in pairwise(ends)))


def additivity(context: Context, statement: Statement, *, points: Sequence[Expr]) -> None:
    """The integral is the sum of its parts between these points, which are in order."""
    node = binder_of(statement.args[0], "integral")
    require_same(statement, sum_of_parts(node, points))
    context.show(And(Eq(node, node), between(node.args[1], *points, node.args[2])))


def _linear_relation(statement: Statement, *kinds: str) -> tuple[Statement, list[Expr]]:
    """The conclusion of a statement, and its integrals or sums in order."""
    relation = statement
    while relation.op == "implies":
        relation = relation.args[1]
    binders = [node for node in postorder(relation, operands) if node.op in kinds]
    if relation.op not in RELATIONS or relation.op == "ne" or not binders:
        raise InputError(f"{statement} is not one equation or inequality with an {' or a '.join(kinds)} in it")
    return relation, binders


def compared(statement: Statement) -> tuple[Statement, list[Expr]]:
    """The conclusion, and the integrals or sums in it that have the range of the first."""
    relation, binders = _linear_relation(statement, "integral", "sum")
    chosen = [b for b in binders if b.op == binders[0].op and all(map(_same_end, b.args[1:], binders[0].args[1:]))]
    if not all(_linear_in(side, chosen) for side in relation.args):
        raise InputError(f"{statement} is not linear in its integrals or sums")
    return relation, chosen


def pointwise(context: Context, statement: Statement, *, over: str, reasons: Reasons) -> None:
    """A linear relation between integrals, or sums, over one range holds because it does for their terms."""
    (relation, chosen), point = compared(bare(statement)), new_variable(over, statement)
    first, empty = chosen[0], _replaced(relation, dict.fromkeys(chosen, ZERO))
    _, low, high = first.args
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
    inside = context.introduce(**{over: INTEGERS if is_sum else REALS})
    for a, b in ((low, point), (point, high)):
        if not (is_infinite(a) or is_infinite(b)):
            inside = inside.assume(a <= b if is_sum else a < b)
    because(inside, _replaced(relation, values), reasons=reasons)


def transformed(statement: Statement) -> tuple[Statement, Expr, Expr]:
    """The conclusion ``I = c*J``, and its two integrals."""
    relation, binders = _linear_relation(statement, "integral")
    old, new = relation.args[0], binders[-1]
    if relation.op != "eq" or old.op != "integral" or not _linear_in(relation.args[1], [new]):
        raise InputError(f"{statement} does not equate an integral with a multiple of another")
    return relation, old, new


def substitution(context: Context, statement: Statement, *, over: str, formula: Expr, reasons: Reasons) -> None:
    """``I = c*J``, where the formula is monotone and gives the variable of I in terms of that of J."""
    (relation, old, new), point = transformed(bare(statement)), new_variable(over, statement)
    _require_finite(old)
    _require_finite(new)
    context = under_hypotheses(context, statement)[0]
    context.define(relation)
    multiple = Eq(0, relation.args[1])
    context.show(_replaced(multiple, {new: ZERO}))
    start, end = (substitute(formula, {over: at}) for at in new.args[1:])
    rises = context.can_show(Eq(start, old.args[1]) & Eq(end, old.args[2]))
    if not rises:
        context.show(Eq(end, old.args[1]) & Eq(start, old.args[2]))
    inside, slope = _slope_inside(context, formula, point, new.args[1:])
    stretch = slope if rises else -slope
    scaled = _replaced(multiple, {new: body_at(new, point)}).args[1]
    because(inside, (stretch >= 0) & Eq(body_at(old, formula) * stretch, scaled), reasons=reasons)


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


def _same_end(one: Expr, other: Expr) -> bool:
    return one is other or is_zero(one - other)


def _require_finite(node: Expr) -> None:
    if any(map(is_infinite, node.args[1:])):
        raise Unproved(f"{node} has an infinite end")
