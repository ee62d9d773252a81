"""Statements without binders. Each function draws a false one or, if it is asked and can, a true one."""

from fractions import Fraction
from functools import cache

from tests.prover import oracle
from tests.prover.falsehoods.drawing import (
    HALF,
    LANDMARKS,
    Case,
    call,
    functions,
    point_in,
    random_formula,
    random_interval,
    ratio,
    tiny,
)
from tests.prover.problems import classical, reference
from verify import Enclosure, InputError
from verify.formula import (
    RELATIONS,
    And,
    Eq,
    Implies,
    Interval,
    Max,
    Ne,
    Not,
    Or,
    ceil,
    closed,
    diff,
    enclosed,
    exp,
    floor,
    integers,
    log,
    named,
    number,
    pi,
    reals,
    relation,
    sin,
    sqrt,
    substitute,
    symbols,
    total,
    variable,
    where,
)

n, x, y = symbols("n x y")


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


def spoiled(draw, holds):
    """A known inequality with a tiny shift, a narrow bump, a hole, or strictness where it has none."""
    gap, domains = draw.choice(true_inequalities())
    if holds:
        return Case(gap > -tiny(draw), domains, True)
    point = {name: point_in(draw, interval) for name, interval in domains.items()}
    if draw.random() < 0.5 and len(set(domains.values())) == 1:
        point = dict.fromkeys(point, next(iter(point.values())))
    there, width = substitute(gap, point), tiny(draw)
    distance = total((variable(name) - value) ** 2 for name, value in point.items())
    bumps = [exp(-distance / width**2), 1 / (1 + distance / width**2), Max(0, 1 - sqrt(distance) / width)]
    holes = [distance / distance, 1 + 0 * log(distance), 1 + sqrt(distance - width**2) ** 2, exp(-1 / distance) + 1]
    statements = [
        gap >= there + tiny(draw),
        gap > there,
        gap >= (there + tiny(draw)) * draw.choice([*bumps, where(Eq(distance, 0), 1, 0)]),
        gap * draw.choice(holes) >= 0,
    ]
    return Case(draw.choice(statements), domains, False, twin=gap >= 0)


def touching(draw, holds):
    """A random formula is said to exceed its own value at one point."""
    names = ["x"] if draw.random() < 0.75 else ["x", "y"]
    domains = {name: random_interval(draw) for name in names}
    point = {name: point_in(draw, interval) for name, interval in domains.items()}
    for _ in range(20):
        formula = random_formula(draw, names, draw.randint(1, 3))
        if formula.variables and oracle.value(formula, point) is not None:
            break
    gap = formula - substitute(formula, point)
    # Less its tangent and plus a parabola, it is likely to fail at the one point only.
    for name, value in point.items() if draw.random() < 0.7 else ():
        step = variable(name) - value
        gap = gap - _slope(formula, name, point) * step + draw.choice([1, 10, 1000]) * step**2
    return Case(draw.choice([gap > 0, gap >= tiny(draw)]), domains, False, twin=gap > -HALF / 5)


def _slope(formula, name, point):
    try:
        slope = substitute(diff(formula, name), point)
    except InputError:
        return 0
    return 0 if oracle.value(slope, {}) is None else slope


def value(draw, holds):
    """A constant is said to differ from what mpmath finds."""
    while True:
        point = {"x": draw.choice([*LANDMARKS, ratio(draw), ratio(draw) + tiny(draw, 20)])}
        formula = call(draw, draw.choice(functions()), random_formula(draw, ["x"], draw.randint(0, 1)))
        if (found := oracle.value(formula, point)) is not None:
            break
    error = abs(formula - Fraction(int(oracle.real(found) * 10**40), 10**40))
    near = error < tiny(draw, 30)
    return Case(near if holds else Not(near), {"x": closed(point["x"], point["x"])}, holds)


def law(draw, holds):
    """What is true of some functions, on some domains, is said of another. mpmath finds the witness."""
    while True:
        statement = _plausible_law(draw)
        domains = {name: random_interval(draw) for name in sorted(statement.variables)}
        points = [{name: point_in(draw, span) for name, span in domains.items()} for _ in range(5)]
        answers = [oracle.holds(statement, point) for point in points]
        if False in answers and (True in answers or None in answers or draw.random() < 0.15):
            return Case(statement, domains, False)


def _plausible_law(draw):
    first, second, order = draw.choice(functions()), draw.choice(functions()), draw.random()
    f, g = (lambda u, op=op: call(type(draw)(order), op, u) for op in (first, second))
    c, compare = draw.choice([0, 0, 1, -1, pi / 2, HALF]), draw.choice(RELATIONS)
    p, q = (draw.choice([2, 3, -1, -2, 0, HALF, 3 * HALF, 1 / number(3), y]) for _ in range(2))
    return draw.choice(
        [
            Eq(f(x), f(x)),
            Eq(0 * f(x), 0),
            Eq(f(-x), draw.choice([f(x), -f(x)])),
            Eq(f(g(x)), draw.choice([x, abs(x), g(x)])),
            Eq(f(x + draw.choice([1, pi, 2 * pi])), draw.choice([f(x), -f(x), f(x) + 1, x * f(x), f(x) + 1 / x])),
            Eq(f(draw.choice([x + y, x * y])), draw.choice([f(x) + f(y), f(x) * f(y)])),
            Eq(f(x**p), draw.choice([p * f(x), f(x) ** p, x])),
            relation(compare, f(x), draw.choice([c, x, g(x)])),
            Implies(relation(compare, x, y), relation(compare, *draw.sample([f(x), f(y)], 2))),
            Implies(relation(compare, f(x), f(y)), relation(compare, x, y)),
            Implies(relation(compare, x, y), relation(compare, x**p, y**p)),
            Eq((f(x) + sqrt(2)) * (f(x) - sqrt(2)) / x**p, f(x) ** 2 / x**q - draw.choice([2, 2, 4]) / x**p),
            Eq((x**p) ** q, x ** (p * q)),
            Eq(x**p * x**q, x ** (p + q)),
            Eq((x * y) ** p, x**p * y**p),
        ]
    )


def logic(draw, holds):
    """Hypotheses are tight at one point, and their weighted sum is said to be strict. The connectives vary."""
    domains = {"x": reals(), "y": draw.choice([reals(), closed(-9, 9)]), "n": integers(draw.choice([None, -3]))}
    point = {"x": ratio(draw), "y": ratio(draw), "n": number(draw.randint(-3, 3))}
    terms = [x, y, n, x, y, x * y, x**2, abs(x), Max(x, n), floor(y), where(x < n, x, y)]
    sides = [draw.choice(terms) + draw.randint(-2, 2) * draw.choice(terms) for _ in range(draw.randint(1, 3))]
    gaps = [side - oracle.value(side, point) for side in sides]
    weighted = total(draw.randint(1, 3) * gap for gap in gaps)
    seed = draw.random()

    def worded(conclusion):
        again = type(draw)(seed)
        given = And(*(again.choice([gap >= 0, Not(gap < 0), (gap > 0) | Eq(gap, 0), Eq(gap, 0)]) for gap in gaps))
        return again.choice(
            [
                Implies(given, conclusion),
                Or(Not(given), conclusion),
                Not(And(given, Not(conclusion))),
                Implies(Not(conclusion), Not(given)),
                where(given, where(conclusion, 1, 0), 1) > 0,
            ]
        )

    if holds:
        return Case(worded(weighted >= 0), domains, True)
    wrong = [weighted > 0, weighted >= tiny(draw), Ne(weighted, 0), (1 / weighted > 0) | Eq(weighted, 0)]
    statement = worded(draw.choice(wrong))
    assert oracle.holds(statement, point) is False
    return Case(statement, domains, False, twin=worded(weighted >= 0))


def whole(draw, holds):
    """What holds of whole numbers is said of reals, or is off by one."""
    m, step = draw.randint(-4, 9), draw.randint(2, 5)
    true, false = draw.choice(
        [
            (Implies(n > m, n >= m + 1), Implies(n >= m, n >= m + 1)),
            (Implies(step * n > step * m - 1, n >= m), Implies(step * n > step * m - 1, n > m)),
            (Implies(step * n < step * m + 1, n <= m), Implies(step * n < step * m + 1, n < m)),
            ((n - m) * (n - m - 1) >= 0, (n - m) * (n - m - 2) >= 0),
            (Ne(step * n, step * m + 1), Ne(step * n, step * m + step)),
            (Eq(floor(n + HALF), n), Eq(floor(n / step), n / step)),
            (Eq(ceil(n / 2) + floor(n / 2), n), Eq(2 * floor(n / 2), n)),
            (Eq(sin(pi * n), 0), Eq(sin(pi * n / step), 0)),
            (Eq((-1) ** (2 * n), 1), Eq((-1) ** (3 * n), 1)),
            (1 / (2 * n - 2 * m - 1) <= 1, 1 / (n - m) <= 1),
        ]
    )
    lower = draw.choice([None, m - 3])
    if holds or draw.random() < 0.6:
        return Case(true if holds else false, {"n": integers(lower)}, holds, twin=true)
    for offset in (Fraction(1, 2), Fraction(1, 9), Fraction(-1, 9), Fraction(1, step), Fraction(5, 9)):
        if oracle.holds(true, {"n": number(m + offset)}) is False:
            return Case(true, {"n": Interval(None if lower is None else number(lower), None)}, False)
    return whole(draw, holds)


def measured(draw, holds):
    """It holds for some values within the bounds only, so it can be neither proved nor refuted."""
    lower = ratio(draw).payload
    upper = lower + draw.choice([1, tiny(draw).payload])
    c, namesake = (enclosed("c", Enclosure(lower, upper)) for _ in range(2))
    middle, unit = (lower + upper) / 2, {"x": closed(0, 1)}
    if holds:
        return Case(draw.choice([c <= upper, x * (c - lower) >= 0, Eq(c - c, 0), exp(c) > 0]), unit, True)
    statements = [
        c < upper,
        c + x > lower,
        Eq(c, draw.choice([namesake, middle, lower])),
        c <= namesake + x,
        Ne(c, draw.choice([namesake, middle])),
        Eq((c - middle) / (c - middle), 1),
        sqrt(c - middle + x) >= 0,
        where(c >= middle, 1, -x) >= 0,
        Implies(c >= upper, x < 1),
    ]
    return Case(draw.choice(statements), unit, None)


def names(draw, holds):
    """One display name stands for two formulas, or hides one that has no value."""
    formula, shift = draw.choice([x, x**2, exp(x), sin(x)]), ratio(draw, 0, 1)
    f, other = named("f", formula, x), named("f", formula + tiny(draw), x)
    domains = {"x": closed(-1, 2)}
    if holds:
        return Case(draw.choice([f < other, Eq(named("g", formula, 1 - x), f)]), domains, True)
    hole = named("f", draw.choice([1 / (x - shift), log(abs(x - shift))]))
    statements = [Eq(f, other), f >= other, Eq(hole, hole), 0 * hole <= 0, Eq(named("x", x + tiny(draw)), x)]
    return Case(draw.choice(statements), domains, False)
