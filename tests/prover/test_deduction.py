"""Arguments: what the kernel proves unaided, what each rule refuses, and that certificates replay."""

import copy
from dataclasses import replace

import pytest

from tests.prover.forging import proves
from verify import (
    Eq,
    Implies,
    InputError,
    Max,
    Rational,
    Verdict,
    because,
    by_antiderivative,
    by_cases,
    by_induction,
    by_pieces,
    by_substitution,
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
    parse_domain,
    parse_statement,
    pi,
    pointwise,
    positive,
    reals,
    sign,
    sin,
    split_at,
    sqrt,
    squeeze,
    summation,
    symbols,
    when,
    where,
)
from verify.certificates.writing import certificate_of
from verify.kernel.rejection import Rejected
from verify.kernel.theorem import check
from verify.prover.arguments.argument import given_citations
from verify.prover.arguments.citing import citation
from verify.prover.deduction.deciding import unaided

a, b, d, k, m, n, p, t, x, y = symbols("a b d k m n p t x y")
HALF, TINY = Rational(1, 2), Rational(1, 10**12)

# A true statement, a false variant of it, and their domains.
UNAIDED = [
    ("|a + b| <= |a| + |b|", "|a + b| < |a| + |b|", "a, b in R"),
    ("max(t, 0) - max(t - 1, 0) = clip(t, 0, 1)", "max(t, 0) - max(t - 1, 0) = clip(t, 0, 2)", "t in R"),
    ("t >= d implies clip(t/d, 0, 1) = 1", "t >= d/2 implies clip(t/d, 0, 1) = 1", "t in R, d in (0, oo)"),
    (
        "|f| <= B and |g - f| <= c implies |clip(g, -B - c, B + c) - f| <= |g - f|",
        "|g - f| <= c implies |clip(g, -B - c, B + c) - f| <= |g - f|",
        "f, g in R, B, c in [0, oo)",
    ),
    (
        "|f| <= B and |g - f| <= B implies |G g - f| <= B",
        "|f| <= B and |g| <= B implies |G g - f| <= B",
        "f, g in R, B in [0, oo), G in [0, 1]",
    ),
    ("a <= b and c <= d implies a d + b c <= a c + b d", "a <= b implies a d + b c <= a c + b d", "a, b, c, d in R"),
    ("a < b implies 1/b < 1/a", "a <= b implies 1/b < 1/a", "a, b in (0, oo)"),
    ("a <= b implies a/(1 + a) <= b/(1 + b)", "a <= b implies a/(1 + b) >= b/(1 + b)", "a, b in [0, oo)"),
    ("sqrt(a b) <= (a + b)/2", "sqrt(a b) < (a + b)/2", "a, b in [0, oo)"),
    ("a <= b implies a^p <= b^p", "a <= b implies a^p < b^p", "a, b in [0, oo), p in [1, oo)"),
    ("d m^2 >= 1 implies m >= 1/sqrt(d)", "d m >= 1 implies m >= 1/sqrt(d)", "d in 1..oo, m in [0, oo)"),
    ("W^(1/2 - ceil(p + 1/2)) <= W^(-p)", "W^(1/2 - ceil(p)) <= W^(-p)", "W in 1..oo, p in (0, oo)"),
    ("(2 ceil(p + 1/2) + 3)^p < (2p + 6)^p", "(2 ceil(p + 1/2) + 3)^p < (2p + 5)^p", "p in (0, oo)"),
    (
        "L >= 2 log2(2C/c) implies 2^(-L/2) <= c/(2C)",
        "L >= log2(2C/c) implies 2^(-L/2) <= c/(2C)",
        "L in R, C, c in (0, oo)",
    ),
    ("W >= (1/c)^(1/p) implies W^(-p) <= c", "W >= (1/c)^p implies W^(-p) <= c", "W, c, p in (0, oo)"),
    ("x < y implies exp(x) + x < exp(y) + y", "x < y implies exp(x) - x < exp(y) - y", "x, y in R"),
    ("log(x) <= y implies x <= exp(y)", "log(x) <= y implies x <= y + 1", "x in (0, oo), y in R"),
    ("x > 0 implies log(x) < x", "x >= 0 implies log(x) < x", "x in R"),
    ("W <= 2 floor(W/2) + 1", "W = 2 floor(W/2) + 1", "W in 1..oo"),
    ("floor(n/2) + ceil(n/2) = n", "floor(n/2) + floor(n/2) = n", "n in Z"),
    ("floor(x) + floor(y) <= floor(x + y)", "floor(x) + floor(y) = floor(x + y)", "x, y in R"),
    ("2m != 2n + 1", "2m != 3n + 1", "m, n in Z"),
    ("n^2 >= n", "n^2 > n", "n in Z"),
    ("a b = 0 implies a = 0 or b = 0", "a b = 0 implies a = 0", "a, b in R"),
    (
        "0 < x and x < y and y < 1 implies sin(pi x) > 0",
        "0 <= x and x < y and y < 1 implies sin(pi x) > 0",
        "x, y in R",
    ),
    ("x >= 1 and y >= x implies atan(y) > y/(1 + y^2)", "y >= x implies atan(y) > y/(1 + y^2)", "x, y in R"),
    ("(1 + x)^n >= 1 + n x", "(1 + x)^n > 1 + n x", "x in (-1, oo), n in 0..oo"),
    ("x = 1 implies x > 0", "x = 1 implies x = 0", "x in [-1, 1]"),
]


def verdict(argument, domains="", seconds=4):
    return given_citations(argument.statement, argument, parse_domain(domains) if domains else {}, seconds).verdict


@pytest.mark.parametrize(("true", "false", "on"), UNAIDED)
def test_unaided(true, false, on):
    domains = parse_domain(on)
    true, false = parse_statement(true, domains), parse_statement(false, domains)
    step = unaided(true, domains, 16).step
    assert proves(step, true, domains).statement is true
    with pytest.raises(Rejected):
        proves(step, false, domains)
    assert verdict(because(false), on, seconds=1) is not Verdict.PROVED


def heron(count):
    return iterate(lambda u: (u + a / u) / 2, a, count)


def tail(last):
    return summation(1 / k**2, k, 1, last)


def falls_to_a_jump(step):
    orbit = iterate(step, 1, n)
    return monotone_limit(limit(orbit, n), 0, by_induction(n, orbit > 0, start=0), start=0, falling=True)


RAMP = integral((2 * Max(0, x / d) - 2 * Max(0, x / d - 1) - 1 - where(x <= 0, -1, 1)) ** 2, x, -1, 1)
POSITIVE = citation("positive", x > 0, {"x": positive()}, {"x": y})

PROVED = [
    (by_induction(n, Eq(summation(x**k, k, 0, n) * (1 - x), 1 - x ** (n + 1))), "n in 0..oo, x in (0, oo)"),
    (by_induction(n, tail(n) <= 2 - 1 / n), "n in 1..oo"),
    (by_induction(n, Implies(n >= m, summation(1, k, m, n) > 0), start=m), "n, m in 1..oo"),
    (by_induction(n, heron(n) > 0), "n in 0..oo, a in (0, oo)"),
    (
        by_induction(n, Eq(iterate(sin, sin(x), n), iterate(sin, x, n + 1)), also_at=[{"x": x + 1}]),
        "n in 0..oo, x in R",
    ),
    (because(Eq(RAMP, 4 * d / 3), by_pieces(RAMP)), "d in (0, 1]"),
    (by_antiderivative(integral(1 / x, x, 1, b), log(x)), "b in [1, oo)"),
    (by_substitution(Eq(integral(exp(x), x, 0, 1), 2 * integral(t * exp(t**2), t, 0, 1)), t**2), ""),
    (pointwise(integral(sin(x), x, 0, b) <= b), "b in [0, oo)"),
    (pointwise(summation(sin(k), k, 1, n) <= n), "n in 0..oo"),
    (monotone_limit(tail(oo), 2, lambda last: by_induction(last, tail(last) <= 2 - 1 / last, start=1)), ""),
    (squeeze(Eq(limit(x**n, n), 0), abs(x) ** n), "x in (0, 1)"),
    (squeeze(Eq(limit(2 + 1 / sqrt(n), n), 2), 3 * exp(-n) + (2 * n - 1) ** -HALF * 2), ""),
    (falls_to_a_jump(lambda u: u / 2), ""),
    (increasing(lambda u: -(u**-p), a, b), "a, b, p in (0, oo)"),
]

# Each is false or undefined, and names the condition that the rule must insist on.
REFUSED = {
    "an equation among the facts": (because(x >= 4, Eq(x + y, y + x)), "x, y in R"),
    "a false step": (because(x >= 4, x >= 5), "x in R"),
    "a quotient that may be undefined": (because(Eq(x / x, 1)), "x in R"),
    "a cited claim's domain": (because(y > 0, POSITIVE), "y in [0, 1]"),
    "a cited claim outside its case": (because(y > 0, when(y > 0, POSITIVE)), "y in [0, 1]"),
    "a lemma on whole numbers": (because(Eq(floor(x), x), lemma(Eq(floor(n), n), n="Z").at(n=x)), "x in R"),
    "a lemma that shadows a variable": (because(y > 0, lemma(x > 0, x=reals()).at(x=y)), "x in (0, 1), y in R"),
    "cases that leave a point out": (by_cases(x**2 > 0, x < 0, x > 0), "x in R"),
    "the base": (by_induction(n, Eq(summation(k, k, 1, n), n * (n + 1) / 2 + 1)), "n in 0..oo"),
    "the step": (by_induction(n, n <= 5), "n in 0..oo"),
    "a start above the domain's": (by_induction(n, n >= 3, start=3), "n in 0..oo"),
    "a real counter": (by_induction(x, Eq(sin(pi * x), 0)), "x in [0, oo)"),
    "a fact about the old counter": (because(Implies(Eq(n, 7), n <= 0), by_induction(n, n <= 0)), "n in 0..oo"),
    "a step that may be undefined": (by_induction(n, heron(n) ** 2 >= 0), "n in 0..oo, a in [-1, -1]"),
    "a negative count": (because(iterate(sin, 0, n) ** 2 >= 0), "n in Z"),
    "a pole between the points": (increasing(lambda u: -1 / u, a, b), "a in [-2, -1], b in [1, 2]"),
    "a jump between the points": (increasing(lambda u: u - floor(u), a, b), "a, b in R"),
    "a jump in the antiderivative": (by_antiderivative(integral(1, x, -1, 1), x + sign(x)), ""),
    "a pole in the integrand": (by_antiderivative(integral(1 / x**2, x, -1, 1), -1 / x), ""),
    "a wrong antiderivative": (by_antiderivative(integral(x, x, 0, 1), x**2), ""),
    "an unbounded integrand": (pointwise(integral(where(x > 0, 1 / x, 0), x, 0, 1) >= 0), ""),
    "ends out of order": (pointwise(integral(1, x, 0, b) >= 0), "b in R"),
    "an empty range": (pointwise(integral(1, x, 0, b) > 0), "b in [0, 1]"),
    "an empty sum": (pointwise(summation(1, k, 1, n) > 0), "n in 0..oo"),
    "the length of the range": (pointwise(integral(1, x, 0, 2) <= 1), ""),
    "a bound variable's name": (pointwise(integral(x, x, 0, 2) <= integral(1, x, 0, 2) / 2), "x in [0, 1/2]"),
    "a split outside the range": (split_at(integral(sqrt(x), x, 0, 1), -1), ""),
    "the stretch": (by_substitution(Eq(integral(x, x, 0, 2), integral(2 * t, t, 0, 1)), 2 * t), ""),
    "the ends of a substitution": (by_substitution(Eq(integral(1, x, 0, 3), 2 * integral(1, t, 0, 1)), 2 * t), ""),
    "a limit that does not exist": (because(limit((-1) ** n, n) ** 2 >= 0), ""),
    "a sequence that is not monotone": (monotone_limit(limit((-1) ** n, n), 1), ""),
    "a sequence that is not bounded": (monotone_limit(limit(n, n), 10), ""),
    "a bound that stays": (squeeze(Eq(limit(sin(n), n), 0), 1 + 1 / n), ""),
    "a bound that is a quotient of infinities": (squeeze(Eq(limit(1 + 0 * n, n), 0), (n + 1) / n), ""),
    "a bound that is a difference of infinities": (squeeze(Eq(limit(1 + 0 * n, n), 0), 1 / ((n + 1) - n)), ""),
    "a bound that is zero times infinity": (squeeze(Eq(limit(1 + 0 * n, n), 0), n * (1 / n)), ""),
    "a ratio of 1": (squeeze(Eq(limit(x**n, n), 0), x**n), "x in (0, 1]"),
    "a start between two terms": (monotone_limit(limit(sin(pi * n) ** 2, n), 1, start=HALF), ""),
    "a fractional count": (because(iterate(sin, 0, x) ** 2 >= 0), "x in [0, 1]"),
    "a summand beside a substitution": (by_substitution(Eq(integral(2, x, 0, 2), integral(1, t, 0, 2) + 1), t), ""),
    "a series that starts at its own counter's name": (monotone_limit(summation(1, k, n, oo), 1), "n in 0..oo"),
    "a limit at a jump": (falls_to_a_jump(lambda u: u / 2 + where(u > 0, 0, 1)), ""),
    "a limit at 0^0": (falls_to_a_jump(lambda u: u / 2 + 0 ** abs(u)), ""),
}

REFUTED = [
    (because(Eq(RAMP, 4 * d / 3 + TINY), by_pieces(RAMP)), "d in (0, 1]"),
    (pointwise(integral(exp(-(x**2)), x, 0, b) <= Rational(4, 5)), "b in [0, 3]"),
    (squeeze(Eq(limit(heron(n), n), sqrt(a) + Rational(1, 1000)), 1 / n), "a in [1, oo)"),
    (because(Eq(limit(1 + 1 / n, n), HALF)), ""),
    (because(tail(oo) <= Rational(8, 5)), ""),
    (because(Implies(x > 1000 + y, x > 1001)), "x, y in [0, oo)"),
    (because(1 + sin(3 * pi * x / 2) > 0), "x in [0, 1]"),
]


@pytest.mark.parametrize(("argument", "on"), PROVED)
def test_rules_prove(argument, on):
    assert verdict(argument, on) is Verdict.PROVED


@pytest.mark.parametrize("fault", REFUSED)
def test_rules_refuse(fault):
    assert verdict(*REFUSED[fault], seconds=1) is not Verdict.PROVED


@pytest.mark.parametrize(("argument", "on"), REFUTED)
def test_false_statements_are_refuted(argument, on):
    assert verdict(argument, on) is Verdict.REFUTED


def test_a_false_cited_claim_refutes_nothing():
    area = integral(x, x, 0, 1)
    assert verdict(because(Eq(area, HALF), citation("wrong", Eq(area, 2), {}, {}), x > y)) is Verdict.UNDECIDED


def test_sources_are_collected_through_every_kind_of_step():
    inner = lemma(because(y > 0, when(y > 0, POSITIVE)), y=positive())
    argument = by_induction(n, n >= 0, base=[pointwise(integral(1, x, 0, 1) > 0, lambda _: inner.at())])
    assert argument.citations == [POSITIVE]


def test_an_unproved_step_is_named():
    outcome = because(x >= 0, x >= y).decide(parse_domain("x, y in [0, 1]"))
    assert outcome.verdict is Verdict.UNDECIDED
    assert "cannot show x >= y" in outcome.reason


@pytest.mark.parametrize(
    "build",
    [
        lambda: because(True),
        lambda: because(x > 0, "obvious"),
        lambda: by_induction(n + 1, n > 0),
        lambda: by_antiderivative(2 * integral(x, x, 0, 1), x**2),
        lambda: pointwise(integral(x, x, 0, 1) ** 2 <= integral(x**2, x, 0, 1)),
        lambda: squeeze(limit(1 / n, n) <= 0, 1 / n),
        lambda: lemma(x > 0, x=positive()).at(y=1),
        lambda: because(x > 0).decide({}),
    ],
)
def test_malformed_arguments_are_input_errors(build):
    with pytest.raises(InputError):
        build()


def leaves(tree, path=()):
    if isinstance(tree, dict | list):
        for key, part in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from leaves(part, (*path, key))
    else:
        yield path


@pytest.mark.parametrize("junk", [None, -1, 10**6, "0", "-1", "signs", [], {}, 0.5])
def test_no_altered_certificate_proves_a_false_variant(junk):
    true, false, on = UNAIDED[3]
    domains = parse_domain(on)
    step, statement = unaided(parse_statement(true, domains), domains, 16).step, parse_statement(false, domains)
    relabelled = replace(step, options={**step.options, "reason": because(statement)})
    certificate = certificate_of(statement, domains, relabelled)
    for *route, last in leaves({"steps": certificate["steps"]}):
        altered = place = copy.deepcopy(certificate)
        for key in route:
            place = place[key]
        place[last] = junk
        with pytest.raises(Rejected):
            check(altered)
