"""The trusted core on its own: each law at every edge of its conditions, and forged steps."""

from fractions import Fraction
from itertools import product

import pytest

from tests.prover.forging import follow
from verify import Eq, Ne, floor, iterate, parse, summation, symbols
from verify.arithmetic import Undefined, evaluator
from verify.kernel.algebra import Exact
from verify.kernel.rejection import Rejected
from verify.kernel.rules.linear import laws
from verify.kernel.rules.linear.branch import branch_of
from verify.kernel.rules.statements import alternatives
from verify.replaying.version_1 import linear_step

a, b, c, k = symbols("a b c k")
GRID = [-2, -1, 0, Fraction(1, 4), 1, 2, 4]


def true_at(program, point):
    try:
        return program(point)
    except Undefined:
        return False


@pytest.mark.parametrize(
    "terms",
    [
        *([parse(text) for text in pair] for pair in [("a^c", "b^c"), ("c^a", "c^b"), ("sqrt(a)", "b^(1/2)")]),
        *([parse(f"{op}(a)"), parse(f"{op}(b)")] for op in ("exp", "log", "floor", "ceil", "sign", "cos", "cbrt")),
        [parse(text) for text in ("abs(a)", "min(a, b)", "max(a, b)", "1/a", "1 if a < b else 2")],
        [summation(k**2 + 1, k, a, b), summation(k**2 + 1, k, a, b + 2)],
        [iterate(lambda t: 2 * t + 1, a, b), iterate(lambda t: 2 * t + 1, a, b + 1)],
    ],
    ids=str,
)
def test_laws_hold_wherever_their_terms_are_defined(terms):
    branch = branch_of([Eq(term, term) for term in terms], frozenset())
    clauses = [*branch.laws, *branch.choices, *branch.unfoldings, *(it for term in terms for it in laws.bounds(term))]
    programs = {clause: [evaluator(case, Exact()) for case in alternatives(clause)] for clause in clauses}
    defined = [evaluator(hypothesis, Exact()) for hypothesis in branch.hypotheses]
    names = sorted(frozenset().union(*(term.variables for term in terms)))
    grid = [v for v in GRID if v >= 0 and v == int(v)] if terms[0].op == "iterate" else GRID
    points = [dict(zip(names, values, strict=True)) for values in product(grid, repeat=len(names))]
    points = [point for point in points if all(true_at(program, point) for program in defined)]
    assert points and clauses
    for point, (clause, cases) in product(points, programs.items()):
        assert any(true_at(case, point) for case in cases), (clause, point)


def check_refutation(branch, proof):
    """The proofs here are nested, as version 1 wrote them."""
    try:
        follow(branch, linear_step(proof))
    except (LookupError, ValueError) as failure:
        raise Rejected(failure) from failure


def weighted(*recipes, weight="1"):
    return {"by": "sum", "terms": [[weight, "1", recipe] for recipe in recipes]}


FIRST, SECOND = ["given", 0], ["given", 1]
A = ["part", FIRST, 0]

FORGERIES = {
    "no terms": ([a >= 0], weighted()),
    "a sum that is zero": ([a >= b, b >= a + 0 * b], weighted(FIRST, ["given", 0], weight="0")),
    "a weak sum": ([a * b >= 1, a * b <= 1], weighted(FIRST, SECOND)),
    "a negative weight": ([a * b > 1, a * b < 2], weighted(FIRST, SECOND, weight="-1")),
    "a sum with unknowns left": ([a + 1 < 0], weighted(FIRST)),
    "a strict product of a weak row": (
        [a * b >= 0, c > 0, a * b * c <= 0],
        weighted(["times", FIRST, SECOND], ["given", 2]),
    ),
    "an inequality as an equation": ([a > 0], weighted(FIRST, ["multiple", FIRST, FIRST, ["one"]])),
    "an inequality times a negative value": (
        [a * b > 1, c < 0, a * b * c < c],
        weighted(["multiple", FIRST, FIRST, ["part", SECOND, 0]], ["given", 2]),
    ),
    "a cut at a fraction": (
        [floor(a) >= 1, floor(a) <= 1],
        {"by": "rounding", "atom": 0, "at": 0.5, "cases": [{"by": "signs"}] * 2},
    ),
    "a strict row with no weight": ([a * b > 1], weighted(FIRST, weight="0")),
    "a sum that is positive": ([a * b > 1, a * b < 2], weighted(FIRST, SECOND)),
    "a case that is possible": (
        [a > 0, (a < 0) | (a > 1)],
        {"by": "cases", "clause": ["choices", 0], "cases": [{"by": "signs"}] * 2},
    ),
    **{
        f"a cut that leaves out {cut} or {cut + 1}": (
            [floor(a) >= 1, floor(a) <= 1],
            {"by": "rounding", "atom": 0, "at": cut, "cases": [{"by": "signs"}] * 2},
        )
        for cut in (0, 1)
    },
    "a sign that is only known not to be zero": (
        [a + b > 0, Ne(a, 0), Ne(b, 0)],
        weighted(FIRST, ["signed", A], ["signed", ["part", FIRST, 1]]),
    ),
    "a multiplier that is not there": ([a > 0], weighted(["signed", ["part", FIRST, 9]])),
    "a dismissal with no sum": (
        [a > 0, (a < 0) | (a > 1)],
        {"by": "narrowing", "steps": [["choices", 0, ["signs", []]]], "then": {"by": "signs"}},
    ),
    "a sign that is open": ([a + b > 0], weighted(["signed", A])),
    "signs that agree": ([a > 0, a < 1], {"by": "signs"}),
    "a missing case": (
        [a > 0, (a < 0) | (a > 1)],
        {"by": "cases", "clause": ["choices", 0], "cases": [{"by": "signs"}]},
    ),
    "a wrong dismissal": (
        [a > 0, (a < 0) | (a > 1)],
        {"by": "narrowing", "steps": [["choices", 0, ["signs", "signs"]]], "then": {"by": "signs"}},
    ),
    "an inequation dismissed with no sums": (
        [a > 0, Ne(a, 1) | (a < 0)],
        {"by": "narrowing", "steps": [["choices", 0, [{"sides": [[], []]}, "signs"]]], "then": {"by": "signs"}},
    ),
    "a hypothesis as a clause": ([a > 0], {"by": "cases", "clause": ["hypotheses", 0], "cases": []}),
    "rounding a real": ([a > 0, a < 1], {"by": "rounding", "atom": 0, "at": 0, "cases": [{"by": "signs"}] * 2}),
    "an empty analysis": ([a * a > 0], {"by": "analysis", "relation": 0, "certificate": {"steps": []}}),
    "an unknown rule": ([a > 0], {"by": "authority"}),
}


@pytest.mark.parametrize("fault", FORGERIES)
def test_forged_steps_are_rejected(fault):
    hypotheses, proof = FORGERIES[fault]
    with pytest.raises(Rejected):
        check_refutation(branch_of(hypotheses, frozenset()), proof)


def test_an_honest_sum_is_accepted():
    check_refutation(branch_of([a * b > 1, a * b <= 1], frozenset()), weighted(FIRST, SECOND))
    with pytest.raises(Rejected):
        check_refutation(branch_of([a * b > 1, a * b <= 1], frozenset()), weighted(FIRST, FIRST))


def test_only_an_inequation_is_dismissed_by_its_two_sides():
    def dismiss(case):
        branch = branch_of([a * a >= b * b, a * a <= b * b, case | (c < c)], frozenset())
        side = ["given", len(branch.rows)]
        sides = [weighted(row, side)["terms"] for row in (FIRST, SECOND)]
        steps = [["choices", 0, [{"sides": sides}, "signs"]]]
        check_refutation(branch, {"by": "narrowing", "steps": steps, "then": {"by": "signs"}})

    dismiss(Ne(a**2, b**2))
    with pytest.raises(Rejected):
        dismiss(a**2 >= b**2)
