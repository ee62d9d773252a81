"""What has to be shown for a formula to be defined, integrable, continuous or differentiable.

An integral is defined when its ends are in order and its integrand is defined and bounded on the closed interval.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.errors import InputError
from verify.kernel.algebra.normal import MAX_UNROLLED, is_infinite, operands, stepped
from verify.kernel.numbers.arithmetic import Undefined, Unresolved
from verify.kernel.rules.linear.laws import continued, steps_between
from verify.kernel.rules.statements import Unproved, asserted, has_binder
from verify.kernel.terms.building import TRUE, And, Ne, Not, Or, between
from verify.kernel.terms.conditions import side_conditions
from verify.kernel.terms.derivatives import formal_derivative
from verify.kernel.terms.domains import INTEGERS
from verify.kernel.terms.records import EVERYWHERE, OPERATIONS, UNKNOWN, Pieces, interval_domain, smoothness_of
from verify.kernel.terms.rewriting import body_at, opened, substitute
from verify.kernel.terms.sorts import BINDERS, CONNECTIVES, RELATIONS
from verify.kernel.terms.tree import Expr, Node, Statement, postorder, variable

if TYPE_CHECKING:
    from verify.kernel.rules.arguments.context import Context


def require_defined(context: Context, root: Node) -> None:
    known = set(context.branch.terms)
    for node in postorder(root, lambda node: () if node in known or node.op in CONNECTIVES else operands(node)):
        if node in known:
            continue
        if node.op in OPERATIONS and OPERATIONS[node.op].domain is not EVERYWHERE:
            _require_domain(context, node)
        elif node.op in CONNECTIVES:
            inner = context
            for part in node.args:
                inner = inner.suppose(Not(part) if node.op == "or" else part)
        elif node.op == "if":
            context.suppose(node.args[0]).define(node.args[1])
            context.assume(Not(node.args[0])).define(node.args[2])
        elif node.op in BINDERS:
            _require_binder(context, node)
        elif node.op == "infinity":
            raise Unproved("infinity is not a real number")


def _require_domain(context: Context, node: Expr) -> None:
    """The node's own conditions, read from a copy whose arguments are bare variables."""
    stand_ins = {f"#{i}": arg for i, arg in enumerate(node.args) if arg.variables or has_binder(arg)}
    outline = node.with_args(*(variable(f"#{i}") if f"#{i}" in stand_ins else arg for i, arg in enumerate(node.args)))
    for condition in side_conditions(outline):
        try:
            context.confirm(substitute(condition, stand_ins))
        except Unproved as failure:
            raise Unproved(f"{node} may be undefined: {failure}") from None


def _require_binder(context: Context, node: Expr) -> None:
    if context.branch.is_absurd:
        return
    if node.op == "limit" or any(map(is_infinite, node.args[1:])):
        raise Unproved(f"{node} is not known to converge; use monotone_limit or squeeze, or cite a claim about it")
    _, first, last = node.args
    if node.op == "iterate":
        context.confirm(last >= 0)
        context.confirm_whole(last)
        _require_steps(context, node)
        return
    if node.op == "sum":
        context.confirm_whole(first)
        context.confirm_whole(last)
    else:
        context.confirm(first <= last)
    inner, point = context.fresh(node, INTEGERS if node.op == "sum" else None)
    inner, body = inner.assume(between(first, point, last)), body_at(node, point)
    inner.define(body)
    if node.op == "integral":
        _require_bounded(inner, body, point.payload)


def _require_steps(context: Context, node: Expr) -> None:
    """Each step is defined: there are few, or few past a known iteration, or the step is defined everywhere."""
    _, start, times = node.args
    branch = context.branch
    try:
        count = branch.known.form(times).rational
        past = [
            (steps, term) for term in branch.terms if (steps := steps_between(term, node, branch.known)) is not None
        ]
    except (Undefined, Unresolved):
        count, past = None, []
    if past:
        steps, term = min(past, key=lambda pair: pair[0])
        context.define(continued(term, steps))
    elif count is not None and count <= MAX_UNROLLED:
        context.define(stepped(node, start, int(count)))
    else:
        inner, point = context.fresh(node)
        inner.define(body_at(node, point))


def _require_bounded(context: Context, formula: Expr, name: str) -> None:
    """For a formula that is defined on a closed, bounded interval."""
    if not _has_jump(formula, frozenset([name])):
        require_continuous(context, formula, name)
    elif formula.op == "if" and not has_binder(formula.args[0]):
        for piece, true in zip(formula.args[1:], (True, False), strict=True):
            inner = _closure(context, asserted(formula.args[0], true=true), name)
            inner.define(piece)
            _require_bounded(inner, piece, name)
    elif _keeps_bounded(formula):
        for arg in formula.args:
            _require_bounded(context, arg, name)
    elif formula.op == "div":
        _require_bounded(context, formula.args[0], name)
        require_continuous(context, formula.args[1], name)
    elif formula.op == "pow" and name not in formula.args[1].variables:
        _require_bounded(context, formula.args[0], name)
        context.confirm(formula.args[1] >= 0)
    else:
        raise Unproved(f"{formula} may be unbounded")


def _keeps_bounded(node: Expr) -> bool:
    """Whether it is bounded if its arguments are: its domain is closed, and it is continuous there or in pieces."""
    domain = None if smoothness_of(node) in (None, UNKNOWN) else interval_domain(node.op)
    return domain is not None and (domain.lower_open, domain.upper_open) == (domain.lower is None, domain.upper is None)


def _closure(context: Context, condition: Statement, name: str) -> Context:
    """A closed part of the interval that holds every point where the condition does."""

    def weakened(part: Statement) -> Statement:
        if part.op not in RELATIONS:
            return (And if part.op == "and" else Or)(*map(weakened, part.args))
        if not context.ledger.attempt(lambda: require_continuous(context, part.args[0] - part.args[1], name)):
            return TRUE
        return TRUE if part.op == "ne" else Statement({"lt": "le", "gt": "ge"}.get(part.op, part.op), part.args)

    return context.assume(weakened(condition))


def _has_jump(formula: Expr, names: frozenset[str], *, in_binder: bool = False) -> bool:
    """Whether it may be discontinuous in these variables where it is defined, but for 0^u outside binders."""
    for node in postorder(formula, lambda node: operands(node) if node.variables & names else ()):
        if node.variables.isdisjoint(names):
            continue
        if node.op in ("if", "integral", "limit") or (node.op in OPERATIONS and not OPERATIONS[node.op].is_continuous):
            return True
        if in_binder and node.op == "pow" and node.args[1].variables & names:
            base = node.args[0]
            if not (base.op in ("e", "pi") or (base.op == "number" and base.payload > 0)):
                return True
        if node.op in ("iterate", "sum"):
            counts = node.args[2:] if node.op == "iterate" else node.args[1:]
            own, body = opened(node)
            moving = names | {own} if node.op == "iterate" else names - {own}
            if any(is_infinite(end) or end.variables & names for end in counts):
                return True
            if _has_jump(body, moving, in_binder=True):
                return True
    return False


def require_continuous(context: Context, formula: Expr, name: str) -> None:
    """The formula is defined, and continuous in the variable, throughout the context."""
    if _has_jump(formula, frozenset([name])):
        raise Unproved(f"{formula} may be discontinuous in {name}")
    context.define(formula)
    for node in postorder(formula, operands):
        if node.op == "pow" and name in node.args[1].variables:
            context.confirm(node.args[0] > 0)


def derivative(context: Context, formula: Expr, name: str) -> Expr:
    """The derivative of a continuous formula, shown to exist throughout a context that is open in the variable."""
    for node in postorder(formula, operands):
        if name in node.variables and node.op in BINDERS:
            raise Unproved(f"cannot differentiate {node}")
        if name in node.variables and isinstance(pieces := smoothness_of(node), Pieces):
            context.confirm(Ne(*pieces.switch(*node.args)[:2]))
    try:
        slope = formal_derivative(formula, name)
    except InputError as failure:
        raise Unproved(str(failure)) from None
    context.define(slope)
    return slope
