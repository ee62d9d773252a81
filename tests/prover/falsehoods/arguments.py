"""Arguments that break one condition of their rule. Each has a sound neighbour."""

from tests.prover import oracle
from tests.prover.falsehoods.drawing import HALF, argued, call, functions, ratio, tiny
from verify import (
    Argument,
    because,
    by_antiderivative,
    by_cases,
    by_induction,
    by_pieces,
    by_substitution,
    increasing,
    lemma,
    monotone_limit,
    pointwise,
    split_at,
    squeeze,
    when,
)
from verify.formula import (
    Eq,
    Implies,
    Interval,
    Max,
    atan,
    closed,
    cos,
    exp,
    floor,
    integers,
    integral,
    iterate,
    left_open,
    limit,
    log,
    number,
    oo,
    positive,
    reals,
    sign,
    sin,
    sqrt,
    substitute,
    summation,
    symbols,
    tan,
    where,
)
from verify.prover.arguments.citing import citation

k, n, t, x, y = symbols("k n t x y")


def but_at_zero(draw, u):
    """A statement that holds for u > 0, and not for u = 0."""
    return draw.choice([u**2 > 0, abs(u) > 0, Eq(u / u, 1), Eq(sign(u), 1), exp(u) > 1, log(u) < u, 1 / u > 0])


def cases(draw, holds):
    """One end of the domain is overlooked."""
    p = ratio(draw)
    statement, inner = but_at_zero(draw, x - p), left_open(p, p + 1)
    general = substitute(statement, {"x": t})
    argument = draw.choice(
        [
            because(statement, statement),
            because(statement, when(x > p, statement)),
            because(statement, when(x > p, x > p), when(x < p, x > p)),
            by_cases(statement, x < p, x > p),
            by_cases(statement, when(x > p, statement), x > p + HALF),
            by_cases(statement, 1 / (x - p) > 0, 1 / (x - p) <= 0),
            because(statement, lemma(statement, x=inner).at(x=x)),
            because(statement, lemma(general, t=inner).at(t=x)),
            because(statement, citation("known", general, {"t": inner}, {"t": x})),
            because(statement, citation("known", statement, {"x": inner}, {"x": p + 1})),
        ]
    )
    return argued(argument, {"x": inner if holds else closed(p, p + 1)}, holds)


def lemmas(draw, holds):
    """A lemma is used off its domain, or keeps what was known of the variable whose name it takes."""
    a = ratio(draw, 1)
    value, divisor = (x + a, 1 + x**2) if holds else (x - a, x - a)
    known = draw.choice([lambda statement, span, at: lemma(statement, t=span).at(t=at), _cited])
    argument = draw.choice(
        [
            because(
                Implies(x > 0, value + y**2 > 0), lemma(x + y**2 > 0, x=positive() if holds else reals()).at(x=value)
            ),
            because(Implies(x > 0, value > 0), lemma(x > 0, x=positive() if holds else reals()).at(x=value)),
            because((1 / divisor) ** 2 >= 0, known(t**2 >= 0, reals(), 1 / divisor)),
            because(Eq(floor(at := floor(x) if holds else x), at), known(Eq(floor(t), t), integers(), at)),
            because(Implies(x > 0, value > 0), known(t > 0, positive() if holds else reals(), value)),
        ]
    )
    return argued(argument, {"x": reals(), "y": reals()}, holds)


def _cited(statement, span, at):
    return citation("known", statement, {"t": span}, {"t": at})


def induction(draw, holds):
    m, slip = draw.randint(0, 5), 0 if holds else 1
    error, naturals = slip * tiny(draw), {"n": integers(0)}
    orbit = iterate(lambda u: u / 2, x, n)
    argument, domains = draw.choice(
        [
            (by_induction(n, Eq(summation(k, k, 1, n), n * (n + 1) / 2 + error)), naturals),
            (by_induction(n, Eq(summation(2 * k - 1, k, 1, n), n**2)), {"n": integers(-slip)}),
            (by_induction(n, Eq(summation(1, k, 1, n), n + error * n * (n - 1))), naturals),
            (by_induction(n, n >= m + slip, start=m + slip), {"n": integers(m)}),
            (by_induction(n, Implies(n >= m, n >= m + slip), start=m + slip), naturals),
            (by_induction(n, n <= m), {"n": integers(0, m + slip)}),
            (by_induction(n, Eq(floor(n), n - slip * HALF), start=-slip * HALF), naturals),
            (by_induction(n, Eq(floor(n), n)), {"n": Interval(number(0), None, integer=holds)}),
            (by_induction(n, Eq((n - m + 1 - slip) / (n - m + 1 - slip), 1)), {"n": integers(m)}),
            (by_induction(n, 2**n >= n**2), {"n": integers(4 - 2 * slip)}),
            (because(Implies(Eq(x, n), Eq(slip * x * n, 0)), by_induction(n, Eq(slip * x * n, 0))), naturals),
            (by_induction(n, x + slip * n <= 9, also_at=[{"x": x + slip}]), naturals),
            (by_induction(n, Implies(x <= 1, x + slip * n <= 1), also_at=[{"x": x + slip}]), naturals),
            (by_induction(n, orbit <= x / (2 + error) ** n), naturals),
        ]
    )
    return argued(argument, {**domains, "x": closed(0, 9)}, holds)


def rising(draw, holds):
    """The function has a pole, a jump, a dip or a flat part."""
    error = tiny(draw)
    sound = [lambda u: u**3 + u, lambda u: exp(u), lambda u: atan(u) + error * u]
    unsound = [
        lambda u: -1 / u,
        lambda u: tan(u),
        lambda u: u - floor(u),
        lambda u: u - error * sign(u),
        lambda u: where(u < 0, u, u - error),
        lambda u: u**3 - error * u,
        lambda u: u + 0 ** (u**2),
        lambda u: u - 2 * abs(u),
        lambda u: u + 0 * log(u**2),
        lambda u: atan(-1 / u),
    ]
    flat = [lambda u: 0 * u, lambda u: Max(u, 0)] * (not holds)
    function = draw.choice(sound if holds else unsound + flat)
    a, b = draw.choice([(x, y), (t, y)])
    argument = increasing(function, a, b, strictly=function in flat or draw.random() < 0.5)
    return argued(argument, dict.fromkeys([a.payload, "y"], closed(-2, 2)), holds)


def antiderivative(draw, holds):
    a, error = ratio(draw, 1, 4), tiny(draw)
    sound = [(2 * t, t**2), (cos(t), sin(t)), (x, x * t), (exp(t) * x, x * exp(t))]
    unsound = [
        (2 * t, t**2 + error * t),
        (1, t + error * sign(t)),
        (1, t + floor(t)),
        (1, where(t < 0, t, t + error)),
        (-1 / t**2, 1 / t),
        (-1 / (1 + t**2), atan(1 / t)),
        (1, abs(t)),
        (1, sqrt(t**2)),
        (1, t + 0 ** ((t + a) ** 2)),
        (x, t**2 / 2),
    ]
    integrand, primitive = draw.choice(sound if holds else unsound)
    return argued(by_antiderivative(integral(integrand, t, -a, 1), primitive), {"x": closed(0, 1)}, holds)


def additivity(draw, holds):
    """A part reaches over a pole, or the pieces are given a wrong total."""
    a, error = ratio(draw, 1, 4), 0 if holds else tiny(draw)
    area = integral(Max(1 - abs(t) / a, 0), t, -5, 5)
    argument = draw.choice(
        [
            split_at(integral(1 / t**2, t, 1, 2), 1 + x if holds else x),
            split_at(integral(1 / (t - 3) ** 2, t, 1, 2), 3 * HALF, 2 if holds else 3 + a),
            split_at(integral(1 / (t + int(holds)) ** 2, t, 0, 1), x),
            because(Eq(area, a + error), by_pieces(area)),
        ]
    )
    return argued(argument, {"x": closed(0, 1)}, holds)


def termwise(draw, holds):
    """The ranges differ or are empty, or the relation is not linear."""
    slip, error = int(not holds), 0 if holds else tiny(draw)
    series = summation(2**-k, k, 1, oo)
    converges = squeeze(Eq(series, 1), 2**-n, by_induction(n, Eq(summation(2**-k, k, 1, n), 1 - 2**-n), start=1))
    statement = draw.choice(
        [
            integral(1, t, 0, 1 + error) <= 1,
            integral(t, t, 0, x + 1 - slip) < integral(t + 1, t, 0, x + 1 - slip),
            integral(t, t, 0, 1 + error) <= integral(t, t, 0, 1),
            integral(t, t, -error, 1) >= integral(t, t, 0, 1),
            Eq(integral(t, t, 0, 1) ** (1 + slip), integral(t ** (1 + slip), t, 0, 1)),
            Eq(integral(t, t, 0, 1) * (integral(t, t, 0, 1) if slip else 2), integral(t * (t if slip else 2), t, 0, 1)),
            Eq(integral(x, t, 0, 1), integral(x, x, 0, 1) if slip else integral(x, k, 0, 1)),
            summation(1, k, 1 - slip, n) <= n,
            summation(k, k, 1, n + 1 - slip) > summation(0, k, 1, n + 1 - slip),
            summation(k - 1, k, 1 - slip, n + 1) >= summation(0, k, 1 - slip, n + 1),
            summation(n + 1 - slip - k, k, 1, n + 1) >= summation(0, k, 1, n + 1),
            Eq(summation(1, k, 1, n - slip), n - slip),
            Eq(summation(1, k, 0, 2), integral(1, t, 0, 3 - slip)),
        ]
    )
    if draw.random() < 0.1:
        compared = pointwise(series <= (summation(2**-k, k, 1, draw.choice([n, 40])) if slip else series))
        return argued(because(compared.statement, converges, compared), {"n": integers(0)}, holds)
    over = "u" if holds else draw.choice("uuux")  # as a file could give it
    return argued(
        Argument(statement, "pointwise", {"over": over, "reasons": ()}), {"x": closed(0, 1), "n": integers(0)}, holds
    )


def substitution(draw, holds):
    """The factor, an end or the direction is wrong, or the change jumps."""
    a, error = ratio(draw, 1, 4) + 1, 0 if holds else tiny(draw)
    f = draw.choice([exp, lambda u: u**2 + 1, lambda u: 2 + sin(u)])
    old, ones = integral(f(t), t, 0, a), integral(1, t, 0, 1)
    statement, change = draw.choice(
        [
            (Eq(old, (a + error) * integral(f(a * t), t, 0, 1)), a * t),
            (Eq(old, a * integral(f(a * t), t, 0, 1) + error), a * t),
            (Eq(old, a * integral(f(a * t), t, 0, 1 + error)), a * t),
            (Eq(old, a * integral(f(a * t), t, error, 1)), a * t),
            (Eq(old, (1 if holds else -1) * integral(f(a - t), t, 0, a)), a - t),
            (Eq(old, integral(f(a - t), t, 0, a + error)), a - t),
            (Eq(old, integral(f(t) - error, t, 0, a) + error), t),
            (Eq(old, integral(f(a * t) * (a if holds else 1), t, 0, 1)), a * t),
            (Eq(integral(1, t, 0, 1 + error), ones), t + error * floor(t) if not holds else t),
            (Eq(integral(1, t, 0, 1 + error), ones), t + error * sign(t) if not holds else t),
        ]
    )
    return argued(by_substitution(statement, change), {}, holds)


def monotone(draw, holds):
    """The sequence is not bounded or not monotone, or its step jumps at the limit."""
    a, error = ratio(draw, 1), tiny(draw)
    halving = iterate(lambda u: u / 2 if holds else where(u > 0, u / 2, 1), 1, n)
    sound = [monotone_limit(limit(a - 1 / n, n), a), monotone_limit(limit(1 / n, n), 0, falling=True)]
    unsound = [
        monotone_limit(limit(a - 1 / n, n), a - error),
        monotone_limit(limit(error * n, n), a),
        monotone_limit(limit((-1) ** n, n), a + 1),
        monotone_limit(limit(-n, n), a),
        monotone_limit(limit(1 / n, n), 1),
        monotone_limit(limit(n, n), 0, falling=True),
        monotone_limit(limit(where(n < 2, 1, -1 / n), n), 1),
        monotone_limit(limit(-1 / n, n), 0, start=0),
        monotone_limit(limit(1 / n, n), error, falling=True),
        monotone_limit(summation(1 / k, k, 1, oo), 1 / error),
        because(limit(a - 1 / n, n) < a, sound[0]),
        because(Eq(limit(a - 1 / n, n), limit(n, n)), sound[0]),
    ]
    orbit = monotone_limit(limit(halving, n), 0, by_induction(n, halving > 0, start=0), start=0, falling=True)
    return argued(draw.choice([*(sound if holds else unsound), orbit]), {}, holds)


def squeezed(draw, holds):
    """The bound holds, and does not tend to 0."""
    domains = {"x": closed(0, HALF if holds else 1)}
    if holds:
        term = draw.choice([1 / n, x**n, exp(-n), sin(1 / n), 1 / sqrt(n)])
    elif draw.random() < 0.5:
        term = _lasting(draw)
    else:
        terms = [n / n, n * (1 / n), (1 / n) / (1 / n), (n + 1) - n, 1 / n + x, x**n, (1 / n) ** x, n**-x, (-x) ** n]
        term = draw.choice([*terms, (1 + x) ** -n, 2 ** (1 / n), x ** (1 / n), 1 / (x * n + 1), HALF**-n, tiny(draw)])
    bound = draw.choice([term, abs(term)])
    if not holds and draw.random() < 0.15:
        term, bound = 1 / n + tiny(draw), 2 / n
    return argued(squeeze(Eq(limit(term, n), 0), bound), domains, holds)


def _lasting(draw):
    """One function of n, -n or 1/n, which mpmath finds to stay away from 0."""
    while True:
        term = call(draw, draw.choice(functions()), draw.choice([n, -n, 1 / n, -1 / n]))
        early, late = (oracle.value(term, {"n": number(size)}) for size in (300, 900))
        if early is not None and late is not None and oracle.real(abs(late)) > max(oracle.real(abs(early)) * 0.99, 0.1):
            return term
