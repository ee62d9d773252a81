import math
import pickle
from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import Balls, InputError, Unresolved, evaluate, parse, precision
from verify.arithmetic import Enclosure, ball, to_fraction
from verify.kernel import algebra
from verify.targets import Point, as_target
from verify.targets.one_sided import End, _PartsAtEnd
from verify.targets.zeros import _most_roots

BREAK_POINTS = {
    "sign(cos(3*x))": ["-pi/6", "pi/6"],
    "max(exp(x), 2)": ["log(2)"],
    "|x^2 - x - 1/2|": ["(1 - sqrt(3))/2"],
    "ceil(2*x)": ["-1/2", "0", "1/2"],
    "Heaviside(x - 1/3)": ["1/3"],
    "Piecewise((x, x < 0 and x > -1/2), (1, True))": ["-1/2", "0"],
    "1 if 0.3 < x < 0.3 + 1e-300 else 0": ["3/10", "3/10 + 1e-300"],
    "asin(sin(x + 1))": ["pi/2 - 1"],
    "sqrt(exp(x) - 2x + 2log(2) - 2)": ["log(2)"],
    "|3x + 1 + sqrt((3x + 1)^2)|": ["-1/3"],
    "|x - sin(x)|": ["0"],
    "sign(x^2 - 2e-100)": ["-sqrt(2)*1e-50", "sqrt(2)*1e-50"],
    "|1 - cos(x)|": [],
    "|x^2 - 2x/3 + 1/9|": [],
    "max(sin(x)^2 + cos(x)^2, 1)": [],
    "5 if x == 1/2 else x": [],
}


@pytest.mark.parametrize("formula", BREAK_POINTS)
def test_break_points_are_exact(formula):
    found = as_target(formula).break_points
    pairs = zip(found, BREAK_POINTS[formula], strict=True)
    assert all(algebra.sign(point.exact - parse(expected)) == 0 for point, expected in pairs)


def test_a_break_point_without_closed_form_is_shared_and_refined():
    (point,) = as_target("|x - cos(x)| + sign(2cos(x) - 2x)").break_points
    assert point.exact is None
    with precision(1100):
        root = point.ball(1000)
        assert abs(root.cos() - root) < arb(2) ** -998
    assert to_fraction(root) in point.bracket


@pytest.mark.parametrize(
    ("formula", "point", "side", "expected"),
    [
        ("1 + x if x <= 0 else 1 + cos(pi*x)", 0, -1, [1, 1, 0]),
        ("1 + x if x <= 0 else 1 + cos(pi*x)", 0, 1, [2, 0, -(math.pi**2)]),
        ("sin(x)/x", 0, -1, [1, 0, -1 / 3, 0, 1 / 5]),
        ("x/(exp(x) - 1)", 0, -1, [1, -1 / 2, 1 / 6, 0, -1 / 30]),
        ("sin(pi*x)/(1 - x)", 1, -1, [math.pi, 0, -(math.pi**3) / 3]),
        ("coth(3x) - 1/(3x)", 0, 1, [0, 1, 0, -3.6]),
        ("x + |x|^(5/2)", 0, -1, [0, 1, 0]),
        ("x^3*log|x|", 0, 1, [0, 0, 0]),
        ("|x|^pi", 0, 1, [0, 0, 0, 0]),
        ("exp(-1/x^2)", 0, 1, [0] * 9),
        ("x^3*sin(1/x)", 0, 1, [0, 0]),
        ("atan(1/x)", 0, -1, [-math.pi / 2, -1, 0, 2]),
        ("tanh(1/x) + erf(1/x)", 0, -1, [-2, 0, 0]),
        ("cos(sqrt|x|)", 0, -1, [1, 1 / 2, 1 / 12]),
        ("acos(x)^2", 1, -1, [0, -2, 2 / 3]),
        ("sqrt(x^2)", 0, -1, [0, -1, 0]),
        ("1/(1 + exp(1/x))", 0, -1, [1, 0, 0]),
        ("(2 + x)*sinh(-1/x)/(cosh(1/x) - 1/2)", 0, 1, [-2, -1, 0]),
        ("x*log(sqrt|3^(1/x) - 1|)", 0, 1, [math.log(3) / 2, 0, 0]),
    ],
)
def test_one_sided_derivatives(formula, point, side, expected):
    found = as_target(formula).derivatives(point, side, len(expected) - 1)
    assert [float(value) for value in found] == pytest.approx(expected, abs=1e-14)
    assert all(value.rad() < 1e-15 for value in found)


@pytest.mark.parametrize(
    ("formula", "order"), [("|x|^(5/2)", 3), ("x^3*log|x|", 3), ("|x|^pi", 4), ("x^3*sin(1/x)", 2), ("sin(1/x)", 0)]
)
def test_missing_derivatives_are_never_invented(formula, order):
    with pytest.raises(InputError, match="just right of x = 0"):
        as_target(formula).derivatives(0, 1, order)


@pytest.mark.parametrize(
    ("formula", "order"),
    [
        ("|cos(3x)|^3", 2),
        ("|x - cos(x)|^5", 4),
        ("x + 1e-4000*|x - 1/3|", 0),
        ("floor(x)", -1),
        ("sin(x)/x", 6),
        ("sin(x)/x if x < 0 else 1 - x^2/6", 3),
        ("exp(x) if x < 1/3 else exp(x) + (x - 1/3)^7.5", 6),
        ("exp(|x - cos(x)|^3 + x)/(2 + x)", 2),
        ("sin(x) if x < pi/4 else (1 + x - pi/4)/sqrt(2)", 1),
    ],
)
def test_smoothness_across_a_break_point(formula, order):
    target = as_target(formula)
    assert target.smoothness(target.break_points[0], 6, certain=True) == order


@pytest.mark.parametrize(
    ("formula", "order"),
    [
        ("exp(x + 1e-2000*sign(x - 1/3))", -1),
        ("sin(x)/x/3 + 1e-2000*|x|^3", 2),
        ("sin(x)/(3x) if x < 0 else sin(x + 1e-2000*x^3)/(3x)", 1),
        ("x/3 + exp(-1/x^2) if x < 0 else x/3 + 1e-2000*x - exp(-1/x^2)", 0),
        ("1/3 + 1e-2000*atan(1/x)", -1),
        ("1/3 + 1e-2000*x/sqrt(x^2)", -1),
        ("x/3 + 1e-2000*(x^2)^(1/2)", 0),
        ("x/3 + 1e-2000*acos(cos(x))", 0),
        ("x/3 + 1e-2000*((x^2 + |x|^3)/x)", 1),
    ],
)
def test_a_jump_that_balls_cannot_see_is_never_called_certain(formula, order):
    target = as_target(formula)
    assert target.smoothness(target.break_points[0], 4, certain=True) == order


@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("reach", [Fraction(1, 8), Fraction(1, 200)])
@pytest.mark.parametrize(
    "formula",
    [
        "exp(3x) - 1/(1 - 2x)",
        "(x + x^2 + x^3)*(1 + sqrt(x) + x)",
        "(2 + x*sin(1/x))*(3 + x^2*cos(1/x))",
        "exp(sin(1/x))",
        "x^(1/32)*log(x)",
        "log(2x + x^2)",
        "x^pi*(2 + x)^e",
        "exp(-1/x)/x",
        "erf(-0.1/x)",
        "cbrt(x^2 - x)",
        "asinh(-1/x)*x",
        "acos(x - 1) + asin(1 - x) + acosh(1 + x)",
    ],
)
def test_a_germ_holds_on_its_whole_reach(formula, reach, size):
    with precision(100):
        try:
            germ = _PartsAtEnd(End(parse(formula), Point.at(0), 1, reach), size).of(parse(formula))
        except Unresolved:
            assert size < 5 or reach > 0.1
            return
        for t in (ball(reach * share) for share in (1, Fraction(1, 2), Fraction(1, 7), Fraction(1, 10**28))):
            value = evaluate(parse(formula), Balls(300), {"x": t})
            rest = 0 if germ.order == math.inf else germ.rest * t ** ball(germ.order)
            assert value.overlaps(sum((c * t ** ball(a) for a, c in germ.terms.items()), arb(rest)))
            if germ.valuation >= 0:
                poly, others = germ.polynomial()
                assert value.overlaps(germ.range()) and not abs(value - poly(t)) > others


def test_an_unbounded_germ_has_no_range():
    with pytest.raises(Unresolved):
        next(End(parse("1e-50*log(x)"), Point.at(0), 1, Fraction(1, 8)).germs()).polynomial()


def test_a_root_that_only_the_remainder_shows():
    assert _most_roots(parse("5e-19 - x^9"), Enclosure(Fraction(-1, 100), Fraction(1, 100))) != 0


@pytest.mark.parametrize(
    ("formula", "count"),
    [
        ("sign(cos(x - 1/3) - 1 + 1e-60)", 2),
        ("sign(x*cos(x) - 0.56109633819104506754)", 2),
        ("sign(x*cos(x) - 0.56109633819104506755)", 0),
        ("sign(1e-3 - x^8*exp(x))", 2),
        ("sign(x - cos(x)) + sign(x - cos(x) - 1e-30)", 2),
        ("sign(exp(x - 1) - x - 1e-40)", 1),
        ("sign(x^3*exp(x) - 1e-30*x - 1e-50)", 3),
    ],
)
def test_zeros_that_are_close_or_nearly_tangential(formula, count):
    assert len(as_target(formula).break_points) == count


@pytest.mark.parametrize(
    ("formula", "on", "words"),
    [
        ("tan(2x)", None, "unbounded just left of x = -pi/4"),
        ("1/(x - cos(x))", None, r"unbounded just left of x = 0\.739"),
        ("1 + 1e-100/x", "(0, 1]", "unbounded just right of x = 0"),
        ("log|x|", None, "unbounded just left of x = 0.*logarithm"),
        ("exp(1/x)", None, "unbounded just right of x = 0.*grows"),
        ("sqrt(x)", None, "not defined between x = -1 and 0.*square root"),
        ("x^(1/3)", None, "cbrt"),
        ("Piecewise((x, x < 0))", None, "not defined between x = 0 and 1: it has no value"),
        ("sign(sin(1/x))", None, "infinitely many pieces just left of x = 0"),
        ("floor(1e9*x)", None, "more than 1,000 pieces"),
        ("floor(exp(1e12*x))", "[1, 2]", "too large to round"),
        ("x", "[0, oo)", "bounded interval"),
        ("x", "[pi, 3]", "empty"),
        ("x", "[1, 1]", "empty"),
        ("x", "t in [0, 1]", "one variable x"),
    ],
)
def test_messages_name_the_point_and_the_cause(formula, on, words):
    with pytest.raises(InputError, match=words):
        as_target(formula, on)


def test_a_target_is_a_value():
    target = as_target("|x - cos(x)|", "x in [0, pi]")
    copy = pickle.loads(pickle.dumps(target))
    assert (copy, hash(copy), copy.pieces) == (target, hash(target), target.pieces)
    assert target != as_target("|x - cos(x)|")
    assert list(as_target("2").sample([0, 1])) == [2, 2]


def compound(parts):
    unary = ["sin({})", "abs({})", "sign({})", "floor({})", "exp({})", "sqrt(abs({}))", "cbrt({})", "({})^2"]
    binary = ["({}) - ({})", "({})*({})", "({})/({})", "max({}, {})", "(1 if ({}) < ({}) else x)"]
    return st.builds(str.format, st.sampled_from(unary), parts) | st.builds(
        str.format, st.sampled_from(binary), parts, parts
    )


@settings(max_examples=200)
@given(st.recursive(st.sampled_from(["x", "3*x + 1", "x^2 - 1/2", "pi*x", "1/2", "cos(4*x)"]), compound, max_leaves=5))
def test_pieces_agree_with_the_formula_as_written(formula):
    try:
        target = as_target(formula)
    except InputError as refusal:
        assert "x = " in str(refusal)
        return
    for piece in target.pieces[:12]:
        for share in (Fraction(0), Fraction(2, 7), Fraction(61, 97), Fraction(1)):
            with precision(300):
                x = {"x": ball(piece.inner.lower + share * piece.inner.width)}
                value = evaluate(piece.formula, Balls(300), x)
                try:
                    assert value.overlaps(evaluate(target.formula, Balls(300), x))
                except Unresolved:  # such as the root of a ball around an exact zero
                    continue
