"""Anything holds on an empty set, so no rule may reason on one."""

import pytest

from verify import (
    E,
    Enclosure,
    InputError,
    Rational,
    Verdict,
    because,
    enclosed,
    integral,
    iterate,
    lemma,
    limit,
    log,
    oo,
    pi,
    reals,
    sqrt,
    summation,
    symbols,
)
from verify.certificates.writing import Step, certificate_of
from verify.formula import Interval
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import Denial
from verify.kernel.rules.refutation_rules import witness_root
from verify.kernel.terms.rewriting import bare
from verify.kernel.theorem import check
from verify.prover import decide_or_deduce
from verify.prover.deduction.searching import Searching

k, x, y = symbols("k x y")
NO_NUMBERS = [
    oo,
    -oo,
    log(oo),
    oo - oo,
    limit((-1) ** k, k),
    integral(1 / k, k, 0, 1),
    1 / (integral(k, k, 0, 1) - Rational(1, 2)),
    summation(1, k, 1, oo),
    iterate(lambda u: u, 1, -1),
    1 / enclosed("c", Enclosure(-1, 1)),
]


@pytest.mark.parametrize("end", NO_NUMBERS, ids=str)
def test_an_end_of_a_domain_is_a_real_number(end):
    step = decide_or_deduce(x <= x, {"x": reals()}, 5).step
    for span in (Interval(bare(end), None), Interval(None, bare(end))):
        with pytest.raises(Rejected, match="not a real number"):
            check(certificate_of(x <= x, {"x": reals(), "y": span}, step))
        with pytest.raises(InputError, match="not a real number"):
            decide_or_deduce(y < y, {"y": span}, 5)
        with pytest.raises(InputError, match="not a real number"):
            lemma(y < y, y=span)


@pytest.mark.parametrize("end", [sqrt(pi - pi), enclosed("c", Enclosure(-1, 1)), summation(k, k, -1, 1)], ids=str)
def test_an_end_may_have_no_evident_sign(end):
    assert decide_or_deduce(y**2 >= 0, {"y": Interval(end, None)}, 5).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    "ends", [(pi, Rational(3)), (Rational(3), E), (sqrt(2), -sqrt(2)), (log(0), Rational(1)), (oo, oo + 1)], ids=str
)
def test_a_root_is_not_found_in_an_empty_interval(ends, monkeypatch):
    options = {"values": {}, "undefined": None, "name": "x", "value": x, "parts": ends}
    with monkeypatch.context() as unguarded:
        unguarded.setattr("verify.kernel.rules.refutation_rules.require_nonempty", lambda name, span: None)
        (vacuous,) = witness_root(Denial(x <= x, (("x", reals()),)), **options)
    step = Step(witness_root, options, [Searching(5).run(because(vacuous.statement), vacuous.box).step])
    with pytest.raises(Rejected, match=r"empty|not a real number"):
        check(certificate_of(x <= x, {"x": reals()}, step, refutes=True))
