"""How many derivatives are continuous across a point. Balls can show that two limits differ, but seldom that they
are equal, so equality is shown from the formulas."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from flint import arb, ctx

from verify.arithmetic import Unresolved, factors, precision
from verify.errors import InputError
from verify.formula import ZERO, Expr, formal_derivative, total
from verify.kernel import algebra
from verify.targets.one_sided import End
from verify.targets.taylor import FAILURES, X, is_analytic

_DISTINGUISHING_BITS = (0, 4096)
_HIGHEST_POLE = 16
_RING = ("add", "sub", "mul", "neg")


def possible_order(before: End, after: End, order: int) -> int:
    """One less than the first order, up to this one, at which the two sides are seen to differ."""
    for extra in _DISTINGUISHING_BITS:
        with precision(ctx.prec + extra):
            gaps = _gaps(before, after, order)
            if not all(gap.is_zero() for gap in gaps) and (difference := _difference(before, after)).is_regular():
                gaps = difference.derivatives(order)  # without the common terms, which would hide a tiny jump
        order = next((s - 1 for s, gap in enumerate(gaps) if gap != 0), order)
        if order < 0 or agree(before, after, order):
            break
    return order


def agree(before: End, after: End, order: int) -> bool:
    """True only if the two sides certainly have the same finite derivatives, up to this order."""
    try:
        gaps = _gaps(before, after, order)
        if any(gap != 0 for gap in gaps):
            return False
        if all(gap.is_zero() for gap in gaps):
            return True
        one, two = before.formula, after.formula
        is_plain, is_sum = _is_meromorphic(one, before) and _is_meromorphic(two, after), one.op in ("add", "sub")
        if is_plain and (one is two or (is_sum and _vanishes(_difference(before, after), order))):
            return True
        is_alike = one.op == two.op and one.args and all(map(_is_smooth_in_its_arguments, (before, after)))
        if is_alike and _all_agree(before, after, zip(one.args, two.args, strict=True), order):
            return True
        if is_plain:
            return not is_sum and _vanishes(_difference(before, after), order)
        (plain_one, rough_one), (plain_two, rough_two) = _summands(before), _summands(after)
        pairs = [(total(plain_one), total(plain_two)), (total(rough_one), total(rough_two))]
        return bool(plain_one or plain_two) and _all_agree(before, after, pairs, order)
    except (InputError, *FAILURES):
        return False


def _all_agree(before: End, after: End, pairs: Iterable[tuple[Expr, Expr]], order: int) -> bool:
    return all(agree(replace(before, formula=one), replace(after, formula=two), order) for one, two in pairs)


def _gaps(before: End, after: End, order: int) -> list[arb]:
    return [one - two for one, two in zip(before.derivatives(order), after.derivatives(order), strict=True)]


def _difference(before: End, after: End) -> End:
    """Simplified only where both formulas hold on both sides of the point."""
    difference = replace(after, formula=before.formula - after.formula)
    if difference.is_regular():
        with suppress(*FAILURES):
            return replace(after, formula=algebra.simplify(difference.formula))
    return difference


def _vanishes(gap: End, order: int) -> bool:
    """Whether a meromorphic formula has a zero of more than this order. Factors spare most of the differentiation."""
    content, powers = factors.factor(gap.formula)
    parts = [(replace(gap, formula=factor), power) for factor, power in powers]
    if not all(part.is_regular() for part, _ in parts):
        return False
    poles = sum(-power * _most_zeros(part) for part, power in parts if power < 0)
    needed = order + poles + 1
    return not content or sum(power * _least_zeros(part, needed) for part, power in parts if power > 0) >= needed


def _most_zeros(end: End) -> int:
    for s, value in enumerate(end.derivatives(_HIGHEST_POLE)):
        if value != 0:
            return s
    raise Unresolved("a denominator that cannot be told from zero")


def _least_zeros(end: End, enough: int) -> int:
    for s, value in enumerate(end.derivatives(enough - 1)):
        if value != 0 or not (value.is_zero() or end.point.is_zero_of(formal_derivative(end.formula, "x", s))):
            return s
    return enough


def _is_meromorphic(node: Expr, end: End) -> bool:
    """Whether it is a quotient of functions that are analytic at the point, as sin(x)/x is."""
    if replace(end, formula=node).is_regular():
        return True
    exponent = algebra.rational_value(node.args[1]) if node.op == "pow" else None
    is_rational = node.op in (*_RING, "div") or (exponent is not None and exponent.denominator == 1)
    return is_rational and all(_is_meromorphic(arg, end) for arg in node.args)


def _summands(end: End) -> tuple[list[Expr], list[Expr]]:
    """The terms that are meromorphic and not 0, and the others."""
    tame: list[Expr] = []
    rough: list[Expr] = []
    pending = [(end.formula, 1)]
    while pending:
        node, sign = pending.pop()
        if (is_tame := _is_meromorphic(node, end)) or node.op not in ("add", "sub"):
            (tame if is_tame else rough).extend([node if sign > 0 else -node] * (node is not ZERO))
        else:
            pending += [(node.args[1], sign if node.op == "add" else -sign), (node.args[0], sign)]
    return tame, rough


def _is_smooth_in_its_arguments(end: End) -> bool:
    node = end.formula
    if node.op in _RING:
        return True
    try:
        limits = [replace(end, formula=arg).derivatives(0)[0] for arg in node.args]
    except InputError:
        return False
    if node.op in ("div", "pow"):
        return limits[1] != 0 if node.op == "div" else limits[0] > 0
    *parameters, _ = node.args
    return not any(part.variables for part in parameters) and is_analytic(node.with_args(*parameters, X), limits[-1])
