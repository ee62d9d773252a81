"""False statements must never be proved, and the enclosures that the rules use must hold the true values."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import arb, fmpq

from tests.prover.falsehoods.drawing import LANDMARKS, Case, random_formula
from tests.prover.falsehoods.trials import KINDS, drawn, trial
from verify.arithmetic import Balls, Undefined, Unresolved, ball, contains, evaluate, precision
from verify.certificates.writing import inferences_in
from verify.formula import Interval, number, postorder, substitute, to_fmpq, variable
from verify.kernel.germs.coefficients import ball as value_of
from verify.kernel.germs.expansions import expand
from verify.kernel.germs.germs import Germs
from verify.kernel.numbers.ranges import Ranges, hull
from verify.kernel.rejection import Rejected
from verify.kernel.rules.arguments.argument_rule import INFERENCES
from verify.kernel.rules.boxes.cells import holds_on
from verify.kernel.rules.goals import Literal
from verify.kernel.terms.sorts import SIGNATURES
from verify.verdict import Verdict


def value(formula, point):
    with suppress(Undefined, Unresolved):
        return evaluate(formula, Balls(600), point)
    return None


def test_false_statements_are_never_proved():
    trials = [trial(seed) for seed in range(180)]
    assert [it for it in trials if it.is_wrong] == []
    assert sum(it.verdict is Verdict.REFUTED for it in trials) > 70


def test_true_statements_are_never_refuted():
    trials = [trial(seed, holds=True) for seed in range(80)]
    assert [it for it in trials if it.is_wrong] == []
    assert sum(it.verdict is Verdict.PROVED for it in trials) > 30


def test_the_false_statements_cover_the_language():
    draws = [drawn(seed) for seed in range(900)]
    cases = [case for _, case, _ in draws if isinstance(case, Case)]
    arguments = [case.argument for case in cases if case.argument is not None]
    assert {kind for kind, _, _ in draws} == {kind.__name__ for kind in KINDS}
    assert {node.op for case in cases for node in postorder(case.statement)} == SIGNATURES.keys()
    assert {part.rule for argument in arguments for part in inferences_in(argument)} >= INFERENCES.keys()


def test_ranges_hold_every_value():
    draw, compared = random.Random(1), 0
    ends = [None, *(number(Fraction(k, 2)) for k in range(-6, 7))]
    for _ in range(2500):
        formula, (lower, upper) = random_formula(draw, ["x"], 3), (draw.choice(ends), draw.choice(ends))
        if lower is not None and upper is not None and lower.payload >= upper.payload:
            continue
        interval, ranges = Interval(lower, upper, draw.random() < 0.5, draw.random() < 0.5), Ranges()
        with precision(64):
            (span,) = ranges.of((formula,), {"x": hull(interval)})
        for point in (Fraction(draw.randint(-12, 12), draw.choice([2, 3, 4])) for _ in range(6)):
            if contains(interval, number(point)) and (found := value(formula, {"x": point})) is not None:
                compared += 1
                assert not (found < span.lower or found > span.upper or (span.nonzero and found == 0)), formula
    assert compared > 2000


def monomial_at(monomial, t):
    def simple(a, b):
        return t ** to_fmpq(a) * (-t.log()) ** to_fmpq(b)

    return simple(*monomial[:2]) * sum((value_of(c) * simple(*scale) for scale, c in monomial[2]), arb(0)).exp()


def test_expansions_hold_every_value():
    draw, compared = random.Random(2), 0
    for _ in range(1200):
        formula = random_formula(draw, ["x"], draw.randint(1, 3))
        end, inward = draw.choice([None, None, number(0), *LANDMARKS]), draw.choice([1, -1])
        width = Fraction(1, draw.choice([4, 16, 1024]))
        try:
            with precision(128):
                germ = expand(Germs(fmpq(1, width.denominator), draw.choice([1, 2, 4])), formula, end, inward)
        except Rejected:
            continue
        for t in (width, width * Fraction(2, 3), width / 50):
            point = number(-inward / t) if end is None else end + inward * t
            with suppress(Unresolved), precision(600):
                truth = evaluate(formula, Balls(600), {"x": point})  # an expansion promises that it is defined
                model = sum((value_of(c) * monomial_at(m, ball(t)) for m, c in germ), arb(0))
                assert model.overlaps(truth), (formula, end, inward, t)
                compared += 1
    assert compared > 1200


@pytest.mark.parametrize(("names", "order"), [("x", 1), ("x", 6), ("xy", 1), ("xy", 2)])
def test_no_form_accepts_a_cell_with_a_zero(names, order):
    draw, accepted = random.Random(order), 0
    for _ in range(300):
        formula = random_formula(draw, list(names), 2)
        if order == 2:
            x, y = variable("x"), variable("y")
            formula = sum(draw.randint(-3, 3) * x ** draw.randint(0, 3) * y ** draw.randint(0, 3) for _ in range(4))
        starts = {name: Fraction(draw.randint(-16, 16), 8) for name in names}
        with precision(64):
            cell = {name: hull(Interval(number(at), number(at + Fraction(1, 16)))) for name, at in starts.items()}
            there = substitute(formula, {name: at + Fraction(draw.randint(0, 4), 64) for name, at in starts.items()})
            if value(there, {}) is not None:
                assert not holds_on(Literal(formula - there, strict=True), cell, order), formula
                accepted += holds_on(Literal(formula - there + 2, strict=True), cell, order)
    assert accepted > 100
