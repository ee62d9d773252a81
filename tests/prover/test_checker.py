"""The kernel must reject a step that does not follow, whatever the digest says."""

import copy
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.prover.forging import proves, remaining
from tests.prover.problems import classical
from verify.certificates.writing import certificate_of, sealed
from verify.formula import as_domains, parse, parse_statement
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import assertion_of
from verify.kernel.rules.statement_rules import clauses
from verify.prover import decide
from verify.prover.boxes.engine import Fails, Search, Stuck
from verify.prover.boxes.strategy import strategy
from verify.replaying.single import replayed
from verify.verdict import Verdict


def decided(text, on=()):
    domains = as_domains(on)
    return decide(parse_statement(text, domains), domains, seconds=60)


def premises(text, on, rule, **options):
    """What remains after one rule is applied to the statement's last goal."""
    domains = as_domains(on)
    goal = clauses(assertion_of(parse_statement(text, domains), domains))[-1]
    return remaining(goal, rule, **options)


@pytest.mark.parametrize("index", range(0, 130, 2))
def test_a_proof_does_not_prove_the_false_variant(index):
    true, false = classical()[index : index + 2]
    with pytest.raises(Rejected):
        proves(decided(true.text, true.on).step, false.statement, false.domains)


# Each statement is false, and the rule applies; so one of the goals that remain has to be false.
@pytest.mark.parametrize(
    ("text", "on", "rule", "options"),
    [
        ("-1/x >= 1", "x in [-1, 1]", "monotone", {"name": "x", "inward": 1, "strict": False}),
        ("0^x >= 1", "x in [0, 1]", "monotone", {"name": "x", "inward": 1, "strict": False}),
        ("x >= 0", "x in [-1, 1]", "factor", {"factors": [["sqrt(x)", 2]]}),
        ("x^2 > 0", "x in [-1, 1]", "factor", {"factors": [["x", 2]]}),
        ("x >= 0", "x in [-1, 1]", "rewrite", {"literal": 0, "value": "exp(log(x))"}),
        ("x >= 0", "x in [-1, 1]", "change", {"name": "x", "value": "x^2", "inverse": "sqrt(x)", "interval": "[0, 1]"}),
        ("x >= 1", "x in [-3, -2]", "compare", {"left": "x", "right": "1", "power": 2}),
        ("x^2 + x >= 0", "x in R", "quadratic", {"value": "x", "parts": ["0", "1", "1"], "one_sided": True}),
        ("x^2 >= x^3", "x in [0, 2]", "tangent", {"name": "x", "value": "0"}),
        ("x^2 >= 1", "x in [-1, 1]", "concave", {"name": "x"}),
        ("x^2 >= y", "x, y in [0, 1]", "order", {"names": ["x", "y"]}),
        ("x <= y", "x, y in [0, 1]", "sides", {"name": "x", "value": "y"}),
        ("n^2 != 49", "n in 0..oo", "residues", {"name": "n", "count": 3}),
        ("n <= 5", "n in 0..oo", "induction", {"name": "n"}),
        ("sign(x) != 0", "x in [-1, 1]", "cases", {"value": "sign(x)"}),
        ("ceil(x) > x", "x in R", "fraction", {}),
    ],
)
def test_a_rule_passes_a_failure_on(text, on, rule, options):
    def fails(goal):
        try:
            Search(strategy, 5, deadline=float("inf")).prove(goal, 1)
        except (Fails, Stuck) as failure:
            return isinstance(failure, Fails)
        return False

    assert any(map(fails, premises(text, on, rule, **options)))


@pytest.mark.parametrize(
    "changes",
    [
        {"values": {"x": parse("1")}},
        {"values": {}},
        {"values": {"x": parse("0/0")}},
        {"on": "x in (0, 2]"},
        {"on": "x in [pi, 3]"},
        {"text": "exp(x) >= 1 + x"},
        {"refutes": False},
        {"undefined": 0},
    ],
)
def test_an_altered_refutation_is_rejected(changes):
    def verdict(text="exp(x) > 1 + x", on="x in [-1, 2]", refutes=True, **options):
        step = decided("exp(x) > 1 + x", "x in [-1, 2]").step
        step = replace(step, options={**step.options, **options})
        return replayed(certificate_of(parse_statement(text), as_domains(on), step, refutes=refutes)).verdict

    assert verdict() is Verdict.REFUTED
    assert verdict(**changes) is Verdict.ERROR


def test_any_change_breaks_the_digest():
    original = decided("x^4 + 1 <= 3", "x in [-1, 1]").certificate
    assert "sha256" in replayed({**original, "remark": "harmless"}).reason


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 130)
    | st.sampled_from(["x", "y", "1/0", "-1/4", "end", "keep", "", "oo"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["rule", "from", "x"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def near_misses():
    """Proofs of true statements, relabelled as proofs of false ones."""
    return [
        certificate_of(parse_statement(false), as_domains(on), decided(true, on).step)
        for true, false, on in [
            ("abs(sin(3x)) <= 3*abs(sin(x))", "abs(sin(3x)) < 3*abs(sin(x))", "x in [-1, 2]"),
            ("x^3 + y^3 >= x*y*(x + y)", "x^3 + y^3 > x*y*(x + y)", "x, y in [0, 1]"),
            ("x*y <= exp(x) + y*log(y) - y", "x*y < exp(x) + y*log(y) - y", "x in R, y in (0, oo)"),
        ]
    ]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_damage_is_rejected_without_a_crash(near_misses, data):
    document = copy.deepcopy(data.draw(st.sampled_from(near_misses)))
    *path, last = data.draw(st.sampled_from(list(places(document))[1:]))
    holder = document
    for key in path:
        holder = holder[key]
    holder[last] = data.draw(JUNK)
    outcome = replayed(sealed(document))
    if outcome.verdict is not Verdict.ERROR:  # the damage may have made it a true statement
        assert decide(outcome.statement, outcome.domains).verdict is outcome.verdict


def test_replay_loads_no_search():
    script = (
        "import json, sys; from verify.replaying.single import replayed; print(replayed(json.load(sys.stdin)).verdict);"
        "print([name for name in sys.modules if '.prover' in name or name in ('sympy', 'numpy')])"
    )
    document = json.dumps(decided("sin(x) <= x", "x >= 0").certificate)
    finished = subprocess.run(
        [sys.executable, "-c", script], input=document, capture_output=True, text=True, check=True
    )
    assert finished.stdout.split() == ["proved", "[]"]
