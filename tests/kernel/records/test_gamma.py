"""gamma and polygamma, as users meet them."""

import math
from fractions import Fraction

import pytest
import sympy

from verify import (
    Doubles,
    InputError,
    Multiprecision,
    Unresolved,
    Verdict,
    diff,
    enclose,
    evaluate,
    from_sympy,
    gamma,
    parse,
    parse_domain,
    parse_statement,
    polygamma,
    symbols,
    to_latex,
    to_sympy,
)
from verify.arithmetic import precision
from verify.formula import parse_interval
from verify.kernel.numbers.ranges import hull, range_of
from verify.prover import decide_or_deduce
from verify.targets import as_target

n, x = symbols("n x")


def outcome(text, on):
    domains = parse_domain(on)
    return decide_or_deduce(parse_statement(text, domains), domains, seconds=20)


@pytest.mark.parametrize(
    ("true", "false", "on"),
    [
        ("gamma(x) >= 0.88", "gamma(x) >= 0.8857", "x in [1, 3]"),
        ("gamma(x + 1) = x*gamma(x)", "gamma(x + 1) = (x + 1)*gamma(x)", "x in (0, oo)"),
        ("gamma(x + 2) = x*(x + 1)*gamma(x)", "gamma(x) > 0", "x in (-1, 0)"),
        ("gamma(x) <= 1", "gamma(x) < 1", "x in [1, 2]"),
        ("x*gamma(x) <= 1", "x*gamma(x) <= 1 - 1/10^9", "x in (0, 1/2]"),
        ("gamma(n + 1) >= 2^(n - 1)", "gamma(n + 1) >= 2^n", "n in 1..oo"),
        ("gamma(x)^2 = pi", "gamma(x + 1)^2 = pi", "x in [1/2, 1/2]"),
        ("polygamma(1, x) > 1/x", "polygamma(1, x) > 1/x + 1/x^2", "x in [1, 10]"),
        ("polygamma(0, x) < log(x)", "polygamma(0, x) < log(x) - 1/x", "x in (0, 20]"),
        ("polygamma(2, x + 1) = polygamma(2, x) + 2/x^3", "polygamma(2, x + 1) = polygamma(2, x) - 2/x^3", "x > 0"),
        ("polygamma(n, x) != 0", "polygamma(n, x) > 0", "n in 1..3, x in [1, 2]"),
    ],
)
def test_true_statements_are_proved_and_false_ones_refuted(true, false, on):
    assert [outcome(text, on).verdict for text in (true, false)] == [Verdict.PROVED, Verdict.REFUTED]


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("gamma(x + 1) = x*gamma(x)", "x in [0, 1]"),
        ("gamma(x)^2 > 0", "x in [-5/2, -4/3]"),
        ("0*gamma(x) = 0", "x in (-1, 1)"),
        ("polygamma(1, x) > 0", "x in [-3/2, -1/3]"),
        ("polygamma(n, 2)^2 > 0", "n in [1, 2]"),
        ("polygamma(n, 2)^2 > 0", "n in -1..2"),
    ],
)
def test_a_pole_or_a_wrong_order_refutes(text, on):
    found = outcome(text, on)
    assert found.verdict is Verdict.REFUTED and found.reason.startswith("undefined")


def test_enclosures():
    assert enclose("gamma(1/3)", digits=25).text(25) == "2.678938534707747633655693"
    assert (
        Fraction(0) in enclose("polygamma(1, 1/2) - pi^2/2") and enclose("gamma(21)").text(19) == "2432902008176640000"
    )


def test_libraries_are_not_asked_where_they_would_take_hours():
    far = {"x": Fraction(1, 2) - 10**12}
    assert math.isnan(evaluate(polygamma(2, x), Doubles(), far))
    with pytest.raises(Unresolved, match="too large"):
        evaluate(polygamma(2, x), Multiprecision(), far)


@pytest.mark.parametrize("side", ["[1, 2]", "[1.4616, 2]", "[1, 1.4617]", "(0, oo)"])
def test_a_range_around_the_minimum_holds_it(side):
    with precision(64):
        assert 0.885 < range_of(gamma(x), {"x": hull(parse_interval(side))}).lower < 0.88560319


def test_targets():
    assert [str(point) for point in as_target("1/gamma(x)").break_points] == ["0"]
    assert float(as_target("x*gamma(x)", on="[0, 1]").derivatives(0, 1, 1)[1]) == pytest.approx(-0.5772156649015329)
    assert float(*as_target("abs(polygamma(0, x))", on="[1, 2]").break_points) == pytest.approx(1.4616321449683623)
    for text in ("gamma(x)", "polygamma(1, x)", "polygamma(x + 2, 1)"):
        with pytest.raises(InputError, match=r"unbounded|not defined"):
            as_target(text, on="[-1/2, 1/2]")


def test_sympy_and_latex():
    assert from_sympy(sympy.trigamma(sympy.Symbol("x"))) is polygamma(1, x)
    assert to_sympy(diff(gamma(x), x, 2)).equals(to_sympy(gamma(x)).diff(to_sympy(x), 2))
    assert to_latex(gamma(x) + polygamma(n, x)) == r"\Gamma(x) + \psi^{(n)}(x)"
    with pytest.raises(InputError, match="cannot differentiate"):
        diff(polygamma(n, x), n)


@pytest.mark.parametrize(
    ("text", "variables", "read"),
    [
        ("gamma(1 - x)", ["gamma", "x"], "gamma*(1 - x)"),
        ("γ(1 - γ)", ["gamma"], "gamma*(1 - gamma)"),
        ("2gamma + γ x", None, "2*gamma + gamma*x"),
        ("sin x gamma", ["gamma", "x"], "sin(x*gamma)"),
        ("xgamma", ["gamma", "x"], "x*gamma"),
        ("polygamma(x)", ["polygamma", "x"], "polygamma*x"),
        ("sin x gamma(x)", ["x"], "sin(x)*gamma(x)"),
        ("Γ(γ)", ["gamma"], "Gamma(gamma)"),
    ],
)
def test_a_variable_shadows_the_name(text, variables, read):
    formula = parse(text, variables)
    assert str(formula) == read and parse(read, formula.variables) is formula


@pytest.mark.parametrize(
    ("text", "cause"), [("γ(x)", "unknown function γ"), ("polygamma(x)", "1 argument"), ("gamma x", "no domain")]
)
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text, ["x"])
