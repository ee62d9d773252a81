"""Statements that are false by construction, and as nearly true as they can be made.

`python -m tests.prover.falsehoods COUNT [FIRST_SEED]` runs many and prints the verdicts' counts.
"""

import random
import sys
from collections import Counter
from contextlib import ExitStack
from fractions import Fraction
from functools import cache
from unittest.mock import patch

from tests.prover.problems import classical, reference
from verify.arithmetic import Balls, Undefined, Unresolved, contains, evaluate
from verify.formula import (
    UNARY_FUNCTIONS,
    E,
    Eq,
    Interval,
    Max,
    Min,
    apply,
    diff,
    exp,
    log,
    number,
    pi,
    sqrt,
    substitute,
    total,
    variable,
    where,
)
from verify.prover import decide
from verify.verdict import Verdict

LANDMARKS = [
    number(0),
    number(1),
    number(-1),
    number(Fraction(1, 2)),
    number(Fraction(1, 3)),
    pi / 2,
    pi / 3,
    pi,
    E,
    1 / E,
]


def tiny(draw):
    return 1 / number(10) ** draw.choice([2, 5, 10, 17, 20, 30, 40, 80])


def random_formula(draw, names, depth):
    if depth == 0 or draw.random() < 0.1:
        constant = draw.choice([*LANDMARKS, number(draw.randint(-5, 5)), number(Fraction(draw.randint(1, 9), 4))])
        return variable(draw.choice(names)) if draw.random() < 0.7 else constant
    one, other = (random_formula(draw, names, depth - 1) for _ in range(2))
    kind = draw.random()
    if kind < 0.45:
        return apply(draw.choice(["add", "sub", "mul", "div"]), one, other)
    if kind < 0.85:
        return apply(draw.choice([*UNARY_FUNCTIONS, "sin", "cos", "exp", "atan"]), one)
    if kind < 0.95:
        return one ** draw.choice([2, 2, 3, -1, -2, Fraction(1, 2), Fraction(2, 3), Fraction(-1, 3), 0, other])
    return draw.choice([Max(one, other), Min(one, other), where(one < other, other * other, one)])


def point_in(draw, interval):
    """Often an end, very near one, or a landmark, since that is where inequalities touch."""
    while True:
        ends = [(end, side) for end, side in ((interval.lower, 1), (interval.upper, -1)) if end is not None]
        start, side = draw.choice(ends or [(number(0), 1), (number(0), -1)])
        offsets = [
            tiny(draw),
            number(Fraction(draw.randint(1, 999), 1000)),
            1 / tiny(draw),
            number(draw.randint(1, 40)),
        ]
        point = draw.choice([start, draw.choice(LANDMARKS), *(start + side * offset for offset in offsets)])
        if contains(interval, point):
            return point


@cache
def true_inequalities():
    """Each as a formula that is not negative, with its domains."""
    found = []
    for problem in (problem for problem in reference() + classical() if problem.holds and problem.domains):
        statement = problem.statement
        for part in statement.args if statement.op == "and" else [statement]:
            if part.op in ("lt", "le", "gt", "ge"):
                small, large = part.args[:: 1 if part.op in ("lt", "le") else -1]
                found.append((large - small, problem.domains))
    return found


def _spoiled(draw):
    gap, domains = draw.choice(true_inequalities())
    point = {name: point_in(draw, interval) for name, interval in domains.items()}
    if draw.random() < 0.5 and len(set(domains.values())) == 1:
        point = dict.fromkeys(point, next(iter(point.values())))
    there, width = substitute(gap, point), tiny(draw)
    distance = total((variable(name) - value) ** 2 for name, value in point.items())
    kind = draw.choice(["shift", "strictness", "bump", "hole"])
    if kind == "shift":
        return kind, gap >= there + tiny(draw), domains
    if kind == "strictness":
        return kind, gap > there, domains
    if kind == "bump":
        bumps = [exp(-distance / width**2), 1 / (1 + distance / width**2), Max(0, 1 - sqrt(distance) / width)]
        return kind, gap >= (there + tiny(draw)) * draw.choice([*bumps, where(Eq(distance, 0), 1, 0)]), domains
    holes = [distance / distance, 1 + 0 * log(distance), 1 + sqrt(distance - width**2) ** 2, exp(-1 / distance) + 1]
    return kind, gap * draw.choice(holes) >= 0, domains


def _random(draw):
    names = ["x"] if draw.random() < 0.75 else ["x", "y"]
    domains = {name: _random_interval(draw) for name in names}
    point = {name: point_in(draw, interval) for name, interval in domains.items()}
    for _ in range(20):
        formula = random_formula(draw, names, draw.randint(1, 3))
        if formula.variables and _is_moderate(formula, point):
            break
    gap = formula - substitute(formula, point)
    if draw.random() < 0.7:
        # Less its tangent and plus a parabola, it is likely to fail at the one point only.
        for name, value in point.items():
            slope, step = substitute(diff(formula, name), point), variable(name) - value
            gap = gap - (slope * step if _is_moderate(slope, {}) else 0) + draw.choice([1, 10, 1000]) * step**2
    return "random", draw.choice([gap > 0, gap >= tiny(draw)]), domains


def _is_moderate(formula, point):
    try:
        return abs(evaluate(formula, Balls(512), point)) < 10**100
    except (Undefined, Unresolved):
        return False


def _random_interval(draw):
    lower = draw.choice([None, -2, -1, 0, 0, 0, Fraction(1, 3), 1])
    upper = draw.choice([None, (lower or 0) + Fraction(1, 2), (lower or 0) + 1, (lower or 0) + 3])
    ends = (None if end is None else number(end) for end in (lower, upper))
    return Interval(*ends, draw.random() < 0.3, draw.random() < 0.3, draw.random() < 0.03 and upper is None)


def falsehood(seed):
    """How it was made, the statement, and its domains."""
    draw = random.Random(seed)
    return _spoiled(draw) if draw.random() < 0.5 else _random(draw)


def blindfold():
    """Hide every counterexample from the search, so that it tries its hardest to prove and only the rules object."""
    stack = ExitStack()
    for name, module in list(sys.modules.items()):
        if name.startswith("verify.prover.boxes.") and hasattr(module, "fails_at"):
            stack.enter_context(patch.object(module, "fails_at", lambda goal, point: False))
    return stack


def verdict_on(seed, seconds=0.1):
    """Every third case is run blindfold."""
    kind, statement, domains = falsehood(seed)
    with blindfold() if seed % 3 == 0 else ExitStack():
        return kind, seed % 3 == 0, decide(statement, domains, seconds=seconds).verdict


def main(count, first=0):
    counts, wrong = Counter(), []
    for done, seed in enumerate(range(first, first + count), 1):
        kind, blind, verdict = verdict_on(seed)
        counts[f"{'blindfold' if blind else 'sighted'} {verdict}"] += 1
        wrong += [(seed, kind)] * (verdict is Verdict.PROVED)
        if done % 500 == 0 or done == count:
            print(done, dict(sorted(counts.items())), flush=True)
    sys.exit(f"proved, though false: {wrong}" if wrong else 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
