"""A measurement carries the call that gave it, and only such calls can be made again."""

import dataclasses
import json
import math
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest

import verify
from verify import Enclosure, InputError, Rational, fourier, measure, pi, variable
from verify.measure.recipes import confirms, describe, remeasure

JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"
x = variable("x")
NETWORK = fourier.FourierNetwork([fourier.Layer(x=[fourier.Neuron(pi / 3, "0.25", 0.1)])], (0, pi))


def built():
    return fourier.construct(JUMP, m=1, W=6, L=3)


MEASUREMENTS = {
    "text": lambda: measure.lp_norm("exp(x)", on="[0, pi]", p=Decimal("2.5")),
    "pieces": lambda: measure.supremum(verify.where((x < 0) | (x > 1), x, verify.named("s", verify.sin(x)))),
    "interval": lambda: measure.lp_norm(x**2, p=Fraction(3, 2), on=verify.closed(-pi, 1), digits=5),
    "target": lambda: measure.lp_norm(verify.as_target("floor(x)", "[0, 3]"), p=math.inf),
    "coefficient": lambda: measure.fourier_coefficients("sign(x)", 3)[3][1],
    "values": lambda: verify.enclose("a*b + c", {"a": Fraction(1, 10), "b": measure.integral("x^2"), "c": 10**5000}),
    "constant in a formula": lambda: verify.enclose(verify.sin(verify.enclosed("c", measure.integral("x^2")))),
    "binders": lambda: verify.enclose(verify.iterate(fourier.phi, verify.summation(1 / x**2, x, 2, 5), 3)),
    "shared parts": lambda: verify.enclose(fourier.sign_network(70).formula(Rational(1, 2**70))),
    "error": lambda: verify.error(JUMP, m=1, W=6, L=3, digits=4),
    "width": lambda: built().error_width(threshold=0.02, digits=3),
    "overshoot": lambda: built().overshoot(digits=3),
    "constant": lambda: fourier.error_constants(JUMP, 1).total,
    "network as data": lambda: verify.error("x/4", network=NETWORK, digits=5),
    "network by call": lambda: built().network().truncated(2).rounded(9).enclose("1/3"),
    "study": lambda: verify.study(JUMP, m=1, W=[4, 6], L=3, digits=4, jobs=1).error(W=6),
    "build": lambda: verify.build("abs(x)", tol=1e-2, digits=4).error,
    "glue": lambda: verify.glue(planes=iter(["x = 0"]), cells={"-": "x^2", "+": 2}, delta=0.1, eps="1/8").error,
}


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_a_recipe_confirms_its_bounds_and_no_others(name):
    found = MEASUREMENTS[name]()
    assert confirms(found.recipe, found.lower, found.upper)
    assert not confirms(found.recipe, found.upper + Fraction(1, 10**60), found.upper + 1)
    assert not confirms(found.recipe, found.lower - 1, found.lower - Fraction(1, 10**60))
    assert 0 < len(describe(found.recipe)) < 400 and "\n" not in describe(found.recipe)


def test_the_choices_of_a_comparison_are_in_its_recipes():
    entries = verify.compare("abs(x - 1/3)", tol=["1e-2"]).entries
    assert {entry.method for entry in entries if not entry.error.recipe} == {"pade"}
    for entry in {entry.method: entry for entry in entries if entry.certified}.values():
        assert confirms(entry.error.recipe, entry.error.lower, entry.error.upper)
        assert bool(json.loads(entry.error.recipe)["with"].get("choices")) == (entry.method in ("filter", "gegenbauer"))


def test_tighter_bounds_are_confirmed_by_more_digits_if_they_are_true():
    coarse, fine = (measure.lp_norm("exp(x)", p=3, digits=digits) for digits in (1, 20))
    assert coarse.width > 10**6 * fine.width
    assert confirms(coarse.recipe, fine.lower, fine.upper)
    assert not confirms(coarse.recipe, fine.upper, coarse.upper)


def test_a_stored_recipe_is_measured_without_claims_or_search():
    stored = (
        '{"call":"Construction.error","with":{"digits":8,"p":{"fraction":"3/2"},"self":'
        '{"call":"construct","with":{"L":5,"W":null,"m":null,"on":null,"target":"sign(x)"}}}}'
    )
    found = fourier.construct("sign(x)", L=5).error(p=Fraction(3, 2), digits=8)
    assert found.recipe == stored
    script = "import sys, verify.measure.recipes as r; print(r.remeasure(sys.argv[1]).upper, *sys.modules)"
    upper, *loaded = subprocess.check_output([sys.executable, "-c", script, stored], text=True).split()
    assert Fraction(upper) == found.upper
    assert [name for name in loaded if name.startswith(("verify.claims", "verify.prover", "proofs_check"))] == []


def test_a_recipe_is_no_part_of_the_value():
    found = measure.integral("exp(x)")
    bare = Enclosure(found.lower, found.upper)
    assert found.recipe and (found, hash(found), repr(found)) == (bare, hash(bare), repr(bare))
    assert (pickle.dumps(found), dataclasses.asdict(found)) == (pickle.dumps(bare), dataclasses.asdict(bare))


def test_what_rests_on_a_supplied_enclosure_has_no_recipe():
    found = measure.integral("exp(x)")
    bare = dataclasses.replace(found, upper=found.upper + 1)
    network = fourier.FourierNetwork([fourier.Layer(x=[fourier.Neuron(1, Enclosure(found.lower, found.upper))])])
    derived = [verify.enclose("a", {"a": bare}), verify.enclose(verify.enclosed("c", bare)), network.enclose(1, 5)]
    assert {it.recipe for it in (bare, Enclosure.exactly(1), *derived)} == {""}


def test_the_recipe_is_of_the_arguments_as_they_were(tmp_path):
    values, path = {"a": 2}, tmp_path / "network.json"
    fourier.save_network(fourier.sign_network(2), path)
    results = [verify.enclose("sqrt(a)", values), verify.error("x", network=path, digits=3)]
    values["a"] = 3
    path.unlink()
    assert [remeasure(found.recipe) for found in results] == results


def call(name, **arguments):
    return {"call": name, "with": arguments}


def formula(*rows):
    return call("enclose", formula={"formula": [["number", [], "1"], *rows]})


@pytest.mark.parametrize(
    "tree",
    [
        None,
        [],
        1.5,
        call("load_network", path="network.json"),
        call("verify:run"),
        call("glue", problem="problem.toml"),
        call("lp_norm"),
        call("lp_norm", target="x", digits=10**9),
        call("lp_norm", target="x", p={"fraction": "1/0"}),
        call("enclose", formula="log(0)"),
        call("Construction.error", self="x"),
        call("sign_network", depth=3),
        call("classical_error", target="x", method="pade", budget=9, most=9, choices=[]),
        {**call("lp_norm", target="x"), "also": 1},
        {"part": "__class__", "of": call("lp_norm", target="x")},
        {"part": 7, "of": call("fourier_coefficients", target="x", highest=1)},
        formula(["sin", [0, 0], None]),
        formula(["sin", [4], None]),
        formula(["bound", [], 0]),
        formula(["enclosed", [], None]),
        formula(["lt", [0, 0], None], ["add", [0, 1], None]),
        formula(["number", [], "9999999999"], ["pow", [1, 1], None]),
    ],
    ids=str,
)
def test_a_damaged_recipe_is_refused(tree):
    with pytest.raises(InputError, match="recipe"):
        confirms(json.dumps(tree), Fraction(-9), Fraction(9))


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000, '{"call":"exec","with":{}}', None], ids=range(5))
@pytest.mark.parametrize("read", [remeasure, describe])
def test_text_that_is_no_recipe_is_refused(read, text):
    with pytest.raises(InputError, match="recipe"):
        read(text)
