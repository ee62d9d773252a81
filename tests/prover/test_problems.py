import pytest

from tests.prover.problems import classical, reference
from verify.arithmetic import Undefined, Unresolved, contains, evaluate
from verify.arithmetic.multiprecision import Multiprecision
from verify.prover import decide
from verify.replaying.single import replayed
from verify.verdict import Verdict

SLOW = {"Jensen, sine", "Lipschitz", "Lipschitz, false", "Minkowski", "Goldstein-Price", "Hermite"}


@pytest.mark.parametrize("problem", [p for p in reference() + classical() if p.name not in SLOW], ids=lambda p: p.name)
def test_is_decided_rightly_and_replays(problem):
    outcome = decide(problem.statement, problem.domains, seconds=60)
    assert outcome.verdict is (Verdict.PROVED if problem.holds else Verdict.REFUTED), outcome.reason
    assert replayed(outcome.certificate).verdict is outcome.verdict
    assert outcome.lines or outcome.reason


@pytest.mark.parametrize("problem", [p for p in reference() if not p.holds], ids=lambda p: p.name)
def test_witness_fails_in_mpmath_too(problem):
    outcome = decide(problem.statement, problem.domains, seconds=60)
    assert all(contains(problem.domains[name], value) for name, value in outcome.witness.items())
    try:
        left, right = (evaluate(side, Multiprecision(300), outcome.witness) for side in problem.statement.args)
    except (Undefined, Unresolved):
        assert outcome.reason.startswith("undefined")
        return
    gap = left - right if problem.statement.op in ("gt", "ge") else right - left
    is_pole = outcome.reason.startswith("undefined") and abs(left) > 10**200
    assert is_pole or gap < 0 or (gap == 0 and problem.statement.op in ("gt", "lt"))
