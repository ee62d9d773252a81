"""`decide`, `prove`, `replay` and the two commands, as a user meets them."""

import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

import verify
from verify import Enclosure, InputError, Verdict
from verify.certificates import isolation
from verify.cli.app import main
from verify.formula import (
    as_domains,
    enclosed,
    integers,
    integral,
    iterate,
    log,
    parse,
    parse_statement,
    summation,
    symbols,
)
from verify.prover import decide, decide_or_deduce
from verify.prover.boxes.decision import refutation_at
from verify.prover.findings import Finding, checked


def decided(text, on=(), seconds=60):
    domains = as_domains(on)
    return decide(parse_statement(text, domains), domains, seconds=seconds)


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "verify", *map(str, arguments)], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("text", "on", "verdict"),
    [
        ("sin(pi*x) >= 0", "x in [-1, 1]", "refuted"),
        ("max(1/4, x) <= 1/2", "x in [-1, 1]", "refuted"),
        ("exp(x) <= 1 + x + x^2/2", "x in [0, 2^-25]", "refuted"),
        ("x^4 + 1 <= 3", "x in [-1, 1]", "proved"),
        ("log(cos(1/10^6)) >= 0", (), "refuted"),
        ("acos(1 - 1/10^12) == 0", (), "refuted"),
        ("x/x == 1", "x in [-1, 1]", "refuted"),
        ("0*log(x) == 0", "x in [-1, 1]", "refuted"),
        ("(sin(x)/x if x != 0 else 1) <= 1", "x in R", "proved"),
        ("x > 0 implies log(x) < x", "x in R", "proved"),
        ("not (x < 0 and x > 1)", "x in R", "proved"),
        ("sign(x)*x == abs(x)", "x in R", "proved"),
        ("floor(log(8)/log(2)) == 3", (), "proved"),
        ("x^2 <= 2", "x in [sqrt(2), sqrt(2)]", "proved"),
        ("(-1)^n <= 1", "n in Z", "proved"),
        ("(-2)^x != 0", "x in [1, 2]", "refuted"),
        ("exp(x) > 1 + x - 1e-300", "x in [-1, 2]", "proved"),
        ("exp(x^3 - x - 1) >= x^3 - x", "x in [0, 2]", "proved"),
        ("x*sin(x)^2 + sin(x)^4 >= sin(x)^6", "x in [0, 60]", "proved"),
        ("log(1 - p + p*exp(t)) - p*t <= t^2/8", "p in [0, 1], t in R", "proved"),
        ("x^2 + y^2 >= 2*sin(x)*sin(y)", "x, y in R", "proved"),
        ("4x^2 + y^2 >= 4*atan(x)*log(1 + y)", "x, y in [0, 1]", "proved"),
        ("sin(x) + sin(y) + sin(z) <= 3*sin((x + y + z)/3)", "x, y, z in [0, pi]", "proved"),
        ("tan((x + y)/2) <= (tan(x) + tan(y))/2", "x, y in [0, 1.5]", "proved"),
        ("abs(x - 6*sin(x) - 1) > 0", "x in [0, 20]", "refuted"),
        ("x^x^x^x^x^x > 2", "x in [2, 100]", "proved"),
        ("x + y != cos(x) + 1/7", "x, y in (0, 1)", "refuted"),
    ],
)
def test_verdict(text, on, verdict):
    assert decided(text, on).verdict.value == verdict


def test_a_witness_comes_with_both_sides():
    outcome = decided("sin(x) >= 2*x/pi", "x in [0, pi/2 + 1e-20]")
    left, right = outcome.sides
    assert left.upper < right.lower
    assert pickle.loads(pickle.dumps(outcome)) == outcome


def test_an_undefined_point_is_named():
    outcome = decided("sin(x)/x <= 1", "x in [-1, 2]")
    assert outcome.witness == {"x": parse("0")}
    assert "undefined" in outcome.reason
    assert "leave the point out" in outcome.reason


def test_a_witness_with_no_closed_form_is_isolated():
    root = decided("(x - cos(x))^2 > 0", "x in [0, 1]").root
    assert root.lower.payload < Fraction("0.7390851332") < root.upper.payload


def test_undecided_says_where():
    outcome = decided("sin(x)*sin(y) <= sin(sqrt(x*y))^2", "x, y in [0, 1]", seconds=0.3)
    assert outcome.verdict is Verdict.UNDECIDED
    assert "near x = 0" in outcome.reason
    assert "try" in outcome.reason


def test_powers_are_traded_for_rational_bounds_off_their_singular_faces():
    assert decided("x^y + y^x >= 1", "x, y in [0, 1]", seconds=30).verdict is Verdict.PROVED


def test_deduction_goes_first_in_many_variables():
    domains = as_domains("a, b, c, d in R")
    outcome = decide_or_deduce(parse_statement("a < b and c < d implies a + c < b + d"), domains, 60)
    assert (outcome.verdict, outcome.method) == (Verdict.PROVED, "deduction")
    assert "steps" in decide_or_deduce(parse_statement("a + b < c + d"), domains, 60).certificate


def test_a_false_statement_about_an_integral_is_refuted():
    t, x = symbols("t x")
    assert decide_or_deduce(integral(t, t, 0, x) <= x / 4, as_domains("x in [0, 1]"), 20).verdict is Verdict.REFUTED


def test_a_proof_reads_as_a_few_lines():
    lines = decided("x - sin(pi*x)/pi <= x^2", "x in [0, 1]").lines
    assert [line.split(":")[0] for line in lines[1:]] == ["x in [1/4, 1]", "x in [1/4, 7/8]"]
    assert len(decided("x^3 + y^3 + z^3 + t^3 >= x*y*z + y*z*t + z*t*x + t*x*y", "x, y, z, t in [0, oo)").lines) <= 10


def test_a_comparison_of_constants_has_a_margin():
    assert decided("pi < 22/7").margin.text(3) == "0.00126"


def confirm(statement, domains, point):
    step = refutation_at(statement, domains, point)
    return step and checked(statement, domains, Finding(step))


def test_only_real_witnesses_are_confirmed():
    statement, domains = parse_statement("tan(x) < 2"), as_domains("x in [0, 2]")
    assert confirm(statement, domains, {"x": parse("3/2")}).verdict is Verdict.REFUTED
    assert confirm(statement, domains, {"x": parse("pi/2")}).reason.startswith("undefined")
    assert confirm(statement, domains, {"x": parse("1")}) is None
    assert confirm(statement, domains, {"x": parse("3/2 + pi")}) is None
    assert confirm(statement, {"x": integers(0, 2)}, {"x": parse("3/2")}) is None


def test_sums_and_iterations_over_a_listed_range():
    n, k, x = symbols("n k x")
    domains = as_domains("n in 1..8, x in [0, 1]")
    assert decide(verify.Eq(summation(2 * k - 1, k, 1, n), n**2), domains).verdict is Verdict.PROVED
    assert decide(iterate(lambda y: y * y, x, n) <= x, domains).verdict is Verdict.PROVED
    assert decide(summation(1 / k, k, 1, n) < 2, domains).witness["n"] is parse("4")


def test_a_measured_constant_counts_for_all_its_values():
    (x,), size = symbols("x"), enclosed("c", Enclosure(Fraction(1), Fraction(2)))
    domains = as_domains("x in [0, 1]")
    assert decide(size * x <= 2 * x, domains).verdict is Verdict.PROVED
    assert decide(size * x <= 3 * x / 2, domains).verdict is Verdict.UNDECIDED
    assert decide(log(x - size) < 0, domains).reason.startswith("undefined")


def test_the_work_does_not_depend_on_the_clock():
    first, second = (decided("sin(x) + sin(y) <= 2*sin(1)", "x, y in [0, 1]").certificate for _ in range(2))
    assert first == second


def test_the_time_limit_holds_and_the_next_call_works():
    outcome = verify.prove("sin(exp(exp(exp(3)))*x) < 1", on="x in [1, 2]", timeout=0.05)
    assert outcome.verdict is Verdict.UNDECIDED
    assert verify.prove("2^n > n", on="n in 0..oo", timeout=60).verdict is Verdict.PROVED


def test_the_memory_limit_holds_and_the_next_call_works(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(isolation, "_MOST_BYTES", 1000)
        assert "memory" in verify.prove("sin(x)*sin(y) <= sin(sqrt(x*y))^2", on="x, y in [0, 1]", timeout=60).reason
    assert verify.prove("1 < 2").verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("x^(1/x) < e^(1/e)", "E"),
        ("(x^2 - 2)^2 > 0", "sqrt(2)"),
        ("(x^5 - 3x + 1)^2 > 0", "CRootOf(x**5 - 3*x + 1, 2)"),
        ("(x - 3cos(x))^2 > 0", None),
    ],
)
def test_sympy_reads_a_witness(text, witness, capsys):
    with pytest.raises(SystemExit):
        main(["prove", text, "--on", "x in [1, 3]", "--json"])
    found = sympy.sympify(json.loads(capsys.readouterr().out)["witness"]["x"])
    assert found == sympy.sympify(witness) if witness else found.base_set.contains(1.1701)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_senseless_time_limit_is_refused(timeout):
    with pytest.raises(InputError, match="time limit"):
        verify.prove("1 < 2", timeout=timeout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x < 1", "--on", "x in [pi, 3]"], "empty"),
        (["x < y", "--on", "x in [0, 1]"], "y has no domain"),
        (["airy(x) > 0", "--on", "x in [1, 2]"], "airy"),
    ],
)
def test_bad_input_exits_2_with_the_cause(arguments, cause):
    finished = run("prove", *arguments)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr
    assert "Traceback" not in finished.stderr


def test_prove_then_replay(tmp_path):
    path = tmp_path / "proof.json"
    assert run("prove", "-x <= sin(x) <= x", "--on", "x >= 0", "--certificate", path).returncode == 0
    assert json.loads(run("replay", path, "--json").stdout)["verdict"] == "proved"
    path.write_text(path.read_text().replace('"[)"', '"()"'))
    assert verify.replay(path).verdict is Verdict.ERROR
    path.write_text(path.read_text().replace('"version": 2', '"version": 3'))
    with pytest.raises(InputError, match="newer"):
        verify.replay(path)


def test_a_refutation_as_json():
    finished = run("prove", "exp(x) <= 1 + x + x^2/2", "--on", "x in [0, 2^-25]", "--json")
    document = json.loads(finished.stdout)
    assert (finished.returncode, document["verdict"]) == (1, "refuted")
    assert 0 < Fraction(document["witness"]["x"]) <= Fraction(1, 2**25)
    assert Fraction(document["sides"]["left"]["lower"]) > Fraction(document["sides"]["right"]["upper"])
