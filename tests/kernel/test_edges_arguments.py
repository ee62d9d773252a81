"""The rules of arguments, on each side of their conditions."""

from dataclasses import replace

import pytest

from verify import (
    Eq,
    Implies,
    InputError,
    Rational,
    because,
    by_antiderivative,
    by_induction,
    by_substitution,
    ceil,
    exp,
    floor,
    increasing,
    integral,
    iterate,
    limit,
    monotone_limit,
    oo,
    parse,
    parse_domain,
    pointwise,
    sin,
    split_at,
    sqrt,
    squeeze,
    summation,
    symbols,
    when,
    where,
)
from verify.kernel.rules.arguments.argument_rule import RuledContext
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.rules.arguments.definedness import require_continuous
from verify.kernel.rules.arguments.trends import trend_of
from verify.kernel.rules.statements import Unproved
from verify.prover.arguments.citing import citation
from verify.prover.deduction.searching import Searching

a, b, k, m, n, t, x = symbols("a b k m n t x")
HALF, ONE = Rational(1, 2), Rational(1)
DOMAINS = parse_domain("a, b, x in R, m, n in 0..oo")


def defined(formula, *reasons):
    return because(Eq(formula, formula), *reasons)


def given(statement, *arguments):
    return because(statement, citation("given", statement, {}, {}), *arguments)


def over(body, low=0, high=1):
    return integral(body, t, low, high)


def rises(function, low, high):
    return increasing(function, low, high, strictly=False)


HALVES, DECAY, GROWTH = summation(HALF**k, k, 1, oo), over(exp(-t), 0, oo), over(exp(t), -oo, 0)
UNBOUND = {"domains": {}, "values": {}, "source": "bound"}

# Each with the words of its refusal, so that running out of time does not pass for one.
REFUSED = {
    "an undefined hypothesis in a conjunction": (because(Implies(1 / x > 0, x >= 0) & (x <= x)), "may be undefined"),
    "a series from minus infinity": (defined(summation(1, k, -oo, 0)), "not known to converge"),
    "a pole at the edge of one alternative": (defined(over(where((t > 0) | (t > 2), 1 / t, 0))), "may be undefined"),
    "a pole at a right edge": (defined(over(where(t < 1, 1 / (1 - t), 0))), "may be undefined"),
    "a jump on the left of a condition": (defined(over(where(ceil(t) >= ONE, 1 / t, 0))), "may be undefined"),
    "a jump on the right of a condition": (defined(over(where(ONE <= ceil(t), 1 / t, 0))), "may be undefined"),
    "a kink between the points": (rises(lambda u: abs(u) + 2 * u, -1, 1), "cannot show"),
    "a derivative under a binder": (rises(lambda u: summation(u, k, 1, n), 0, 1), "cannot differentiate"),
    "undefined points of a rise": (rises(lambda u: u, 1 / a, 1 / a), "may be undefined"),
    "parts of an undefined integral": (split_at(over(1 / t), HALF), "may be undefined"),
    "a true hypothesis for a false conclusion": (pointwise(Implies(over(1) >= 0, over(1) <= 0)), "cannot show"),
    "opposite constants": (pointwise(over(1, 0, 4) - 1 <= 1), "cannot show"),
    "the length of a range": (pointwise(over(1, -1, 2) <= 2), "cannot show"),
    "opposite ends": (pointwise(over(1, -2, 1) <= over(1, -2, -1)), "cannot show"),
    "a constant beside a series": (given(HALVES > 0, pointwise(HALVES <= 2)), "infinite end"),
    "a comparison up to infinity": (given(DECAY > 0, pointwise(DECAY >= 0)), "infinite end"),
    "an antiderivative from minus infinity": (given(GROWTH > 0, by_antiderivative(GROWTH, exp)), "infinite end"),
    "a substitution in an infinite range": (given(DECAY > 0, by_substitution(Eq(DECAY, over(1)), t)), "infinite end"),
    "another statement for a limit": (replace(monotone_limit(limit(-1 / k, k), 0), statement=x < x), "another"),
    "an undefined hypothesis": (because(Implies(1 / x > 0, x >= 0)), "may be undefined"),
    "an undefined case": (because(x <= x, when(1 / x > 0)), "may be undefined"),
    "a case that is a claim": (
        Inference(x <= x, "by_cases", {"cases": [when(x > 0), because(x <= 0)]}),
        "not a condition",
    ),
    "a premise without a domain": (because(x <= 1, Inference(x <= 1, "cite", UNBOUND)), "without a domain"),
    "a premise outside its domain": (
        because(x <= 1, citation("bound", x <= 1, parse_domain("x in [0, 1]"), {"x": x})),
        "may not apply",
    ),
}

ACCEPTED = {
    "the root of a jump": defined(over(sqrt(floor(t)))),
    "a small power of a jump": defined(over(floor(t) ** HALF + floor(t) ** 0)),
    "a power with a moving exponent": defined(over(HALF**t, -1, 1)),
    "a weak rise between equal points": because(a * 0 <= a * 0, rises(lambda u: 0 * u, a, a)),
    "a conclusion under hypotheses": pointwise(Implies(a >= 0, over(a) >= 0)),
    "the terms of a series": given(HALVES < 2, pointwise(HALVES >= 0)),
    "an integrand that is zero at an end": pointwise(over(t) > 0),
    "a substitution that pauses": by_substitution(Eq(over(1, -1, 1), over(3 * t**2, -1, 1)), t**3),
    "a limit under a hypothesis": squeeze(Implies(a > 0, Eq(limit(a / k, k), 0)), lambda index: a / index),
    "a hypothesis on the counter": by_induction(n, Implies(a > n, a > 0)),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_step_just_outside_a_rule_is_refused(case):
    argument, words = REFUSED[case]
    finding = Searching(1).run(argument, DOMAINS)
    assert not finding.proves and words in finding.reason


@pytest.mark.parametrize("case", ACCEPTED)
def test_a_step_just_inside_a_rule_is_accepted(case):
    finding = Searching(5).run(ACCEPTED[case], DOMAINS)
    assert finding.proves, finding.reason


def test_a_square_of_an_integral_is_not_linear_within_a_sum():
    with pytest.raises(InputError, match="not linear"):
        pointwise(over(t) * over(t) + 1 >= 0)


@pytest.mark.parametrize("formula", [iterate(sin, 0, x), summation(1, k, x, 5)], ids=str)
def test_a_moving_count_is_a_jump(formula):
    with pytest.raises(Unproved, match="discontinuous"):
        require_continuous(RuledContext(Searching(1)).introduce(**DOMAINS), formula, "x")


@pytest.mark.parametrize(("text", "trend"), [("sin(1/n)", 0), ("n/(1/2)", 1), ("(1/n)^2", 0), ("(3/2)^n", 1)])
def test_a_plain_trend_is_seen(text, trend):
    assert trend_of(RuledContext(Searching(5)), parse(text), "n") == trend
