"""Only `check` makes a theorem, and only from steps that show its very statement."""

import pickle
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.prover.forging import proves
from verify import (
    Argument,
    Enclosure,
    Eq,
    Implies,
    InputError,
    Rational,
    Verdict,
    because,
    by_antiderivative,
    by_cases,
    by_induction,
    by_substitution,
    closed,
    enclose,
    enclosed,
    exp,
    increasing,
    integers,
    integral,
    iterate,
    lemma,
    limit,
    monotone_limit,
    named,
    parse_domain,
    pi,
    pointwise,
    positive,
    reals,
    sin,
    split_at,
    squeeze,
    substitute,
    summation,
    symbols,
    when,
)
from verify.certificates.writing import Step, certificate_of, sealed
from verify.kernel.axioms import AXIOMS
from verify.kernel.certificate import hash_of
from verify.kernel.rejection import Rejected
from verify.kernel.rules import refutation_rules as denials
from verify.kernel.rules.arguments.argument_rule import INFERENCES, argument
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.rules.statement_rules import conjuncts, evaluate
from verify.kernel.rules.steps import RULES
from verify.kernel.terms.rewriting import bare
from verify.kernel.terms.tree import Expr, Statement
from verify.kernel.theorem import Theorem, check
from verify.prover import decide_or_deduce
from verify.prover.arguments.argument import given_citations
from verify.prover.arguments.citing import citation
from verify.prover.deduction.searching import Searching
from verify.replaying.single import replayed

a, b, j, k, n, t, x, y = symbols("a b j k n t x y")
UNIT = {"x": closed(0, 1)}


def theorem(statement, domains=UNIT):
    return decide_or_deduce(statement, domains, 10).theorem


def test_a_theorem_cannot_be_made_or_changed():
    with pytest.raises(TypeError):
        Theorem()
    with pytest.raises(TypeError):
        type("Forged", (Theorem,), {})
    with pytest.raises(AttributeError):
        theorem(x <= 1).statement = x <= 0
    with pytest.raises(TypeError):
        theorem(x <= 1).domains["x"] = reals()


def test_a_theorem_is_checked_again_when_it_is_unpickled():
    stored = pickle.dumps(theorem(x <= 7))
    assert pickle.loads(stored).statement is (x <= 7)
    with pytest.raises(Rejected):
        pickle.loads(stored.replace(b"\x8c\x02le", b"\x8c\x02ge"))


def test_an_argument_is_not_taken_on_trust():
    with pytest.raises(InputError):
        Argument(x < 0, "trust", (), lambda context: None)
    sound = [
        because(x <= 1),
        increasing(exp, 0, x),
        split_at(integral(t, t, 0, 1), x),
        by_antiderivative(integral(1, t, 0, x), t),
    ]
    for each in sound:
        assert each.decide(UNIT).verdict is Verdict.PROVED
        for false in (x < x, Eq(integral(1, t, 0, x), 2)):
            with suppress(InputError):
                assert replace(each, statement=false).decide(UNIT, seconds=1).verdict is not Verdict.PROVED


def test_terms_have_sorts():
    for build in (
        lambda: Expr("add", (x,)),
        lambda: Expr("sin", (x > 0,)),
        lambda: Statement("sin", (x,)),
        lambda: Expr("zeta", (x,)),
    ):
        with pytest.raises(InputError):
            build()


def test_a_bound_variable_is_a_position():
    assert bare(summation(k * x, k, 1, n)) is bare(summation(j * x, j, 1, n))
    captured = substitute(summation(k * x, k, 1, 2), {"x": k})
    assert str(captured) == "sum(k1*k, k1, 1, 2)" and enclose(captured, {"k": 5}).lower == 15
    assert enclose(summation(summation(k * j, j, 1, k), k, 1, 3)).lower == 25
    assert enclose(iterate(lambda u: summation(u * t, t, 1, 2), 1, 2)).lower == 9


@pytest.mark.parametrize(
    "statement",
    [
        Eq(summation(k, k, 1, 3), 6),
        Eq(summation(k, k, 1, n), n * (n + 1) / 2),
        iterate(lambda u: u / 2, 1, n) > 0,
        summation(k, k, 1, n) <= 5,
        integral(t, t, 0, x) <= x / 4,
        limit(1 / k, k) > 1,
        enclosed("c", enclose(pi)) * x < 4,
        enclosed("c", enclose(pi)) * x < 3,
        named("f", sin(x), x) <= x,
    ],
    ids=str,
)
def test_every_certificate_that_is_handed_out_replays(statement):
    outcome = decide_or_deduce(statement, {**UNIT, "n": integers(0)}, 10)
    again = replayed(outcome.certificate)
    assert again.verdict is outcome.verdict and str(again.statement) == str(outcome.statement)


def cited_bound(statement=x <= 1, domains=UNIT):
    argument = because(y / 2 <= 1, citation("bound", statement, domains, {"x": y / 2}))
    return given_citations(argument.statement, argument, {"y": closed(0, 2)}, 5).certificate


def known(*theorems):
    return {key: it for it in theorems for key in it.hashes}


def test_a_premise_has_to_be_a_theorem_that_says_what_is_cited():
    certificate, right = cited_bound(), theorem(x <= 1)
    assert not check(certificate, known(right)).assumptions
    assert not check(certificate, known(theorem((x >= 0) & (x <= 1)))).assumptions
    assert check(certificate, assume=True).assumptions == right.hashes
    others = [
        theorem(x <= 2),
        theorem(x <= 1, {"x": closed(0, Rational(1, 2))}),
        theorem(x <= 1, {"x": integers(0, 1)}),
    ]
    for wrong in [{}, known(*others), *(dict.fromkeys(right.hashes, it) for it in (*others, object()))]:
        with pytest.raises(Rejected, match="premise"):
            check(certificate, wrong)


def test_a_refutation_is_no_premise():
    wide = {"x": closed(0, 2)}
    with pytest.raises(Rejected, match="premise"):
        check(cited_bound(x <= 1, wide), {hash_of(x <= 1, wide): theorem(x <= 1, wide)})


def test_assumptions_and_axioms_pass_through_premises():
    middle = check(cited_bound(), assume=True)
    argument = because(y <= 2, citation("middle", y / 2 <= 1, {"y": closed(0, 2)}, {"y": y}))
    last = given_citations(argument.statement, argument, {"y": closed(0, 2)}, 5).certificate
    assert check(last, known(middle)).assumptions == middle.assumptions
    assert check(cited_bound(), known(theorem(x <= 1))).axioms >= theorem(x <= 1).axioms > set()


def test_the_hash_tells_apart_all_that_differs_in_meaning():
    c, d = (enclosed("c", enclose(pi)) for _ in range(2))
    spans = ["[0, 1]", "(0, 1]", "[0, 1)", "[0, oo)", "(-oo, 0]", "[1, oo)", "R", "Z", "0..1"]
    hashes = [hash_of(x <= 1, parse_domain(f"x in {span}")) for span in spans]
    hashes += [
        hash_of(statement, UNIT) for statement in (x < 1, x <= c, c <= c, c <= d, x <= enclosed("c", enclose(exp(1))))
    ]
    assert len(set(hashes)) == len(hashes)
    assert hash_of(named("f", summation(k, k, 1, 2)) <= c, {}) == hash_of(summation(j, j, 1, 2) <= d, UNIT)


@pytest.mark.parametrize("key", ["axioms", "premises"])
def test_the_lists_of_axioms_and_premises_are_checked(key):
    argument = by_induction(n, n >= 0, citation("bound", x <= 1, UNIT, {"x": Rational(1)}))
    certificate = given_citations(argument.statement, argument, {"n": integers(0)}, 5).certificate
    assert check(certificate, assume=True).axioms == {"induction"}
    with pytest.raises(Rejected, match=key):
        check({**certificate, key: []}, assume=True)


def test_every_axiom_of_a_rule_is_stated():
    assert {name for *_, needed in (*RULES.values(), *INFERENCES.values()) for name in needed} == AXIOMS.keys()


def with_options(inference, statement=None, **options):
    return Inference(
        inference.statement if statement is None else statement, inference.rule, {**inference.options, **options}
    )


AREA = integral(x, t, 0, 1)
# Each is false, and would follow if the rule let a bound variable share the name of a free one.
CAPTURES = {
    "antiderivative": Inference(
        Eq(AREA, Rational(1) ** 2 / 2 - Rational(0) ** 2 / 2),
        "antiderivative",
        {"over": "x", "formula": x**2 / 2, "reasons": ()},
    ),
    "pointwise": with_options(pointwise(Eq(AREA, integral(t, t, 0, 1))), over="x"),
    "substitution": with_options(by_substitution(Eq(AREA, integral(t, t, 0, 1)), t), over="x", formula=x),
    "squeeze": with_options(squeeze(Eq(limit(k, k), n), 0), over="n"),
    "rising": Inference(
        Implies(n < n + 1, -n < -(n + 1)),
        "rising",
        {"over": "n", "formula": -n, "points": [n, n + 1], "strict": True, "reasons": ()},
    ),
    "monotone_limit": with_options(monotone_limit(limit(k, k), n), over="n"),
}


@pytest.mark.parametrize("rule", CAPTURES)
def test_a_rule_needs_a_new_variable(rule):
    finding = Searching(1).run(CAPTURES[rule], {**UNIT, "n": integers(1)})
    assert "not a new variable" in finding.reason


@pytest.mark.parametrize(
    "reason",
    [
        when(x < 0),
        citation("other", x < 0, {"x": closed(-2, -1)}, {"x": Rational(-1)}),
        lemma(x < 0, x=closed(-2, -1)).at(x=-1),
        with_options(lemma(x <= 1, x=closed(0, 1)).at(x=x), x < 0),
        with_options(lemma(x <= 1, x=closed(0, 1)).at(x=x), x < 0, reason=when(x < 0)),
        with_options(by_cases(x < 0), cases=[because(x >= 0)]),
    ],
    ids=lambda reason: reason.rule,
)
def test_a_step_that_only_mentions_a_statement_does_not_show_it(reason):
    for root in (reason, because(x < 0, reason)):
        with pytest.raises(Rejected):
            step = Step(argument, {"reason": root, "variables": ["x"], "answers": []})
            check(certificate_of(x < 0, UNIT, step), assume=True)


def test_each_conjunct_needs_its_proof():
    true = Step(evaluate, {"bits": 64})
    assert proves(Step(conjuncts, {}, [true, true]), (pi > 3) & (pi < 4), {})
    for statement, premises in (
        ((pi > 3) & (pi > 4), [true, true]),
        ((pi > 3) & (pi > 4), [true]),
        (Implies(pi > 3, pi > 4), [true, true]),
        (~(pi > 3), [true]),
    ):
        with pytest.raises(Rejected):
            proves(Step(conjuncts, {}, premises), statement, {})


BALLS = Step(denials.false_in_balls, {"bits": 64})


@pytest.mark.parametrize("last", [BALLS, Step(denials.false_exactly), Step(denials.false_in_intervals, {"count": 4})])
@pytest.mark.parametrize(
    ("value", "domain", "refutes"),
    [
        (Rational(2), positive(), True),
        (Rational(1, 2), positive(), False),
        (Rational(2), closed(0, 1), False),
        (Rational(3, 2), integers(), False),
        (Rational(0) / 0 + 2, reals(), False),
        (x + 2, reals(), False),
    ],
    ids=str,
)
def test_a_witness_is_a_point_of_the_domain_where_the_statement_fails(value, domain, refutes, last):
    certificate = certificate_of(
        x <= 1, {"x": domain}, Step(denials.at, {"values": {"x": value}}, [last]), refutes=True
    )
    assert replayed(certificate).verdict is (Verdict.REFUTED if refutes else Verdict.ERROR)


def test_two_integrals_cannot_share_a_measurement():
    small, large = bare(integral(t, t, 0, 1)), bare(integral(2 * t, t, 0, 1))
    constant = enclosed("I", Enclosure(0, 2))
    equal = decide_or_deduce(~(constant < constant), {}, 5).step
    fails = Step(denials.witness, {"values": {}, "undefined": None}, [equal])
    assert check(certificate_of(constant < constant, {}, fails, refutes=True))
    step = Step(denials.measured_integrals, {"integrals": [(small, constant), (large, constant)]}, [fails])
    with pytest.raises(Rejected, match="new constant"):
        check(certificate_of(small < large, {}, step, refutes=True))


def test_an_integral_is_measured_again():
    def verdict(lower):
        pairs = [(bare(integral(t, t, 0, 1)), enclosed("I", Enclosure(lower, lower + Fraction(1, 8))))]
        step = Step(denials.measured_integrals, {"integrals": pairs}, [BALLS])
        return replayed(certificate_of(integral(t, t, 0, 1) > 1, {}, step, refutes=True)).verdict

    assert verdict(Fraction(7, 16)) is Verdict.REFUTED
    assert verdict(Fraction(1, 4)) is verdict(Fraction(3, 4)) is Verdict.ERROR


@pytest.mark.parametrize(
    "rows",
    [
        [["bound", "0"], ["le", 0, 0]],
        [["number", "1"], ["le", 0, 1]],
        [["number", "1"], ["le", 0, -1]],
        [["number", "1"], ["le", 0]],
        [["number", "1"], ["le", "x", 0, 0]],
        [["number", "1/0"], ["le", 0, 0]],
        [["number", "1"], ["add", 0, 0]],
        [["enclosed", "0"], ["le", 0, 0]],
        [["zeta"], ["le", 0, 0]],
    ],
    ids=str,
)
def test_a_damaged_table_of_terms_is_rejected(rows):
    certificate = decide_or_deduce(Rational(1) <= 1, {}, 5).certificate
    assert check({**certificate, "terms": [["number", "1"], ["le", 0, 0]]})
    with pytest.raises(Rejected):
        check({**certificate, "terms": rows})


def test_a_certificate_carries_the_claims_that_it_cites():
    outcome = because(y / 2 <= 1, citation("bound", x <= 1, UNIT, {"x": y / 2})).decide({"y": closed(0, 2)})
    assert replayed(outcome.certificate).verdict is Verdict.PROVED
    assert "bound is missing" in replayed(sealed(outcome.certificate, lemmas=[])).reason
