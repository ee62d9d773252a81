"""The certified errors against reference values, and against a construction and quadrature made anew in mpmath."""

import json
import math
from fractions import Fraction
from functools import partial
from itertools import pairwise
from pathlib import Path

import mpmath as mp
import pytest
import sympy
from flint import fmpq
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

import verify
from verify import Balls, InputError, NotReached, precision
from verify.fourier import (
    construct,
    error_constants,
    network_error,
    remainder_derivatives,
    remainder_norm,
    sharp_constant,
    sign_error,
    truncated_series,
)
from verify.targets.strategies import piecewise_targets

JUMP = "1 + x if x <= 0 else 1 + cos(pi*x)"
CASES = json.loads(Path(__file__).with_name("errors.json").read_text())


@pytest.fixture(autouse=True, scope="module")
def thirty_digits():
    with mp.workdps(30):
        yield


def assert_encloses(enclosure, value, digits=15):
    """True, up to the reference's own error, and tight."""
    exact = Fraction(str(value))
    slack = abs(exact) / 10 ** (digits + 3)
    assert enclosure.lower - slack <= exact <= enclosure.upper + slack, (enclosure, value)
    assert enclosure.has_digits(digits)


def hermite(m, left, right, inner=lambda side, t: side + t):
    """The H for which H(inner(side, t)) has these Taylor coefficients, from the plain linear system."""
    basis = [lambda y, f=f, n=n: f(n * mp.pi * y / 4) for n in range(1, 2 * m + 2, 2) for f in (mp.sin, mp.cos)]
    columns = [[c for s in (-1, 1) for c in mp.taylor(lambda t, b=b, s=s: b(inner(s, t)), 0, m)] for b in basis]
    weights = mp.lu_solve(mp.matrix(columns).T, mp.matrix([*left, *right]))
    return lambda y: mp.fsum(weight * wave(y) for weight, wave in zip(weights, basis, strict=True))


def gauss(ends):
    rule = list(zip(*mp.mp.gauss_quadrature(20, "legendre"), strict=True))
    return [((a + b + t * (b - a)) / 2, w * (b - a) / 2) for a, b in pairwise(ends) for t, w in rule]


def reference_error(target, m, W, L):
    """f - F as a function of the side of 0 and of x."""
    formulas = [verify.to_sympy(target.pieces[index].formula) for index in (0, -1)]
    f = {s: sympy.lambdify(sympy.Symbol("x"), e, "mpmath") for s, e in zip((-1, 1), formulas, strict=True)}

    def z(side, x):
        return side + mp.sin(x)

    H = hermite(m, *(mp.taylor(lambda x, s=s: f[s](x) - z(s, x), 0, m) for s in (-1, 1)), z) if L else None

    def r(side, x, step):
        return f[side](x) - (z(step, x) + H(z(step, x)) if L else 0)

    ends = hermite(m, *(mp.taylor(lambda x, s=s: r(s, x, s), s, m) for s in (-1, 1)))
    samples = [(x, w * (r(mp.sign(x), x, mp.sign(x)) - ends(x))) for x, w in gauss(mp.linspace(-1, 1, 9))]
    modes = [mp.fsum(v * mp.expjpi(-k * x) for x, v in samples) / (1 if k else 2) for k in range(W // 2 + 1)]

    def error(side, x):
        y = mp.sinpi(x / 2)
        for _ in range((L or 1) - 1):
            y += mp.sinpi(y) / mp.pi
        return r(side, x, y) - ends(x) - mp.polyval(modes[::-1], mp.expjpi(x)).real

    return error


def graded(L):
    return sorted(
        {mp.mpf(j) / 8 for j in range(9)} | {mp.mpf(k) / 2**j for j in range(3, (L or 0) + 2) for k in (2, 3)}
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: str([*case.values()][1:-1]))
def test_reference_values(case):
    options = {key: value for key, value in case.items() if key not in ("target", "error")}
    assert_encloses(verify.error(case["target"], digits=25, **options), case["error"], 25)


@settings(max_examples=12, phases=[Phase.generate])
@given(st.data(), st.integers(0, 3), st.integers(1, 12), st.none() | st.integers(1, 12))
def test_l2_error_of_random_targets(data, m, W, L):
    target = data.draw(piecewise_targets(jump=L is not None).filter(lambda target: target.formula.depth > 3))
    error = reference_error(target, m, W, L)
    squares = (w * error(s, s * x) ** 2 for x, w in gauss(graded(L)) for s in (-1, 1))
    expected = mp.sqrt(mp.fsum(squares))
    assume(expected > 1e-9)  # the reference has 30 digits of the target, not of the error
    assert_encloses(verify.error(target, m=m, W=W, L=L), expected)


@pytest.mark.parametrize("p", [Fraction(1, 3), Fraction(1), Fraction(7, 2), math.inf])
@settings(max_examples=2, phases=[Phase.generate])
@given(piecewise_targets().filter(lambda target: target.formula.depth > 5))
def test_other_norms_of_random_targets(p, target):
    error, parts = reference_error(target, 1, 4, 4), []
    for side in (-1, 1):
        e = partial(lambda side, x: error(side, side * x), side)
        crossing = (partial(mp.diff, e)) if p == math.inf else e
        signs = [(x, crossing(x)) for x in mp.linspace(0, 1, 120)]
        roots = [mp.findroot(crossing, (a, b), solver="anderson") for (a, u), (b, v) in pairwise(signs) if u * v < 0]
        if p == math.inf:
            parts += [abs(e(x)) for x in (0, *roots, 1)]
        else:
            part, doubt = mp.quad(lambda x, e=e: abs(e(x)) ** (mp.mpf(1) * p), [0, *roots, 1], maxdegree=5, error=True)
            assume(doubt < 1e-16 * part)  # the reference fails where the error nearly touches 0
            parts.append(part)
    expected = max(parts) if p == math.inf else mp.fsum(parts) ** (mp.mpf(1) / p)
    assert_encloses(verify.error(target, m=1, W=4, L=4, p=p, digits=10), expected, 10)


@pytest.mark.parametrize(("m", "W", "L"), [(2, 9, 1), (3, 12, 30), (1, 8, None)])
def test_what_is_measured_is_what_the_network_computes(m, W, L):
    built = construct("exp(x)*sign(x)" if L else "exp(x)", m=m, W=W, L=L)
    network = built.network(digits=30)
    for x in (Fraction(-7, 9), Fraction(-1, 2**29), Fraction(1, 2**31), Fraction(1, 3)):
        with precision(128):
            direct = verify.evaluate(built.target.formula, Balls(128), {"x": x}) - network.evaluate(x, Balls(128))
            modelled = built._error_model(96)(fmpq(x.numerator, x.denominator))
            assert abs(direct - modelled) < 1e-25
    assert_encloses(network_error(network, built.target, digits=12), f"{built.error(digits=20).text(20)}", 12)


def test_another_interval_is_mapped_onto_the_reference_one():
    moved = construct("exp(2*x/pi - 1)*sign(x - pi/2)", m=2, W=10, L=8, on="[0, pi]")
    expected = float(verify.error("exp(x)*sign(x)", m=2, W=10, L=8, p=3)) * (math.pi / 2) ** (1 / 3)
    assert float(moved.error(p=3)) == pytest.approx(expected, rel=1e-14)
    assert float(network_error(moved.network(), moved.target, p=3, digits=10)) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("p", ["1/100", "1/2", "3"])
@pytest.mark.parametrize("L", [1, 3])
def test_sign_error_against_quadrature(L, p):
    exponent = mp.mpf(1) * Fraction(p)

    def gap(x):
        e = 2 * mp.sinpi((1 - x) / 4) ** 2
        for _ in range(L - 1):
            e = mp.pi**2 * e**3 / 6 * mp.hyp1f2(1, 2, 2.5, -((mp.pi * e) ** 2) / 4)
        return e

    assert_encloses(sign_error(L, p=p), (2 * mp.quad(lambda x: gap(x) ** exponent, [0, 0.5, 1])) ** (1 / exponent))


@pytest.mark.parametrize("p", [Fraction(1, 10), Fraction(1), Fraction(2)])
def test_scaled_errors_rise_to_the_sharp_constant(p):
    shallow, deep = (2**L * float(sign_error(L, p=p)) ** float(p) for L in (8, 60))
    assert shallow < deep == pytest.approx(float(sharp_constant(p)), rel=1e-14)


def test_a_narrow_peak_between_all_grid_points():
    built = construct("exp(-1e12*(x - 0.3)^2)", m=2, W=40)
    rate = mp.mpf(10) ** 12
    kept = mp.fsum(mp.pi / rate / 2 * mp.exp(-((k * mp.pi) ** 2) / rate / 2) for k in range(-20, 21))
    assert_encloses(built.error(), mp.sqrt(mp.sqrt(mp.pi / 2 / rate) - kept))
    assert built.grid_error() < 1e-4 < built.error().lower


@pytest.mark.parametrize("scale", ["1e-300", "1e300"])
def test_theorem_2_is_linear_in_the_target(scale):
    plain = verify.error("exp(x)", m=3, W=20, digits=20).midpoint
    assert_encloses(verify.error(f"{scale}*exp(x)", m=3, W=20), plain * Fraction(scale))


def test_a_tiny_departure_from_an_exact_fit():
    plain = verify.error("x", m=2, W=10, digits=20).midpoint
    assert_encloses(verify.error("cos(pi*x/4) + 1e-80*x", m=2, W=10), plain / 10**80)
    exact_fit = verify.error("cos(pi*x/4)", m=2, W=10, p=1)
    assert exact_fit.lower == 0 < exact_fit.upper < Fraction(1, 10**200)


def test_a_target_that_is_huge_away_from_the_jump():
    assert construct("exp(100*x)", m=2, W=10, L=20).depth_term(digits=5).text(5) == "2.7710"


def test_a_piece_that_is_smooth_but_not_analytic():
    ends = hermite(2, [1, -2.5, 15 / 8], [1, 2.5, 15 / 8])

    def integral(function):
        return 2 * mp.quad(lambda x: function(x, x**2.5 - ends(x)), [0, 0.5, 1])

    modes = [integral(lambda x, g, k=k: g * mp.cospi(k * x)) / 2 for k in range(-2, 3)]
    expected = mp.sqrt(integral(lambda x, g: g * g) - 2 * mp.fsum(c * c for c in modes))
    assert_encloses(verify.error("|x|^(5/2)", m=2, W=4), expected)


def test_the_two_terms_and_the_grid():
    built = construct(JUMP, m=4, W=160, L=20)
    assert built.depth_term().text(3) == "0.00126"
    assert built.width_term().text(6) == verify.error(JUMP, m=4, W=160, L=150).text(6) == "5.67672e-12"
    assert built.grid_error() == pytest.approx(5.8e-12, rel=0.01)


def test_overshoot_narrows_with_depth_but_does_not_fall():
    shallow, deep = (construct("1 - |x|", m=4, W=40, L=L) for L in (20, 30))
    assert shallow.overshoot().text(3) == deep.overshoot().text(3) == "0.794"
    assert float(shallow.overshoot_width()) / float(deep.overshoot_width()) == pytest.approx(2**10, rel=1e-4)


def test_overshoot_against_a_fine_grid():
    import numpy as np

    built, x = construct(JUMP, m=3, W=20, L=6), np.linspace(-1, 1, 400_000)
    excess = np.abs(built.network()(x) - built.target.sample(x) + np.sign(x) / 2) - 0.5
    assert float(built.overshoot()) == pytest.approx(excess.max(), rel=1e-6)
    assert float(built.overshoot_width(threshold=0.01)) == pytest.approx(2 * np.mean(excess > 0.01), abs=2e-5)


def test_the_plain_series_of_sign():
    kept = mp.fsum(16 / (mp.pi * k) ** 2 for k in range(1, 501, 2))
    assert_encloses(truncated_series("sign(x)", 1000).error(), mp.sqrt(2 - kept))


@pytest.mark.parametrize("target", [JUMP, "sin(x)/x + sign(x)", "|x|^(5/2)"])
def test_the_computed_constant_bounds_the_error(target):
    constants = error_constants(target, 2)
    assert constants.total.has_digits(6)
    for W, L in ((1, 1), (30, 6), (4, 40)):
        built = construct(target, m=2, W=W, L=L)
        assert built.width_term(digits=3).upper < float(constants.width) * W**-1.5
        assert built.error(digits=3).upper < float(constants.total) * (2 ** (-L / 2) + W**-1.5)


def test_the_remainder_and_its_derivatives():
    ends = hermite(1, mp.taylor(mp.exp, -1, 1), mp.taylor(mp.exp, 1, 1))
    slope = mp.sqrt(mp.quad(lambda x: (mp.exp(x) - mp.diff(ends, x)) ** 2, [-1, 1]))
    assert_encloses(remainder_norm("exp(x)", 1, derivative=1, jump=False), slope)
    for point, side in ((-1, 1), (0, -1), (0, 1), (1, -1)):
        left, right = (remainder_derivatives(JUMP, 3, point and s, -s, 4) for s in (side, -side))
        assert [one.overlaps(other) for one, other in zip(left, right, strict=True)] == [True] * 4 + [False]


@pytest.mark.parametrize(
    ("target", "sizes", "words"),
    [
        ("|x|^(5/2)", (3, 10, 5), "derivative of order 3 is unbounded just left of x = 0.*m <= 2"),
        ("sqrt(1 - x^2)", (1, 10, 5), "derivative of order 1 is unbounded just right of x = -1"),
        ("sign(cos(3*x))", (1, 10, 5), "jumps at x = -pi/6.*verify build"),
        ("x + 1e-400*sign(x - 1/3)", (1, 10, 5), "jumps at x = 1/3"),
        ("exp(x) + exp(-1e9)*|x - 1/3|", (1, 10, 5), "order 1 jumps at x = 1/3"),
        ("|x - cos(x)|^3", (3, 10, 5), r"order 3 jumps at x = 0\.739085133215"),
        ("x + 1e-40*sign(x)", (1, 10, None), "jumps at x = 0.*Theorem 3"),
        ("x^2*sin(1/x)", (1, 10, 5), "x = 0.*oscillation"),
        ("x", (None, None, 5), "Theorem 1"),
        ("x", (1, None, 5), "give -m, -W and -L"),
        ("x", (1, 10**9, 5), "the width W"),
    ],
)
def test_targets_outside_the_class(target, sizes, words):
    with pytest.raises(InputError, match=words):
        construct(target, **dict(zip("mWL", sizes, strict=True)))


def test_a_jump_too_small_to_see_is_not_taken_for_continuity():
    with pytest.raises(NotReached, match="cannot tell whether the target has m = 1 continuous derivatives at x = 1/3"):
        construct("exp(x + 1e-2000*sign(x - 1/3))", m=1, W=10)


def test_a_width_and_digits_that_would_not_fit_in_memory():
    built = construct("x", m=1, W=200_000)
    for measure in (partial(built.error, p=1), built.overshoot):
        with pytest.raises(InputError, match="W times the square"):
            measure(digits=100)


def test_an_error_too_small_to_write():
    with pytest.raises(NotReached, match="e-150361"):
        sign_error(5000, p="1/100", digits=3)
