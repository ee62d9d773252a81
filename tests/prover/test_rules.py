"""Each rule leaves exactly the goals that make it valid, and refuses a step that does not follow."""

import json
from pathlib import Path

import pytest

from tests.prover.forging import proves, remaining, tables_of
from verify.certificates.writing import Step, Writer, certificate_of
from verify.formula import Eq, as_domains, iterate, parse, parse_statement, summation, symbols, where
from verify.kernel.rejection import Rejected
from verify.kernel.rules.goals import Denial, assertion_of
from verify.kernel.rules.refutation_rules import witness, witness_root
from verify.kernel.rules.statement_rules import clauses, evaluate, instances, written_out
from verify.kernel.theorem import check

_, *ENTRIES = (Path(__file__).parent / "rules.txt").read_text(encoding="utf-8").replace("\n  ", "\t").splitlines()


def claim(text, on=()):
    domains = as_domains(on)
    return assertion_of(parse_statement(text, domains), domains)


def premises(step):
    """What remains after one rule is applied to the statement's last goal."""
    call, text, on = step.split(" | ")
    rule, options = call.split(" ", 1)
    goal = clauses(claim(text, on))[-1]
    try:
        return [str(premise) for premise in remaining(goal, rule, **json.loads(options))]
    except Rejected:
        return ["rejected"]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.split()[0])
def test_rule(entry):
    step, *expected = entry.split("\t")
    assert premises(step) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x == 1", ["x >= 1", "1 >= x"]),
        ("x != 1", ["x > 1 or 1 > x"]),
        ("not (x == 1)", ["x > 1 or 1 > x"]),
        ("not (x != 1)", ["x >= 1", "1 >= x"]),
        ("not (x < 1 or x >= 2)", ["x >= 1", "2 > x"]),
        ("not (x <= 1 and x > 2)", ["x > 1 or 2 >= x"]),
        ("x > 1 implies 2 < x <= 3", ["1 >= x or x > 2", "1 >= x or 3 >= x"]),
        ("not (x > 1 implies x > 2)", ["x > 1", "2 >= x"]),
        ("x > 1 or log(x) < 0", ["x > 1 or x > 0", "x > 1 or -log(x) > 0"]),
    ],
)
def test_clauses(text, expected):
    assert [str(goal).partition(" for ")[0] for goal in clauses(claim(text, "x in R"))] == expected


@pytest.mark.parametrize("text", ["2 < 1", "pi <= pi", "0*log(0) < 1", "x < 2"])
def test_evaluation_takes_only_what_is_certain(text):
    with pytest.raises(Rejected):
        evaluate(claim(text, "x in [0, 1]"), bits=64)


def test_every_instance_remains():
    assert instances(claim("n > 0", "n in 0..2"), name="n") == [claim(f"{n} > 0") for n in range(3)]


def test_sums_and_iterations_are_written_out():
    k, x = symbols("k x")
    assert written_out(summation(x / k, k, 1, 3)) is parse("x/1 + x/2 + x/3")
    assert written_out(iterate(lambda t: t * x, 5, 2)) is parse("5*x*x")
    assert written_out(summation(x, k, 1, parse("3/2"))).op == "sum"


def test_an_iteration_cannot_hide_an_undefined_start():
    k, x = symbols("k x")
    for step in (
        lambda t: x,
        lambda t: where(x > 0, t, 1),
        lambda t: where((x > 0) & (t > 0), 2, 1),
        lambda t: summation(t, k, 1, 0),
    ):
        with pytest.raises(Rejected):
            written_out(iterate(step, 1 / x, 1))


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [{"rule": "clauses"}],
        [{"rule": "clauses", "from": [0]}],
        [{"rule": "keep", "literals": [0], "from": [0]}, {"rule": "clauses", "from": [0, 0]}],
        [{"rule": "cover", "cells": [[0, 0, 64]], "bits": 64}, {"rule": "clauses", "from": [0, 0]}],
        [{"rule": "unknown"}, {"rule": "clauses", "from": [0, 0]}],
    ],
)
def test_every_goal_needs_an_earlier_step_that_proves_it(steps):
    certificate = certificate_of(parse_statement("x > -1 and x > 2"), as_domains("x in [0, 1]"), Step(clauses))
    with pytest.raises(Rejected):
        check({**certificate, "steps": steps, "axioms": ["taylor"] * any("cells" in step for step in steps)})


def test_a_variable_needs_a_domain():
    with pytest.raises(Rejected, match="no domain"):
        proves(Step(clauses), parse_statement("x > 0"), {})


def failure_at(statement, box, values, undefined, root=None):
    zero = dict(zip(("name", "value", "parts"), root or (), strict=False))
    goal, options = Denial(statement, tuple(box.items())), {"values": values, "undefined": undefined, **zero}
    written = (writer := Writer()).written(options)
    read = {key: tables_of(writer).option(key, value, goal, 0) for key, value in written.items()}
    (fails,) = (witness_root if root else witness)(goal, **read)
    return fails


def test_what_a_witness_has_to_show():
    statement, box = parse_statement("log(x) > n"), as_domains("x in (0, 2], n in 1..oo")
    point, inside = {"n": parse("3")}, "floor(3) == 3 and 1 <= 3"
    for condition, fails in ((None, "log(1) > 3"), (0, "1 > 0")):
        shown = failure_at(statement, box, {**point, "x": parse("1")}, condition)
        assert shown == claim(f"{inside} and 1 == 1 and 0 < 1 <= 2 and not ({fails})")
    ends = "1 == 1 and 0 < 1 <= 2 and 2 == 2 and 0 < 2 <= 2 and 1 < 2 and cos(1)*cos(2) < 0"
    expected = f"{inside} and {ends} and -sin(x) != 0 and (cos(x) == 0 implies not (log(x) > 3))"
    root = ("x", parse("cos(x)"), [parse("1"), parse("2")])
    assert failure_at(statement, box, point, None, root) == claim(expected, "x in [1, 2]")


@pytest.mark.parametrize(
    ("point", "root"),
    [
        ({"x": "1"}, None),
        ({"x": "n", "n": "1"}, None),
        ({"x": "1", "n": "1", "y": "1"}, None),
        ({"x": "1", "n": "1"}, ("x", "x")),
        ({"n": "1"}, ("x", "x + floor(x)")),
        ({"n": "1"}, ("x", "x + n")),
        ({"x": "1"}, ("n", "2n - 1")),
    ],
)
def test_a_witness_that_does_not_fit_is_rejected(point, root):
    root = root and (root[0], parse(root[1]), [parse("-1"), parse("1")])
    values = {name: parse(text) for name, text in point.items()}
    with pytest.raises(Rejected):
        failure_at(Eq(*symbols("x n")), as_domains("x in R, n in Z"), values, None, root)
