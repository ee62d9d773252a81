"""What a case is, and the random parts that cases are made of."""

from fractions import Fraction
from typing import NamedTuple

from tests.prover.oracle import is_inside
from verify.formula import RELATIONS, E, Interval, apply, fold, named, number, pi, relation, variable, where
from verify.kernel.terms.records import ARITHMETIC, OPERATIONS

HALF = number(Fraction(1, 2))
LANDMARKS = [number(0), number(1), number(-1), HALF, number(Fraction(1, 3)), pi / 2, pi / 3, pi, E, 1 / E]


class Case(NamedTuple):
    """``holds`` is None if that depends on a measured constant. ``twin`` is a true statement much like a false one."""

    statement: object
    domains: dict
    holds: bool | None
    argument: object = None
    twin: object = None


def argued(argument, domains, holds):
    return Case(argument.statement, domains, holds, argument)


def tiny(draw, most=80):
    return number(Fraction(1, 10 ** draw.choice([power for power in (2, 5, 10, 17, 20, 30, 40, 80) if power <= most])))


def ratio(draw, least=-8, most=8):
    return number(Fraction(draw.randint(least, most), draw.choice([1, 1, 2, 3, 4])))


def functions():
    return [op for op in OPERATIONS if op not in ARITHMETIC]


def call(draw, op, *operands):
    """The last arguments are these. An earlier one may be an order, so it is often a small whole number."""
    count = len(OPERATIONS[op].name.signature.arguments)
    earlier = [number(draw.randint(0, 3)) for _ in range(count - len(operands))]
    return apply(op, *earlier, *operands[-count:])


def random_formula(draw, names, depth):
    if depth == 0 or draw.random() < 0.1:
        constant = draw.choice([*LANDMARKS, number(draw.randint(-5, 5)), number(Fraction(draw.randint(1, 9), 4))])
        return variable(draw.choice(names)) if draw.random() < 0.7 else constant
    one, other = (random_formula(draw, names, depth - 1) for _ in range(2))
    kind = draw.random()
    if kind < 0.42:
        return apply(draw.choice(["add", "sub", "mul", "div"]), one, other)
    if kind < 0.87:
        op = draw.choice([*functions(), "neg", "sin", "cos", "exp", "atan"])
        return call(draw, op, *[other, one][draw.random() < 0.6 :])
    if kind < 0.97:
        return one ** draw.choice([2, 2, 3, -1, -2, Fraction(1, 2), Fraction(2, 3), Fraction(-1, 3), 0, other])
    return where(relation(draw.choice(RELATIONS), one, other), other * other, one)


def random_interval(draw):
    lower = draw.choice([None, -2, -1, 0, 0, 0, Fraction(1, 3), 1])
    upper = draw.choice([None, (lower or 0) + Fraction(1, 2), (lower or 0) + 1, (lower or 0) + 3])
    ends = (None if end is None else number(end) for end in (lower, upper))
    is_whole = draw.random() < 0.15 and (upper is None or upper - (lower or 0) > 1)
    return Interval(*ends, draw.random() < 0.3, draw.random() < 0.3, is_whole)


def point_in(draw, interval):
    """Often an end, very near one, or a landmark, since that is where inequalities touch."""
    while True:
        ends = [(end, side) for end, side in ((interval.lower, 1), (interval.upper, -1)) if end is not None]
        start, side = draw.choice(ends or [(number(0), 1), (number(0), -1)])
        share, whole = number(Fraction(draw.randint(1, 999), 1000)), number(draw.randint(1, 40))
        offsets = [tiny(draw), share, 1 / tiny(draw, 20), whole]
        point = draw.choice([start, draw.choice(LANDMARKS), *(start + side * offset for offset in offsets)])
        if is_inside(interval, point):
            return point


def disguised(draw, statement):
    """Some parts under display names that say nothing of them, and are shared by parts that differ."""

    def combine(node, args):
        node = node.with_args(*args)
        is_hidden = node.op in OPERATIONS and draw.random() < 0.3
        return (
            named(draw.choice(["f", "x", r"\pi", "0"]), node, *[number(1)] * draw.randint(0, 1)) if is_hidden else node
        )

    return fold(statement, combine)
