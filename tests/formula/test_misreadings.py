"""Input that could be taken for something else is read rightly, or refused with the cause."""

import math
import runpy
import subprocess
import sys
from contextlib import nullcontext
from fractions import Fraction

import pytest
import sympy

import verify
from verify import (
    Balls,
    Eq,
    InputError,
    Max,
    Piecewise,
    Rational,
    Undefined,
    as_expr,
    closed,
    diff,
    enclose,
    evaluate,
    exp,
    floor,
    from_sympy,
    log,
    number,
    parse,
    parse_statement,
    sign,
    summation,
    symbols,
    to_sympy,
    truth,
    where,
)
from verify.formula.python_source import stating_a_claim

k, n, x, y = symbols("k n x y")
TINY = 1e-20
HALF = 0.5
ABSORBED = 0.25 + math.exp(-50)


@pytest.mark.parametrize(
    ("text", "names", "cause"),
    [
        ("x^2n >= 0", "xn", r"a\^\(b\*c\)"),
        ("x^-3y >= 0", "xy", r"a\^\(b\*c\)"),
        ("(1 + x)^2pi >= 0", "x", r"a\^\(b\*c\)"),
        ("x^0.5k >= 0", "xk", r"a\^\(b\*c\)"),
        ("2e+1 > 19", "", r"2\*e \+ 1"),
        ("x < 1.5E+2", "x", r"1.5\*E \+ 2"),
        ("3e-2 < 1", "e", r"3\*e - 2"),
        ("e < 4e+10", "e", r"4\*e \+ 10"),
        ("e < 2e3", "e", r"2\*10\^\(3\)"),
        ("asinx >= 0", "ax", "a sin x"),
        ("acosx >= a", "ax", "a cos x"),
        ("sinhx >= h", "hx", "sin h x"),
        ("atan(x) >= 0", "ax", "a tan"),
        ("acos(x) + bsin(x) <= a + b", "abx", "a cos"),
        ("pix > 0", "pix", "p i x"),
        ("ϕ = φ", ["phi"], "same letter"),
        ("ϵ <= ε", ["epsilon"], "same letter"),
        ("ℓ = l", "l", "same letter"),
        ("𝐱 = 𝑥", "x", "same letter"),
        ("ϖ > 3", "", "constant"),
    ],
)
def test_ambiguous_text_is_refused(text, names, cause):
    with pytest.raises(InputError, match=cause):
        parse_statement(text, list(names))


@pytest.mark.parametrize(
    ("text", "names", "read"),
    [
        ("x^2 n >= x²n", "xn", "x^2*n >= x^2*n"),
        ("x^2sin(x) >= 0", "x", "x^2*sin(x) >= 0"),
        ("2e-1 < 1e+02", "", "1/5 < 100"),
        ("asin(a) >= a", "a", "asin(a) >= a"),
        ("asinx >= 0", "x", "asin(x) >= 0"),
        ("bsinx >= 0", "bx", "b*sin(x) >= 0"),
        ("log(ℓ) < ℓ", "l", "log(l) < l"),
        ("𝑥 = x", "x", "x = x"),
        ("ϕ < 1", ["phi"], "phi < 1"),
    ],
)
def test_plain_text_is_read(text, names, read):
    assert str(parse_statement(text, list(names))) == read


def test_a_float_means_the_decimal_typed():
    tenth = Rational(1, 10)
    assert Rational(0.1) is number(0.1) is Rational("0.1") is number(tenth) is Rational(0.3, 3) is tenth
    assert Rational(1, 0.3) is Rational(10, 3)


@pytest.mark.parametrize(
    "build",
    [
        lambda: 1 + 1e-20 + x,
        lambda: 1.0 + TINY + x <= 1.0 + x,
        lambda: x + 1e-400,
        lambda: x * 10**-400,
        lambda: x < 1.00000000000000000001,
        lambda: Max(1.0, 1 - 2**-70),
        lambda: closed(0, 1 + 1e-20),
        lambda: Rational((10**20 + 1) / 10**20),
    ],
)
def test_a_float_that_python_rounded_is_refused(build):
    with pytest.raises(InputError, match="Python rounds"):
        build()


@pytest.mark.parametrize("build", [lambda: 1.0 + math.exp(-50) + x, lambda: ABSORBED * x, lambda: x < math.cos(1e-9)])
def test_a_claim_takes_no_float_of_unknown_origin(build):
    with stating_a_claim(), pytest.raises(InputError, match="not typed"):
        build()


def test_a_claim_takes_floats_that_were_typed():
    def scaled(factor, shift=0.75):
        return factor * x + shift

    with stating_a_claim():
        built = [0.5 * x, HALF * x, x * (1 / 2), -0.5 * x, scaled(0.125), *(c * x for c in [0.1, 0.2]), [0.3][0] * x]
    assert list(map(str, built)) == ["1/2*x", "1/2*x", "x*(1/2)", "-1/2*x", "1/8*x + 3/4", "1/10*x", "1/5*x", "3/10*x"]


@pytest.mark.parametrize(
    "build",
    [
        lambda: Piecewise((1, x != 0), (0, True)),
        lambda: Piecewise((0, x < y), (1, x != y)),
        lambda: 0 if x == 0 else 1,
        lambda: 0 if x == y else 1,
        lambda: 0 if exp(0) == 1 else 1,
        lambda: x in (0, 1),
        lambda: x - y != sympy.Integer(0),
    ],
)
def test_python_does_not_decide_an_equation(build):
    with pytest.raises(InputError, match="cannot decide"):
        build()


def test_equality_of_trees_and_of_numbers():
    assert parse("x + 1") == x + 1 and x != y and number(2) == 2 and number(2) != Fraction(1, 2)
    with stating_a_claim(), pytest.raises(InputError, match="cannot decide"):
        int(x == y)


def test_powers_from_sympy_keep_their_domain():
    a, b = sympy.symbols("x y")
    for power in (a**-b, 3 * a ** (-2 * b) / 7, a ** (-b - 1), sympy.sin(a) ** -b * b):
        assert evaluate(from_sympy(power), Balls(), {"x": 0, "y": -2}).is_zero()
    assert str(from_sympy(2 * a / (3 * b**2))) == "2*x/(3*y^2)"
    assert str(from_sympy(sympy.log(a, 2, evaluate=False))) == "log(x)/log(2)"


@pytest.mark.parametrize(
    "expression",
    [
        sympy.Dummy("x") - sympy.Dummy("x"),
        sympy.Dummy("x"),
        sympy.Symbol("x", positive=True) - sympy.Symbol("x"),
        sympy.Function("sin")(sympy.Symbol("x")),
        sympy.Matrix([1]),
        sympy.ImmutableMatrix([1]),
        "x",
    ],
)
def test_sympy_objects_that_only_look_like_ours_are_refused(expression):
    with pytest.raises(InputError, match="SymPy"):
        from_sympy(expression)


@pytest.mark.parametrize(("first", "last", "value"), [(5, 2, 0), (3, 2, 0), (0, -4, 0), (2, 4, 9)])
def test_a_sum_that_runs_backwards_is_empty_in_sympy_too(first, last, value):
    assert to_sympy(summation(k, k, first, last)).doit() == value
    general = to_sympy(summation(k, k, first, n))
    assert general.subs(*general.free_symbols, last).doit() == value


@pytest.mark.parametrize(
    ("formula", "point"),
    [
        (floor(x), 1),
        (verify.ceil(2 * x), Fraction(1, 2)),
        (sign(x), 0),
        (abs(x), 0),
        (Max(x, 1), 1),
        (where(x < 0, 0, 1), 0),
        (where(x < 0, x, x + 1), 0),
        (log(x), -1),
        (x + 0 * verify.sqrt(x), -1),
        (verify.atanh(x), 2),
        (floor(sign(x) / 2 + Rational(1, 4)), 0),
        (where(sign(x) > Rational(1, 2), 1, 0), 0),
    ],
    ids=str,
)
def test_a_derivative_is_undefined_where_there_is_none(formula, point):
    for order in (1, 2):
        with pytest.raises(Undefined):
            evaluate(diff(formula, x, order), Balls(), {"x": point})


@pytest.mark.parametrize(
    ("formula", "point", "slope"),
    [
        (floor(x), Fraction(1, 2), 0),
        (abs(x), -2, -1),
        (x * abs(x), 0, 0),
        (abs(x) ** 3, 0, 0),
        (abs(x) ** 3, -1, -3),
        (Max(x, 0) ** 2, 0, 0),
        (where(x < 1, x**2, 2 * x - 1), 1, 2),
        (abs(x**3), 0, 0),
        (log(x), 2, Fraction(1, 2)),
    ],
    ids=str,
)
def test_a_derivative_is_defined_where_the_pieces_meet_smoothly(formula, point, slope):
    assert truth(Eq(diff(formula, x), slope), Balls(), {"x": point})


def test_higher_derivatives_exist_as_far_as_the_pieces_agree():
    cube, bump = abs(x) ** 3, abs(x**2 - 1) + where((x > 5) & (log(x) < 3), abs(log(x)), 0)
    assert truth(Eq(diff(cube, x, 2), 0) & Eq(diff(bump, x, 2), -2), Balls(), {"x": 0})
    assert truth(Eq(diff(sign(x) + cube, x, 6), 0), Balls(), {"x": 1})
    for formula, order in ((cube, 3), (sign(x) * sign(2 * x), 1)):
        with pytest.raises(Undefined):
            evaluate(diff(formula, x, order), Balls(), {"x": 0})


@pytest.mark.parametrize(
    "call",
    [
        lambda: Rational(1, 0),
        lambda: number(x),
        lambda: verify.iterate(x, 0, 1),
        lambda: verify.to_text("x"),
        lambda: verify.simplify(None),
        lambda: verify.substitute(x, {x: 1}),
        lambda: evaluate(x, 64, {"x": 1}),
        lambda: verify.total(x),
        lambda: Piecewise(x),
        lambda: verify.enclosed("c", 1),
        lambda: as_expr([1]),
    ],
)
def test_a_wrong_kind_of_argument_is_named(call):
    with pytest.raises(InputError):
        call()


def test_text_is_accepted_for_a_formula():
    assert enclose("pi").text(5) == "3.1416"
    assert verify.because(x >= 0).decide({"x": "[0, 1]"}).verdict is verify.Verdict.PROVED
    assert truth("cosh(x)^2 - sinh(x)^2 = 1", Balls(), {"x": 3}) and not truth("sin(pi) > 0", Balls())


CLAIMS = {
    "return sum([1.0, 1e-20, x])": None,
    "c = 1.0; c += 1e-20; return c + x + 1.0": None,
    "a, b = 1.0 + TINY, 1.0; return a + x": None,
    "return LISTED[1] + x": None,
    "return default + x": None,
    "return 2 * default + x": None,
    "return scaled(1.0 + math.exp(-60)) + 1.0": None,
    "return scaled(1 + 1e-20)": None,
    "return scaled(0.25) + typed * x": "1/4*x + 3/4*x",
    "return -typed * x + 2 * typed * x + TYPED[1] * x": "-3/4*x + 3/2*x + 1/5*x",
    "return m / 2 * x + total(c * x for c in TYPED)": "3/2*x + (1/10*x + 1/5*x)",
}


@pytest.mark.parametrize("body", CLAIMS)
def test_a_claim_takes_just_the_floats_that_its_source_vouches_for(body, tmp_path):
    (tmp_path / "floats.py").write_text(
        "import math\nfrom verify import *\nTINY = 1e-20\nTYPED = [0.1, 0.2]\n"
        "LISTED = [1.0, 1.0 + math.exp(-60)]\nx = variable('x')\n"
        "def scaled(factor): return factor * x\n"
        f"def claim(m=3, default=1.0 + math.exp(-60), *, typed=0.75):\n    {body}\n"
    )
    claim = runpy.run_path(str(tmp_path / "floats.py"))["claim"]
    with stating_a_claim(), pytest.raises(InputError, match="Rational") if CLAIMS[body] is None else nullcontext():
        assert str(claim()) == CLAIMS[body]


def test_a_script_keeps_its_floats_in_a_worker(tmp_path):
    (tmp_path / "script.py").write_text(
        "from verify import *\npaper = Paper('Script')\n"
        "@paper.claim('a/b')\n@must_refute(c=0.99)\n@for_each(q=[0.5, 0.125])\n@forall(x=closed(0, 1))\n"
        "def bound(x, q, *, c=1.25):\n    return 0.5 * x + q <= c\n"
        "if __name__ == '__main__':\n    raise SystemExit(run(paper).exit_code)\n"
    )
    assert subprocess.run([sys.executable, tmp_path / "script.py"], timeout=120).returncode == 0
