"""Where a sequence tends, as far as its form shows."""

from verify.kernel.numbers.balls import vanishes_at_zero
from verify.kernel.rules.arguments.context import Context
from verify.kernel.terms.building import ZERO, Eq, oo
from verify.kernel.terms.records import OPERATIONS, record_of
from verify.kernel.terms.tree import Expr


def trend_of(context: Context, formula: Expr, name: str) -> int | None:
    """For a formula that is defined: 0 if it tends to zero, 1 or -1 if to that infinity, None if neither is seen."""
    if name not in formula.variables:
        return 0 if context.can_show(Eq(formula, 0)) else None
    if formula.op == "variable":
        return 1
    if formula.op in OPERATIONS and len(formula.args) == 1:
        return _through(formula.op, trend_of(context, formula.args[0], name))
    if formula.op not in ("add", "sub", "mul", "div", "pow"):
        return None
    left, right = formula.args
    if name not in right.variables:
        return _with_constant(context, formula.op, trend_of(context, left, name), right)
    second = trend_of(context, -right if formula.op == "sub" else right, name)
    if name not in left.variables:
        return _constant_with(context, formula.op, left, second)
    first = trend_of(context, left, name)
    if first is None or second is None:
        return None
    if formula.op in ("add", "sub"):
        return first or second if first * second >= 0 else None
    if formula.op == "mul":
        return first * second if abs(first) == abs(second) else None
    return 0 if formula.op == "div" and second and not first else None


def _through(op: str, trend: int | None) -> int | None:
    """The trend of a function of a sequence."""
    record = record_of(op)
    if not trend:
        return 0 if trend == 0 and record.is_continuous and vanishes_at_zero(op) else None
    limit = record.shape.limits[trend > 0]
    return 0 if limit is ZERO else 1 if limit is oo else -1 if limit is -oo else None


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
