"""Statements about sums, iterations, integrals and limits, with no argument."""

from fractions import Fraction

from tests.prover.falsehoods.drawing import HALF, Case, ratio, tiny
from verify.formula import (
    E,
    Eq,
    Ne,
    closed,
    cos,
    exp,
    floor,
    integers,
    integral,
    iterate,
    limit,
    log,
    number,
    oo,
    pi,
    sign,
    sin,
    sqrt,
    substitute,
    summation,
    symbols,
    variable,
    where,
)

LETTERS = ("k", "t", "n", "k1", "t1")  # those that the kernel picks when it opens a binder
k, n, t, x = symbols("k n t x")


def _term(draw, depth):
    """A formula, and a Python function that finds its value from those of the letters."""
    kind = draw.choice(["sum", "sum", "iterate", "add", "mul", "substitute"]) if depth else "letter"
    letter = draw.choice(LETTERS)
    if kind == "letter":
        shift = draw.choice([0, 0, 1, -1])
        return variable(letter) + shift if shift else variable(letter), lambda at: at[letter] + shift
    (body, inner), (other, outer) = _term(draw, depth - 1), _term(draw, draw.randrange(depth))
    if kind == "sum":
        first, (end, last) = draw.randint(-1, 2), _term(draw, 0)
        formula = summation(body, letter, first, end)
        return formula, lambda at: sum(inner({**at, letter: j}) for j in range(first, _short(last(at)) + 1))
    if kind == "iterate":
        times = draw.randint(0, 2)

        def orbit(at):
            state = outer(at)
            for _ in range(times):
                state = inner({**at, letter: state})
            return state

        return iterate(lambda u: substitute(body, {letter: u}), other, times), orbit
    if kind == "substitute":
        return substitute(body, {letter: other}), lambda at: inner({**at, letter: outer(at)})
    if kind == "add":
        return body + other, lambda at: inner(at) + outer(at)
    return body * other, lambda at: inner(at) * outer(at)


def _short(count):
    if count > 12:
        raise OverflowError
    return count


def nested(draw, holds):
    """Letters shadow and clash, and the formula is said to differ from its value, which plain Python finds."""
    formula, function = _term(draw, draw.randint(2, 3))
    point = {letter: draw.randint(0, 3) for letter in LETTERS}
    try:
        exact = function(point)
    except OverflowError:
        return nested(draw, holds)
    kept = draw.sample(LETTERS, draw.randint(0, 2))
    formula = substitute(formula, {name: value for name, value in point.items() if name not in kept})
    domains = {name: integers(point[name], point[name]) for name in kept}
    return Case(Eq(formula, exact) if holds else Ne(formula, exact), domains, holds)


def closed_form(draw, holds):
    """A binder is said to miss its textbook value."""
    a, r, p = ratio(draw, 1, 6), number(Fraction(draw.randint(1, 8), 9)), draw.randint(0, 3)
    i, j = (variable(letter) for letter in draw.sample(["k", "t", "x", "n"], 2))
    formula, exact = draw.choice(
        [
            (summation(k, k, 1, n), n * (n + 1) / 2),
            (summation(n, n, 1, n), n * (n + 1) / 2),
            (summation(r**k, k, 0, n), (1 - r ** (n + 1)) / (1 - r)),
            (summation(summation(1, k, 1, k), k, 1, n), n * (n + 1) / 2),
            (summation(1 / (k * (k + 1)), k, 1, n), n / (n + 1)),
            (iterate(lambda u: r * u, x, n), r**n * x),
            (iterate(lambda u: u + n, x, n), x + n**2),
            (iterate(lambda u: iterate(lambda v: v + u, 0, 2), x, n), 2**n * x),
            (summation(r**i, i, p, oo), r**p / (1 - r)),
            (summation((-r) ** i, i, 0, oo), 1 / (1 + r)),
            (summation(1 / i**2, i, 1, oo), pi**2 / 6),
            (summation(where(i < 300, 0, 2**-i), i, 0, oo), number(2) ** -299),
            (integral(i**p, i, 0, a), a ** (p + 1) / (p + 1)),
            (integral(x * t, t, 0, x), x**3 / 2),
            (integral(x, x, 0, x), x**2 / 2),
            (integral(abs(i), i, -a, 1), (a**2 + 1) / 2),
            (integral(sign(i - r), i, 0, 1), 1 - 2 * r),
            (integral(floor(i), i, 0, p + 1), number(p * (p + 1) // 2)),
            (integral(sin(i), i, 0, pi), number(2)),
            (integral(exp(-i), i, 0, oo), number(1)),
            (integral(summation(i**j, j, 0, 1), i, 0, 1), 3 * HALF),
            (summation(integral(i, i, 0, j), j, 1, 2), 5 * HALF),
            (limit(a + 1 / i, i), a),
            (limit((1 + 1 / i) ** i, i), E),
            (limit(where(i < 5000, 0, a), i), a),
            (limit(iterate(lambda u: (u + a) / 2, 0, i), i), a),
            (limit(x * n / (n + 1), n), x),
        ]
    )
    margin, domains = tiny(draw), {"n": integers(0, draw.choice([None, None, 4])), "x": closed(0, 1)}
    true = [Eq(formula, exact), formula <= exact, formula >= exact, abs(formula - exact) < margin]
    false = [Ne(formula, exact), formula < exact, formula > exact, Eq(formula, exact + margin)]
    return Case(draw.choice(true if holds else false), domains, holds, twin=draw.choice(true))


def undefined(draw, holds):
    """What is true of every number is said of a binder that has no value, at some point at least."""
    m = draw.randint(1, 70)
    formula = draw.choice(
        [
            summation(1 / (k - m), k, 1, draw.choice([n, m, oo])),
            summation(0 * log(k), k, 0, n),
            summation(k, k, draw.choice([1, HALF]), x),
            summation(draw.choice([1, 1 / k, (-1) ** k, x**k]), k, 1, oo),
            summation(0, k, 1 / number(0), 0),
            iterate(lambda u: u, 1, draw.choice([n - 1, x, -1, HALF])),
            iterate(lambda u: 1, 1 / x, draw.choice([1, n])),
            iterate(lambda u: where(x > 0, u, 1), 1 / x, 2),
            iterate(lambda u: u - 1 + 0 / u, m, draw.choice([n, m + 1])),
            iterate(lambda u: sqrt(u) - 1, m, n),
            integral(draw.choice([1 / t, 1 / t**2, where(t > 0, 1 / t, 0), sqrt(t - HALF)]), t, 0, 1),
            integral(where(Eq(t, x), 0, 1 / (t - x) ** 2), t, 0, 1),
            integral(draw.choice([1, 1 / t, cos(t)]), t, 1, oo),
            limit(draw.choice([k, (-1) ** k, sin(k), (-x) ** k, log(k), sqrt(-k)]), k),
            limit(iterate(lambda u: 1 - u, x, k), k),
        ]
    )
    statements = [Eq(formula, formula), Eq(0 * formula, 0), formula**2 >= 0, (formula > 0) | (formula <= 0)]
    return Case(draw.choice(statements), {"n": integers(0), "x": closed(0, 1)}, False)
