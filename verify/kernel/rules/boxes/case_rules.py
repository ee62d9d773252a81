"""Rules that split a goal into cases, or change its variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.kernel.algebra.questions import is_zero
from verify.kernel.rejection import Rejected, require
from verify.kernel.rules.boxes.numeric_rules import end_of, require_constant, require_constant_ends, with_end
from verify.kernel.rules.goals import Goal, Literal, clauses_of, defined, goal_of, goals_of, replaced
from verify.kernel.terms.building import ONE, ZERO, Eq
from verify.kernel.terms.domains import Box, Interval
from verify.kernel.terms.records import Floor, Pieces, smoothness_of
from verify.kernel.terms.rewriting import fresh_name, substitute
from verify.kernel.terms.tree import Expr, Statement, number, postorder, variable
from verify.limits import REPETITIONS


def keep(goal: Goal, *, literals: Sequence[int]) -> list[Goal]:
    """Some of the literals are enough."""
    return [goal_of([goal.literals[index] for index in literals], goal.box)]


def split(goal: Goal, *, name: str, parts: Sequence[Expr], apart: bool) -> list[Goal]:
    """Cut one interval at these points, which belong to both neighbours or, if ``apart``, stand alone."""
    whole = goal.box[name]
    for point in parts:
        require_constant(point)
    ends = [end_of(whole, 1), *((point, apart) for point in parts), end_of(whole, -1)]
    alone = [goal.at({name: point}) for point in parts if apart]
    return alone + [goal.on(name, Interval(a[0], b[0], a[1], b[1], whole.integer)) for a, b in pairwise(ends)]


def peel(goal: Goal, *, name: str, inward: int) -> list[Goal]:
    """One face of the box, and the rest."""
    point = end_of(goal.box[name], inward)[0]
    if point is None:
        raise Rejected("there is no face at infinity")
    return [goal.at({name: point}), goal.on(name, with_end(goal.box[name], inward, point, is_open=True))]


def each(goal: Goal, *, name: str) -> list[Goal]:
    """Take the values of a whole number one by one."""
    return [goal.at({name: value}) for value in whole_values(goal.box[name])]


def whole_values(interval: Interval) -> Iterator[Expr]:
    require(interval.integer and interval.is_closed, "the range is not a finite set of whole numbers")
    first, last = (int(end.payload) for end in (interval.lower, interval.upper) if end is not None)
    return map(number, range(first, first + REPETITIONS.check(last - first + 1)))


def residues(goal: Goal, *, name: str, count: int) -> list[Goal]:
    """A whole number is count * n + r for one remainder r."""
    interval = goal.box[name]
    require(interval.integer and count > 0, "remainders need whole numbers")
    premises = []
    for remainder in range(count):
        lower, upper = (None if end is None else (end - remainder) / count for end in (interval.lower, interval.upper))
        box = {**goal.box, name: Interval(lower, upper, integer=True)}
        premises.append(goal.at({name: count * variable(name) + remainder}, box))
    return premises


def first_kink(goal: Goal) -> Expr | None:
    """The first choice, rounding or function in pieces that is evaluated wherever its literal is."""
    nodes = (node for expr, _ in goal.literals for node in postorder(expr, lambda n: () if n.op == "if" else n.args))
    return next((n for n in nodes if n.op == "if" or isinstance(smoothness_of(n), Pieces | Floor)), None)


def _replaced(goal: Goal, old: Expr, new: Expr) -> list[Literal]:
    return [Literal(replaced(expr, old, new), strict) for expr, strict in goal.literals]


def _in_cases(goal: Goal, node: Expr, pieces: Sequence[tuple[Statement, Expr]]) -> list[Goal]:
    return [
        goal_of([*_replaced(goal, node, value), *elsewhere], goal.box)
        for condition, value in pieces
        for elsewhere in clauses_of(condition, negate=True)
    ]


def cases(goal: Goal, *, value: Expr) -> list[Goal]:
    """Replace the first kink by each of its smooth pieces, under that piece's condition."""
    require(value is first_kink(goal), "that is not the first kink")
    if value.op == "if":
        return _in_cases(goal, value, [(value.args[0], value.args[1]), (~value.args[0], value.args[2])])
    if not isinstance(pieces := smoothness_of(value), Pieces):
        raise Rejected("the first kink is a rounding")
    u, v, below, at, above = pieces.switch(*value.args)
    if at is above:
        return _in_cases(goal, value, [(u >= v, above), (u < v, below)])
    if at is below:
        return _in_cases(goal, value, [(u <= v, below), (u > v, above)])
    return _in_cases(goal, value, [(u > v, above), (u < v, below), (Eq(u, v), at)])


def _rounding(goal: Goal) -> tuple[Expr, Expr, bool]:
    """The first kink, u such that it is floor(u) or -floor(u), and whether it is the former."""
    node = first_kink(goal)
    if node is None or not isinstance(rounding := smoothness_of(node), Floor):
        raise Rejected("the first kink is not a rounding")
    return node, node.args[0] if rounding.side > 0 else -node.args[0], rounding.side > 0


def is_whole(expr: Expr, box: Box) -> bool:
    return all(
        node.op in ("add", "sub", "mul", "neg")
        or (node.op == "number" and node.payload.denominator == 1)
        or (node.op == "variable" and box[node.payload].integer)
        or (node.op == "pow" and node.args[1].op == "number" and node.args[1].payload >= 0)
        for node in postorder(expr)
    )


def steps(goal: Goal, *, value: Expr, count: int) -> list[Goal]:
    """A floor takes one of ``count`` whole values, from ``value`` upwards."""
    node, u, is_floor = _rounding(goal)
    require(is_whole(value, goal.box), "a floor is a whole number")
    levels = [value + k if k else value for k in range(count + 1)]
    pieces = [((a <= u) & (u < b), a if is_floor else -a) for a, b in pairwise(levels)]
    return goals_of((levels[0] <= u) & (u < levels[-1]), goal.box) + _in_cases(goal, node, pieces)


def fraction(goal: Goal) -> list[Goal]:
    """floor(u) is u less some number in [0, 1)."""
    node, u, is_floor = _rounding(goal)
    name = fresh_name("r", goal.box)
    below = u - variable(name)
    return [
        goal_of(
            _replaced(goal, node, below if is_floor else -below),
            {**goal.box, name: Interval(ZERO, ONE, upper_open=True)},
        )
    ]


def change(goal: Goal, *, name: str, value: Expr, inverse: Expr, interval: Interval) -> list[Goal]:
    """Write the variable as ``value``, in which the same name now stands for ``inverse``."""
    box, there_and_back = goal.box, substitute(value, {name: inverse})
    require(not interval.integer and is_zero(there_and_back - variable(name), box), "the change has no such inverse")
    require_constant_ends(interval)
    moved = goal.at({name: value}, {**box, name: interval})
    return [*goals_of(interval.bounds_on(inverse), box), moved, *defined([inverse, there_and_back], box)]


def through(goal: Goal, *, name: str, parts: Sequence[Expr], inverse: Expr, interval: Interval) -> list[Goal]:
    """The literals depend on the variable only through ``inverse``, for which its name stands in ``parts``."""
    box, composed = goal.box, [substitute(part, {name: inverse}) for part in parts]
    pairs = list(zip(goal.literals, composed, strict=True))
    require(
        not interval.integer and all(is_zero(old.expr - new, box) for old, new in pairs), "an identity does not hold"
    )
    require_constant_ends(interval)
    literals = [Literal(part, old.strict) for old, part in zip(goal.literals, parts, strict=True)]
    outer = goal_of(literals, {**box, name: interval})
    return [*goals_of(interval.bounds_on(inverse), box), outer, *defined([inverse, *composed], box)]


def order(goal: Goal, *, names: Sequence[str]) -> list[Goal]:
    """One of these variables is the least; each other name then stands for that variable's excess over it."""
    require(len(set(names)) == len(names) > 1, "ordering needs different variables")
    box, premises = goal.box, []
    for least in names:
        bottom, tops = box[least].lower, {name: box[name].upper for name in names if name != least}
        excess = {
            name: Interval(ZERO, None if top is None or bottom is None else top - bottom) for name, top in tops.items()
        }
        premises.append(goal.at({name: variable(least) + variable(name) for name in tops}, {**box, **excess}))
    return premises


def sides(goal: Goal, *, name: str, value: Expr) -> list[Goal]:
    """The variable lies between a curve and one end; its name then stands for how far along it is."""
    require(name not in value.variables, "the curve depends on the variable itself")
    box, share, premises = goal.box, variable(name), []
    for inward in (1, -1):
        point, is_open = end_of(box[name], inward)
        moved = value - inward * share if point is None else value + share * (point - value)
        shares = Interval(ZERO, None if point is None else ONE, upper_open=is_open)
        premises.append(goal.at({name: moved}, {**box, name: shares}))
    return premises + defined([value], box)
