"""Nothing is proved from a confused name, an unchecked citation or hypotheses that never hold."""

import pytest

from verify import (
    E,
    Eq,
    InputError,
    Max,
    Paper,
    Rational,
    Verdict,
    because,
    closed,
    enclose,
    enclosed,
    exp,
    forall,
    integral,
    log,
    pi,
    pointwise,
    sqrt,
    symbols,
    where,
)
from verify.certificates.writing import sealed
from verify.formula import as_domains, parse_statement
from verify.prover import decide, decide_or_deduce
from verify.replaying.single import replayed

x, y = symbols("x y")


@pytest.mark.parametrize(
    "false",
    [
        lambda a, b: a * b < b * a,
        lambda a, b: Eq(a, b),
        lambda a, b: exp(a) * exp(b) > exp(b + a),
        lambda a, b: a * b * x < x * b * a,
    ],
)
def test_measurements_with_one_name_are_two_numbers(false):
    a, b = enclosed("c", enclose(pi)), enclosed("c", enclose(E))
    assert because(false(a, b)).decide({"x": closed(1, 2)}, seconds=1).verdict is not Verdict.PROVED
    assert because(Eq(a * b, b * a)).decide({}).verdict is Verdict.PROVED


def test_a_cited_claim_is_checked():
    paper = Paper("Draft")
    false = paper.claim("l/false")(forall(x=closed(0, 2))(lambda x: x <= 0))
    relayed = paper.claim("l/relayed", uses=[false])(forall(x=closed(0, 2))(lambda x: because(x <= 0, false.at(x=x))))
    true = paper.claim("l/true")(forall(x=closed(0, 2))(lambda x: log(1 + x) <= x))
    for cited in (false, relayed):
        outcome = because(x <= 0, cited.at(x=x)).decide({"x": closed(1, 2)}, seconds=1)
        assert not outcome.verdict.holds
    assert because(log(1 + x) <= 2, true.at(x=x)).decide({"x": closed(1, 2)}).verdict is Verdict.PROVED


@pytest.mark.parametrize("name", ["pi", "E", "oo", "sin", "π", "2", "x + 1", "#0", "True"])
def test_a_certificate_cannot_name_a_variable_after_a_constant(name):
    certificate = decide(x < 1, as_domains("x in [0, 1/2]")).certificate
    terms = [["variable", name] if row[0] == "variable" else row for row in certificate["terms"]]
    outcome = replayed(sealed(certificate, terms=terms, domains={name: certificate["domains"]["x"]}))
    assert outcome.verdict is Verdict.ERROR and "name" in outcome.reason


@pytest.mark.parametrize(
    "text",
    [
        "x > 2 implies x = 7",
        "x < y and y < x implies x = 7",
        "x > 1/2 implies (x^2 < 1/5 implies y < 0)",
        "(exp(x) < 1 implies y = 7) and (y > 1 implies x = 7)",
    ],
)
def test_hypotheses_that_never_hold_are_refused(text):
    with pytest.raises(InputError, match="vacuous"):
        decide_or_deduce(parse_statement(text), as_domains("x, y in [0, 1]"), 10)


@pytest.mark.parametrize(
    "text", ["x^2 = 1/2 implies x < 1", "x > 2 implies False", "(x > 2 implies y = 7) and (x < 2 implies y < 7)"]
)
def test_hypotheses_that_hold_somewhere_are_not(text):
    assert decide_or_deduce(parse_statement(text), as_domains("x, y in [0, 1]"), 10).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("integrand", "verdict"),
    [
        (where(x > 0, sqrt(x), 0), Verdict.PROVED),
        (where(x <= 0, 1, sqrt(x)), Verdict.PROVED),
        (where((x > 0) & (2 * x < 1), sqrt(x) * sqrt(1 - 2 * x), 0), Verdict.PROVED),
        (where(2 * x >= 1, 1 / x, Max(x, 0)), Verdict.PROVED),
        (where(x > 0, 1 / x, 0), Verdict.UNDECIDED),
        (where(Eq(x, 0), 0, 1 / x**2), Verdict.UNDECIDED),
    ],
    ids=str,
)
def test_a_piece_has_to_be_bounded_only_where_it_is_chosen(integrand, verdict):
    assert pointwise(integral(integrand, x, -1, 1) >= 0).decide({}, seconds=2).verdict is verdict


@pytest.mark.parametrize(
    "statement",
    [
        Eq(integral(abs(x - Rational(1, 3)), x, 0, 1), Rational(5, 18)),
        Eq(integral(Max(x, 1 - x) ** 2, x, 0, 1), Rational(7, 12)),
        Eq(integral(abs(x - y), x, 0, 1), y**2 - y + Rational(1, 2)),
        integral(where(x < y, 1, 0), x, 0, 1) <= 1,
    ],
    ids=str,
)
def test_an_integral_with_kinks_is_proved_unaided(statement):
    assert decide_or_deduce(statement, as_domains("y in (0, 1)"), 10).verdict is Verdict.PROVED
