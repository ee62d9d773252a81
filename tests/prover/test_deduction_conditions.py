"""One false or undefined statement for each condition that a rule, or being defined, rests on."""

from dataclasses import replace
from itertools import product

import pytest

from tests.prover.forging import proves
from verify import (
    Balls,
    Eq,
    Implies,
    InputError,
    Ne,
    Rational,
    Undefined,
    Unresolved,
    Verdict,
    because,
    by_antiderivative,
    by_cases,
    by_induction,
    by_pieces,
    by_substitution,
    evaluate,
    exp,
    floor,
    increasing,
    integral,
    iterate,
    lemma,
    limit,
    log,
    monotone_limit,
    oo,
    parse,
    parse_domain,
    pointwise,
    reals,
    sign,
    sqrt,
    squeeze,
    summation,
    symbols,
    variable,
    where,
)
from verify.certificates.writing import Step
from verify.formula import apply
from verify.kernel.rejection import Rejected
from verify.kernel.rules.arguments.argument_rule import RuledContext
from verify.kernel.rules.arguments.definedness import require_continuous
from verify.kernel.rules.arguments.trends import trend_of
from verify.kernel.rules.enclosures import Enclosures
from verify.kernel.rules.linear.linear_rules import signs
from verify.kernel.rules.statements import Unproved
from verify.prover.arguments.citing import citation
from verify.prover.deduction.searching import Searching
from verify.prover.findings import checked

a, b, k, m, n, t, x = symbols("a b k m n t x")
HALF = Rational(1, 2)


def verdict(argument, on):
    domains = parse_domain(on) if on else {}
    finding = Searching(0.3).run(argument, domains)
    outcome = checked(argument.statement, domains, finding)
    assert finding.proves == outcome.verdict.holds, outcome.reason
    return outcome.verdict


def cited(statement):
    return citation("cited", statement, {}, {})


def defined(formula, *reasons):
    return because(Eq(formula, formula), *reasons)


def once_defined(formula, argument):
    return defined(formula, cited(formula > 0), argument)


def rises(function, low, high):
    return increasing(function, low, high, strictly=False)


def over(body, low=0, high=1):
    return integral(body, x, low, high)


HALVES, DECAY = summation(HALF**k, k, 1, oo), over(exp(-x), 0, oo)
BELOW = summation(2**k, k, -oo, 0)
STEP = where(x > 0, x, 1)  # never 0, but as near as one likes

REFUSED = {
    "a term of a sum": (defined(summation(1 / k, k, 0, n)), "n in 0..oo"),
    "the first index": (defined(summation(k, k, x, 3)), "x in [0, 1]"),
    "the last index": (defined(summation(k, k, 0, x)), "x in [0, 1]"),
    "a step of unknown number": (defined(iterate(log, 2, n)), "n in 0..oo"),
    "an antiderivative between reversed ends": (by_antiderivative(over(1, 1, 0), x**2), ""),
    "an unrolled step": (defined(iterate(lambda u: 1 / (u - 1), 2, 2)), ""),
    "a step past a known iteration": (
        defined(iterate(log, 2, 3), cited(iterate(log, 2, 1) > 0)),
        "",
    ),
    "the first piece": (defined(where(x >= 0, 1 / x, 1)), "x in R"),
    "the second piece": (defined(where(x > 0, 1, 1 / x)), "x in R"),
    "a piece's condition": (defined(where(1 / x > 0, 1, 1)), "x in R"),
    "the second alternative": (because((x > 0) | (1 / x < 1) | (x <= 0)), "x in R"),
    "infinity": (defined(oo), ""),
    "another series": (defined(summation(1 / k, k, 1, oo), cited(HALVES > 0)), ""),
    "another start": (defined(summation(1 / k**2, k, 0, oo), cited(summation(1 / k**2, k, 1, oo) > 0)), ""),
    "an integral for a series": (
        defined(summation(1 / sqrt(k) / exp(k), k, 0, oo), cited(over(1 / sqrt(x) / exp(x), 0, oo) > 0)),
        "",
    ),
    "an integrand's point": (defined(over(floor(1 / x - 1 / x))), ""),
    "a denominator with a jump": (defined(over(1 / STEP)), ""),
    "a negative power of a jump": (defined(over(STEP**-1)), ""),
    "a power that moves": (defined(over(STEP ** (x - 1))), ""),
    "a logarithm of a jump": (defined(over(log(STEP) / 2)), ""),
    "an unbounded summand": (defined(over(x + 1 / STEP)), ""),
    "an unbounded numerator": (defined(over(1 / STEP / 2)), ""),
    "an unbounded base": (defined(over((1 / STEP) ** 2)), ""),
    "an unbounded second piece": (defined(over(where(x <= 0, 0, 1 / x))), ""),
    "0^0 in a denominator": (defined(over(1 / (0**x + x))), ""),
    "a jump beside a kink": (by_antiderivative(over(sign(x), -1, 1), abs(x) + floor(x)), ""),
    "a pole at an end": (rises(lambda u: -1 / u, 0, 1), ""),
    "a falling function": (rises(lambda u: -u, a, b), "a, b in R"),
    "a constant function": (increasing(lambda u: 0 * u, a, b), "a, b in R"),
    "a parameter named like the point": (increasing(lambda u: t * u, 1, 2), "t in R"),
    "the ends of a falling substitution": (by_substitution(Eq(over(1, 0, 3), integral(1, t, 0, 1)), -t), ""),
    "one end of a falling substitution": (by_substitution(Eq(over(1, -3, 0), integral(1, t, 0, 1)), -t), ""),
    "the start of a rising substitution": (by_substitution(Eq(over(1, -1, 1), integral(1, t, 0, 1)), t), ""),
    # The equation happens to hold, but the integrand was only shown bounded between the old ends.
    "a substitution that turns back": (by_substitution(Eq(over(1, 1, 4), integral(2 * t, t, -1, 2)), t**2), ""),
    "a substitution with a jump": (by_substitution(Eq(over(1, 0, 2), integral(1, t, 0, 1)), t + floor(t)), ""),
    "an integrand's end under a substitution": (by_substitution(Eq(over(x / x), integral(1, t, 0, 1)), t), ""),
    "an undefined multiple": (pointwise(a / a * over(1) >= 0), "a in R"),
    "a constant beside a series": (once_defined(HALVES, pointwise(HALVES <= HALF)), ""),
    "the terms of a series": (once_defined(HALVES, pointwise(HALVES < 0)), ""),
    "an infinite range": (once_defined(DECAY, pointwise(DECAY <= HALF)), ""),
    "an antiderivative up to infinity": (once_defined(DECAY, by_antiderivative(DECAY, 0)), ""),
    "a substitution up to infinity": (once_defined(DECAY, by_substitution(Eq(over(1, 0, 0), DECAY), 0)), ""),
    "the terms of a series from below": (once_defined(BELOW, pointwise(BELOW < 0)), ""),
    "the antiderivative's lower end": (because(Eq(over(1), 3), by_antiderivative(over(1), x + 1)), ""),
    "a strict rise between equal points": (because(a < a, increasing(lambda u: u, a, a)), "a in R"),
    "a weak rise": (because(Implies(a <= b, a < b), rises(lambda u: u, a, b)), "a, b in R"),
    "each case": (by_cases(x > 0, x > 0, x <= 0), "x in R"),
    "an undefined start": (squeeze(Eq(limit(1 + 0 * n, n), 0), 1 / n, start=1 / (a - a)), "a in R"),
    "a piece that is unbounded": (defined(over(where(x <= 2, 1 / STEP, 0))), ""),
    "a piece with a pole at its edge": (defined(over(where(x > 0, (1 + floor(x)) / x, 0))), ""),
    "the number of terms": (pointwise(summation(1, k, 1, n) <= n - 1), "n in 3..oo"),
    "the last term": (pointwise(summation(k, k, 1, 1) > 1), ""),
    "integrals over two ranges": (pointwise(over(1, 0, 2) <= over(1)), ""),
    "a sum beside an integral": (pointwise(summation(1, k, 0, 1) <= over(1)), ""),
    "breaks out of order": (because(Eq(over(abs(x)), 3 * HALF), by_pieces(over(abs(x)), -1)), ""),
    "an undefined bound": (monotone_limit(limit(0 * n, n), 1 / a**2), "a in R"),
    "a limit's bound named like its index": (monotone_limit(limit(n, n), n), "n in 1..oo"),
    "a limit's value named like its index": (squeeze(Eq(limit(n, n), n), 0), "n in 1..oo"),
    "an undefined value": (squeeze(Eq(limit(0 * n, n), 0 / a), 0), "a in R"),
    "terms outside the bound": (squeeze(Eq(limit(1 + 0 * n, n), 0), 1 / n), ""),
    "the first term": (monotone_limit(limit(where(n <= 1, 5, 0), n), 9), ""),
    "a falling sequence's bound": (monotone_limit(limit(-n, n), -5, falling=True), ""),
    "the last counter": (by_induction(n, n <= 4), "n in 0..5"),
    "a start that moves": (by_induction(n, n <= 0, start=n), "n in 0..oo"),
    "a fractional start": (by_induction(n, Eq(floor(2 * n) - 2 * floor(n), 1), start=-HALF), "n in 0..oo"),
    "a value outside the domain": (by_induction(n, n <= x, also_at=[{"x": x - 1}]), "n in 0..oo, x in [0, oo)"),
    "the counter at other values": (by_induction(n, n <= 0, also_at=[{"n": n + 1}]), "n in 0..oo"),
    "a hypothesis on a variable that moves": (
        by_induction(n, Implies(x >= 0, n <= x), also_at=[{"x": x - 1}]),
        "n in 0..oo, x in R",
    ),
    "an undefined value of a lemma": (lemma(Eq(t, t), t=reals()).at(t=1 / a), "a in R"),
    "a fact about a lemma's namesake": (
        because(a <= m, lemma(t <= m, t=reals()).at(t=a)),
        "a in R, m in [1, 2], t in [0, 1]",
    ),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_conditions_are_insisted_on(fault):
    step, on = REFUSED[fault]
    assert verdict(step if hasattr(step, "decide") else because(Eq(0, 0), step), on) is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("argument", "on"),
    [
        (defined(over(floor(x) ** 2 / (1 + x) + where(x < HALF, x, 1))), ""),
        (defined(iterate(log, 20, 2), cited(iterate(log, 20, 1) > 1)), ""),
        (by_substitution(Eq(over(x, -1, 0), integral(-t, t, 0, 1)), -t), ""),
        (defined(over(summation(x**2 + 2 ** (k * x), k, 1, n))), "n in 1..oo"),
        (by_induction(n, n <= 5), "n in 0..5"),
        (
            monotone_limit(
                summation(0 * k, k, n, oo),
                0,
                lambda last: pointwise(Eq(summation(0 * k, k, n, last), 0)),
                lambda last: pointwise(Eq(summation(0 * k, k, n, last + 1), 0)),
            ),
            "n in 0..oo",
        ),
        (because(variable("self") ** 2 >= 0), "self in R"),
    ],
)
def test_their_true_neighbours_are_proved(argument, on):
    assert verdict(argument, on) is Verdict.PROVED


@pytest.mark.parametrize(
    "formula",
    [
        summation(STEP, k, 1, n),
        summation(0**x, k, 1, n),
        summation((x - x) ** x, k, 1, n),
        summation(1, k, 1, floor(x)),
        summation(x**k * (1 - x), k, 0, oo),
        iterate(sign, x, n),
        iterate(lambda u: u + floor(x), 0, n),
        iterate(sqrt, sign(x), n),
        integral(STEP, t, 0, 1),
        limit(x**n, n),
    ],
    ids=str,
)
def test_a_jump_under_a_binder_is_seen(formula):
    with pytest.raises(Unproved, match="discontinuous"):
        require_continuous(
            RuledContext(Searching(1)).introduce(**parse_domain("x in [0, 1], n in 1..oo")), formula, "x"
        )


def test_each_trend_that_is_seen_is_there():
    basic = [
        parse(text) for text in ("n", "n^2", "-n", "1/n", "-1/n^2", "2 + sin(n)", "0", "1", "-1", "2", "1/2", "-2")
    ]
    terms = [apply(op, u) for op in ("abs", "neg", "sqrt", "exp", "log", "floor", "ceil") for u in basic]
    terms += [apply(op, u, v) for op in ("add", "sub", "mul", "div", "pow") for u, v in product(basic, repeat=2)]
    seen = 0
    for term in terms:
        try:
            late = evaluate(term, Balls(200), {"n": 10**12})
        except (Undefined, Unresolved):
            continue
        if (trend := trend_of(RuledContext(Searching(1)), term, "n")) is not None:
            seen += 1
            assert trend in (-1, 0, 1) and (late * trend > 20 if trend else abs(late) < 1e-5), term
    assert seen > 200


@pytest.mark.parametrize(
    "true",
    [
        Eq(over(x), HALF),
        Eq(over(-x), -HALF),
        Eq(over(where(x < HALF, 2, 0)), 1),
        Eq(HALVES, 1),
        Eq(summation(-(HALF**k), k, 1, oo), -1),
        Eq(summation(k, k, 1, 300), 45150),
        Eq(summation(250 - k, k, 1, 499), 0),
        Eq(summation(k, k, 3, 1), 0),
        Eq(summation(HALF ** abs(k), k, -oo, 0), 2),
        Eq(limit(summation(1 / n, k, 1, n), n), 1),
        Eq(limit(summation(1, k, n, n), n), 1),
        Eq(limit(1 / n, n), 0),
        Eq(limit(-1 / n, n), 0),
        Eq(limit(over(x**n), n), 0),
        Eq(limit(iterate(lambda u: u / 2 + 1, 0, n), n), 2),
        Eq(limit(iterate(lambda u: where(u > 1e-20, u / 100, 0), 1, n), n), 0),
        Eq(iterate(lambda u: u + 1, 0, 15), 15),
        Eq(over(iterate(lambda u: u + 1, 0, floor(x)), 0, 3), 3),
        Eq(iterate(lambda u: u + 1, 0, 500), 500),
    ],
    ids=str,
)
def test_enclosures_refute_nothing_true(true):
    assert Enclosures(3).failure(true) is None


def test_a_refutation_shows_each_side():
    left, right = because(over(x) >= 2).decide({}).sides
    assert HALF.payload in left and 2 not in left and 2 in right


@pytest.mark.parametrize(
    "build",
    [
        lambda: pointwise(1 / over(1 + x) >= 0),
        lambda: pointwise(Ne(over(x), 0)),
        lambda: pointwise(x > 0),
        lambda: pointwise((over(x) > 0) | (x > 0)),
        lambda: by_substitution(over(1) < integral(1, t, 0, 1), t),
        lambda: by_substitution(Eq(over(1), integral(1, t, 0, 1) ** 2), t),
        lambda: by_substitution(Eq(2 * over(1), integral(1, t, 0, 1)), t),
        lambda: monotone_limit(summation(k, k, 1, 5), 9),
        lambda: monotone_limit(summation(k, k, -oo, oo), 9),
    ],
)
def test_a_rule_takes_only_its_own_shape(build):
    with pytest.raises(InputError):
        build()


@pytest.mark.parametrize("last", [HALVES, limit(iterate(lambda u: u / n, 1, n), n), limit(iterate(sqrt, 1, 2 * n), n)])
def test_only_the_limit_of_an_orbit_is_a_fixed_point(last):
    assert [part.op for part in monotone_limit(last, 1).statement.args] == ["le", "le"]


def test_the_start_of_an_induction_stays_fixed():
    argument = by_induction(n, Implies(n >= m, n >= m), start=m, also_at=[{"m": m + 1}])
    assert "stay fixed" in Searching(1).run(argument, parse_domain("n, m in Z")).reason


def test_an_iteration_is_finite():
    with pytest.raises(InputError, match="limit"):
        iterate(sqrt, 2, oo)


def test_a_certificate_has_no_spare_steps():
    step = Searching(1).run(because(x >= 0), parse_domain("x >= 0")).step
    with pytest.raises(Rejected, match="leaves 0 goals"):
        proves(replace(step, premises=[Step(signs)]), x >= 0, parse_domain("x >= 0"))
