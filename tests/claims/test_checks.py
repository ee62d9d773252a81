from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from verify import (
    Enclosure,
    Eq,
    Implies,
    InputError,
    Paper,
    Rational,
    Verdict,
    closed,
    cos,
    empirical,
    enclosed,
    for_each,
    forall,
    indexed,
    log,
    must_refute,
    parse_interval,
    pi,
    reals,
    sampled,
    sin,
    wider,
)
from verify.arithmetic import contains
from verify.certificates.outcome import Outcome
from verify.claims import checks
from verify.claims.hunting import Effort
from verify.claims.results import Evidence
from verify.claims.runner import EntryOutcome, settle
from verify.claims.strategies import boundary_points, values_in


def claim_of(function, *decorators, **options):
    for decorator in decorators:
        function = decorator(function)
    return Paper("Test").claim("lemma/part", **options)(function)


def check(function, *decorators, effort=None):
    return checks.check(claim_of(function, *decorators), effort or Effort())


def measured(lower, upper):
    return enclosed("c", Enclosure(Fraction(lower), Fraction(upper)))


def test_a_verdict_has_no_truth_value():
    with pytest.raises(TypeError):
        bool(Verdict.PROVED)


def test_each_kind_of_range_earns_its_own_verdict():
    assert check(lambda x: sin(x) <= x, forall(x=reals(0))).verdict is Verdict.PROVED
    assert check(lambda n: sin(n) <= n, for_each(n=range(3))).verdict is Verdict.CERTIFIED
    assert check(lambda: measured(1, 2) < 3).verdict is Verdict.CERTIFIED
    assert check(lambda n: sin(n) <= n, sampled(n=st.integers(0, 99))).verdict is Verdict.TESTED
    assert check(lambda: Rational(1) < 2, empirical("one run")).verdict is Verdict.TESTED


def test_draws_test_a_certified_claim_further_and_shrink():
    found = check(lambda n: Rational(n) < 50, for_each(n=range(3)), sampled(n=st.integers(0, 999)))
    assert (found.verdict, found.witness.values) == (Verdict.REFUTED, {"n": "50"})


def test_thorough_adds_instances():
    claim = (lambda n: Rational(n) < 5), for_each(n=wider(range(3), thorough=[7]))
    assert check(*claim).verdict is Verdict.CERTIFIED
    assert check(*claim, effort=Effort(thorough=True)).verdict is Verdict.REFUTED


def test_a_family_has_as_many_variables_as_the_statement_uses():
    def expansion(a, n):
        return Eq(sum(a[k] for k in range(n)) ** 2, sum(a[j] * a[k] for j in range(n) for k in range(n)))

    assert check(expansion, forall(a=indexed(reals())), for_each(n=[1, 3])).verdict is Verdict.CERTIFIED


@pytest.mark.parametrize(
    ("statement", "witness"),
    [
        (lambda x: Eq(x / x, 1), "0"),
        (lambda x: verify.sqrt(x) ** 2 <= 2, "-1"),
        (lambda x: log(cos(Rational(1, 10**6))) >= 0 * x, "-1"),
        (lambda x: (x - Rational(3, 7)) ** 2 > 0, "3/7"),
    ],
)
def test_false_statements_that_sympy_or_samples_would_pass(statement, witness):
    found = check(statement, forall(x=closed(-1, 1)))
    assert (found.verdict, found.witness.values) == (Verdict.REFUTED, {"x": witness})


def test_a_loose_enclosure_neither_proves_nor_refutes():
    assert check(lambda: measured(1, 3) < 2).verdict is Verdict.UNDECIDED
    assert check(lambda: measured(1, 3) > 4).verdict is Verdict.REFUTED
    assert check(lambda x: measured(1, 2) * x <= 2 * x, forall(x=closed(0, 1))).verdict is Verdict.CERTIFIED
    assert check(lambda x: measured(1, 3) * x <= 2 * x, forall(x=closed(0, 1))).verdict is Verdict.UNDECIDED


def test_two_measurements_with_one_name_and_the_same_bounds_do_not_cancel():
    same = measured(1, 3)
    assert check(lambda: same <= same).verdict is Verdict.CERTIFIED
    assert check(lambda: measured(1, 3) <= measured(1, 3)).verdict is Verdict.UNDECIDED
    assert check(lambda: verify.because(Eq(measured(1, 3), measured(1, 3)))).verdict is Verdict.UNDECIDED


def test_without_a_proof_samples_earn_tested_unless_they_are_vacuous(monkeypatch):
    monkeypatch.setattr(checks, "given_citations", lambda *_, **__: Outcome(Verdict.UNDECIDED, reason="stuck"))
    assert check(lambda x: sin(x) <= 1, forall(x=reals())).verdict is Verdict.TESTED
    assert check(lambda x: Implies(Eq(2 * x**2, 1), x > 0), forall(x=closed(0, 1))).verdict is Verdict.UNDECIDED
    assert check(lambda: pi > 3).verdict is Verdict.UNDECIDED


def test_doubles_are_cross_checked():
    agree, tried = check(lambda x: (10**20 + x) - 10**20 <= 1, forall(x=closed(0, 1))).doubles
    assert 0 < agree < tried


@pytest.mark.parametrize(
    ("statement", "domain", "cause"),
    [
        (lambda x: True, "[0, 1]", "not a statement"),
        (lambda x, y: x < y, "[0, 1]", "do not match"),
        (lambda x: x == x, "[0, 1]", "Eq"),
        (lambda x: x < verify.variable("y"), "[0, 1]", "y has no domain"),
        (lambda x: x < 0, "[pi, 3]", "empty"),
        (lambda x: x < 0, "(pi/2, asin(1)]", "empty"),
        (lambda x: x < 1 / 3, "[0, 1]", "rounded float"),
    ],
)
def test_malformed_claims_are_errors(statement, domain, cause):
    with pytest.raises(InputError, match=cause):
        check(statement, forall(x=domain))


def test_an_argument_may_cite_only_what_the_claim_uses():
    false = Paper("Test").claim("false")(forall(t=reals())(lambda t: t < 0))
    with pytest.raises(InputError, match="add that claim to `uses`"):
        check(lambda: verify.because(verify.integral(1, "t", 0, 1) < 5, false.at(t=1)))


def settled(own, premise=Verdict.PROVED, planted=Verdict.REFUTED):
    used = claim_of(lambda: None)
    claim = claim_of(lambda: None, must_refute(c=0), uses=[used])
    checked = {
        used: EntryOutcome(Evidence(premise), (), 0),
        claim: EntryOutcome(Evidence(own), (Evidence(planted),), 0),
    }
    return settle(claim, checked, {})


@pytest.mark.parametrize(
    ("own", "premise", "expected"),
    [
        (Verdict.PROVED, Verdict.CERTIFIED, Verdict.CERTIFIED),
        (Verdict.TESTED, Verdict.PROVED, Verdict.TESTED),
        (Verdict.PROVED, Verdict.REFUTED, Verdict.UNDECIDED),
        (Verdict.PROVED, Verdict.ERROR, Verdict.UNDECIDED),
        (Verdict.REFUTED, Verdict.UNDECIDED, Verdict.REFUTED),
    ],
)
def test_a_verdict_is_no_stronger_than_those_it_uses(own, premise, expected):
    assert settled(own, premise).verdict is expected


@pytest.mark.parametrize(
    ("planted", "code"), [(Verdict.PROVED, 1), (Verdict.TESTED, 1), (Verdict.ERROR, 1), (Verdict.UNDECIDED, 3)]
)
def test_only_a_refutation_catches_a_planted_error(planted, code):
    result = settled(Verdict.PROVED, planted=planted)
    assert (result.caught, result.exit_code) == (0, code)


INTERVALS = "[0, 1]; (0, pi/2); (-oo, -3); [2, oo); R; Z; 1..oo; -oo..-4; 3..3; (-1e-40, 0]; (0, oo); (-oo, 2]; [e, e]"


@pytest.mark.parametrize("text", INTERVALS.split("; "))
@given(data=st.data())
def test_sample_points_lie_in_their_domain(text, data):
    interval = parse_interval(text)
    assert contains(interval, data.draw(values_in(interval))) is True
    assert all(contains(interval, point["x"]) is True for point in boundary_points({"x": interval}))
