"""Each bound where it is attained, or nearly: at full accuracy a dropped remainder would hide below the rounding."""

import math
import operator
from fractions import Fraction
from functools import partial
from itertools import product

import pytest
from flint import acb, arb, arb_poly, fmpq

from verify import Balls, evaluate, parse, precision
from verify.arithmetic import ball
from verify.measure import (
    Model,
    Segment,
    Spectrum,
    apply_waves,
    approximate,
    fourier_sum,
    maximum,
    measure_above,
    model_of,
    norm,
    norms,
    spectrum,
)
from verify.targets import as_target
from verify.targets.taylor import taylor

PLACES = [arb(t) / 4 for t in range(-4, 5)]


@pytest.fixture(autouse=True)
def working_precision():
    with precision(100):
        yield


def segment(coefficients, remainder=0, left=-1, right=1):
    return Segment(fmpq(left), fmpq(right), arb_poly(coefficients), arb(remainder))


def model(*arguments):
    return Model((segment(*arguments),))


def assert_holds(part, t, value):
    assert not abs(part.poly(t) - value) > part.remainder, (part, t, value)
    assert part.remainder.is_finite()


def assert_models(found, function):
    assert [part.right for part in found.segments[:-1]] == [part.left for part in found.segments[1:]]
    for part, t in product(found.segments, (fmpq(-1), fmpq(-1, 3), fmpq(0), fmpq(1))):
        with precision(400):
            assert_holds(part, arb(t), function(part.centre + part.half * t))


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
def test_arithmetic_covers_the_furthest_functions(operation):
    one, two = segment([2, 1], 0.25), segment([3, 0.5, 1], 0.5)
    for t, first, second in product(PLACES, (-0.25, 0.25), (-0.5, 0.5)):
        assert_holds(operation(one, two), t, operation(one.poly(t) + first, two.poly(t) + second))


def test_a_panels_bounds_count_radii_and_the_remainder():
    loose = segment([arb(-2, 0.5), arb(-1, 0.25), arb(-0.125, 0.125)], 1)
    assert 5 <= loose.bound() < 5.001 and loose.range().contains(-5)
    assert Model((segment([1], 0, -1, 0), segment([-7], 0, 0, 1))).bound() == 7
    assert segment([1], 0.5, 0, 3).integral().contains(arb(3, 1.49))
    assert model([1], 0.5)(fmpq(0)).contains(1.5)
    for tolerance, length in ((0, 3), (0.3, 2), (9, 1)):
        assert loose.trimmed(arb(tolerance)).poly.length() == length
        assert_holds(loose.trimmed(arb(tolerance)), arb(1), -5)
    assert_holds(segment([0, 0.25, 0.25], 1).trimmed(arb(1)), arb(1), 1.5)
    assert all(half.remainder >= 1 for half in loose.halves())


def test_a_panel_between_values():
    between = Segment.within(fmpq(0), fmpq(1), arb(3), arb(1, 0.5), arb(5, 1), arb(2))
    assert_holds(between, arb(0), 0.5)
    assert_holds(between, arb(0), 6)
    with precision(10):  # where the middle is rounded to one side
        lopsided = Segment.within(fmpq(0), fmpq(1), arb(1023), arb(1024))
    assert all(lopsided.range().contains(end) for end in (1023, 1024))


@pytest.mark.parametrize("order", [1, -1])
def test_a_nan_is_never_dropped(order):
    assert not Segment.within(fmpq(0), fmpq(1), *[arb(1), arb.nan()][::order]).bound().is_finite()
    polys = [[1], [arb.nan()]][::order]
    broken = Model((segment(polys[0], 0, -1, 0), segment(polys[1], 0, 0, 1)))
    assert not broken.bound().is_finite() and not maximum(broken, 10).is_finite()


@pytest.mark.parametrize("bits", [1, 4, 40])
@pytest.mark.parametrize("remainder", [0, 0.125])
def test_a_maximum_holds_however_early_it_stops(bits, remainder):
    peak = maximum(Model((segment([0.5], 0, -2, -1), segment([0, 3, 0, -3], remainder))), bits)
    assert all(peak.contains(2 / arb(3).sqrt() + side * 0.999 * remainder) for side in (-1, 1))
    assert peak.rad() < 4 * remainder + arb(2) ** (1 - bits)
    assert maximum(model([1], 0.125), bits).contains(arb(1, 0.124))


def test_a_level_set_counts_the_doubtful_part():
    assert measure_above(model([0, 1], 0.125), arb(0.5, 0.125)).contains(arb(0.5, 0.249))


@pytest.mark.parametrize("p", [Fraction(1, 8), Fraction(1, 2), Fraction(1), Fraction(3), Fraction(40)])
@pytest.mark.parametrize("bits", [1, 6, 50])
@pytest.mark.parametrize("remainder", [0, 2**-20, 2**-4, 2])
@pytest.mark.parametrize("level", [0, 0.3, 1.5, 2.5, 9])
def test_a_norm_covers_the_furthest_functions(p, bits, remainder, level):
    """|level + t| with the remainder added throughout, or taken off throughout."""
    found, q = norm(model([level, 1], remainder), p, bits), ball(p) + 1
    for shift in (arb(-remainder), arb(remainder)):

        def primitive(y, shift=shift):
            return y.sgn() * sum(s * v**q for s, v in ((1, abs(y) + shift), (-1, shift)) if v > 0) / q

        mass = primitive(arb(level) + 1) - primitive(arb(level) - 1)
        assert found.overlaps(mass ** (1 / ball(p)) if mass > 0 else arb(0))


@pytest.mark.parametrize("bits", [1, 5, 12, 50])
@pytest.mark.parametrize("p", [Fraction(1, 2), Fraction(1), Fraction(7, 2)])
def test_a_norm_of_a_curved_panel(p, bits):
    assert norm(model([0, 0, 0, 1]), p, bits).overlaps((2 / (3 * ball(p) + 1)) ** (1 / ball(p)))
    rising = (arb(3) ** (4 * ball(p) + 1) - 1) / (4 * ball(p) + 1)
    assert norm(model([16, 32, 24, 8, 1]), p, bits).overlaps(rising ** (1 / ball(p)))
    assert norm(model([-3, 1], 0.5), math.inf, bits).contains(arb(4, 0.49))


def test_a_poor_root_is_paid_for(monkeypatch):
    monkeypatch.setattr(norms, "_nearby_root", lambda poly: arb(0.25))
    assert norm(model([0, 1]), 1, 50).contains(1)


def test_a_model_of_a_second_derivative():
    assert_models(model_of(as_target("exp(2x)"), arb(2) ** -20, derivative=2), lambda s: 4 * arb(2 * s).exp())


@pytest.mark.parametrize("formula", ["exp(x)", "1/(x - 1.5)", "x^5", "1e-3*x"])
@pytest.mark.parametrize("tolerance", [2, 0.01, 1e-9])
def test_taylors_remainder(formula, tolerance):
    found = approximate(partial(taylor, parse(formula)), fmpq(-1), fmpq(1), arb(tolerance))
    assert_models(found, lambda s: evaluate(parse(formula), Balls(400), {"x": s}))


@pytest.mark.parametrize("bits", [2, 9])
@pytest.mark.parametrize(
    "formula",
    [
        "5 + x if x^2 < 1/2 else -3x",
        "2 + x + 9|x^2 - 1/2|^(3/2)",
        "3 + x + sqrt|x - 1/3|",
        "x^2*sin(1/x) + 1/(1 + exp(1/x))",
        "x^3*log|x| + 1/cosh(40x)",
    ],
)
def test_the_ends_of_pieces_and_the_slivers_between_them(formula, bits):
    target = as_target(formula, "[-1, 3]")
    found = model_of(target, arb(2) ** -bits)
    assert (found.left, found.right) == (-1, 1)
    assert [part.right for part in found.segments[:-1]] == [part.left for part in found.segments[1:]]
    for part, t in product(found.segments, (fmpq(-999, 1000), fmpq(1, 7), fmpq(999, 1000))):
        with precision(900):
            x = 1 + 2 * (part.centre + part.half * t)
            assert_holds(part, arb(t), evaluate(target.formula, Balls(900), {"x": x}))


def test_a_derivative_beside_a_singular_end_of_a_long_interval():
    found = model_of(as_target("x + x^(5/2)", "[0, 8]"), arb(2) ** -6, derivative=1)
    assert_models(found, lambda s: 4 + 10 * arb(4 + 4 * s) * arb(4 + 4 * s).sqrt())


@pytest.mark.parametrize("count", [1, 9])
@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("tolerance", [8, 0.05, 1e-20])
@pytest.mark.parametrize(
    ("inner", "remainder"), [([0, 2, 1], 0), ([0], 2**-9), ([0.4, 0.5], 2**-9), ([0.5], 0.5), ([1, 0.01], 9)]
)
@pytest.mark.parametrize(("a", "b"), [(1, 0), (0, 1), (-1, 0)])
def test_waves_cover_the_furthest_inputs(count, residual, tolerance, inner, remainder, a, b):
    waves = [(3 + arb(k) / 8, arb(a), arb(b)) for k in range(count)]
    found = apply_waves(waves, model(inner, remainder), arb(tolerance), residual=residual)

    def output(shift, s):
        y = arb_poly(inner)(arb(s)) + shift
        return sum(a * (w * y).sin() + b * (w * y).cos() for w, a, b in waves) + residual * y

    for shift in {-remainder, remainder}:
        assert_models(found, partial(output, shift))


def test_waves_that_cancel_at_the_centre_but_not_within_the_remainder():
    flat = [(arb(k), arb(0), arb(b)) for k, b in enumerate((35, -56, 28, -8, 1))]  # 8 (1 - cos y)^4
    assert_models(apply_waves(flat, model([0], 1), arb(0.01)), lambda _: 8 * (1 - arb(1).cos()) ** 4)


def test_bounds_are_rounded_outward():
    with precision(4):
        variation = segment([0, 1, 2**-20]).variation()
        both = fourier_sum([acb(arb(0, 1)), acb(arb(0, 2**-20))], arb(1)).segments[0]
    assert variation >= 1 + 2**-20 and both.remainder >= 2 + 2**-19


@pytest.mark.parametrize("k", [0, 1, 9])
def test_coefficients_cover_the_furthest_functions(k):
    """The worst function within the remainder is a square wave, with 2/pi of it as its coefficient."""
    found = Spectrum(Model((segment([], 1, -1, 0), segment([], 1, 0, 1)))).upto(k)[k]
    assert found.contains(acb(0.63, 0.63) if k else acb(0.99))


def test_boundary_terms_that_are_dropped_are_paid_for():
    """The allowance exceeds a step's boundary terms, so all of them go."""
    step = [segment([1], 0, 0, 1)]
    (found,) = spectrum._Band(step, 1, arb(1)).coefficients(range(1, 2))
    assert found.contains(acb(0, -1 - 1 / arb.pi()) * 0.999)


@pytest.mark.parametrize("coarse", ["run", "panels"])
def test_the_tails_of_a_short_runs_moments(monkeypatch, coarse):
    """They lie below the rounding, unless the exponential is cut short."""
    terms = spectrum._exponential_terms

    def cut_short(angle):
        if (angle > 1) != (coarse == "run"):
            return terms(angle)
        return (8, angle**8 / 40320) if angle > 1 else (2, angle**2 / 2)

    steps = Model(tuple(segment([j + 1, 1], 0, fmpq(j, 32), fmpq(j + 1, 32)) for j in range(8)))
    true = Spectrum(steps).upto(7)[7]
    monkeypatch.setattr(spectrum, "_exponential_terms", cut_short)
    assert Spectrum(steps).upto(7)[7].contains(true)


@pytest.mark.parametrize("tolerance", [9, 1, 1e-3])
def test_a_fourier_sum_counts_its_tail_and_its_radii(tolerance):
    radius = arb(0, 0.25)
    for given, extra in ((acb(0.5), 0), (acb(0.5 + radius), 0.5), (acb(0.5, radius), 0.5j)):
        found = fourier_sum([acb(0), given], arb(tolerance))
        assert_models(found, lambda s, extra=extra: ((1 + acb(extra)) * acb(s).exp_pi_i()).real)
