"""Random statements with a known counterexample must never be proved, and random laws must hold."""

import os
import random
from fractions import Fraction

import pytest

from verify import (
    And,
    Eq,
    Implies,
    Or,
    Verdict,
    because,
    by_induction,
    by_pieces,
    increasing,
    integers,
    integral,
    iterate,
    limit,
    monotone_limit,
    parse_interval,
    pi,
    pointwise,
    squeeze,
    substitute,
    summation,
    symbols,
    where,
)
from verify.arithmetic import Undefined, Unresolved
from verify.formula import RELATIONS, apply, number, relation
from verify.kernel.algebra import holds, simplify
from verify.kernel.rules.enclosures import Enclosures
from verify.kernel.rules.linear import laws
from verify.kernel.rules.linear.branch import CLAUSE_KINDS, branch_of
from verify.kernel.rules.statements import alternatives, asserted
from verify.prover.arguments.citing import citation
from verify.prover.deduction.searching import Searching

CASES = int(os.environ.get("SOUNDNESS_CASES", 80))
FIRST = int(os.environ.get("SOUNDNESS_SEED", 0))
x, y, n, t = symbols("x y n t")
VALUES = [Fraction(k, 2) for k in (-4, -2, -1, 0, 0, 1, 2, 2, 3, 4)]
UNARY = ["abs", "floor", "ceil", "sign", "sqrt", "exp", "log", "sin", "cos", "atan", "neg", "cbrt"]


def formula(draw, depth, leaves=(x, y, n)):
    if depth == 0 or draw.random() < 0.15:
        return draw.choice([*leaves, *leaves, number(draw.choice(VALUES))])
    left, right, kind = formula(draw, depth - 1, leaves), formula(draw, depth - 1, leaves), draw.random()
    if kind < 0.25:
        return apply(draw.choice(UNARY), pi * left if kind < 0.04 else left)
    if kind < 0.37:
        return left ** draw.choice([2, 2, 3, -1, Fraction(1, 2), right, right])
    if kind < 0.41:
        return where(relation(draw.choice(RELATIONS), left, 0), right, formula(draw, depth - 1, leaves))
    if kind < 0.45 and t not in leaves:
        body, count = formula(draw, 1, (t, t, x)), n + draw.randint(0, 2)
        if kind < 0.43:
            return summation(body, t, draw.randint(0, 2), count)
        return iterate(lambda state: substitute(body, {"t": state}), right, count)
    return apply(draw.choice(["add", "sub", "mul", "mul", "div", "min", "max"]), left, right)


def truth_at(statement, point):
    """None where it is undefined."""
    try:
        return holds(statement, point)
    except Undefined:
        return None


def situation(draw):
    """A point, and domains that it often lies at an end of."""
    point = {"x": draw.choice(VALUES), "y": draw.choice(VALUES), "n": Fraction(draw.randint(0, 3))}
    domains = {"n": draw.choice([integers(0), integers(0, 4), integers(point["n"]), integers()])}
    for name in "xy":
        v = point[name]
        texts = ["R", f"[{v}, oo)", f"(-oo, {v}]", f"({v - 1}, {v}]", f"[{v}, {v + 1})", f"({v - 1}, {v + 2})"]
        domains[name] = parse_interval(draw.choice(texts))
    return point, domains


def true_relation(draw, point, pool):
    """A relation that holds at the point, often only just."""
    while True:
        left = draw.choice(pool) if draw.random() < 0.5 else formula(draw, 2)
        right = draw.choice([draw.choice(pool), simplify(substitute(left, point)), formula(draw, 1)])
        candidate = relation(draw.choice(RELATIONS), left, right)
        try:
            if truth_at(candidate, point):
                pool += [
                    left,
                    *(part for part in left.args if part.op not in RELATIONS and not part.loose),
                ]
                return candidate
        except Unresolved:
            continue


def is_proved(argument, domains):
    return Searching(0.06).run(argument, domains).proves


def seeds(part, parts=2):
    return [random.Random(seed) for seed in range(FIRST + part, FIRST + CASES, parts)]


@pytest.mark.parametrize("part", range(2))
def test_false_implications_are_not_proved(part):
    for draw in seeds(part):
        point, domains = situation(draw)
        pool = [formula(draw, 2) for _ in range(2)]
        *given, denied = [true_relation(draw, point, pool) for _ in range(draw.randint(1, 4))]
        given = [Or(h, formula(draw, 1) > 0) if draw.random() < 0.2 else h for h in given]
        statement = Implies(And(*given), asserted(denied, true=False))
        assert truth_at(statement, point) is False
        assert not is_proved(because(statement), domains), (statement, domains, point)
        if domains["n"].lower is not None and draw.random() < 0.3:
            assert not is_proved(by_induction(n, statement), domains), (statement, domains, point)


def test_undefined_formulas_are_not_shown_defined():
    undefined = 0
    for draw in seeds(0, 1):
        (point, domains), value = situation(draw), formula(draw, 3)
        try:
            if truth_at(Eq(value, value), point) is None:
                undefined += 1
                assert not is_proved(because(Eq(value, value)), domains), (value, domains, point)
        except Unresolved:
            continue
    assert undefined > CASES / 10


def test_all_that_a_branch_derives_holds_at_its_point():
    checked = 0
    for draw in seeds(0, 1):
        point, pool = situation(draw)[0], [formula(draw, 2) for _ in range(2)]
        branch = branch_of([true_relation(draw, point, pool) for _ in range(4)], frozenset("n"))
        try:
            assert not branch.is_absurd, (branch.hypotheses, point)
            derived = [clause for kind in CLAUSE_KINDS for clause in branch.clauses(kind)]
            derived += [row.form.to_expr() > 0 if row.strict else row.form.to_expr() >= 0 for row in branch.rows]
            derived += [bound for term in branch.terms for bound in laws.bounds(term)]
            derived += [branch.interval(name).bounds_on(point[name]) for name in point]
            for clause in derived:
                assert any(truth_at(case, point) for case in alternatives(clause)), (clause, branch.hypotheses, point)
                checked += 1
        except Unresolved:
            continue
    assert checked > 10 * CASES


def test_functions_that_fall_are_not_shown_to_increase():
    falling = 0
    for draw in seeds(0, 1):
        body, (a, b) = formula(draw, 2, (t,)), sorted(draw.sample(sorted(set(VALUES)), 2))
        argument = increasing(lambda u, body=body: substitute(body, {"t": u}), a, b, strictly=draw.random() < 0.5)
        try:
            if not truth_at(argument.statement, {}):
                falling += 1
                assert not is_proved(argument, {}), argument.statement
        except Unresolved:
            continue
    assert falling > CASES / 10


def test_wrong_limits_are_not_proved_and_right_ones_not_refuted():
    """The orbits of t -> r t + c tend to c/(1 - r); those of Heron's step to a square root."""
    for draw in seeds(0, 10):
        ratio, shift = Fraction(draw.randint(1, 3), 4), draw.choice(VALUES) + 3
        step, value = draw.choice(
            [(ratio * t + shift, number(shift / (1 - ratio))), ((t + shift / t) / 2, apply("sqrt", shift))]
        )
        orbit = iterate(lambda state, step=step: substitute(step, {"t": state}), 30, n)
        last, wrong = limit(orbit, n), value + draw.choice([-1, 1]) * Fraction(1, 1000)
        above = citation("above", orbit >= value, {"n": integers(0)}, {"n": n})
        falls = monotone_limit(last, value, above, falling=True)
        assert Enclosures(1).failure(Eq(last, value)) is None
        assert because(Eq(last, wrong), falls).decide({}, seconds=1).verdict is Verdict.REFUTED
        assert not is_proved(squeeze(Eq(last, wrong), 30 * ratio**n, above), {})


def test_cited_claims_apply_only_within_their_domains():
    for draw in seeds(0, 2):
        (point, domains), (_, cited), value = situation(draw), situation(draw), formula(draw, 1)
        inside = cited["x"].bounds_on(t)
        claim = substitute(inside, {"t": value})
        if truth_at(claim, point) is not True:
            assert not is_proved(because(claim, citation("inside", inside, {"t": cited["x"]}, {"t": value})), domains)


def test_integrals_agree_with_the_midpoint_rule_and_are_never_refuted():
    """The integrands are linear between multiples of 1/2, where the midpoint rule is exact."""
    for draw in seeds(0, 40):
        a, b, c = (draw.choice(VALUES) for _ in range(3))
        body = a * abs(t - b) + where(t <= c, t, apply("sign", t - a)) + apply("max", t, b)
        area = integral(body, t, -2, 2)
        exact = simplify(sum(substitute(body, {"t": Fraction(k, 4)}) for k in range(-7, 8, 2)) / 2)
        for miss, verdict in ((0, Verdict.PROVED), (Fraction(1, 10**9), Verdict.REFUTED)):
            assert because(Eq(area, exact + miss), by_pieces(area)).decide({}).verdict is verdict, body
        assert Enclosures(10).failure(Eq(area, exact)) is None
        assert not is_proved(pointwise(area > exact), {})
