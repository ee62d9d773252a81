"""What becomes of a claim that the prover leaves open, or that asserts nothing."""

import pytest
from hypothesis import strategies as st

from verify import (
    Eq,
    Implies,
    InputError,
    Multiprecision,
    Paper,
    Rational,
    Verdict,
    because,
    closed,
    empirical,
    enclose,
    enclosed,
    evaluate,
    exp,
    floor,
    for_each,
    forall,
    integers,
    integral,
    iterate,
    log,
    pi,
    reals,
    sampled,
    sin,
    summation,
    symbols,
    where,
)
from verify.certificates.outcome import Outcome
from verify.claims import checks
from verify.claims.distant import distant_counterexample
from verify.claims.hunting import Effort
from verify.claims.results import Evidence
from verify.claims.runner import EntryOutcome, settle
from verify.formula import Max, parse_domain

k, n, t, x = symbols("k n t x")
HARMONIC = summation(1 / k, k, 1, n)


def claim_of(function, **options):
    return Paper("Test").claim("lemma/part", **options)(function)


def check(function):
    return checks.check(claim_of(function), Effort(examples=5))


@pytest.fixture
def no_prover(monkeypatch):
    monkeypatch.setattr(checks, "given_citations", lambda *_, **__: Outcome(Verdict.UNDECIDED, reason="stuck"))


@pytest.mark.parametrize(("bound", "first"), [(6, "227"), (8, "1674"), (10, "12367")])
def test_a_bound_on_the_harmonic_sum_is_refuted_where_it_first_fails(bound, first, no_prover):
    found = check(forall(n=integers(1))(lambda n: HARMONIC <= bound))
    assert (found.verdict, found.witness.values) == (Verdict.REFUTED, {"n": first})


@pytest.mark.parametrize(
    ("statement", "domains"),
    [
        (log(1 + x) < 21, "x in [0, oo)"),
        (log(1 + x**2) < 139, "x in (-oo, 0]"),
        (x * sin(pi * x) ** 2 < 10**30, "x in R"),
        (x < 10**60 + 10**9, "x in [1e60, oo)"),
        ((-1) ** n * n > -(10**9), "n in 0..oo"),
        (x * t < 10**320, "x, t in [1, oo)"),
        (x * HARMONIC < 6, "n in 1..1000000000, x in [0, 1]"),
        (integral(1 / t, t, 1, x) < 9, "x in [1, oo)"),
    ],
    ids=str,
)
def test_failures_far_out_are_found(statement, domains):
    assert distant_counterexample(statement, parse_domain(domains), 60) is not None


@pytest.mark.parametrize(
    "statement",
    [
        2**2**n > n,
        iterate(lambda y: y**2, 2, n) > n,
        summation(summation(1 / k, k, 1, t), t, 1, n) > 0,
        sin(exp(n)) < 2,
    ],
    ids=str,
)
def test_the_search_gives_up_where_evaluation_is_infeasible(statement):
    assert distant_counterexample(statement, {"n": integers(1)}, 0.1) is None


def peak(t):
    return exp(-(10**12) * (t - Rational(3, 10)) ** 2)


def test_only_certified_integrals_support_a_claim(no_prover):
    on_unit = forall(x=closed(0, 1))
    assert check(on_unit(lambda x: integral(peak(t), t, 0, 1) <= (1 + x) / 10**9)).verdict is Verdict.REFUTED
    assert check(on_unit(lambda x: Eq(integral(t + x * peak(t), t, 1, 0), -0.5))).verdict is Verdict.REFUTED
    assert check(on_unit(lambda x: integral(peak(t), t, 0, 1) >= (1 + x) / 10**9)).verdict is Verdict.TESTED
    assert check(on_unit(lambda x: summation(integral(peak(t), t, 0, 1), k, 1, 1) <= 1e-9)).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("integrand", "value"),
    [
        (abs(x - Rational(1, 3)), Rational(5, 18)),
        (floor(3 * x), Rational(1)),
        (Max(x, Rational(1, 1000)), Rational(1000001, 2000000)),
        (where(x**2 < Rational(1, 2), x, 0), Rational(1, 4)),
        (abs(sin(3 * pi * x)), 2 / pi),
    ],
    ids=str,
)
def test_quadrature_splits_at_kinks_and_jumps(integrand, value):
    assert abs(evaluate(integral(integrand, x, 0, 1) - value, Multiprecision(30))) < 1e-20


def test_a_kink_raises_no_false_alarm(no_prover):
    assert "suggests" not in check(lambda: Eq(integral(abs(x - Rational(1, 3)), x, 0, 1), Rational(5, 18))).reason


@pytest.mark.parametrize(
    ("decorate", "options", "code"),
    [
        (forall(x=reals()), {}, 3),
        (forall(x=reals()), {"proof": False}, 0),
        (sampled(x=st.integers()), {}, 0),
        (empirical("floats"), {}, 0),
    ],
)
def test_samples_are_enough_only_where_the_claim_says_so(decorate, options, code):
    claim = claim_of(decorate(lambda x: None), **options)
    result = settle(claim, {claim: EntryOutcome(Evidence(Verdict.TESTED, reason="not proved"), (), 0)}, {})
    assert (result.exit_code, "proof=False" in result.reason) == (code, bool(code))


@pytest.mark.parametrize(("relation", "verdict", "code"), [("uses", "tested", 3), ("background", "proved", 0)])
def test_a_tested_premise_is_no_proof(relation, verdict, code):
    premise = claim_of(lambda: None, proof=False)
    claim = claim_of(lambda: None, **{relation: [premise]})
    checked = {
        premise: EntryOutcome(Evidence(Verdict.TESTED), (), 0),
        claim: EntryOutcome(Evidence(Verdict.PROVED), (), 0),
    }
    result = settle(claim, checked, {})
    assert (str(result.verdict), result.exit_code) == (verdict, code)


@pytest.mark.parametrize(
    "stated",
    [
        Implies(x > 2, Eq(x, 7)),
        because(Implies(x > 2, Eq(x, 7))),
        Implies((x > 0.6) & (x < 0.4), x < 0),
        Implies(x > 0.6, Implies(x**2 < 0.1, x < 0)),
        Implies(sin(x) > x, x < 0),
        Implies(x > enclosed("c", enclose(pi)), x < 0),
    ],
)
def test_hypotheses_that_never_hold_are_refused(stated):
    with pytest.raises(InputError, match="vacuous"):
        check(forall(x=closed(0, 1))(lambda x: stated))


def test_doubt_about_the_hypotheses_is_stated():
    on_unit = forall(x=closed(0, 1))
    assert check(on_unit(lambda x: Implies(x > 0.5, x > 0))).reason == ""
    assert "no sample met" in check(on_unit(lambda x: Implies(Eq(2 * x**2, 1), x > 0))).reason
    assert "vacuous for c = 2" in check(for_each(c=[0, 2])(on_unit(lambda x, c: Implies(x > c, x > 0)))).reason
